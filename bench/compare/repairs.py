"""Compares repairs with trying every single edit and with clingo, and prints two tables."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from statistics import fmean

from solver import fewest_edits
from tables import Record, figure, print_table


def speed_row(row: Record) -> list[object]:
    return [
        f"{row['family']}-{row['side']}",
        f"{row['repaired'] / row['failing']:.1%}",
        f"{row['edits'] / row['repaired']:.2f}",
        f"{row['fewest'] / row['repaired']:.0%}",
        figure(row["repair"] / 1000),
        f"{row['repair'] / row['verdict']:.0f}",
        f"{row['every'] / row['repair']:,.0f}x",
    ]


def solver_row(name: str, levels: list[Record], seconds: float) -> list[object]:
    solved = [fewest_edits(level["tiles"], level["side"], seconds) for level in levels]
    proved = [(level, edits) for level, (edits, _) in zip(levels, solved, strict=True) if edits is not None]
    for level, edits in proved:
        if level["edits"] < edits or (level["fewest"] and level["edits"] != edits):
            sys.exit(f"clingo needs {edits} edits, not {level['edits']}, for {level['tiles']}")
    nanoseconds = fmean(time for _, time in solved)
    return [
        name,
        f"{len(proved)} of {len(levels)}",
        sum(level["edits"] == edits for level, edits in proved),
        figure(levels[0]["repair"] / 1000),
        figure(nanoseconds / 1000),
        f"{nanoseconds / levels[0]['repair']:,.0f}x",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="softlock-repairs")
    parser.add_argument("--levels", default="2000", help="to generate for each row (default: 2000)")
    parser.add_argument("--largest", type=int, default=16, help="side to give to clingo (default: 16)")
    parser.add_argument("--seconds", type=float, default=2, help="that clingo has for a level (default: 2)")
    options = parser.parse_args()

    lines = subprocess.check_output([options.program, options.levels], text=True)
    records = [json.loads(line) for line in lines.splitlines()]
    print_table(
        ["batch", "repaired", "edits", "known fewest", "microseconds", "verdicts", "x every edit"],
        (speed_row(record) for record in records if "tiles" not in record),
    )
    unwinnable: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        if "tiles" in record and record["side"] <= options.largest:
            unwinnable[f"{record['family']}-{record['side']}"].append(record)
    print_table(
        ["unwinnable", "clingo finished", "as few edits", "microseconds", "clingo", "x clingo"],
        (solver_row(name, levels, options.seconds) for name, levels in unwinnable.items()),
    )


if __name__ == "__main__":
    main()
