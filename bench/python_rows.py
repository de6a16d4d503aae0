"""Times the Python package beside C++, SciPy, cc3d and a plain read: the benchmark's Python rows."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cc3d
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import softlock

TILES = 1 << 22
ZONE_TILES = list(b".Sabcdefk")
PLAIN_ROLES = ["wall", "floor", "start", "goal"]
PLAIN_ROLES += ["one-way-north", "one-way-east", "one-way-south", "one-way-west", "collapsing"]
ROLES: dict[str, object] = dict(zip("#.SG^>v<~", PLAIN_ROLES, strict=True))
for kind in "abcdefk":
    ROLES |= {kind: {"key": kind}, kind.upper(): {"door": {kind: 1}}}

HEADINGS = ["C++ ns", "uint8 ns", "x C++", "SciPy ns", "x SciPy", "cc3d ns", "x cc3d"]
HEADINGS += ["int64 ns", "x read", "float32 ns", "x read"]


def command(*arguments: object) -> str:
    return subprocess.run(
        ["softlock", *map(str, arguments)], stdout=subprocess.PIPE, check=True
    ).stdout.decode()


def cpu_nanoseconds(call: Callable[[], object]) -> float:
    """The best of at least three, and of a tenth of a second, so that the caches are warm."""
    times: list[int] = []
    while len(times) < 3 or sum(times) < 100_000_000:
        start = time.process_time_ns()
        call()
        times.append(time.process_time_ns() - start)
    return min(times)


def best_times(calls: dict[str, Callable[[], object]], repetitions: int) -> dict[str, float]:
    """The calls take turns, so that a busy spell on the machine falls on all of them."""
    rounds = [{name: cpu_nanoseconds(call) for name, call in calls.items()} for _ in range(repetitions)]
    return {name: min(times[name] for times in rounds) for name in calls}


def as_scores(levels: NDArray[np.uint8]) -> tuple[softlock.Validator, NDArray[np.float32]]:
    """Noisy (N, C, H, W) scores with a channel for each tile that occurs, and a validator for them."""
    used = np.flatnonzero(np.bincount(levels.ravel()))
    scores = np.random.default_rng(0).random((len(levels), len(used), *levels.shape[1:]), np.float32)
    for channel, tile in enumerate(used):
        scores[:, channel] += 2 * (levels == tile) - np.float32(0.5)
    tiles = sorted(ROLES, key=lambda tile: (ord(tile) not in used, tile))
    legend = {"ids": {channel: ROLES[tile] for channel, tile in enumerate(tiles)}, "spent": ["k"]}
    return softlock.Validator(legend, threads=1), scores


def measure(path: Path, repetitions: int) -> list[float]:
    levels = np.load(path)
    ids = levels.astype(np.int64)
    validator = softlock.Validator(threads=1)
    for_scores, scores = as_scores(levels)
    # The labellers get a ready mask of the whole batch as one image, with a row of wall between levels.
    mask = np.pad(np.isin(levels, ZONE_TILES), [(0, 0), (0, 1), (0, 0)]).reshape(-1, levels.shape[2])
    labels = np.empty(mask.shape, np.int32)
    calls: dict[str, Callable[[], Any]] = {
        "uint8": lambda: validator.check(levels).passed,
        "int64": lambda: validator.check(ids).passed,
        "read int64": ids.max,
        "float32": lambda: for_scores.check(scores, channel_axis=1).passed,
        "read float32": scores.max,
        "SciPy": lambda: ndimage.label(mask, output=labels),
        "cc3d": lambda: cc3d.connected_components(mask, connectivity=4, return_N=True)[1],
    }
    if not calls["SciPy"]() == calls["cc3d"]() == validator.zones(levels).counts.sum():
        raise SystemExit(f"{path}: the labellers count different numbers of zones")
    if not all(np.array_equal(calls["uint8"](), calls[form]()) for form in ("int64", "float32")):
        raise SystemExit(f"{path}: ids and scores give different verdicts")

    ns = {name: total / len(levels) for name, total in best_times(calls, repetitions).items()}
    records = (command("bench", path, "--threads", 1, "--format", "jsonl") for _ in range(repetitions))
    native = min(json.loads(record)["ns_per_level"] for record in records)
    row = [native, ns["uint8"], native / ns["uint8"]]
    for peer in ("SciPy", "cc3d"):
        row += [ns[peer], ns[peer] / ns["uint8"]]
    for form in ("int64", "float32"):
        row += [ns[form], ns[f"read {form}"] / ns[form]]
    return row


def print_row(name: str, cells: list[str]) -> None:
    name = "".join(letter if letter.isalnum() or letter in " -." else "?" for letter in name)
    padded = (cell.rjust(max(len(heading), 7)) for cell, heading in zip(cells, HEADINGS, strict=True))
    print(f"| {name:16} | {' | '.join(padded)} |", flush=True)


def print_batches(paths: list[Path], repetitions: int) -> None:
    print("\nFrom Python: the default rules in nanoseconds a level on one thread, and speed as a multiple.\n")
    print_row("batch", HEADINGS)
    print_row("-" * 16, ["-" * (max(len(heading), 7) - 1) + ":" for heading in HEADINGS])
    ratios = [heading.startswith("x") for heading in HEADINGS]
    rows = []
    for path in paths:
        rows.append(measure(path, repetitions))
        cells = zip(rows[-1], ratios, strict=True)
        print_row(path.stem, [f"{value:.2f}x" if ratio else f"{value:.0f}" for value, ratio in cells])
    for name, merge in (("geometric mean", statistics.geometric_mean), ("worst", min)):
        columns = zip(zip(*rows, strict=True), ratios, strict=True)
        print_row(name, [f"{merge(column):.2f}x" if ratio else "" for column, ratio in columns])


def print_single_calls(path: Path, repetitions: int) -> None:
    levels = list(np.load(path)[:1000])
    masks = [np.isin(level, ZONE_TILES) for level in levels]
    validator = softlock.Validator()
    calls: dict[str, Callable[[], object]] = {
        "softlock": lambda: [validator.check(level).passed for level in levels],
        "SciPy": lambda: [ndimage.label(mask) for mask in masks],
    }
    ours, theirs = (total / len(levels) for total in best_times(calls, repetitions).values())
    print(f"\nOne 16x16 dungeon a call: {ours:.0f} ns; SciPy's label {theirs:.0f} ns ({theirs / ours:.1f}x).")


def generate(folder: Path, family: str, side: int) -> Path:
    path = folder / f"{family}-{side}.npy"
    command(
        "generate", family, "--size", f"{side}x{side}", "--count", TILES // side**2, "--seed", 1, "-o", path
    )
    return path


def batches(given: list[Path], folder: Path) -> Iterator[Path]:
    for path in given:
        files = path.glob("*.npy") if path.is_dir() else [path]
        yield from sorted(files, key=lambda file: (file.stem.rstrip("0123456789"), len(file.stem), file))
    if not given:
        for family in ("dungeon", "cave", "maze", "noise"):
            yield from (generate(folder, family, side) for side in (16, 32, 64, 256))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help=".npy batches in the built-in legend, or folders")
    parser.add_argument("--benchmark_repetitions", type=int, default=3)
    arguments, others = parser.parse_known_args()
    if others:
        print(f"\nThe Python rows are left out, since they do not take {others[0]}.")
        return
    with tempfile.TemporaryDirectory() as folder:
        print_batches(list(batches(arguments.paths, Path(folder))), arguments.benchmark_repetitions)
        print_single_calls(generate(Path(folder), "dungeon", 16), 3 * arguments.benchmark_repetitions)


if __name__ == "__main__":
    main()
