"""Times one piece of work through each interface, on one thread."""

import json
import subprocess
import time
from collections.abc import Callable
from typing import Any


def command(*arguments: object, program: str = "softlock") -> str:
    """The output of a run, in which levels may fail, but nothing else."""
    run = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    if run.returncode not in (0, 1):
        raise SystemExit(f"{program} {' '.join(map(str, arguments))}: {run.stderr}")
    return run.stdout


def nanoseconds(call: Callable[[], object]) -> int:
    start = time.perf_counter_ns()
    call()
    return time.perf_counter_ns() - start


def best_nanoseconds(call: Callable[[], object]) -> float:
    """The best of at least three runs and a fifth of a second, or of as many as begin within two seconds."""
    times: list[int] = []
    total = 0
    while total < (2e9 if len(times) < 3 else 2e8):
        times.append(nanoseconds(call))
        total += times[-1]
    return min(times)


def in_memory(*arguments: object) -> dict[str, Any]:
    """The record of `softlock bench`."""
    record: dict[str, Any] = json.loads(command("bench", "--format", "jsonl", *arguments))
    return record


def in_library(feature: str, *arguments: object) -> float:
    """Nanoseconds a level, from sweep.cpp."""
    return float(command(feature, *arguments, "--benchmark_repetitions=3", program="softlock-sweep"))


def whole_process(*arguments: object) -> float:
    return best_nanoseconds(lambda: command(*arguments))


def print_heading(title: str, *headings: str) -> None:
    print(f"\n{title}\n")
    print_row(*headings)
    print_row("---", *["--:"] * (len(headings) - 1))


def print_row(name: str, *cells: float | str | None) -> None:
    name = "".join(letter if letter.isalnum() or letter in " -.,:" else "?" for letter in name)
    texts = (cell if isinstance(cell, str) else "" if cell is None else f"{cell:,.0f}" for cell in cells)
    print(f"| {name:30} | {' | '.join(text.rjust(10) for text in texts)} |", flush=True)
