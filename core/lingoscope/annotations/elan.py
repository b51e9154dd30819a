"""Reading ELAN's EAF. The XML is read directly, since it is also written back with all that it holds."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lingoscope.annotations.tiers import Annotation, AnnotationError, Tier
from lingoscope.files import cause
from lingoscope.languages import tidy
from lingoscope.spans import Span


def parse(content: bytes) -> Element:
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    root = ElementTree.fromstring(content, parser)
    if root.find("HEADER") is None or root.find("TIME_ORDER") is None:
        raise ValueError(root.tag)
    return root


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AnnotationError(f"{path} cannot be read: {cause(error)}.") from error
    except ElementTree.ParseError as error:
        raise AnnotationError(
            f"{path} is damaged at line {error.position[0]}, or is not an ELAN file."
        ) from error
    except (LookupError, ValueError, OverflowError) as error:
        raise AnnotationError(f"{path} is damaged, or is not an ELAN file.") from error


def time_origin(root: Element, media: Path | None) -> float:
    """The second of the recording at which the file's own times start.

    Each linked file has its own: take the one named most like `media`, or else the first, the master.
    """

    def likeness(descriptor: Element) -> tuple[bool, ...]:
        linked = PureWindowsPath(tidy(unquote(descriptor.get("MEDIA_URL", ""))))  # it takes both slashes
        return (linked.stem == tidy(media.stem), linked.suffix == media.suffix.lower()) if media else ()

    descriptor = max(root.iter("MEDIA_DESCRIPTOR"), key=likeness, default=Element("none"))
    return int(descriptor.get("TIME_ORIGIN") or 0) / 1000


def tiers_of(root: Element, origin: float) -> list[Tier]:
    """Every tier, in the recording's times."""
    times, participants = spans_of(root), _participants(root)

    def timed(annotation: Element) -> Annotation:
        start, end = (round(time + origin, 9) for time in times[annotation.attrib["ANNOTATION_ID"]])
        return Annotation(start, end, annotation.findtext("ANNOTATION_VALUE") or "")

    return [
        Tier.titled(name := tier.attrib["TIER_ID"], map(timed, annotations_of(tier)), participants[name])
        for tier in root.findall("TIER")
    ]


def annotations_of(tier: Element) -> list[Element]:
    return tier.findall("ANNOTATION/*[@ANNOTATION_ID]")


def spans_of(root: Element) -> dict[str, Span]:
    """By annotation id, in seconds. Those that refer to another share its stretch evenly, as ELAN shows."""
    times = _slot_times(root)
    spans = {
        found.attrib["ANNOTATION_ID"]: (times[first], times[last])
        for found in root.iter("ALIGNABLE_ANNOTATION")
        for first, last in [_slots(found)]
    }
    if any(end < start for start, end in spans.values()):
        raise ValueError("an annotation ends before it starts")
    children: dict[str, dict[Element, list[str]]] = defaultdict(lambda: defaultdict(list))
    for tier in root.findall("TIER"):
        for found in tier.iter("REF_ANNOTATION"):
            children[found.attrib["ANNOTATION_REF"]][tier].append(found.attrib["ANNOTATION_ID"])
    waiting = list(spans)
    while waiting:
        start, end = spans[parent := waiting.pop()]
        for names in children.pop(parent, {}).values():
            edges = [*(start + (end - start) * n / len(names) for n in range(len(names))), end]
            spans.update(zip(names, pairwise(edges), strict=True))
            waiting += names
    return spans


def _participants(root: Element) -> dict[str, str | None]:
    """A tier without one has that of its parent, or of another tier whose name ends in the same `@A`."""
    tiers = {tier.attrib["TIER_ID"]: tier for tier in root.findall("TIER")}
    named = {name: tier.get("PARTICIPANT", "").strip() or None for name, tier in tiers.items()}
    by_ending = {name.partition("@")[2]: who for name, who in named.items() if who and "@" in name}

    def participant(name: str) -> str | None:
        for _ in tiers:  # a chain is no longer than this, unless it is a loop
            ending = name.partition("@")[2]
            if named[name] or ending or tiers[name].get("PARENT_REF") not in tiers:
                return named[name] or by_ending.get(ending) or Tier.titled(name, ()).speaker
            name = tiers[name].attrib["PARENT_REF"]
        return None

    return {name: participant(name) for name in tiers}


def _slots(annotation: Element) -> tuple[str, str]:
    return annotation.attrib["TIME_SLOT_REF1"], annotation.attrib["TIME_SLOT_REF2"]


def _slot_times(root: Element) -> dict[str, float]:
    """In seconds. Slots without a time share the stretch between their tier's nearest slots that have one."""
    times = {
        slot.attrib["TIME_SLOT_ID"]: int(value) / 1000
        for slot in root.iter("TIME_SLOT")
        if (value := slot.get("TIME_VALUE"))
    }
    for tier in root.findall("TIER"):
        following = dict(map(_slots, tier.iter("ALIGNABLE_ANNOTATION")))
        for slot in [slot for slot in following if slot in times]:
            chain = [slot, following[slot]]
            while chain[-1] not in times:
                chain.append(following.pop(chain[-1]))
            step = (times[chain[-1]] - times[slot]) / (len(chain) - 1)
            for before, between in pairwise(chain[:-1]):
                times[between] = times[before] + step
    return times
