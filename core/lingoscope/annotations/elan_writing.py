"""Writing ELAN's EAF, anew or into an existing file's XML. Times are whole milliseconds."""

import mimetypes
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from pympi import Elan

from lingoscope.annotations.elan import annotations_of, spans_of
from lingoscope.annotations.tiers import SUPERSEDED, Annotation, Tier, in_milliseconds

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
    return extended(Elan.to_adocument(eaf, pretty=False), tiers)


def update(root: Element, changed: Mapping[int, Tier]) -> tuple[list[Tier], list[str]]:
    """Give the tiers at these places new annotations, in place where they keep their times.

    Returns the tiers that must be added instead, and the names of old ones that stay for their dependants.
    """
    elements, spans = root.findall("TIER"), spans_of(root)
    moved = {
        elements[number]: tier
        for number, tier in changed.items()
        if not _rewrite(elements[number], tier, spans)
    }
    by_name = {element.attrib["TIER_ID"]: element for element in elements}
    needed = [element for element in elements if element not in moved]
    for element in needed:  # grows as it goes, up each chain of parents
        if (parent := by_name.get(element.get("PARENT_REF", ""))) is not None and parent not in needed:
            needed.append(parent)
    superseded = []
    for element in moved:
        if element not in needed:
            root.remove(element)
            continue
        old = new = element.attrib["TIER_ID"]
        while new in by_name:
            new += SUPERSEDED
        element.set("TIER_ID", new)
        for child in elements:
            if child.get("PARENT_REF") == old:
                child.set("PARENT_REF", new)
        superseded.append(new)
    return list(moved.values()), superseded


def extended(root: Element, tiers: Sequence[Tier]) -> str:
    """The document with more tiers. pympi would drop links to vocabularies, so this works on the XML."""
    header, order = root.findall("HEADER")[0], root.findall("TIME_ORDER")[0]
    last_id = header.find(f"PROPERTY[@NAME='{_LAST_ID}']")
    if last_id is None:
        last_id = SubElement(header, "PROPERTY", NAME=_LAST_ID)
    slots = count(_highest([slot.get("TIME_SLOT_ID") for slot in order]) + 1)
    numbers = count(_highest([last_id.text, *(found.get("ANNOTATION_ID") for found in root.iter())]) + 1)
    # ELAN has no points, so each lasts a millisecond.
    timed = [
        in_milliseconds([*tier.intervals, *(p._replace(end=p.start + 0.001) for p in tier.points or ())])
        for tier in (tier.counted_from(0) for tier in tiers)
    ]
    edges = sorted(
        (found[side], t, i, side)
        for t, row in enumerate(timed)
        for i, found in enumerate(row)
        for side in (0, 1)
    )
    names = {edge[1:]: f"ts{next(slots)}" for edge in edges}
    for edge in edges:
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=names[edge[1:]], TIME_VALUE=str(edge[0]))

    added, taken = [], {tier.get("TIER_ID") for tier in root.findall("TIER")}
    for t, tier in enumerate(tiers):
        titles = (tier.title if n == 1 else f"{tier.title} {n}" for n in count(1))  # Praat allows twins
        taken.add(title := next(title for title in titles if title not in taken))
        participant = {"PARTICIPANT": tier.speaker} if tier.speaker else {}
        added.append(Element("TIER", {"LINGUISTIC_TYPE_REF": _TYPE, **participant, "TIER_ID": title}))
        for i, (_, _, text) in enumerate(timed[t]):
            aligned = SubElement(
                SubElement(added[-1], "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{next(numbers)}",
                TIME_SLOT_REF1=names[t, i, 0],
                TIME_SLOT_REF2=names[t, i, 1],
            )
            SubElement(aligned, "ANNOTATION_VALUE").text = text
    if tiers and root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{_TYPE}']") is None:
        attributes = {"GRAPHIC_REFERENCES": "false", "LINGUISTIC_TYPE_ID": _TYPE, "TIME_ALIGNABLE": "true"}
        added.append(Element("LINGUISTIC_TYPE", attributes))
    place = 1 + max(index for index, child in enumerate(root) if child.tag in ("TIME_ORDER", "TIER"))
    root[place:place] = added
    last_id.text = str(next(numbers) - 1)
    ElementTree.indent(root, "    ")
    # A bare carriage return would be read back as a line feed.
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, "unicode")).replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _rewrite(element: Element, tier: Tier, spans: Mapping[str, tuple[float, float]]) -> bool:
    """Change only the texts, if every new annotation has the times of an old one."""
    texts = {(start, end): text for start, end, text in in_milliseconds(tier.intervals)}
    old = {
        (start, end): found
        for found in annotations_of(element)
        for start, end, _ in in_milliseconds([Annotation(*spans[found.attrib["ANNOTATION_ID"]], "")])
    }
    if not texts.keys() <= old.keys():
        return False
    for span, found in old.items():
        value = found.find("ANNOTATION_VALUE")
        value = SubElement(found, "ANNOTATION_VALUE") if value is None else value
        if (value.text or "") != texts.get(span, ""):
            value.text = texts.get(span, "")
            found.attrib.pop("CVE_REF", None)  # ELAN would put the vocabulary's old entry back
    return True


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
    eaf.add_linked_file(f"file:///{absolute.removeprefix('/')}", relative, kind or "audio/*")


def _highest(names: Sequence[str | None]) -> int:
    return max((int(digits) for name in names for digits in re.findall(r"\d+", name or "")), default=0)
