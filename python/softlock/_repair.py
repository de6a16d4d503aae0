"""What a repair returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._ends import with_ends
from ._frameworks import Array, Framework, framework_of
from ._interrupts import run_on
from ._levels import Levels, pieces_of
from ._result import Result

_CHARACTERS = 0x110000
_PASSED, _FEWEST, _IS_TEXT, _COUNT = range(4)
_KIND, _ROW, _COLUMN, _OLD, _NEW, _FROM_ROW, _FROM_COLUMN = range(7)


@dataclass(frozen=True)
class Edit:
    """One change to a level. Tiles are characters in text, roles in a map, and otherwise ids."""

    kind: str
    row: int
    column: int
    old: int | str
    new: int | str
    moved_from: tuple[int, int] | None = None
    """The row and column that a moved key leaves. That tile becomes `old`."""


class Repairs:
    """The repairs of a batch. Its arrays are in the framework and device of the levels, as a Result's are."""

    def __init__(self, columns: dict[str, Any], before: Result, levels: Any) -> None:
        self._outcomes: NDArray[np.int32] = columns["outcomes"]
        self._edits = _EditsByLevel(columns)
        self._before = before
        self._levels = levels

    def __len__(self) -> int:
        return len(self._outcomes)

    def __bool__(self) -> bool:
        raise TypeError("Repairs are neither true nor false; use repairs.passed.all() or .any()")

    def __repr__(self) -> str:
        repaired = np.count_nonzero(self._outcomes[:, _COUNT])
        left = len(self) - np.count_nonzero(self._outcomes[:, _PASSED])
        return f"<softlock.Repairs of {len(self):,} levels: {repaired:,} repaired, {left:,} not repaired>"

    @property
    def levels(self) -> Any:
        """A copy of the levels with the edits made: an array for an array, and otherwise a list.

        An array of integers or characters keeps its type and shape. Floats, scores and one-hot levels become
        int64 ids. A list has a string for each level of text, and an array of ids for each other. It has None
        for an editor's map, and for what is no grid of tiles.
        """
        return self._levels

    @property
    def before(self) -> Result:
        """The verdicts on the levels as they were given."""
        return self._before

    @property
    def passed(self) -> Array:
        """Passes now, with or without edits."""
        return self._before._place(self._outcomes[:, _PASSED] != 0)

    @property
    def count(self) -> Array:
        """The number of edits: 0 for a level that passed already, and -1 for one that still does not."""
        return self._before._place(np.where(self._outcomes[:, _PASSED], self._outcomes[:, _COUNT], -1))

    @property
    def fewest(self) -> Array:
        """Passes, and it is known that no repair weighs less."""
        return self._before._place(self._outcomes[:, _FEWEST] != 0)

    @property
    def edits(self) -> Sequence[list[Edit]]:
        """Each level's edits, in the order in which they are made."""
        return self._edits


class _EditsByLevel(Sequence[list[Edit]]):
    """Makes each level's list when it is asked for."""

    def __init__(self, columns: dict[str, Any]) -> None:
        self._edits: NDArray[np.int64] = columns["edits"]
        self._outcomes: NDArray[np.int32] = columns["outcomes"]
        self._kinds: list[str] = columns["kinds"]
        self._roles: list[str] = columns["roles"]
        self._first_reserved: int = columns["pad_id"] - _CHARACTERS
        self._ends = np.cumsum(self._outcomes[:, _COUNT])

    def __len__(self) -> int:
        return len(self._ends)

    def __repr__(self) -> str:
        return repr(list(self))

    @overload
    def __getitem__(self, level: int) -> list[Edit]: ...
    @overload
    def __getitem__(self, level: slice) -> list[list[Edit]]: ...
    def __getitem__(self, level: int | slice) -> list[Edit] | list[list[Edit]]:
        if isinstance(level, slice):
            return [self[i] for i in range(len(self))[level]]
        end, outcome = self._ends[level], self._outcomes[level]

        def tile(value: int, role: int) -> int | str:
            if value >= self._first_reserved:
                return self._roles[role]
            return chr(value) if outcome[_IS_TEXT] and 0 <= value < _CHARACTERS else value

        rows = self._edits[end - outcome[_COUNT] : end].tolist()
        return [
            Edit(
                self._kinds[kind],
                y,
                x,
                tile(old, was),
                tile(new, becomes),
                None if (y, x) == (v, u) else (v, u),
            )
            for kind, y, x, old, new, v, u, was, becomes in rows
        ]


