"""The examples, run as a user would."""

import doctest
import json
import re
import runpy

import pytest

import softlock
from support import ROOT


def run_example(name, capsys):
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    return capsys.readouterr().out


def test_rejection_sampling_rejects_some_and_keeps_playable_levels(capsys):
    pytest.importorskip("torch")
    report, first = run_example("rejection_sampling.py", capsys).split("Kept 500. The first:\n")
    assert re.search(r"passed, [1-9][\d,]* failed", report)
    level = [[".#@k+e".index(tile) for tile in row] for row in first.split()]
    assert softlock.Validator("pcgrl-zelda").check(level).passed.all()


def test_the_unsolvable_seeds_of_obstructed_maze_are_those_that_lack_a_box(capsys):
    pytest.importorskip("minigrid")
    from minigrid.envs import ObstructedMaze_Full

    first, second = re.findall(r"Unsolvable seeds: (.*)", run_example("minigrid_seeds.py", capsys))
    env = ObstructedMaze_Full(agent_room=(2, 1), num_quarters=1, num_rooms_visited=4)
    seeds = json.loads(first)
    assert len(seeds) > 30
    assert second == "[]"
    for seed in seeds:
        env.reset(seed=seed)
        assert sum(cell is not None and cell.type == "box" for cell in env.grid.grid) < 2


def test_the_reward_teaches_a_designer(capsys):
    levels = runpy.run_path(str(ROOT / "examples/rl_reward.py"))["train"](400)
    playable = [int(share) for share in re.findall(r"(\d+)% playable", capsys.readouterr().out)]
    assert playable[0] == 0
    result = softlock.Validator("pcgrl-zelda").check(levels, metrics=["steps"])
    assert levels.shape[1:] == (16, 16)
    assert result.passed.mean() > 0.8
    assert result.metrics.steps.mean() > 20


@pytest.mark.filterwarnings("ignore:.*is out of date")
def test_the_page_on_training():
    pytest.importorskip("jax")
    pytest.importorskip("minigrid")
    outcomes = doctest.testfile(str(ROOT / "docs/rewards.md"), False)
    assert (outcomes.failed, outcomes.attempted > 0) == (0, True)
