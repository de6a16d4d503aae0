"""Tells which MiniGrid levels can be solved. It does not import the package minigrid.

    env = gymnasium.make("MiniGrid-DoorKey-8x8-v0")
    env.reset(seed=0)
    softlock.minigrid.check(env).passed

The kernel judges each level as if the agent could carry everything at once. That settles a level that fails,
and one in which no object can be in a key's way. The others are searched again, with one object in hand at a
time. The step limit, `max_steps`, is not modelled. Positions are MiniGrid's (x, y).
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._carrying import Puzzle
from ._errors import BatchError
from ._explanation import Explanation
from ._frameworks import NUMPY, Array, to_numpy
from ._result import Records, Result
from ._validator import Validator

__all__ = ["check", "check_encodings", "explain"]

_COLOURS = ("red", "green", "blue", "purple", "yellow", "grey")
_UNSEEN, _EMPTY, _WALL, _FLOOR, _DOOR, _KEY, _BALL, _BOX, _GOAL, _LAVA, _AGENT = range(11)
_LOCKED = 2
_OBJECTS_MODULE = "minigrid.core.world_object"

# The characters of a level, by colour where there are six. To the kernel, '.', '+' and 'o' are all floor.
_KEYS, _DOORS, _TARGET_DOORS = b"rgbpye", b"RGBPYE", b"123456"
_START, _WINS, _GROUND, _PASSAGE, _OBJECT, _UNKNOWN = b"@!.+o?"

_LEGEND: dict[str, Any] = {"#": "wall", "x": "deadly", "@": "start", "!": "goal"} | dict.fromkeys(
    ".+o", "floor"
)
for _colour, _key, _door, _target in zip(_COLOURS, _KEYS, _DOORS, _TARGET_DOORS, strict=True):
    _LEGEND[chr(_key)] = {"key": _colour}
    _LEGEND[chr(_door)] = {"door": {_colour: 1}}
    _LEGEND[chr(_target)] = {"goal": {_colour: 1}}

# The attribute that holds an environment's target, by the class that defines its `step`, and so its rules.
_TARGETS = {
    "minigrid.minigrid_env.MiniGridEnv": None,
    "minigrid.envs.blockedunlockpickup.BlockedUnlockPickupEnv": "obj",
    "minigrid.envs.keycorridor.KeyCorridorEnv": "obj",
    "minigrid.envs.obstructedmaze.ObstructedMazeEnv": "obj",
    "minigrid.envs.unlock.UnlockEnv": "door",
    "minigrid.envs.unlockpickup.UnlockPickupEnv": "obj",
}


def check(envs: Any, *, budget: int = _core.default_budget) -> Result:
    """Judges environments as they now stand, by the rule `unwinnable`.

    One whose task is not to reach a goal tile, fetch an object or open a door raises BatchError.

    Args:
        envs: An environment, a SyncVectorEnv, or an iterable of environments. Each is read as it comes, so a
            generator may yield the same one after each reset.
        budget: How many states the search of one level may look at before it is undecided.
    """
    return _judge(_of_envs(envs), budget)


def check_encodings(
    encodings: Array,
    *,
    agent: Array | None = None,
    target: Array | None = None,
    boxes: Iterable[Array] | None = None,
    budget: int = _core.default_budget,
) -> Result:
    """Judges what `env.grid.encode()` or FullyObsWrapper gives: (N, W, H, 3), or (W, H, 3) for one level.

    Args:
        agent: (N, 2). It may be left out if the encodings show the agent.
        target: (N, 2): the object to fetch or the door to open, or (-1, -1). A goal tile always wins.
        boxes: For each level, an (x, y, colour) for each box that holds a key. Rows of -1 are padding. It is
            needed if any level has a box, since an encoding does not show what is in one.
    """
    encodings = to_numpy(encodings, "the encodings")
    if encodings.ndim not in (3, 4) or encodings.shape[-1] != 3 or encodings.dtype.kind not in "iu":
        raise BatchError(f"encodings are (N, W, H, 3) integers, not {encodings.shape} of {encodings.dtype}")
    if encodings.ndim == 3:
        encodings, boxes = encodings[None], None if boxes is None else [boxes]
    return _judge(_Levels.of(encodings, agent, target, boxes), budget)


def explain(env: Any) -> Explanation:
    """Draws one environment, and says why it cannot be solved even by an agent that carries everything."""
    levels = _of_envs(env)
    if levels.first_invalid:
        raise BatchError(levels.first_invalid)
    return _validator(_core.default_budget).explain(levels.tiles)


@dataclass
class _Levels:
    tiles: NDArray[np.uint8]
    """(N, H, W) characters of the legend."""
    on_ground: NDArray[np.bool_]
    """Whether an object could be put down where the agent stands."""
    first_invalid: str = ""
    _first: int = -1

    @classmethod
    def of(
        cls, encodings: NDArray[Any], agent: Array | None, target: Array | None, boxes: Iterable[Array] | None
    ) -> "_Levels":
        count = len(encodings)
        kinds, colours, states = (
            np.where((plane < 0) | (plane > size), size, plane).astype(np.uint16)
            for plane, size in zip(encodings.transpose(3, 0, 2, 1), (11, 6, 4), strict=True)
        )
        levels = cls(_characters().take((kinds * 7 + colours) * 5 + states), np.ones(count, bool))
        levels._refuse(_any(kinds == _UNSEEN), "it has unseen cells, so it is not a whole grid")
        levels._refuse(_any(levels.tiles == _UNKNOWN), "it has a type, colour or state that MiniGrid lacks")
        if boxes is not None:
            levels._fill_boxes(kinds, boxes)
        if target is not None:
            levels._place_targets(kinds, _pairs(target, "target", count))
        if boxes is None and ((kinds == _BOX) & (levels.tiles == _GROUND)).any():
            raise BatchError(
                "an encoding does not show what its boxes hold; give `boxes`, with an empty list for each "
                "level whose boxes are empty"
            )
        if agent is not None:
            levels._place_agents(_pairs(agent, "agent", count))
        elif count and not (kinds == _AGENT).any():
            raise BatchError("these encodings do not show the agent; give its (x, y) as `agent`")
        return levels

    def _refuse(self, which: NDArray[Any], cause: str) -> None:
        """Makes some levels invalid, given a mask or their indices."""
        indices = np.flatnonzero(which) if which.dtype == bool else which
        self.tiles[indices] = _UNKNOWN
        if len(indices) and (not self.first_invalid or indices.min() < self._first):
            self._first = int(indices.min())
            self.first_invalid = f"level {self._first}: {cause}"

    def _cells(self, level: NDArray[Any], pairs: NDArray[Any], what: str) -> tuple[NDArray[Any], ...]:
        """An index of one cell for each pair. The level of one that is outside becomes invalid."""
        outside = np.asarray(((pairs < 0) | (pairs >= self.tiles.shape[:0:-1])).any(1))
        self._refuse(level[outside], f"{what} is outside the grid")
        x, y = np.where(outside[:, None], 0, pairs).T
        return level, y, x

    def _put(self, cells: tuple[NDArray[Any], ...], tiles: Any) -> None:
        self.tiles[cells] = np.where(self.tiles[cells] == _UNKNOWN, _UNKNOWN, tiles)

    def _fill_boxes(self, kinds: NDArray[Any], boxes: Iterable[Array]) -> None:
        level, rows = _box_rows(boxes, len(kinds))
        cells = self._cells(level, rows[:, :2], "a box")
        colours = rows[:, 2]
        self._refuse(level[kinds[cells] != _BOX], "`boxes` names a cell that has no box")
        self._refuse(
            level[(colours < 0) | (colours >= len(_KEYS))], "a key in a box has no colour from 0 to 5"
        )
        self._put(cells, np.frombuffer(_KEYS, np.uint8).take(colours, mode="clip"))

    def _place_targets(self, kinds: NDArray[Any], pairs: NDArray[Any]) -> None:
        level = np.flatnonzero((pairs != -1).any(1))
        cells = self._cells(level, pairs[level], "the target")
        self._refuse(
            level[~np.isin(kinds[cells], (_DOOR, _KEY, _BALL, _BOX, _GOAL))], "the target is no object"
        )
        goals = np.full(256, _WINS, np.uint8)
        goals[list(_DOORS)] = list(_TARGET_DOORS)
        self._put(cells, goals[self.tiles[cells]])

    def _place_agents(self, pairs: NDArray[Any]) -> None:
        cells = self._cells(np.arange(len(pairs)), pairs, "the agent")
        below = self.tiles[cells]
        self.on_ground = below != _PASSAGE
        self._refuse(~_among(below, b".+@?"), "the agent is on a wall, an object, lava or a goal")
        self._put(cells, _START)


def _judge(levels: _Levels, budget: int) -> Result:
    tiles = levels.tiles
    relaxed = _validator(budget).check(tiles)
    objects = _among(tiles, _KEYS + b"o").sum((1, 2))
    may_be_in_the_way = (objects > 1) & _any(_among(tiles, _DOORS + _TARGET_DOORS))
    doubtful = relaxed.passed & (may_be_in_the_way | ((objects > 0) & ~levels.on_ground))
    records = np.array(relaxed._records)
    for level in np.flatnonzero(doubtful):
        won = _puzzle(tiles[level], levels.on_ground[level], budget).can_be_won()
        if not won:
            records[level, 1 if won is None else 0] = 1 << relaxed._bits["unwinnable"]
    return Result(Records(records, levels.first_invalid), relaxed._bits, NUMPY)


def _puzzle(tiles: NDArray[np.uint8], on_ground: bool, budget: int) -> Puzzle:
    stride = tiles.shape[1] + 1
    padded = np.zeros((len(tiles), stride), np.uint8)
    padded[:, :-1] = tiles
    present = set(padded.tobytes())

    def cells(*characters: int) -> int:
        planes = (np.packbits(padded == each, bitorder="little") for each in characters if each in present)
        return sum(int.from_bytes(plane.tobytes(), "little") for plane in planes)

    agent, keys = cells(_START), [cells(key) for key in _KEYS]
    objects = cells(_OBJECT) + sum(keys)
    return Puzzle(
        stride=stride,
        agent=agent,
        ground=cells(_GROUND) | objects | (agent if on_ground else 0),
        passages=cells(_PASSAGE) | (0 if on_ground else agent),
        objects=objects,
        keys=keys,
        locked=[cells(*doors) for doors in zip(_DOORS, _TARGET_DOORS, strict=True)],
        goals=cells(_WINS, *_TARGET_DOORS),
        budget=budget,
    )


@functools.lru_cache(maxsize=4)
def _validator(budget: int) -> Validator:
    return Validator(_LEGEND, rules="unwinnable", budget=budget)


@functools.cache
def _characters() -> NDArray[np.uint8]:
    """By type, colour and state. The last index on each axis stands for all that are out of range."""
    table = np.full((12, 7, 5), _UNKNOWN, np.uint8)
    # Opening a box destroys it, so an empty one is never in the way.
    plain = {_EMPTY: ".", _WALL: "#", _FLOOR: "+", _DOOR: "+", _BALL: "o", _BOX: ".", _GOAL: "!", _LAVA: "x"}
    for kind, character in plain.items():
        table[kind, :6, :3] = ord(character)
    table[_AGENT, :6, :4] = _START  # Its state is its direction.
    table[_KEY, :6, 0] = list(_KEYS)
    table[_DOOR, :6, _LOCKED] = list(_DOORS)
    return table


def _any(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(cells.any((1, 2)))


def _among(tiles: NDArray[np.uint8], characters: bytes) -> NDArray[np.bool_]:
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table.take(tiles)


def _pairs(values: Array, name: str, count: int) -> NDArray[np.int64]:
    pairs = to_numpy(values, name)
    if pairs.shape not in ((2,), (count, 2)) or pairs.dtype.kind not in "iu":
        raise BatchError(
            f"{name} is ({count}, 2) integers, or one (x, y), not {pairs.shape} of {pairs.dtype}"
        )
    return np.broadcast_to(pairs.astype(np.int64), (count, 2))


def _box_rows(boxes: Iterable[Array], count: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The level of each key in a box, and its x, y and colour."""
    wrong = BatchError(f"boxes has a list of (x, y, colour) integers for each of the {count:,} levels")
    if getattr(boxes, "ndim", None) == 3:
        array = to_numpy(boxes, "boxes")
        sizes, rows = [array.shape[1]] * len(array), array.reshape(-1, array.shape[2])
    else:
        try:
            lists = [list(level) for level in boxes]
        except TypeError:
            raise wrong from None
        sizes, rows = list(map(len, lists)), to_numpy([row for level in lists for row in level], "boxes")
    if len(sizes) != count or (len(rows) and (rows.shape[1:] != (3,) or rows.dtype.kind not in "iu")):
        raise wrong
    rows = rows.astype(np.int64).reshape(-1, 3)
    used = (rows != -1).any(1)
    return np.repeat(np.arange(count), sizes)[used], rows[used]


