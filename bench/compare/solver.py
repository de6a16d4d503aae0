"""The constraint-solving baselines: winnable.lp and repair.lp, run by clingo."""

import time
from collections.abc import Iterator
from pathlib import Path

import clingo

ARROWS = "^>v<"
NAMES = {"S": "start", "G": "goal", "k": "small_key", "K": "small_door", "~": "bridge"}
ENCODING = Path(__file__).with_name("winnable.lp").read_text(encoding="utf-8")
REPAIR = ENCODING + Path(__file__).with_name("repair.lp").read_text(encoding="utf-8")


def things(tiles: str) -> Iterator[str]:
    for at, tile in enumerate(tiles):
        if tile in NAMES:
            yield f"{NAMES[tile]}({at})."
        elif tile.lower() in "abcdef":
            yield f"{'key' if tile.islower() else 'door'}({at},{tile.lower()})."


def barring_arrows(tiles: str, at: int, to: int, direction: int) -> Iterator[int]:
    if tiles[at] in ARROWS and tiles[at] != ARROWS[direction]:
        yield at
    if tiles[to] == ARROWS[direction ^ 2]:
        yield to


def facts(tiles: str, width: int) -> Iterator[str]:
    """Describes a level of the built-in legend that has a rim of wall."""
    yield from things(tiles)
    for at, tile in enumerate(tiles):
        if tile == "#":
            continue
        for direction, to in enumerate((at - width, at + 1, at + width, at - 1)):
            if tiles[to] != "#" and not list(barring_arrows(tiles, at, to, direction)):
                yield f"step({at},{to})."


def repair_facts(tiles: str, side: int) -> Iterator[str]:
    """Describes a square level of the built-in legend, whose outer wall may not be dug."""
    yield from things(tiles)
    inner = range(1, side - 1)
    usable = {
        at for at, tile in enumerate(tiles) if tile != "#" or (at // side in inner and at % side in inner)
    }
    for at in sorted(usable):
        if tiles[at] == "#":
            yield f"wall({at})."
        for direction, to in enumerate((at - side, at + 1, at + side, at - 1)):
            if to in usable and abs(to % side - at % side) <= 1:
                yield f"way({at},{to})."
                yield from (f"bars({arrow},{at},{to})." for arrow in barring_arrows(tiles, at, to, direction))


def solve(tiles: str, width: int) -> tuple[bool, float]:
    """Whether the level can be won, and the nanoseconds that grounding and solving took."""
    control = clingo.Control()
    control.add("base", [], ENCODING + "\n".join(facts(tiles, width)))
    begun = time.perf_counter_ns()
    control.ground([("base", [])])
    return bool(control.solve().satisfiable), time.perf_counter_ns() - begun


def fewest_edits(tiles: str, side: int, seconds: float) -> tuple[int | None, float]:
    """The fewest edits that make a level winnable, if they are proved in time, and the nanoseconds taken."""
    control = clingo.Control(["--opt-strategy=usc"])
    control.add("base", [], REPAIR + "\n".join(repair_facts(tiles, side)))
    costs: list[int] = []
    begun = time.perf_counter_ns()
    control.ground([("base", [])])
    with control.solve(on_model=lambda model: costs.append(sum(model.cost)), async_=True) as handle:
        finished = handle.wait(seconds)
        handle.cancel()
    return costs[-1] if finished and costs else None, time.perf_counter_ns() - begun
