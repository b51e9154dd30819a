"""A method's settings: describing them for forms and help, and checking what users ask for."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from lingoscope.errors import UsageError
from lingoscope.methods.registry import method_class

Value = bool | int | float | str
_TRUTH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)


@dataclasses.dataclass(frozen=True)
class Setting:
    """One setting, whose type is its default's."""

    name: str
    default: Value
    help: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[Value, ...] = ()

    @property
    def allowed(self) -> str:
        """What it may be, fit for the end of a sentence."""
        if self.choices:
            return " or ".join(map(str, self.choices))
        if isinstance(self.default, bool | str):
            return "yes or no" if isinstance(self.default, bool) else "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        limits = (("from", self.minimum), ("up to" if self.minimum is None else "to", self.maximum))
        return " ".join([kind, *(f"{word} {limit:g}" for word, limit in limits if limit is not None)])

    def checked(self, value: object) -> Value:
        """The value in this setting's type. It may be text, as typed on a command line."""
        parsed = self._parsed(str(value).strip())
        if parsed is None or (self.choices and parsed not in self.choices):
            raise UsageError(f"The setting {self.name} must be {self.allowed}, not “{value}”.")
        return parsed

    def _parsed(self, text: str) -> Value | None:
        if isinstance(self.default, bool):
            return _TRUTH.get(text.lower())
        if isinstance(self.default, str):
            return next((choice for choice in self.choices if str(choice).lower() == text.lower()), text)
        try:
            number = float(text)
        except ValueError:
            return None
        low = -math.inf if self.minimum is None else self.minimum
        high = math.inf if self.maximum is None else self.maximum
        if not (math.isfinite(number) and low <= number <= high):
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number


def describe(method: str) -> list[Setting]:
    described = []
    for field in dataclasses.fields(method_class(method).Settings):
        facts: dict[str, Any] = dict(field.metadata, default=field.default)
        facts["choices"] = tuple(facts.get("choices", ()))
        described.append(Setting(field.name, **facts))
    return described


def presets(method: str) -> Mapping[str, Mapping[str, Value]]:
    return method_class(method).presets


def resolve(
    method: str, settings: Mapping[str, object] | None = None, preset: str | None = None
) -> dict[str, Value]:
    """Every setting of a method: its defaults, changed by a preset and then by `settings`."""
    known = {setting.name: setting for setting in describe(method)}
    named = {"default": {}, **presets(method)}
    if (preset := (preset or "default").strip().lower()) not in named:
        raise UsageError(f"{method} has no preset “{preset}”. Choose from {', '.join(named)}.")
    values = {name: setting.default for name, setting in known.items()}
    for typed, value in {**named[preset], **(settings or {})}.items():
        if (name := typed.strip().lower().replace("-", "_")) not in known:
            raise UsageError(f"{method} has no setting “{typed}”. It has {', '.join(known) or 'none'}.")
        values[name] = known[name].checked(value)
    return values
