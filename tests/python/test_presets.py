"""The presets for other projects' problems give those projects' numbers."""

import csv

import numpy as np
import pytest

import softlock
from support import SHARED, needs_shared

# For each preset, its answers, and the metric for each of their columns that has another name.
ANSWERS = {
    "pcg-benchmark-binary": ("pcg-benchmark-binary-14x14", {"exact_diameter": "diameter"}),
    "pcg-benchmark-zelda": ("pcg-benchmark-zelda-7x11", {}),
    "pcgrl-zelda": ("gym-pcgrl-zelda-7x11", {"regions": "pcgrl-regions"}),
}


@needs_shared
@pytest.mark.parametrize("preset", ANSWERS)
def test_each_number_is_the_originals(preset):
    file, renamed = ANSWERS[preset]
    with open(SHARED / f"answers/{file}.csv") as table:
        rows = list(csv.DictReader(table))
    names = {column: renamed.get(column, column) for column in rows[0] if column not in ("index", "quality")}
    metrics = softlock.Validator(preset).measure(np.load(SHARED / f"answers/{file}.npy"), names.values())
    for column, name in names.items():
        assert metrics[name].tolist() == [int(row[column]) for row in rows], column


def zelda(wall, floor, *rows):
    ids = {"#": wall, ".": floor, "@": 2, "k": 3, "+": 4, "e": 5}
    return np.array([[ids[tile] for tile in row] for row in rows])


@pytest.mark.parametrize(
    ("row", "nearest_enemy", "path_length"),
    [
        ("e.@.k.+", 2, 4),
        ("@ke...+", 7, 6),  # The key hides the enemy, so it is as far as the level has tiles.
        ("..@.k.+", 0, 4),
        ("e.@.k#+", 2, 1),  # The door adds -1.
        ("e@@.k.+", 0, 0),
        ("e.@k+..", 0, 0),  # The door parts two regions.
    ],
)
def test_the_quirks_of_pcgrl(row, nearest_enemy, path_length):
    metrics = softlock.Validator("pcgrl-zelda").measure(zelda(1, 0, row), "nearest-enemy,path-length")
    assert (metrics["nearest-enemy"][0], metrics["path-length"][0]) == (nearest_enemy, path_length)


def test_the_benchmark_measures_between_first_tiles():
    levels = [zelda(0, 1, row) for row in ("k..@k.+", "k#.@k.+", "k.+.@..")]
    metrics = softlock.Validator("pcg-benchmark-zelda").measure(levels, "player_key,key_door")
    assert (metrics.player_key.tolist(), metrics.key_door.tolist()) == ([3, -1, -1], [6, -1, 2])


def test_the_two_zeldas_swap_wall_and_floor():
    levels = [zelda(1, 0, "@.k.+"), zelda(0, 1, "@.k.+")]
    assert softlock.Validator("pcgrl-zelda").check(levels).passed.tolist() == [True, False]
    assert softlock.Validator("pcg-benchmark-zelda").check(levels).passed.tolist() == [False, True]
