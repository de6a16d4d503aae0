"""Markdown tables of figures."""

from collections.abc import Iterable, Sequence
from typing import Any

Record = dict[str, Any]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, cells)), "|")
    print()


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