def _of_envs(envs: Any) -> _Levels:
    if hasattr(envs, "unwrapped"):
        envs = getattr(envs.unwrapped, "envs", [envs])
    if not isinstance(envs, Iterable) or hasattr(envs, "shape"):
        raise BatchError(f"a {type(envs).__name__} is no environment; for arrays, use check_encodings")
    read = [_read(env) for env in envs]
    width, height = np.max([grid.shape[:2] for grid, _, _ in read] + [(1, 1)], 0)
    encodings = np.zeros((len(read), width, height, 3), np.uint8)
    encodings[..., 0] = _WALL
    for padded, (grid, _, _) in zip(encodings, read, strict=True):
        padded[: grid.shape[0], : grid.shape[1]] = grid
    agents, targets = (np.array([each[column] for each in read], int).reshape(-1, 2) for column in (1, 2))
    return _Levels.of(encodings, agents, targets, [()] * len(read))


def _read(wrapped: Any) -> tuple[NDArray[np.uint8], tuple[int, int], tuple[int, int]]:
    """An encoding in which each box is replaced by what it holds, the agent, and the target."""
    env = getattr(wrapped, "unwrapped", wrapped)
    name = type(env).__name__
    if not hasattr(env, "agent_pos"):
        raise BatchError(f"a {name} is no MiniGrid environment, nor a SyncVectorEnv of them")
    rules = next(base for base in type(env).__mro__ if "step" in vars(base))
    if (task := f"{rules.__module__}.{rules.__name__}") not in _TARGETS:
        raise BatchError(
            f"{name} has rules of its own, in {rules.__name__}.step, which are not modelled; if it is won "
            "at a goal tile or by fetching an object, give its encoding to check_encodings"
        )
    if env.agent_pos is None or min(env.agent_pos) < 0:
        raise BatchError(f"the {name} has no level yet; call its reset() first")
    if env.carrying is not None:
        raise BatchError(f"the agent of the {name} is carrying something; check it straight after reset()")
    attribute = _TARGETS[task]
    wanted = getattr(env, attribute) if attribute else None
    target = (-1, -1)
    grid = np.zeros((env.grid.height * env.grid.width, 3), np.uint8)
    grid[:, 0] = _EMPTY
    for cell, thing in enumerate(env.grid.grid):
        while thing is not None:
            _require_plain(thing)
            grid[cell] = thing.encode()
            if thing is wanted:
                target = (cell % env.grid.width, cell // env.grid.width)
            thing = thing.contains if thing.type == "box" and thing is not wanted else None
            if thing is not None and not thing.can_pickup():
                raise BatchError(f"a box of the {name} holds a {thing.type}, which is not modelled")
    return grid.reshape(env.grid.height, env.grid.width, 3).swapaxes(0, 1), env.agent_pos, target


def _require_plain(thing: object) -> None:
    kind = type(thing)
    if kind.__module__ == _OBJECTS_MODULE:
        return
    for method in ("can_overlap", "can_pickup", "toggle"):
        if getattr(kind, method).__module__ != _OBJECTS_MODULE:
            raise BatchError(f"the object {kind.__name__} has a {method} of its own, which is not modelled")
