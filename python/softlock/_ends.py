"""A start and goals for each level of a batch."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import BatchError
from ._frameworks import Array, to_numpy


def with_ends(pieces: list[_core.Piece], start: Array | None, goals: Array | None) -> list[_core.Piece]:
    """The same levels, with these in place of their own."""
    if start is None and goals is None:
        return pieces
    batch = tuple(pieces[0].batch_shape) if len(pieces) == 1 else ()
    start, one_start = (None, False) if start is None else _start(to_numpy(start, "start"), batch)
    goals, one_goal = (None, False) if goals is None else _goals(to_numpy(goals, "goals"), batch)
    large = _core.may_have_a_large_level(pieces)
    return [_core.placed_piece(pieces, start, one_start, goals, one_goal, large, batch)]


def _start(start: NDArray[Any], batch: tuple[int, ...]) -> tuple[NDArray[Any], bool]:
    """As (N, 1, 2), and whether every level has the same."""
    if start.shape[-1:] != (2,) or not (start.ndim == 1 or _leads(start.shape[:-1], batch)):
        raise BatchError(f"start is ({_axes(batch)}, 2) rows and columns, or one pair, not {start.shape}")
    return _positions(start, "start").reshape(-1, 1, 2), start.ndim == 1


def _goals(goals: NDArray[Any], batch: tuple[int, ...]) -> tuple[NDArray[Any], bool]:
    """As (N, K, 2) or (N, H, W), and whether every level has the same."""
    shape = goals.shape
    if goals.dtype == bool:
        if goals.ndim == 2 or _leads(shape[:-2], batch):
            return np.ascontiguousarray(goals).reshape(math.prod(shape[:-2]), *shape[-2:]), goals.ndim == 2
    elif shape[-1:] == (2,):
        if goals.ndim == 1 or _leads(shape[:-1], batch):
            return _positions(goals, "goals").reshape(-1, 1, 2), goals.ndim == 1
        if _leads(shape[:-2], batch):
            return _positions(goals, "goals").reshape(math.prod(shape[:-2]), *shape[-2:]), False
    axes = _axes(batch)
    raise BatchError(
        f"goals are ({axes}, 2) or ({axes}, K, 2) rows and columns, one pair, or an ({axes}, H, W) mask of "
        f"booleans, not {shape} of {goals.dtype}"
    )


def _leads(axes: tuple[int, ...], batch: tuple[int, ...]) -> bool:
    """Whether these are the batch's axes. The length of a single one is checked as the levels are read."""
    return axes == batch if batch else len(axes) == 1


def _axes(batch: tuple[int, ...]) -> str:
    return ", ".join(map(str, batch)) or "N"


def _positions(pairs: NDArray[Any], name: str) -> NDArray[np.int64]:
    if pairs.dtype.kind not in "iu" and pairs.size:
        raise BatchError(f"the rows and columns in {name} must be integers, not {pairs.dtype}")
    if pairs.dtype == np.uint64:  # The greatest would become -1, which stands for no goal.
        pairs = np.minimum(pairs, np.iinfo(np.int64).max)
    return np.ascontiguousarray(pairs, np.int64)
