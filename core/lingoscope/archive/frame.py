"""Results as a pandas table. pandas is optional."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lingoscope.archive import catalogue
from lingoscope.archive.entry import Entry
from lingoscope.decision.result import Result
from lingoscope.errors import UsageError

if TYPE_CHECKING:
    import pandas

_NUMBERS = ("confidence", "duration", "speech_seconds", "model_confidence", "heard_seconds")


def to_frame(results: Result | Iterable[Result]) -> "pandas.DataFrame":
    """A row for each result, with the columns of an archive's catalogue."""
    try:
        import pandas
    except ImportError as error:
        raise UsageError("to_frame needs pandas: install it with `pip install pandas`.") from error
    rows = [catalogue.row(Entry.of(each)) for each in ([results] if isinstance(results, Result) else results)]
    return pandas.DataFrame(rows, columns=catalogue.COLUMNS).astype(dict.fromkeys(_NUMBERS, float))
