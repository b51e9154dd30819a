"""Statistics as text for people, and as JSON and CSV for programs."""

import json

from lingoscope.statistics.records import COLUMNS
from lingoscope.statistics.summary import Statistics
from lingoscope.statistics.tables import TABLES
from lingoscope.tables import csv_text, text_table


def render(statistics: Statistics, format: str) -> str:
    if format == "json":
        return json.dumps(statistics.to_json(), ensure_ascii=False, indent=2) + "\n"
    if format == "csv":
        return csv_text([COLUMNS, *(row.values() for row in statistics.rows())])
    tables = [table(statistics) for table in TABLES.values()]
    blocks = [
        text_table([t.header, *([cell.text for cell in row] for row in t.rows)]) for t in tables if t.rows
    ]
    return "\n\n".join(blocks) + "\n" if blocks else ""
