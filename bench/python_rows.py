"""Times the Python package beside C++, SciPy, cc3d and a plain read: the benchmark's Python rows."""

import argparse
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cc3d
import inputs
import numpy as np
from measure import best_nanoseconds, in_memory, print_heading, print_row
from scipy import ndimage

import softlock

TILES = 1 << 22
ZONE_TILES = list(b".Sabcdefk")

HEADINGS = ["C++ ns", "uint8 ns", "x C++", "SciPy ns", "x SciPy", "cc3d ns", "x cc3d"]
HEADINGS += ["int64 ns", "x read", "float32 ns", "x read"]


def best_times(calls: dict[str, Callable[[], object]], repetitions: int) -> dict[str, float]:
    """The calls take turns, so that a busy spell on the machine falls on all of them."""
    rounds = [{name: best_nanoseconds(call) for name, call in calls.items()} for _ in range(repetitions)]
    return {name: min(times[name] for times in rounds) for name in calls}


def time_batch(path: Path, legend: Path, repetitions: int) -> list[float]:
    levels = np.load(path)
    ids = levels.astype(np.int64)
    validator = softlock.Validator(threads=1)
    scores = inputs.as_scores(inputs.as_ids(levels, legend))
    for_scores = softlock.Validator(legend, threads=1)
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
    native = min(in_memory(path, "--threads", 1)["ns_per_level"] for _ in range(repetitions))
    row = [native, ns["uint8"], native / ns["uint8"]]
    for peer in ("SciPy", "cc3d"):
        row += [ns[peer], ns[peer] / ns["uint8"]]
    for form in ("int64", "float32"):
        row += [ns[form], ns[f"read {form}"] / ns[form]]
    return row


def print_batches(paths: list[Path], legend: Path, repetitions: int) -> None:
    title = "From Python: the default rules in nanoseconds a level on one thread, and speed as a multiple."
    print_heading(title, "batch", *HEADINGS)
    ratios = [heading.startswith("x") for heading in HEADINGS]
    rows = []
    for path in paths:
        rows.append(time_batch(path, legend, repetitions))
        cells = zip(rows[-1], ratios, strict=True)
        print_row(path.stem, *(f"{value:.2f}x" if ratio else value for value, ratio in cells))
    for name, merge in (("geometric mean", statistics.geometric_mean), ("worst", min)):
        columns = zip(zip(*rows, strict=True), ratios, strict=True)
        print_row(name, *(f"{merge(column):.2f}x" if ratio else "" for column, ratio in columns))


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
    return inputs.generate(folder / f"{family}-{side}.npy", family, (side, side), TILES // side**2)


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
        paths = list(batches(arguments.paths, Path(folder)))
        print_batches(paths, Path(folder) / "legend.toml", arguments.benchmark_repetitions)
        print_single_calls(generate(Path(folder), "dungeon", 16), 3 * arguments.benchmark_repetitions)


if __name__ == "__main__":
    main()
