"""What `Validator.zones` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import BatchError
from ._frameworks import Array, Framework


class _Meaning(NamedTuple):
    role: str
    kind: str
    """A key's kind, a link's name, or the colour of a switch or block."""
    lock: Sequence[Mapping[str, int | str]]
    """Of a door or locked goal: counts of keys, any one of which opens it."""


class Tile(_Meaning):
    """What a tile means, in the words of a legend. It is the tuple `(role, kind, lock)`."""

    gives: int = 1
    """Of a key: its `count`. It is not part of the tuple."""

    @classmethod
    def of(cls, role: str, kind: str, lock: Sequence[Mapping[str, int | str]], gives: int) -> "Tile":
        tile = cls(role, kind, lock)
        tile.gives = gives
        return tile

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + (")" if self.gives == 1 else f", gives={self.gives})")


class Node(NamedTuple):
    """A zone, whose role is "floor", or a gate. The place is that of its first tile."""

    tile: Tile
    row: int
    column: int


class Item(NamedTuple):
    """A key or a start, and the node of the zone that it lies in."""

    tile: Tile
    row: int
    column: int
    node: int


@dataclass(frozen=True, eq=False)
class LevelZones:
    """One level's zones: the 4-connected components of its floor, keys and starts."""

    count: int
    labels: Array
    """(H, W) int32. Zones count from 1 in the order of their first tiles; walls and gates have 0."""
    nodes: list[Node]
    """Node `i` is the zone labelled `i + 1`. The gates follow."""
    links: list[tuple[int, int]]
    """The steps from node to node that walls and arrows allow."""
    items: list[Item]
    invalid: str | None
    """Why the level is invalid, if it is. It then has no zones."""


class _Copy:
    """What the library holds of a level's zones, in a form that pickles."""

    def __init__(self, level: "_core.LevelZones | _Copy") -> None:
        self._count: int = level.count()
        self._labels: NDArray[np.int32] = level.labels().copy()
        self._graph: Any = level.graph()
        self._why_invalid: str = level.why_invalid()

    def count(self) -> int:
        return self._count

    def labels(self) -> NDArray[np.int32]:
        return self._labels

    def graph(self) -> Any:
        return self._graph

    def why_invalid(self) -> str:
        return self._why_invalid


class Zones(Sequence[LevelZones]):
    """The zones of each level of a batch. Once pickled, it gives NumPy arrays."""

    def __init__(
        self, levels: Sequence[_core.LevelZones | _Copy], tiles: list[Tile], framework: Framework
    ) -> None:
        self._levels = levels
        self._tiles = tiles
        self._framework = framework

    def __reduce__(self) -> tuple[Any, ...]:
        return Zones, ([_Copy(level) for level in self._levels], self._tiles, Framework())

    def __len__(self) -> int:
        return len(self._levels)

    @overload
    def __getitem__(self, index: int) -> LevelZones: ...
    @overload
    def __getitem__(self, index: slice) -> list[LevelZones]: ...
    def __getitem__(self, index: int | slice) -> LevelZones | list[LevelZones]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        level = self._levels[index]
        nodes, links, items = level.graph()
        return LevelZones(
            level.count(),
            self._framework.place(level.labels().copy()),
            [Node(self._tiles[code], *place) for code, *place in nodes],
            links,
            [Item(self._tiles[code], *place) for code, *place in items],
            level.why_invalid() or None,
        )

    @property
    def counts(self) -> Array:
        """(N,) int32: each level's number of zones."""
        return self._framework.place(np.array([level.count() for level in self._levels], np.int32))

    @property
    def labels(self) -> Array:
        """(N, H, W) int32: every level's label image."""
        images = [level.labels() for level in self._levels]
        if len({image.shape for image in images}) > 1:
            raise BatchError("these levels differ in size; take each one's labels as zones[i].labels")
        return self._framework.place(np.stack(images) if images else np.zeros((0, 0, 0), np.int32))
