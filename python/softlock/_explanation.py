"""What `explain` returns."""

import json
from dataclasses import dataclass, field
from typing import Any

Place = tuple[int, ...]
"""A row and a column. In a joined level they are counted on a floor, whose index in `floors` comes third."""


@dataclass(frozen=True)
class Cause:
    """Why a level breaks a rule."""

    rule: str
    kind: str
    """A fixed name for the sort of fault, such as "key-behind-own-door"."""
    sentence: str
    places: tuple[Place, ...]
    """The tiles that the sentence names, in its order."""
    same_as: str | None = field(default=None, kw_only=True)
    """The rule whose cause tells the same fault. Text and pictures tell only that one."""


@dataclass(frozen=True)
class DeadEnd:
    """A play that ends with the step after which no play wins."""

    moves: str
    fatal_step: tuple[Place, Place]
    """From where to where the last move goes."""
    trapped: tuple[Place, ...]
    """The tiles that the player can still enter."""
    exact: bool
    """False if a search ran out of budget: the game may be lost sooner, on fewer tiles."""
    path: tuple[Place, ...] = field(default=(), compare=False)
    """The start, and the tile after each move."""


@dataclass(frozen=True)
class FixEdit:
    """One change of a suggested fix."""

    kind: str
    """Such as "dig" or "move-key"."""
    place: Place
    sentence: str
    moved_from: Place | None = None
    """Where a key that moves was."""


@dataclass(frozen=True)
class Fix:
    """Edits that make a level pass. `Validator.repair` makes them."""

    edits: tuple[FixEdit, ...]
    fewest: bool
    """Whether it is known that no repair weighs less."""


class Explanation:
    """One level's verdict, with causes and witnesses. It prints as text, and draws itself in a notebook.
    Moves are a character a step, from the start: N, E, S or W; 9, 3, 1 or 7 for the diagonals, as on a
    number pad; * to flip a switch; and @ along a link."""

    win_path: tuple[Place, ...] | None = None
    """The start, and the tile after each move of `win`."""
    reached: tuple[Place, ...] | None = ()
    """For a level that breaks a rule: the tiles that the player can get to, or None if over 262,144."""
    fix: Fix | None = None
    """For a level that breaks a rule, if a repair was found. None is looked for in a very large level."""

    floors: tuple[str, ...] = ()
    """The titles of a joined level's floors."""

    def __init__(self, record: str, text: str, svg: str) -> None:
        self._record = record
        self._text = text
        fields = self.to_dict()
        self.svg: str = svg
        self.floors = tuple(floor["title"] for floor in fields.get("floors", ()))
        self.passed: bool = fields["pass"]
        self.broken: tuple[str, ...] = tuple(fields["broken"])
        self.undecided: tuple[str, ...] = tuple(fields["undecided"])
        self.regions: int = fields["regions"]
        self.zones: int = fields["zones"]
        self.steps: int | None = fields["steps"]
        self.progress: float | None = fields["progress"]
        self._read_findings(fields)

    def _read_findings(self, fields: dict[str, Any]) -> None:
        self.causes: tuple[Cause, ...] = tuple(
            Cause(
                cause["rule"],
                cause["kind"],
                cause["sentence"],
                _places(cause["places"]),
                same_as=cause.get("same_as"),
            )
            for cause in fields["causes"]
        )
        self.start: Place | None = fields["start"] and _place(fields["start"])
        self.win: str | None = fields["win"] and fields["win"]["moves"]
        self.win_path = fields["win"] and _places(fields["win"]["path"])
        reached = fields.get("reached", [])
        self.reached = None if reached is None else _places(reached)
        self.dead_end: DeadEnd | None = fields["dead_end"] and _dead_end(fields["dead_end"])
        self.fix = fields["fix"] and _fix(fields["fix"])

    def to_dict(self) -> dict[str, Any]:
        """The record of `softlock explain --format json`, without its file and level."""
        fields: dict[str, Any] = json.loads(self._record)
        return fields

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    __repr__ = __str__

    def _repr_svg_(self) -> str:
        return self.svg


def _place(pair: list[int]) -> Place:
    return tuple(pair)


def _places(pairs: list[list[int]]) -> tuple[Place, ...]:
    return tuple(map(_place, pairs))


def _fix(fix: dict[str, Any]) -> Fix:
    edits = (
        FixEdit(e["kind"], _place(e["place"]), e["sentence"], _place(e.get("from", [])) or None)
        for e in fix["edits"]
    )
    return Fix(tuple(edits), fix["fewest"])


def _dead_end(play: dict[str, Any]) -> DeadEnd:
    step = _place(play["fatal_step"]["from"]), _place(play["fatal_step"]["to"])
    return DeadEnd(play["moves"], step, _places(play["trapped"]), play["exact"], _places(play["path"]))