def repair(
    pool: _core.Pool,
    legend: _core.Legend,
    levels: Levels,
    channel_axis: int | None,
    start: Array | None,
    goals: Array | None,
) -> Repairs:
    pieces, framework = pieces_of(levels, channel_axis, legend)
    is_array = framework_of(levels) is not None and len(pieces) == 1 and getattr(levels, "ndim", 0) >= 2
    copy = _copy_of_ids(levels, framework) if is_array and pieces[0].is_one_view else None
    placed = with_ends(pieces, start, goals)
    columns = run_on(
        placed,
        lambda poll: _core.repair(pool, placed, copy is None, start is not None, goals is not None, poll),
    )
    shape = tuple(pieces[0].batch_shape) if is_array else ()
    before = Result(columns["before"], pool.rule_bits(), framework, None, shape)
    if is_array and copy is None and math.prod(levels.shape) == len(before) * math.prod(columns["size"]):
        copy = _copy_of_ids(levels, framework)  # It has several batch axes, but no channels.
    if copy is not None:
        return Repairs(columns, before, framework.place(_edited(copy, columns)))
    if is_array and not any(level and level[1] for level in columns["levels"]):
        ids = np.full((len(before), *columns["size"]), -1, np.int64)
        for index, level in enumerate(columns["levels"]):
            if level is not None:
                ids[index] = level[0]
        axes = shape or (() if levels.ndim == (2 if channel_axis is None else 3) else ids.shape[:1])
        return Repairs(columns, before, framework.place(ids.reshape(axes + ids.shape[1:])))
    return Repairs(columns, before, [_listed(level, columns["pad_id"]) for level in columns["levels"]])


def _copy_of_ids(levels: Array, framework: Framework) -> NDArray[Any] | None:
    """None for floats and booleans, which cannot hold every id."""
    if "float" in str(levels.dtype) or "bool" in str(levels.dtype):
        return None
    on_host = levels if isinstance(levels, np.ndarray) else np.from_dlpack(framework.on_host(levels))
    return np.array(on_host, order="C")


def _edited(array: NDArray[Any], columns: dict[str, Any]) -> NDArray[Any]:
    edits = columns["edits"]
    written = edits[:, [_OLD, _NEW]]
    if array.dtype.kind in "iu" and (written.astype(array.dtype) != written).any():
        array = array.astype(np.int64)  # Levels with placed ends are repaired as such.
    height, width = columns["size"]
    tiles = array.reshape(-1)
    if array.dtype.kind in "SU":
        tiles = tiles.view(f"{array.dtype.str[0]}u{array.itemsize}")
    counts = columns["outcomes"][:, _COUNT]
    level = np.repeat(np.arange(len(counts)), counts)
    turn = np.arange(len(edits)) - (np.cumsum(counts) - counts)[level]
    for each in range(counts.max(initial=0)):  # A level's edits are made in order.
        now, first_row = edits[turn == each], level[turn == each] * height
        tiles[(first_row + now[:, _FROM_ROW]) * width + now[:, _FROM_COLUMN]] = now[:, _OLD]
        tiles[(first_row + now[:, _ROW]) * width + now[:, _COLUMN]] = now[:, _NEW]
    return array


def _listed(level: tuple[NDArray[np.int64], bool] | None, pad_id: int) -> str | NDArray[np.int64] | None:
    if level is None or (level[0] > pad_id).any():  # The legend has no value for one of its tiles.
        return None
    values, is_text = level
    if not is_text:
        return values
    return "".join("".join(chr(value) for value in row if value != pad_id) + "\n" for row in values.tolist())
