"""What `explain` returns for a room graph. Rooms go by their ids, as strings."""

from dataclasses import dataclass
from typing import Any

from ._explanation import Cause, Explanation


@dataclass(frozen=True)
class RoomCause(Cause):
    """Why a graph breaks a rule. It has no `places`."""

    rooms: tuple[str, ...]
    """Those that the sentence names, in its order."""
    passages: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class RoomPlay:
    rooms: tuple[str, ...]
    """The start's, and the one after each step."""
    edges: tuple[int, ...]
    """The index of the edge that each step takes, among the graph's own."""


@dataclass(frozen=True)
class RoomDeadEnd(RoomPlay):
    """A play that ends with the step after which no play wins."""

    trapped: tuple[str, ...]
    """The rooms that the player can still enter."""
    exact: bool
    """False if a search ran out of budget: the game may be lost sooner, in fewer rooms."""


class RoomExplanation(Explanation):
    """One graph's verdict, with causes and witnesses. A win ends in a goal's room, a step from the goal."""

    causes: tuple[RoomCause, ...]
    start: str | None  # type: ignore[assignment]
    win: RoomPlay | None  # type: ignore[assignment]
    dead_end: RoomDeadEnd | None  # type: ignore[assignment]
    reached: tuple[str, ...]  # type: ignore[assignment]
    """For a graph that breaks a rule: the rooms that the player can get to."""

    def _read_findings(self, fields: dict[str, Any]) -> None:
        self.causes = tuple(map(_cause, fields["causes"]))
        self.start = fields["start"]
        self.reached = tuple(fields.get("reached", ()))
        win, lost = fields["win"], fields["dead_end"]
        self.win = win and RoomPlay(tuple(win["rooms"]), tuple(win["edges"]))
        self.dead_end = lost and RoomDeadEnd(
            tuple(lost["rooms"]), tuple(lost["edges"]), tuple(lost["trapped"]), lost["exact"]
        )


def _cause(cause: dict[str, Any]) -> RoomCause:
    passages = tuple((passage["from"], passage["to"]) for passage in cause["passages"])
    return RoomCause(
        cause["rule"],
        cause["kind"],
        cause["sentence"],
        (),
        tuple(cause["rooms"]),
        passages,
        same_as=cause.get("same_as"),
    )
