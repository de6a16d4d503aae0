"""Turns every form that levels come in into the pieces that the extension reads."""

import json
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from . import _core
from ._errors import BatchError, OptionError
from ._frameworks import NUMPY, Array, CuPy, Framework, Unknown, framework_of
from ._graphs import is_graph, node_link
from ._legend import encode_path

Levels = Any
"""An array, nested lists, text, a room graph, a path, or a list of those."""

_PLAIN = frozenset(map(np.dtype, "bBhHiIlLqQf"))
_MOST_CHANNELS = 64  # So that a legend of large ids does not have every batch fetched from a GPU.
_LABELS = ("none", "header", "index", "both")
_NO_GRID = f"it is no grid with 1 to {_core.max_side} tiles a side"
_LINE_END = re.compile(rb"[\r\n]")
_LIKE_A_PATH = re.compile(r"/|\.[a-z0-9]{2,5}$", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    """A path, with the command's options for reading it. Cells are (x, y), as the editor numbers them,
    or (x, y, floor) in a joined level."""

    path: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
    """With `join`, it may be a list of the files that are one level's floors."""
    _: KW_ONLY
    start: tuple[int, int] | tuple[int, int, int] | None = None
    """Replaces each level's own starts."""
    goals: Sequence[tuple[int, int] | tuple[int, int, int]] = ()
    """If there are any, they replace each level's own goals."""
    join: bool = False
    """Reads an LDtk or Tiled world, or several floors, as one level."""
    array: str = ""
    """The only array to read from an .npz."""
    labels: Literal["none", "header", "index", "both"] | None = None
    """Whether the first row or column of each level in CSV is labels."""

    def __fspath__(self) -> str:
        return os.fspath(self._paths()[0])

    def _paths(self) -> Sequence[str | os.PathLike[str]]:
        if isinstance(self.path, str | bytes | os.PathLike):
            return [self.path]
        if not self.path:
            raise OptionError("a File needs at least one path")
        return self.path


class EachALevel(list[Any]):
    """A list whose items are never taken for rows or for paths."""


def pieces_of(
    levels: Levels, channel_axis: int | None, legend: _core.Legend
) -> tuple[list[_core.Piece], Framework]:
    """The pieces, and the framework that results go back to."""
    if (
        type(levels) is np.ndarray and levels.dtype in _PLAIN and levels.flags.c_contiguous
    ):  # The commonest call, at the least cost.
        return [_core.array_piece(levels, channel_axis, legend, False, False)], NUMPY
    if _holds_text(levels):
        levels = levels.tolist()
    if (framework := framework_of(levels)) is not None:
        return [_array(levels, framework, channel_axis, legend)], framework
    if isinstance(levels, str | bytes | os.PathLike):
        if _is_path(levels, legend):
            return [_file(levels, channel_axis)], NUMPY
        if channel_axis is not None:
            raise BatchError("channel_axis is for arrays, not for text")
        return [_core.text_piece(_utf8(levels))], NUMPY
    if is_graph(levels):
        return [_core.candidate_piece(node_link(levels), "graph")], NUMPY
    if hasattr(levels, "__array__"):
        return pieces_of(np.asarray(levels), channel_axis, legend)
    if hasattr(levels, "read"):
        return [_core.text_piece(_utf8(levels.read()))], NUMPY
    if not isinstance(levels, Iterable) or isinstance(levels, Mapping):
        raise BatchError(f"levels are an array, lists, text or a path, not {type(levels).__name__}")
    items = list(levels)
    if items and all(map(is_graph, items)):  # In one piece, they are shared among threads.
        return [_core.text_piece(b"\n".join(map(node_link, items)))], NUMPY
    if channel_axis is not None and items:
        if all(_is_path(item, legend) for item in items):
            return [_file(item, channel_axis) for item in items], NUMPY
        return _scores(items, channel_axis, legend)
    return _each(items, legend) if isinstance(levels, EachALevel) else _list(items, legend)


def require_a_batch(levels: Array, framework: Framework, legend: _core.Legend) -> None:
    """Refuses an array on a GPU that may be one level with channels, as it would be refused on the host.

    It is fetched only if it has the shape of one: its first or last axis is no longer than the legend's ids.
    """
    if isinstance(framework, Unknown) and not isinstance(framework, CuPy):
        return  # It cannot be fetched.
    shape = getattr(levels, "shape", ())
    if len(shape) != 3 or not _fits(shape[:2]):
        return
    if any(1 < size <= min(_core.highest_id(legend) + 1, _MOST_CHANNELS) for size in shape[::2]):
        _array(levels, framework, None, legend)


def as_array(values: object, name: str) -> tuple[Array, Framework]:
    """An array as it is, and nested lists as NumPy's."""
    framework = framework_of(values)
    return (values, framework) if framework else (_rectangular(values, name), NUMPY)


def _candidate(text: str | bytes) -> _core.Piece:
    """A string that gets exactly one verdict, whatever it holds."""
    return _core.candidate_piece(_utf8(text), "string")


def _is_characters(array: object) -> bool:
    return isinstance(array, np.ndarray) and array.ndim >= 2 and array.dtype.str[1:] in ("S1", "U1")


def _holds_text(array: object) -> bool:
    """Whether it is an array of strings or objects, which stands for a list."""
    return isinstance(array, np.ndarray) and array.dtype.kind in "OSTU" and not _is_characters(array)


def _array(
    array: Array,
    framework: Framework,
    channel_axis: int | None,
    legend: _core.Legend,
    candidate: bool = False,
) -> _core.Piece:
    if characters := _is_characters(array):
        array = array.view(f"{array.dtype.str[0]}u{array.itemsize}")
    return _core.array_piece(framework.on_host(array), channel_axis, legend, characters, candidate)


def _file(path: Any, channel_axis: int | None = None) -> _core.Piece:
    file = path if isinstance(path, File) else File(path)
    if file.labels is not None and file.labels not in _LABELS:
        raise OptionError(f"labels is one of {', '.join(_LABELS)}, not {file.labels!r}")
    labels = None if file.labels is None else _LABELS.index(file.labels)
    paths = [encode_path(path) for path in file._paths()]
    return _core.file_piece(paths, file.start, file.goals, file.join, file.array, channel_axis, labels)


def _utf8(text: Any) -> bytes:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else bytes(text)


def _has_lines(text: object) -> bool:
    return isinstance(text, str | bytes) and _LINE_END.search(_utf8(text)) is not None


def _is_name(text: object) -> bool:
    return isinstance(text, str | os.PathLike) and not _has_lines(text)


def _is_path(text: object, legend: _core.Legend) -> bool:
    if not isinstance(text, str):
        return isinstance(text, os.PathLike)
    if _has_lines(text) or all(legend.lists(ord(character)) for character in text):
        return False
    return _LIKE_A_PATH.search(text) is not None or os.path.exists(text)


def _rectangular(values: object, name: str) -> Array:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise BatchError(f"{name} must be rectangular: {error}") from None


def _is_row(item: object) -> bool:
    """Whether an item of a list is a row of one level, rather than a level."""
    if isinstance(item, str | bytes):
        return not _has_lines(item)
    if not isinstance(item, list | tuple):
        return getattr(item, "ndim", None) == 1
    return all(len(tile) == 1 if isinstance(tile, str | bytes) else np.isscalar(tile) for tile in item[:1])


def _scores(items: list[Any], channel_axis: int, legend: _core.Legend) -> tuple[list[_core.Piece], Framework]:
    """The list is axis 0. Levels that are arrays are read where they lie, and may differ in size."""
    if channel_axis == 0 or any(getattr(item, "ndim", None) != 3 for item in items):
        return [_array(_rectangular(items, "the scores"), NUMPY, channel_axis, legend)], NUMPY
    levels = [as_array(item, "the scores") for item in items]
    axis = channel_axis - 1 if channel_axis > 0 else channel_axis
    return [_array(array, framework, axis, legend) for array, framework in levels], levels[0][1]


def _list(items: list[Any], legend: _core.Legend) -> tuple[list[_core.Piece], Framework]:
    paths = [item for item in items if _is_path(item, legend)]
    if len(paths) == len(items) or (any(map(os.path.isfile, paths)) and all(map(_is_name, items))):
        return [_file(item) for item in items], NUMPY
    if isinstance(items[0], numbers.Number):
        raise BatchError("a level is a list of rows, not of tiles")
    if all(map(_is_row, items)):
        return [_rows(items, legend, candidate=False)], NUMPY
    if _may_have_channels(items[0]):
        array = _stacked(items)
        if array is not None and array.dtype.kind in "biuf" and _fits(array.shape[-2:]):
            return [_array(array, NUMPY, None, legend, candidate=array.ndim == 3)], NUMPY
    return _each(items, legend)


def _may_have_channels(item: object) -> bool:
    """Whether the first of some nested lists may be something other than a level of ids."""
    if not isinstance(item, list | tuple) or not item or not isinstance(row := item[0], list | tuple):
        return False
    return len(row) == 1 or all(
        isinstance(tile, list | tuple) or (np.isscalar(tile) and tile in (0, 1)) for tile in row
    )


def _each(items: list[Any], legend: _core.Legend) -> tuple[list[_core.Piece], Framework]:
    pieces = []
    for item in items:
        if isinstance(item, str | bytes):
            pieces.append(_candidate(item))
        elif isinstance(item, list | tuple):
            pieces.append(_rows(item, legend))
        elif item is None:
            pieces.append(_core.malformed_piece("it is None"))
        elif getattr(item, "ndim", None) == 2 and not _fits(item.shape):
            pieces.append(_core.malformed_piece(_NO_GRID))
        elif getattr(item, "ndim", None) == 2 and not _holds_text(item) and (framework := framework_of(item)):
            pieces.append(_array(item, framework, None, legend, candidate=True))
        elif getattr(item, "ndim", None) == 3 and not _holds_text(item) and (framework := framework_of(item)):
            pieces.append(_batch_or_level(item, framework, legend))
        else:
            pieces += pieces_of(item, None, legend)[0]
    return pieces, (framework_of(items[0]) if items else None) or NUMPY


def _batch_or_level(array: Array, framework: Framework, legend: _core.Legend) -> _core.Piece:
    """An item of a list that has three axes. If it may be one level with channels, it is."""
    if array.shape[-1] == 1 and _fits(array.shape[:2]):
        return _array(array[..., 0], framework, None, legend, candidate=True)
    try:
        return _array(array, framework, None, legend)
    except BatchError:
        if not ((array == 0) | (array == 1)).all():
            raise
    try:
        return _array(array[None], framework, None, legend, candidate=True)
    except BatchError:
        return _core.malformed_piece("its channels are not one-hot on one axis alone; give channel_axis")


def _fits(shape: Sequence[int]) -> bool:
    height, width = shape
    return bool(0 < height <= _core.max_side and 0 < width <= _core.max_side)


def _stacked(lists: Sequence[Any]) -> Array | None:
    """None if they differ in length."""
    try:
        return np.array(lists)
    except ValueError:
        return None


def _rows(rows: Sequence[Any], legend: _core.Legend, candidate: bool = True) -> _core.Piece:
    """One level. What is no grid of tiles is an invalid level, as it is in a file."""
    if all(isinstance(row, str | bytes) for row in rows):
        return _candidate(b"\n".join(map(_utf8, rows)))
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    grid = _stacked(rows)
    if grid is None:
        return (
            _short_rows(rows)
            if _core.pads_rows(legend)
            else _core.malformed_piece("its rows differ in length")
        )
    if grid.ndim > 2:
        raise BatchError("a level is a list of rows of ids; for scores, give channel_axis")
    if grid.ndim != 2 or not _fits(grid.shape):
        return _core.malformed_piece(_NO_GRID)
    if grid.dtype.kind in "biuf" or _is_characters(grid):
        return _array(grid, NUMPY, None, legend, candidate)
    return _core.malformed_piece("its tiles are not all 64-bit integers or all single characters")


def _short_rows(rows: Sequence[Any]) -> _core.Piece:
    """Rows of different lengths, as JSON, whose reader pads them."""

    def plain(tile: Any) -> object:
        return (
            tile.decode(errors="replace")
            if isinstance(tile, bytes)
            else tile.tolist()
            if hasattr(tile, "tolist")
            else repr(tile)
        )

    return _core.candidate_piece(json.dumps(rows, default=plain).encode(), "rows.jsonl")
