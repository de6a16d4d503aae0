"""Levels with known answers, and the command as a second opinion."""

import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
SHARED = Path(os.environ.get("SOFTLOCK_SHARED_DIR", ROOT.parent / "shared"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"there is no outside test data in {SHARED}")

GOOD = "S.a>.AG"
BAD = "GA.S>.a"


def grid(*rows):
    return np.array([list(row.encode()) for row in rows], np.uint8)


def command(*arguments, **options):
    program = shutil.which("softlock")
    assert program, "the softlock command is not on PATH"
    return subprocess.run([program, *map(str, arguments)], capture_output=True, **options)


def generate(family, count, size):
    made = command("generate", family, "--count", count, "--size", size, "--seed", 4, "-o", "-", check=True)
    return np.load(io.BytesIO(made.stdout))


def broken_names(result):
    """A line for each level, as the .expected files have."""
    broken = {rule: levels.tolist() for rule, levels in result.broken.items()}
    return [" ".join(rule for rule in broken if broken[rule][i]) or "-" for i in range(len(result))]


def outcome(result):
    """All that a result says of each level, in a form that compares across frameworks."""
    by_rule = [*result.broken.values(), *result.undecided_by_rule.values()]
    return [array.tolist() for array in (result.passed, result.invalid, result.undecided, *by_rule)]


def one_hot(levels, channels=128):
    """(N, C, H, W) float32 scores whose best channels are the levels."""
    return np.moveaxis(np.eye(channels, dtype=np.float32)[levels], -1, 1).copy()


def layers_of(levels):
    """Plain layers of levels whose only key and door are a and A."""

    def any_of(characters):
        return np.isin(levels, list(characters.encode()))

    return {
        "base": ~any_of("#"),
        "trap": any_of("^>v<~"),
        "key": any_of("a"),
        "door": any_of("A"),
        "direction": sum(any_of(arrow) * (i + 1) for i, arrow in enumerate("^>v<")),
        "start": any_of("S"),
        "goal": any_of("G"),
    }


def tangles(count=400, height=5, width=6):
    """Small random levels with one start, dense with gates."""
    random = np.random.default_rng(1)
    levels = random.choice(grid("#####...........^>v<~~aAG")[0], (count, height, width))
    levels[:, height // 2, width // 2] = ord("S")
    return levels
