"""Compares the validator with A* and clingo: prints two tables, and plots the times."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from solver import solve
from tables import Record, figure, print_table

Groups = dict[tuple[int, bool], list[Record]]

RULES = ("downstream", "default rules")
METHODS = (*RULES, "A*", "clingo")


def microseconds(records: list[Record], method: str, percentile: int) -> float:
    return float(np.percentile([r["ns"][method] for r in records if method in r["ns"]], percentile)) / 1000


def time_row(side: int, broken: bool, records: list[Record]) -> list[object]:
    sizes = (f"{np.median([r[name] for r in records]):.0f}" for name in ("zones", "transitions"))
    times = (" / ".join(figure(microseconds(records, method, p)) for p in (50, 99)) for method in METHODS)
    gain = microseconds(records, "A*", 50) / microseconds(records, "default rules", 50)
    return [f"{side}x{side}", "broken" if broken else "sound", *sizes, *times, f"{gain:.0f}x"]


def accuracy_row(fault: str, records: list[Record]) -> list[object]:
    def share(part: int, whole: int) -> str:
        return f"{part / whole:.0%}" if whole else "-"

    broken = sum(r["broken"] for r in records)
    row: list[object] = [fault, broken]
    for rules in RULES:
        flagged = [r for r in records if r["flagged"][rules]]
        right = sum(r["broken"] for r in flagged)
        row += [share(right, len(flagged)), share(right, broken)]
    return row


def plot(groups: Groups, path: Path) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "softlock"})
    chart = Figure(figsize=(9, 4), layout="constrained")
    sides = sorted({side for side, _ in groups})
    for axes, broken in zip(chart.subplots(1, 2, sharey=True), (False, True), strict=True):
        for method in METHODS:
            median, slow = ([microseconds(groups[s, broken], method, p) for s in sides] for p in (50, 99))
            axes.loglog(sides, median, marker="o", label=method)
            axes.fill_between(sides, median, slow, alpha=0.2)
        axes.set_xticks(sides, [f"{side}x{side}" for side in sides])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.set_title("Broken dungeons" if broken else "Sound dungeons")
    chart.axes[0].set_ylabel("microseconds a level: median, to 99th percentile")
    chart.axes[0].legend()
    chart.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="softlock-compare")
    parser.add_argument("--plot", type=Path, required=True, help="an .svg or .png file to write")
    parser.add_argument("--levels", default="400", help="for each row (default: 400)")
    parser.add_argument("--largest", default="512", help="side of a level (default: 512)")
    options = parser.parse_args()

    lines = subprocess.check_output([options.program, options.levels, options.largest], text=True)
    groups: Groups = defaultdict(list)
    faults: dict[str, list[Record]] = defaultdict(list)
    for record in map(json.loads, lines.splitlines()):
        if "fault" in record:
            faults[record["fault"]].append(record)
            continue
        groups[record["side"], record["broken"]].append(record)
        if "tiles" in record:
            winnable, record["ns"]["clingo"] = solve(record["tiles"], record["side"])
            if winnable != record["winnable"]:
                sys.exit(f"clingo disagrees on a level of side {record['side']}: {record['tiles']}")

    print("Microseconds a level: median / 99th percentile. All methods agree on which levels can be won.\n")
    print_table(
        ["size", "levels", "zones", "transitions", *METHODS, "A* / default"],
        (time_row(*key, records) for key, records in groups.items()),
    )
    print_table(
        ["fault", "broken", *(f"{rules}: {what}" for rules in RULES for what in ("precision", "recall"))],
        (accuracy_row(*entry) for entry in faults.items()),
    )
    plot(groups, options.plot)
    print(f"The plot is {options.plot}")


if __name__ == "__main__":
    main()
