"""Every form of legend as TOML, which the library reads and a pickle carries."""

import json
import numbers
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _core
from ._errors import LegendError

LegendLike = str | os.PathLike[str] | Mapping[Any, Any]


class LegendText(NamedTuple):
    name: str
    toml: bytes

    def parse(self) -> _core.Legend:
        return _core.Legend(self.toml, os.fsencode(self.name))


def load(legend: LegendLike | LegendText) -> tuple[LegendText, _core.Legend]:
    if isinstance(legend, Mapping):
        return _load_dict(legend)
    if not isinstance(legend, LegendText):
        if not isinstance(legend, str | os.PathLike):
            raise LegendError(f"a legend is a preset's name, a path or a dict, not {type(legend).__name__}")
        legend = LegendText(os.fsdecode(legend), _core.legend_text(encode_path(legend)))
    return legend, legend.parse()


def encode_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} holds a null character")
    return b"./-" if encoded == b"-" else encoded  # To the library, "-" is standard input.


def _load_dict(legend: Mapping[Any, Any]) -> tuple[LegendText, _core.Legend]:
    entries = list(_entries(legend))
    toml = "\n".join(line for _, line in entries)
    text = LegendText("legend dict", toml.encode(errors="surrogatepass"))
    try:
        return text, text.parse()
    except LegendError as error:
        message = re.sub(
            r"^legend dict, line (\d+)", lambda line: "legend" + entries[int(line[1]) - 1][0], str(error)
        )
        raise LegendError(message) from None


def _entries(legend: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    """Each line of the TOML, after the subscripts that lead to it in the dict."""
    for key, value in legend.items():
        if key in ("tiles", "ids", "rooms", "passages") and isinstance(value, Mapping):
            for tile, role in value.items():
                yield f"[{key!r}][{tile!r}]", f"{key}.{_key(tile)} = {_value(role)}"
        else:
            table = "ids." if isinstance(key, numbers.Integral) else "tiles." if len(str(key)) == 1 else ""
            yield f"[{key!r}]", f"{table}{_key(key)} = {_value(value)}"


def _key(key: object) -> str:
    return _value(str(int(key) if isinstance(key, numbers.Integral) else key))


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str | bool | float):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, numbers.Integral):
        return str(int(value))
    raise LegendError(f"a legend dict holds strings, integers, lists and dicts, not {value!r}")
