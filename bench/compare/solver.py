"""The constraint-solving baseline: winnable.lp, run by clingo."""

import time
from collections.abc import Iterator
from pathlib import Path

import clingo

ARROWS = "^>v<"
NAMES = {"S": "start", "G": "goal", "k": "small_key", "K": "small_door", "~": "bridge"}
ENCODING = Path(__file__).with_name("winnable.lp").read_text(encoding="utf-8")


def facts(tiles: str, width: int) -> Iterator[str]:
    """Describes a level of the built-in legend that has a rim of wall."""
    for at, tile in enumerate(tiles):
        if tile == "#":
            continue
        if tile in NAMES:
            yield f"{NAMES[tile]}({at})."
        elif tile.lower() in "abcdef":
            yield f"{'key' if tile.islower() else 'door'}({at},{tile.lower()})."
        for direction, offset in enumerate((-width, 1, width, -1)):
            may_leave = tile not in ARROWS or tile == ARROWS[direction]
            if may_leave and tiles[at + offset] not in ("#", ARROWS[direction ^ 2]):
                yield f"step({at},{at + offset})."


def solve(tiles: str, width: int) -> tuple[bool, float]:
    """Whether the level can be won, and the nanoseconds that grounding and solving took."""
    control = clingo.Control()
    control.add("base", [], ENCODING + "\n".join(facts(tiles, width)))
    begun = time.perf_counter_ns()
    control.ground([("base", [])])
    return bool(control.solve().satisfiable), time.perf_counter_ns() - begun
