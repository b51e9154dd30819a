"""ELAN's EAF. Times are whole milliseconds."""

import mimetypes
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path, PureWindowsPath
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from pympi import Elan

from lingoscope.annotations.tiers import AnnotationError, Interval, Tier, in_milliseconds
from lingoscope.files import cause
from lingoscope.languages import tidy

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_LAST_ID = "lastUsedAnnotationId"
_TYPE = "lingoscope"


def render(tiers: Sequence[Tier], media: Path | None, target: Path | None) -> str:
    eaf = Elan.Eaf(author="")
    eaf.remove_tier("default")
    eaf.properties.clear()
    eaf.header.update(MEDIA_FILE="", TIME_UNITS="milliseconds")
    if media:
        _link(eaf, media.absolute(), target)
    return _with_tiers(Elan.to_adocument(eaf, pretty=False), tiers)


def read(path: Path, media: Path | None = None) -> list[Tier]:
    """Every tier, in the times of the recording `media`. One that refers to another takes its times."""
    with _reading(path):
        eaf = Elan.Eaf(path, suppress_version_warning=True)
        origin = _origin(eaf.media_descriptors, media)
        times = {slot: round(time + origin, 9) for slot, time in _slot_times(eaf).items()}
        spans = {
            name: (times[first], times[last])
            for aligned, *_ in eaf.tiers.values()
            for name, (first, last, *_) in aligned.items()
        }
        parents = {
            name: found[0] for _, referring, *_ in eaf.tiers.values() for name, found in referring.items()
        }

        def span(name: str) -> tuple[float, float]:
            for _ in eaf.tiers:  # a chain is no longer than this, unless it is a loop
                if name in spans:
                    break
                name = parents[name]
            return spans[name]

        return [
            Tier.titled(
                title,
                [Interval(*spans[name], found[2]) for name, found in aligned.items()]
                + [Interval(*span(name), found[1]) for name, found in referring.items()],
            )
            for title, (aligned, referring, *_) in eaf.tiers.items()
        ]


def time_origin(path: Path, media: Path | None) -> float:
    """The second of the recording at which the file's own times start."""
    with _reading(path):
        return _origin([found.attrib for found in ElementTree.parse(path).iter("MEDIA_DESCRIPTOR")], media)


def extended(path: Path, tiers: Sequence[Tier]) -> str:
    """The file with more tiers. pympi would drop links to vocabularies, so this works on the XML itself."""
    with _reading(path):
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        return _with_tiers(ElementTree.parse(path, parser).getroot(), tiers)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AnnotationError(f"{path} cannot be read: {cause(error)}.") from error
    except Exception as error:  # pympi raises Exception itself
        raise AnnotationError(f"{path} is damaged, or is not an ELAN file.") from error


def _origin(descriptors: Sequence[Mapping[str, str]], media: Path | None) -> float:
    """Each linked file has its own: take the one named most like `media`, or else the first, the master."""

    def likeness(descriptor: Mapping[str, str]) -> tuple[bool, bool]:
        linked = PureWindowsPath(tidy(unquote(descriptor.get("MEDIA_URL", ""))))  # it takes both slashes
        return (
            (linked.stem == tidy(media.stem), linked.suffix == media.suffix.lower())
            if media
            else (False, False)
        )

    return int(max(descriptors, key=likeness, default={}).get("TIME_ORIGIN") or 0) / 1000


def _link(eaf: Elan.Eaf, media: Path, target: Path | None) -> None:
    """ELAN falls back on the relative link, so the two files can move together."""
    relative = media.name
    if target:
        with suppress(ValueError):  # on another drive
            relative = Path(os.path.relpath(media, target.absolute().parent)).as_posix()
    relative = relative if relative.startswith("../") else f"./{relative}"
    kind = "audio/x-wav" if media.suffix.lower() == ".wav" else mimetypes.guess_type(media.name)[0]
    # ELAN writes and expects letters of any script as they are.
    absolute, relative = (
        re.sub(r"[%#?\x00-\x1f]", lambda m: quote(m[0]), p) for p in (media.as_posix(), relative)
    )
    eaf.add_linked_file(f"file:///{absolute.lstrip('/')}", relative, kind or "audio/*")


def _slot_times(eaf: Elan.Eaf) -> dict[str, float]:
    """In seconds. Slots without a time share the stretch between their tier's nearest slots that have one."""
    times = {slot: value / 1000 for slot, value in eaf.timeslots.items() if value is not None}
    for aligned, *_ in eaf.tiers.values():
        following = {first: last for first, last, *_ in aligned.values()}
        for slot in [slot for slot in following if slot in times]:
            chain = [slot, following[slot]]
            while chain[-1] not in times:
                chain.append(following.pop(chain[-1]))
            step = (times[chain[-1]] - times[slot]) / (len(chain) - 1)
            for before, between in pairwise(chain[:-1]):
                times[between] = times[before] + step
    return times


def _with_tiers(root: ElementTree.Element, tiers: Sequence[Tier]) -> str:
    header, order = root.findall("HEADER")[0], root.findall("TIME_ORDER")[0]
    last_id = header.find(f"PROPERTY[@NAME='{_LAST_ID}']")
    if last_id is None:
        last_id = ElementTree.SubElement(header, "PROPERTY", NAME=_LAST_ID)
    slots = count(_highest([slot.get("TIME_SLOT_ID") for slot in order]) + 1)
    numbers = count(_highest([last_id.text, *(found.get("ANNOTATION_ID") for found in root.iter())]) + 1)
    timed = [in_milliseconds(tier) for tier in tiers]
    edges = sorted(
        (found[side], t, i, side)
        for t, row in enumerate(timed)
        for i, found in enumerate(row)
        for side in (0, 1)
    )
    names = {edge[1:]: f"ts{next(slots)}" for edge in edges}
    for edge in edges:
        ElementTree.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=names[edge[1:]], TIME_VALUE=str(edge[0]))

    added = []
    for t, tier in enumerate(tiers):
        added.append(ElementTree.Element("TIER", LINGUISTIC_TYPE_REF=_TYPE, TIER_ID=tier.title))
        for i, (_, _, text) in enumerate(timed[t]):
            aligned = ElementTree.SubElement(
                ElementTree.SubElement(added[-1], "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{next(numbers)}",
                TIME_SLOT_REF1=names[t, i, 0],
                TIME_SLOT_REF2=names[t, i, 1],
            )
            ElementTree.SubElement(aligned, "ANNOTATION_VALUE").text = text
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{_TYPE}']") is None:
        attributes = {"GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": _TYPE, "TIME_ALIGNABLE": "true"}
        added.append(ElementTree.Element("LINGUISTIC_TYPE", attributes))
    place = 1 + max(index for index, child in enumerate(root) if child.tag in ("TIME_ORDER", "TIER"))
    root[place:place] = added
    last_id.text = str(next(numbers) - 1)
    ElementTree.indent(root, "    ")
    # A bare carriage return would be read back as a line feed.
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, "unicode")).replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _highest(names: Sequence[str | None]) -> int:
    return max((int(digits) for name in names for digits in re.findall(r"\d+", name or "")), default=0)
