"""Metrics by name."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol

from . import _core
from ._errors import OptionError
from ._frameworks import Array

MetricNames = bool | str | Iterable[str]
"""True for regions, zones, steps and progress, or names as a list or with commas."""

TileNames = int | str | Iterable[int | str]
"""A character, an id, the name of a map's class or layer, or a list of them."""

_SEARCHED = ("steps", "progress", "diameter")


class Measures(Protocol):
    def values(self, bit: int, /) -> Array: ...
    def undecided(self, bit: int, /) -> Array: ...


class Metrics(Mapping[str, Array]):
    """The metrics that were asked for: `metrics.steps`, or `metrics["key-door"]`.

    Each is an array of shape (N,), in the framework and device of the levels. docs/metrics.md defines them.
    """

    __slots__ = ("_bits", "_measures", "_place")
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(
        self, measures: Measures, bits: Mapping[str, int], place: Callable[[Array], Array] | None = None
    ) -> None:
        self._measures = measures
        self._bits = bits
        self._place = place

    def __len__(self) -> int:
        return len(self._bits)

    def __iter__(self) -> Iterator[str]:
        return iter(self._bits)

    def __getitem__(self, name: str) -> Array:
        if name not in self._bits:
            raise KeyError(f"the metric {name!r} was not measured; these were: {', '.join(self)}")
        values = self._measures.values(self._bits[name])
        return self._place(values) if self._place else values

    def __getattr__(self, name: str) -> Array:
        if name in self.__slots__:
            raise AttributeError(name)
        try:
            return self[name if name in self._bits else name.replace("_", "-")]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __repr__(self) -> str:
        return f"Metrics({', '.join(f'{name}={values!r}' for name, values in self.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return {**self, "undecided": self.undecided}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The state has each metric's array, and under "undecided" a dict of more."""
        undecided = state["undecided"]
        names = [name for name in state if name != "undecided"]
        self._measures = _Arrays([state[name] for name in names], [undecided.get(name) for name in names])
        self._bits = {name: index for index, name in enumerate(names)}
        self._place = None

    @property
    def undecided(self) -> Mapping[str, Array]:
        """Where "steps", "progress" and "diameter" outran the budget, for those that were asked for."""
        found = {name: self._measures.undecided(self._bits[name]) for name in _SEARCHED if name in self._bits}
        return {name: self._place(levels) if self._place else levels for name, levels in found.items()}

    def _converted(self, place: Callable[[Array], Array]) -> "Metrics":
        return Metrics(self._measures, self._bits, place)


class _Arrays:
    """Holds the metrics of an unpickled result."""

    def __init__(self, values: list[Array], undecided: list[Array]) -> None:
        self._values = values
        self._undecided = undecided

    def values(self, bit: int, /) -> Array:
        return self._values[bit]

    def undecided(self, bit: int, /) -> Array:
        return self._undecided[bit]


def tile_names(option: str, given: TileNames) -> _core.TileNames:
    given = given.tolist() if hasattr(given, "tolist") else given
    items: list[object] = (
        [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    )
    texts: set[str] = set()
    ids: set[int] = set()
    for item in items:
        if isinstance(item, str) and item:
            texts.add(item)
        elif isinstance(item, numbers.Integral) and abs(int(item)) < 2**63:
            ids.add(int(item))
        else:
            raise OptionError(f"{option} is a character, an id or a list of them, so it cannot hold {item!r}")
    return _core.TileNames(
        {ord(text) for text in texts if len(text) == 1}, ids, {text for text in texts if len(text) > 1}
    )
