"""Verdicts and metrics for JAX, under `jit`, `vmap`, `scan` and `grad`.

    validator = softlock.Validator("pcgrl-zelda")

    @jax.jit
    @jax.vmap
    def reward(level):
        return softlock.jax.check(validator, level).passed

Each function takes a validator and then what its method of that name does, for levels of shape (..., H, W).
The results have the leading axes, so one level gives scalars. However many `vmap`s are around a call, the
validator gets the whole batch at once, on the host. No gradient flows through it.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ._errors import BatchError
from ._frameworks import Array
from ._metrics import MetricNames, Metrics, TileNames
from ._validator import Validator

__all__ = ["Result", "check", "distances", "entered", "measure"]

_MOST_CHANNELS = 256
_NAME_THE_AXIS = "give channel_axis={}, or for plain ids pass levels[..., None] with channel_axis=-1"


class Result(NamedTuple):
    """The arrays of a `softlock.Result`, as a pytree."""

    passed: Array
    broken: dict[str, Array]
    undecided: Array
    invalid: Array
    metrics: dict[str, Any]
    """As `measure` gives them. It is empty unless some were asked for."""


def check(
    validator: Validator,
    levels: Array,
    *,
    channel_axis: int | None = None,
    metrics: MetricNames = False,
    start: Array | None = None,
    goals: Array | None = None,
) -> Result:
    """Gives each level a verdict."""
    names = _lasting(metrics)

    def on_host(levels: Array, **options: Any) -> Result:
        result = validator.check(levels, metrics=names, **options)
        measured = _as_dict(result.metrics) if names else {}
        return Result(result.passed, dict(result.broken), result.undecided, result.invalid, measured)

    result: Result = _call(on_host, levels, channel_axis, start, goals)
    return result


def measure(
    validator: Validator,
    levels: Array,
    metrics: MetricNames = True,
    *,
    channel_axis: int | None = None,
    start: Array | None = None,
    goals: Array | None = None,
) -> dict[str, Any]:
    """Each metric's array by its name, and under "undecided" a dict as `Metrics.undecided` is."""
    names = _lasting(metrics)

    def on_host(levels: Array, **options: Any) -> dict[str, Any]:
        return _as_dict(validator.measure(levels, names, **options))

    return dict(_call(on_host, levels, channel_axis, start, goals))


def distances(
    validator: Validator,
    levels: Array,
    tiles: TileNames,
    *,
    walls: TileNames = (),
    channel_axis: int | None = None,
) -> Array:
    """(..., H, W) steps to each tile from the nearest of `tiles`, or -1 if there is no way."""
    tiles, walls = _lasting(tiles), _lasting(walls)

    def on_host(levels: Array, **options: Any) -> Array:
        return validator.distances(levels, tiles, walls=walls, **options)

    return _call(on_host, levels, channel_axis, None, None)


def entered(
    validator: Validator,
    levels: Array,
    *,
    channel_axis: int | None = None,
    start: Array | None = None,
    goals: Array | None = None,
) -> Array:
    """(..., H, W): 1 for a tile that some play enters, 0 if none does, and -1 if that is undecided."""
    return _call(validator.entered, levels, channel_axis, start, goals)


def _as_dict(metrics: Metrics) -> dict[str, Any]:
    return {**metrics, "undecided": dict(metrics.undecided)}


def _lasting(names: Any) -> Any:
    """Compiled code calls back many times, so it must not share a list or an iterator with the caller."""
    return names if names is None or np.isscalar(names) else tuple(names)


