"""Fails if a source includes a header of a later layer than its own. See docs/internals.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

LAYERS = (
    ("include/",),
    ("kernels/",),
    ("host/graph/",),
    ("host/analysis/",),
    ("host/runtime/",),
    ("host/io/", "host/generate/"),
    ("host/render/", "host/cli/", "host/c/", "python/"),
)

# The public headers that hold plain types only, which is all that kernels and graphs may know of the API.
PLAIN_TYPES = {"batch", "error", "legend", "metrics", "movement", "own_metric", "verdict"}

INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


def layer_of(path: str) -> int | None:
    return next((i for i, folders in enumerate(LAYERS) if path.startswith(folders)), None)


def may_include(layer: int, header: str) -> bool:
    if header.startswith("softlock/"):
        return layer not in (1, 2) or Path(header).stem in PLAIN_TYPES
    other = layer_of(header)
    return other is not None and other <= layer


def faults() -> Iterator[str]:
    for top in ("include", "kernels", "host", "python"):
        for path in sorted((ROOT / top).rglob("*")):
            if path.suffix not in (".cpp", ".hpp", ".cu", ".cuh"):
                continue
            name = path.relative_to(ROOT).as_posix()
            layer = layer_of(name)
            if layer is None:
                yield f"{name} is in no layer"
                continue
            for header in INCLUDE.findall(path.read_text(encoding="utf-8")):
                if not may_include(layer, header):
                    yield f"{name} may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
