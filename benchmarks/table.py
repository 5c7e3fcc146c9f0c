"""A race's result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class Table:
    title: str
    method: str
    """What was measured, and on what."""
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def markdown(self) -> str:
        textual = [any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.columns))]
        rule = ["---" if text else "--:" for text in textual]
        lines = [f"| {' | '.join(map(shown, line))} |" for line in (self.columns, rule, *self.rows)]
        return "\n".join([f"### {self.title}", "", self.method, "", *lines])


def shown(cell: Cell) -> str:
    """Three significant digits, but no fewer than a number's whole part."""
    if cell is None:
        return "–"
    if isinstance(cell, str):
        return cell.replace("|", r"\|")
    return f"{cell:,.0f}" if isinstance(cell, int) or abs(cell) >= 99.95 else f"{cell:#.3g}"