def _call(
    on_host: Callable[..., Any],
    levels: Array,
    channel_axis: int | None,
    start: Array | None,
    goals: Array | None,
) -> Any:
    """Calls `on_host(levels, channel_axis=, start=, goals=)` with one batch axis, for a pytree of arrays."""
    levels = _with_channels(jax.lax.stop_gradient(jnp.asarray(levels)), channel_axis)
    ends = _ends(levels.shape[:-3], levels.shape[-2:], start, goals)
    may_hide_channels = channel_axis is None and levels.ndim > 3

    def callback(levels: Array, ends: dict[str, Array]) -> Any:
        batch = levels.shape[:-3]
        if may_hide_channels and batch:
            _refuse_one_hot(np.asarray(levels)[..., 0, :, :])

        def flat(array: Array) -> Array:
            return np.asarray(array).reshape(math.prod(batch), *array.shape[len(batch) :])

        def batched(array: Array) -> Array:
            dtype = jax.dtypes.canonicalize_dtype(array.dtype)
            return array.astype(dtype, copy=False).reshape(batch + array.shape[1:])

        given = {name: flat(array) for name, array in ends.items()}
        return jax.tree.map(batched, on_host(flat(levels), channel_axis=1, **given))

    # A batch of one blank level gives the results' form, and raises any error while tracing, as itself.
    batch = levels.shape[:-3]
    blank = callback(*jax.tree.map(lambda one: np.zeros(one.shape[len(batch) :], one.dtype), (levels, ends)))
    forms = jax.tree.map(lambda one: jax.ShapeDtypeStruct(batch + one.shape, one.dtype), blank)
    return jax.pure_callback(callback, forms, levels, ends, vmap_method="broadcast_all")


def _with_channels(levels: Array, channel_axis: int | None) -> Array:
    """As (..., C, H, W). Ids get one channel, so that no batch of 0 and 1 is taken for a one-hot level."""
    if levels.ndim < (2 if channel_axis is None else 3):
        raise BatchError(f"levels are (..., H, W), with any channels on one more axis, not {levels.shape}")
    if levels.dtype == jnp.bfloat16:  # NumPy does not have it.
        levels = levels.astype(jnp.float32)
    if channel_axis is None:
        if jnp.issubdtype(levels.dtype, jnp.floating):
            raise BatchError("ids must be integers or booleans; for scores, give channel_axis")
        if levels.ndim > 2 and levels.shape[-1] == 1:
            raise BatchError(f"the last axis of {levels.shape} may be a channel; {_NAME_THE_AXIS.format(-1)}")
        return levels[..., None, :, :]
    if not -levels.ndim <= channel_axis < levels.ndim:
        raise BatchError(f"levels of shape {levels.shape} have no axis {channel_axis}")
    return jnp.moveaxis(levels, channel_axis, -3)


def _refuse_one_hot(ids: Array) -> None:
    """The results' shape was fixed while tracing, so it is too late to take an axis for channels."""
    fewest = 3 if ids.ndim == 3 else 2  # Two levels of 0 and 1 may well be each other's opposite.
    for axis in (-1, -3):
        if ids.size == 0 or not fewest <= ids.shape[axis] <= _MOST_CHANNELS:
            continue
        tiles = np.moveaxis(ids, axis, -1)
        first_row = tiles[(0,) * (ids.ndim - 2)]  # It nearly always settles the matter.
        if all((part.sum(-1) == 1).all() and part.max() == 1 for part in (first_row, tiles)):
            raise BatchError(f"the levels look one-hot on axis {axis}; {_NAME_THE_AXIS.format(axis)}")


def _ends(
    batch: tuple[int, ...], grid: tuple[int, ...], start: Array | None, goals: Array | None
) -> dict[str, Array]:
    """Those that are given, with every batch axis."""
    ends = {}
    for name, given in (("start", start), ("goals", goals)):
        if given is None:
            continue
        array = jnp.asarray(given)
        is_list = name == "goals" and array.ndim == len(batch) + 2
        each = grid if array.dtype == bool else (array.shape[-2], 2) if is_list else (2,)
        if array.shape not in (each, batch + each):
            raise BatchError(f"{name} must have the shape {batch + each} or {each}, not {array.shape}")
        ends[name] = jnp.broadcast_to(array, batch + each)
    return ends
