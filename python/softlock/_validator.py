"""The validator."""

import numbers
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from . import _core, _gpu, _legend
from ._ends import with_ends
from ._errors import BatchError, OptionError
from ._explanation import Explanation
from ._frameworks import NUMPY, Array, Framework, framework_of
from ._interrupts import interruptibly, run_on
from ._levels import Levels, as_array, pieces_of, require_a_batch
from ._metrics import MetricNames, Metrics, TileNames, tile_names
from ._repair import Repairs, repair
from ._result import Result
from ._room_explanation import RoomExplanation
from ._zones import Tile, Zones


class Validator:
    """Judges batches of levels. It is immutable, safe to share between threads, and pickles with its legend.

    Args:
        legend: A preset's name, a legend file, or a dict that is laid out as such a file is.
        rules: Names of rules, as a list or with commas; "all" and "default" stand for those sets,
            and "-name" leaves one out.
        budget: How many states one search may expand before its rule is undecided.
        threads: The most that one call uses; 0 for every core.
        backend: One of `backends()`, for levels in host memory.
    """

    def __init__(
        self,
        legend: _legend.LegendLike = "builtin",
        *,
        rules: str | Iterable[str] | None = None,
        budget: int = _core.default_budget,
        threads: int = 0,
        backend: str = "auto",
    ) -> None:
        self._text, self._legend = _legend.load(legend)
        self._asked = rules if rules is None or isinstance(rules, str) else ",".join(rules)
        self._budget = _whole_number("budget", budget, 1)
        self._threads = _whole_number("threads", threads, 0)
        self._backend = backend
        self._pool = self._new_pool(
            self._legend, _core.parse_rules("default" if self._asked is None else self._asked, self._legend)
        )
        self._bits = self._pool.rule_bits()
        self._gpus = _gpu.Gpus(self._pool)
        self._mask_pools: dict[tuple[bool, int], _gpu.Gpus] = {}
        self._metric_sets: dict[str, tuple[int, dict[str, int]]] = {}

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(self._bits)

    @property
    def budget(self) -> int:
        return self._budget

    @property
    def threads(self) -> int:
        return self._pool.threads

    @property
    def backend(self) -> str:
        return self._pool.backend

    def check(
        self,
        levels: Levels,
        *,
        channel_axis: int | None = None,
        metrics: MetricNames = False,
        wait: bool = True,
        start: Array | None = None,
        goals: Array | None = None,
    ) -> Result:
        """Gives each level a verdict. One level is a batch of one.

        Args:
            levels: (..., H, W) ids, nested lists, text, a room graph, a path, or a list of those.
            channel_axis: Of scores or one-hot levels: 1 for (N, C, H, W). A tile is its best channel.
            metrics: The names of those to put in `Result.metrics`, or True for the usual four.
            wait: With False, a CUDA array's work is only queued, and a very large level may be left deferred.
            start: (N, 2) rows and columns, which replace the levels' own starts.
            goals: Likewise (N, 2), or (N, K, 2) with (-1, -1) for none, or an (N, H, W) mask of booleans.
        """
        has_ends = start is not None or goals is not None
        place = None if has_ends or type(levels) is np.ndarray else framework_of(levels)
        if place and not metrics and not self._pool.has_house_rules and _gpu.can_judge(place):
            if wait and channel_axis is None:
                require_a_batch(levels, place, self._legend)
            on_gpu = self._gpus.check(levels, channel_axis, self._legend, place, wait)
            if on_gpu is not None:
                return Result(on_gpu, self._bits, place)
        pieces, framework, shape = self._read(levels, channel_axis, start, goals)
        return run_on(pieces, lambda poll: self._judge(pieces, framework, shape, metrics, poll))

    def measure(
        self,
        levels: Levels,
        metrics: MetricNames = True,
        *,
        channel_axis: int | None = None,
        start: Array | None = None,
        goals: Array | None = None,
    ) -> Metrics:
        """The metrics alone, without the time that verdicts take. It takes what `check` does."""
        asked, bits = self._metric_set(metrics)
        pieces, framework, shape = self._read(levels, channel_axis, start, goals)
        measures = run_on(pieces, lambda poll: _core.measure(self._pool, pieces, asked, poll))
        if not shape:
            return Metrics(measures, bits, None if framework is NUMPY else framework.place)
        return Metrics(measures, bits, lambda values: framework.place(values.reshape(shape)))

    def distances(
        self, levels: Levels, tiles: TileNames, *, walls: TileNames = (), channel_axis: int | None = None
    ) -> Array:
        """(N, H, W) steps to each tile from the nearest of `tiles`, or -1 if there is no way.

        Only walls, and the tiles in `walls`, are in the way: locks, arrows and links play no part.
        """
        named = tile_names("tiles", tiles), tile_names("walls", walls)
        pieces, framework, shape = self._read(levels, channel_axis)
        return _per_tile(
            lambda poll: _core.distances(self._pool, pieces, *named, poll), pieces, framework, shape
        )

    def entered(
        self,
        levels: Levels,
        *,
        channel_axis: int | None = None,
        start: Array | None = None,
        goals: Array | None = None,
    ) -> Array:
        """(N, H, W) int8: 1 for a tile that some play enters, 0 if none does, and -1 if that is undecided."""
        pieces, framework, shape = self._read(levels, channel_axis, start, goals)
        return _per_tile(lambda poll: _core.entered(self._pool, pieces, poll), pieces, framework, shape)

    def explain(
        self,
        level: Levels,
        index: int | None = None,
        *,
        channel_axis: int | None = None,
        start: Array | None = None,
        goals: Array | None = None,
    ) -> Explanation:
        """Judges one level as `check` does, and says why it breaks any rule.

        It takes what `check` does. `index` chooses among several levels. An invalid one raises BatchError.
        For a room graph, the result is a RoomExplanation.
        """
        pieces, index = self._choose(level, index, channel_axis)
        chosen = with_ends(pieces, start, goals), index
        is_graph, *forms = interruptibly(lambda _: _core.explain(self._pool, *chosen))
        return RoomExplanation(*forms) if is_graph else Explanation(*forms)

    def repair(
        self,
        levels: Levels,
        *,
        channel_axis: int | None = None,
        start: Array | None = None,
        goals: Array | None = None,
    ) -> Repairs:
        """Looks for the fewest edits that make each level pass. It takes what `check` does, but room graphs.

        The levels are not changed: `Repairs.levels` is an edited copy. A `start` and `goals` stay where they
        are put.
        """
        return repair(self._pool, self._legend, levels, channel_axis, start, goals)

    def show(self, level: Levels, index: int | None = None, *, channel_axis: int | None = None) -> str:
        """One level in the characters of its roles, with the values that became each. It checks a legend."""
        return _core.show(self._pool, *self._choose(level, index, channel_axis))

    def check_layers(
        self,
        base: Array,
        trap: Array,
        key: Array,
        door: Array,
        *,
        direction: Array | None = None,
        start: Array | None = None,
        goal: Array | None = None,
        spent: bool = False,
    ) -> Result:
        """Judges plain (N, H, W) or (H, W) boolean layers. The legend plays no part.

        Unless the validator was given rules, they are the defaults with a start and a goal, and `downstream`
        alone without. A rule that the layers cannot support raises OptionError.

        Args:
            base: Every tile but wall.
            direction: Each trap's arrow: 1 north, 2 east, 3 south, 4 west. One with 0 is collapsing.
            spent: Whether a door uses up its key.
        """
        if not _core.is_square_walk(self._legend):
            raise OptionError(
                "check_layers judges a square grid from above, so it cannot honour this legend's grid, wrap "
                "or view; give check() an array of ids"
            )
        optional = {"direction": direction, "start": start, "goal": goal}
        given = {"base": base, "trap": trap, "key": key, "door": door}
        given |= {name: layer for name, layer in optional.items() if layer is not None}
        layers = {name: as_array(layer, f"the layer '{name}'") for name, layer in given.items()}
        place = layers["base"][1]
        if any(framework.gpu != place.gpu for _, framework in layers.values()):
            raise BatchError("the layers must all be on one device")
        if on_gpu := _gpu.can_judge(place):
            masks = _core.Masks(_gpu.export_layers(layers))
        else:
            masks = _core.Masks(
                {name: framework.on_host(layer) for name, (layer, framework) in layers.items()}
            )
        gpus = self._mask_pool(masks, bool(spent))
        verdicts = gpus.check_masks(masks, place) if on_gpu else _core.check_masks(gpus.pool, masks)
        return Result(verdicts, gpus.pool.rule_bits(), place)

    def zones(self, levels: Levels, *, channel_axis: int | None = None) -> Zones:
        """Each level's label image and zone graph. It takes what `check` does."""
        pieces, framework = pieces_of(levels, channel_axis, self._legend)
        tiles = [Tile.of(*tile) for tile in self._legend.tiles()]
        return Zones(_core.zones(self._pool, pieces), tiles, framework)

    def replace(self, **options: Any) -> "Validator":
        """A validator with the same legend, and these of `rules`, `budget`, `threads` and `backend`."""
        return _restore(type(self), self._text, self._options() | options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self._text, self._options())

    def __repr__(self) -> str:
        return (
            f"softlock.Validator({self._text.name!r}, rules={','.join(self.rules)!r}, budget={self.budget}, "
            f"threads={self.threads}, backend={self.backend!r})"
        )

    def _options(self) -> dict[str, Any]:
        """As they were given, so that another machine makes its own choice of threads and back end."""
        return {
            "rules": self._asked,
            "budget": self._budget,
            "threads": self._threads,
            "backend": self._backend,
        }

    def _judge(
        self,
        pieces: list[_core.Piece],
        framework: Framework,
        shape: tuple[int, ...],
        metrics: MetricNames,
        poll: Callable[[], None] | None,
    ) -> Result:
        if not metrics:
            return Result(self._pool.check(pieces, poll), self._bits, framework, None, shape)
        asked, bits = self._metric_set(metrics)
        verdicts, measures = _core.check_and_measure(self._pool, pieces, asked, poll)
        return Result(verdicts, self._bits, framework, Metrics(measures, bits), shape)

    def _read(
        self, levels: Levels, axis: int | None, start: Array | None = None, goals: Array | None = None
    ) -> tuple[list[_core.Piece], Framework, tuple[int, ...]]:
        """The levels' pieces and framework, and the lengths of their batch axes if they have several."""
        pieces, framework = pieces_of(levels, axis, self._legend)
        if start is not None or goals is not None:
            pieces = with_ends(pieces, start, goals)
        several = getattr(levels, "ndim", 0) > 3 and len(pieces) == 1
        return pieces, framework, tuple(pieces[0].batch_shape) if several else ()

    def _metric_set(self, metrics: MetricNames) -> tuple[int, dict[str, int]]:
        """The set of some metrics, and the bit of each."""
        if not isinstance(metrics, str):
            try:
                metrics = (
                    ",".join(metrics) if isinstance(metrics, list | Iterable) else "default" * bool(metrics)
                )
            except TypeError:
                raise OptionError(f"metrics is True, a name or a list of names, not {metrics!r}") from None
        if (known := self._metric_sets.get(metrics)) is None:
            bits = _core.metric_bits(metrics, self._legend)
            known = self._metric_sets[metrics] = sum(bits.values()), bits
        return known

    def _choose(
        self, levels: Levels, index: int | None, axis: int | None
    ) -> tuple[list[_core.Piece], int | None]:
        pieces, _ = pieces_of(levels, axis, self._legend)
        if index is None:
            return pieces, None
        return pieces, _whole_number("index", index.item() if hasattr(index, "item") else index, 0)

    def _new_pool(self, legend: _core.Legend, rules: int) -> _core.Pool:
        return _core.Pool(legend, rules, self._budget, self._threads, self._backend)

    def _mask_pool(self, masks: _core.Masks, spent: bool) -> _gpu.Gpus:
        legend = _core.mask_legend(spent)
        rules = masks.rules(None if self._asked is None else _core.parse_rules(self._asked, legend))
        if (spent, rules) not in self._mask_pools:
            self._mask_pools[spent, rules] = _gpu.Gpus(self._new_pool(legend, rules))
        return self._mask_pools[spent, rules]


def _per_tile(
    find: Callable[[Callable[[], None] | None], Array],
    pieces: list[_core.Piece],
    framework: Framework,
    shape: tuple[int, ...],
) -> Array:
    values = run_on(pieces, find)
    return framework.place(values.reshape(shape + values.shape[1:]) if shape else values)


def _restore(cls: type[Validator], legend: Any, options: dict[str, Any]) -> Validator:
    return cls(legend, **options)


def _whole_number(name: str, value: object, least: int) -> int:
    most = 2**32 - 1
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise OptionError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)
