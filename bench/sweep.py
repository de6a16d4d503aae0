"""Times every feature through C++, the command and Python, to find the widest gap."""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from measure import (
    best_nanoseconds,
    command,
    in_library,
    in_memory,
    nanoseconds,
    print_heading,
    print_row,
    whole_process,
)

import softlock

FAMILIES = ["dungeon", "cave", "maze", "noise", "wfc", "world"]
RULES = ["start", "goal", "downstream", "unwinnable", "dead-end", "missable", "unreachable", "disconnected"]
SIZES = [(7, 11), (9, 13), (65, 65), (100, 30), (1024, 1024), (4096, 4096)]
INTERFACES = ["C++", "command", "Python"]
GRIDS = {"hex": 'grid = "hex-odd-rows"', "diagonal": 'grid = "diagonal"', "wrapped": 'wrap = "both"'}
HOUSE_RULES = {
    "count, spacing": "tiles = [2, 3]\ncount = { max = 5 }\nspacing = 3",
    "reachable": "tiles = [2, 3]\nreachable = true",
    "min-steps": "min-steps = 20",
}


class Sweep:
    """Each public method prints a table. `scale` multiplies the size of the batches."""

    def __init__(self, folder: Path, scale: float) -> None:
        self._folder = folder
        self._scale = scale
        self._legend = folder / "legend.toml"

    def rules(self) -> None:
        print_heading("Nanoseconds a 32x32 dungeon, by what is asked.", "feature", *INTERFACES)
        path = self._generate("dungeon", (32, 32), 1 << 26)
        for rules in [*RULES, "default", "all"]:
            print_row(rules, *self._check(path, rules=rules))
        for backend in (name for name, available in softlock.backends().items() if available):
            print_row(f"back end {backend}", *self._check(path, backend=backend))

        path = self._generate("dungeon", (32, 32), 1 << 22)
        print_row("metrics", *self._check(path, metrics=True))
        levels = np.load(path)
        report = whole_process("check", path, "--threads", 1, "--report", self._folder / "report.html")
        print_row("report", None, report / len(levels), None)
        for name, rule in HOUSE_RULES.items():
            ids = self._save(inputs.as_ids(levels, self._legend, f"[rules.house]\n{rule}"))
            print_row(f"house rule: {name}", *self._check(ids, self._legend, rules="house"))

        few = levels[:200]
        path = self._save(few)
        validator = softlock.Validator(threads=1)
        explain = best_nanoseconds(lambda: [validator.explain(level) for level in few]) / len(few)
        print_row("explain", in_library("explain", path, "builtin"), whole_process("explain", path), explain)
        zones = best_nanoseconds(lambda: list(validator.zones(few))) / len(few)
        print_row("zones and graph", in_library("zones", path, "builtin"), None, zones)

    def batches(self) -> None:
        print_heading("Nanoseconds a 16x16 dungeon, by the size of the batch.", "levels", *INTERFACES)
        for count in (1, 100, 1_000_000):
            path = self._generate("dungeon", (16, 16), count * 256)
            print_row(f"{count:,}", *self._check(path))

    def arrays(self) -> None:
        print_heading("Nanoseconds a 32x32 dungeon, by the type of its array.", "input", *INTERFACES)
        levels = np.load(self._generate("dungeon", (32, 32), 1 << 24))
        ids = inputs.as_ids(levels, self._legend)
        for dtype in ("uint8", "int16", "int32", "int64"):
            print_row(dtype, *self._check(self._save(ids.astype(dtype)), self._legend))
        validator = softlock.Validator(self._legend, threads=1)

        def python(levels: Any, **options: Any) -> float:
            return best_nanoseconds(lambda: validator.check(levels, **options).passed) / len(levels)

        forms = {"big-endian int32": ids.astype(">i4"), "Fortran-ordered uint8": np.asfortranarray(ids)}
        for name, array in forms.items():
            print_row(name, *self._read(self._save(array), self._legend)[:2], python(array))
        print_row("transposed levels", None, None, python(ids.transpose(0, 2, 1)))
        print_row("nested lists", None, None, python(ids[:200].tolist()))
        print_row("list of arrays", None, None, python(list(ids)))
        print_row("packed layers", in_library("packed", self._save(ids), self._legend), None, None)

        layers = [
            np.isin(levels, list(tiles)) for tiles in (b".", b"^>v<~", b"abcdefk", b"ABCDEFK", b"S", b"G")
        ]
        on_layers = partial(validator.check_layers, *layers[:4], start=layers[4], goal=layers[5])
        print_row("boolean layers", None, None, best_nanoseconds(on_layers) / len(ids))
        floats = inputs.as_scores(ids[: len(ids) // 8 + 1])
        channels = floats.shape[1]
        for size in (2, 4, 8):
            scores = floats.astype(f"f{size}")
            bits = self._save(scores.view(f"u{size}").reshape(-1, 32, 32))
            native = in_library("scores", bits, self._legend, channels)
            print_row(
                f"{scores.dtype} scores, {channels} channels", native, None, python(scores, channel_axis=1)
            )
        last = np.ascontiguousarray(floats.transpose(0, 2, 3, 1))
        print_row("float32, channels last", None, None, python(last, channel_axis=3))

    def files(self) -> None:
        print_heading("Nanoseconds to read and judge 1,024 tiles of dungeon.", "format", *INTERFACES)
        path = self._generate("dungeon", (32, 32), 1 << 21)
        print_row("npy", *self._read(path))
        ids = inputs.as_ids(np.load(path), self._legend)
        np.savez_compressed(self._folder / "levels.npz", ids)
        print_row("npz", *self._read(self._folder / "levels.npz", self._legend))
        print_row("txt", *self._read(self._generate("dungeon", (32, 32), 1 << 21, "txt")))
        for extension, write in inputs.TEXT_FORMATS.items():
            print_row(extension, *self._read(self._write(extension, write(ids)), self._legend))
        (level,) = np.load(self._generate("dungeon", (1024, 1024), 1))
        tiled = self._write("tmx", inputs.tiled(inputs.as_ids(level, self._legend)))
        print_row("tmx, 1024x1024", *(time / 1024 for time in self._read(tiled, self._legend)))
        moving_ai = self._write("map", inputs.moving_ai(level))
        print_row("MovingAI, 1024x1024", *(time / 1024 for time in self._read(moving_ai)))

    def sizes(self) -> None:
        title = "Nanoseconds a level by size, and the cost of a tile beside that at the next powers of two."
        print_heading(title, "levels", *INTERFACES, "ns a tile", "x next")
        for family in FAMILIES:
            for size in SIZES:
                if size[0] * size[1] > self._scale * (1 << 24):
                    continue
                times = self._check(self._generate(family, size, 1 << 23))
                cost = times[0] / (size[0] * size[1])
                above = (1 << (size[0] - 1).bit_length(), 1 << (size[1] - 1).bit_length())
                ratio = ""
                if above != size:
                    record = in_memory(self._generate(family, above, 1 << 23), "--threads", 1)
                    ratio = f"{cost * above[0] * above[1] / record['ns_per_level']:.2f}x"
                print_row("{} {}x{}".format(family, *size), *times, f"{cost:.2f}", ratio)

    def crowds(self) -> None:
        ordinary = in_memory(self._generate("dungeon", (64, 64), 1 << 22), "--threads", 1)["ns_per_level"]
        title = "Nanoseconds a crowded level, and what an undecided one costs in ordinary 64x64 dungeons."
        print_heading(title, "levels", *INTERFACES, "undecided", "dungeons")
        batches = {
            f"{crowd}, {side}x{side}": inputs.crowded(crowd, side, self._count(1 << 20, side * side))
            for crowd in inputs.CROWDS
            for side in (16, 64)
        }
        batches["collapsing, one key short"] = inputs.one_key_short(batches["collapsing tiles, 64x64"][:20])
        for name, levels in batches.items():
            times = self._check(self._save(levels))
            hard = levels[softlock.Validator().check(levels).undecided]
            cost = in_memory(self._save(hard), "--threads", 1)["ns_per_level"] if len(hard) else None
            print_row(name, *times, f"{len(hard)} of {len(levels)}", cost and cost / ordinary)

    def movement(self) -> None:
        title = (
            "Nanoseconds a 32x32 dungeon with other ways to move, and C++'s as a multiple of the plain one's."
        )
        print_heading(title, "levels", *INTERFACES, "x plain", "undecided")
        dungeons = np.load(self._generate("dungeon", (32, 32), 1 << 23))
        firsts: list[float] = []

        def row(name: str, levels: Any, legend: Path | str) -> None:
            times = self._check(self._save(levels), legend)
            firsts.append(times[0])
            undecided = softlock.Validator(legend).check(levels).undecided.sum()
            print_row(name, *times, f"{times[0] / firsts[0]:.2f}x", f"{undecided} of {len(levels):,}")

        row("plain", dungeons, "builtin")
        row("plain, in the puzzle legend", dungeons, "puzzle")
        row("four links", inputs.sprinkled(dungeons, "11223344"), "puzzle")
        for name, setting in GRIDS.items():
            row(name, dungeons, inputs.with_movement(self._legend, setting))
        row("a switch colour", inputs.sprinkled(dungeons, "rRR=="), "puzzle")
        for name, share in ("a twentieth", 1 / 20), ("a third", 1 / 3), ("four fifths", 4 / 5):
            row(f"{name} ice", inputs.frozen(dungeons, share), "puzzle")
        row("the puzzle family", np.load(self._generate("puzzle", (32, 32), 1 << 23)), "puzzle")

    def undecided(self) -> None:
        sides = [16, 32, 64, 256]
        print_heading("Undecided levels, under all eight rules.", "family", *(f"{n}x{n}" for n in sides))
        validator = softlock.Validator(rules="all")
        for family in FAMILIES:
            paths = (self._generate(family, (n, n), 10_000 * min(n, 90) ** 2) for n in sides)
            results = (validator.check(path).undecided for path in paths)
            print_row(family, *(f"{result.sum()} of {len(result):,}" for result in results))

    def gigabyte(self) -> None:
        title = "Milliseconds for 1 GB of dungeons on every core. The last column divides by memory + copy."
        print_heading(title, "run", "in memory", "copy", "process", "x")
        output = self._folder / "output"

        def timed(call: Callable[[], object]) -> float:
            times = []
            for _ in range(3):
                output.unlink(missing_ok=True)
                times.append(nanoseconds(call))
            return min(times) / 1e6

        for side in (16, 64):
            for extension in ("npy", "txt"):
                path = self._generate("dungeon", (side, side), 1 << 30, extension)
                if extension == "npy":
                    record = in_memory(path)
                    memory = record["ns_per_level"] * record["levels"] / 1e6
                copy = timed(partial(shutil.copyfile, path, output))
                for verb, *more in (["check"], ["filter", "-o", output]):
                    taken = timed(partial(command, verb, path, *more))
                    ratio = f"{taken / (memory + copy):.2f}x"
                    print_row(f"{verb} {extension}, {side}x{side}", memory, copy, taken, ratio)
                path.unlink()

    def _count(self, tiles: int, area: int) -> int:
        return max(1, int(tiles * (self._scale if tiles > 1 << 16 else 1)) // area)

    def _generate(self, family: str, size: tuple[int, int], tiles: int, extension: str = "npy") -> Path:
        path = self._folder / f"generated.{extension}"
        return inputs.generate(path, family, size, self._count(tiles, size[0] * size[1]))

    def _save(self, array: Any) -> Path:
        np.save(path := self._folder / "saved.npy", array)
        return path

    def _write(self, extension: str, text: str) -> Path:
        (path := self._folder / f"written.{extension}").write_text(text)
        return path

    @staticmethod
    def _check(
        path: Path, legend: Path | str = "builtin", metrics: bool = False, **options: Any
    ) -> list[float]:
        """Nanoseconds a level through each interface. Only the command's time includes reading."""
        arguments = [path, "--legend", legend, "--threads", 1, *(["--metrics"] if metrics else [])]
        arguments += [f"--{name}={value}" for name, value in options.items()]
        levels = np.load(path)
        validator = softlock.Validator(legend, threads=1, **options)
        return [
            in_memory(*arguments)["ns_per_level"],
            whole_process("check", *arguments) / len(levels),
            best_nanoseconds(lambda: validator.check(levels, metrics=metrics).passed) / len(levels),
        ]

    @staticmethod
    def _read(path: Path, legend: Path | str = "builtin") -> list[float]:
        """Nanoseconds a level through each interface, from a file."""
        validator = softlock.Validator(legend, threads=1)
        levels = len(validator.check(path).passed)
        return [
            in_library("read", path, legend),
            whole_process("check", path, "--legend", legend, "--threads", 1) / levels,
            best_nanoseconds(lambda: validator.check(path).passed) / levels,
        ]


def main() -> None:
    tables = [name for name in vars(Sweep) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(tables)}; all by default"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the batches")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"there is no table called {unknown.pop()!r}")
    with tempfile.TemporaryDirectory() as folder:
        for table in arguments.tables or tables:
            getattr(Sweep(Path(folder), arguments.scale), table)()


if __name__ == "__main__":
    main()
