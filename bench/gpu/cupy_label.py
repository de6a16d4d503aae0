"""The baseline: CuPy's `label`. For each FILE.npy, writes its levels a second to FILE.cupy."""

import sys
import time
from pathlib import Path

import cupy  # type: ignore[import-not-found]
from cupyx.scipy import ndimage  # type: ignore[import-not-found]

# Its labels are 32 bits a tile, so it gets a smaller batch than the validator does.
TILES = 1 << 28
FLOOR = b".Sabcdefk"


def levels_a_second(path: Path) -> float:
    """Times a whole batch, from a ready mask into a reused label image."""
    tiles = cupy.load(str(path))
    is_floor = cupy.asarray([value in FLOOR for value in range(256)])
    mask = cupy.tile(is_floor[tiles], (max(1, TILES // tiles.size), 1, 1))
    labels = cupy.empty(mask.shape, cupy.int32)
    apart = [[False] * 3] * 3
    cross = [[False, True, False], [True, True, True], [False, True, False]]
    times = []
    for _ in range(4):  # The first compiles its kernels.
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        ndimage.label(mask, [apart, cross, apart], output=labels)
        cupy.cuda.runtime.deviceSynchronize()
        times.append(time.perf_counter() - start)
    return len(mask) / min(times)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        Path(name).with_suffix(".cupy").write_text(f"{levels_a_second(Path(name))}\n")
