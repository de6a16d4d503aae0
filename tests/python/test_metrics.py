"""Metrics by name, a legend's own, and the results for each tile."""

import json
import pickle

import numpy as np
import pytest

import softlock
from support import command

LEGEND = {
    "ids": {0: "floor", 1: "wall", 2: "floor", 3: "floor"},
    "metrics": {"foes": {"count": 3}, "to-foe": {"from": 2, "to": 3}},
}
LEVELS = np.array([[[2, 0, 0], [1, 1, 3]], [[2, 1, 3], [0, 1, 3]], [[9, 0, 0], [0, 0, 0]]])


def test_only_the_metrics_that_are_named_are_given():
    validator = softlock.Validator(LEGEND)
    for metrics in (
        validator.measure(LEVELS, "own,path"),
        validator.check(LEVELS, metrics=["to-foe", "path", "foes"]).metrics,
        pickle.loads(pickle.dumps(validator.measure(LEVELS, ("own", "path")))),
    ):
        assert {name: values.tolist() for name, values in metrics.items()} == {
            "path": [3, 1, -1],
            "foes": [1, 2, 0],
            "to-foe": [3, -1, 0],
        }
        assert metrics.to_foe.dtype == np.int32
        with pytest.raises(AttributeError, match="'steps' was not measured"):
            _ = metrics.steps


@pytest.mark.parametrize("wrong", ["pth", [3], ["steps", ""]])
def test_an_unknown_metric_is_an_error(wrong):
    with pytest.raises(softlock.OptionError, match="metric"):
        softlock.Validator().measure("S.G", wrong)


def test_edits_grade_a_level():
    assert softlock.Validator().measure(
        ["#####\n#S.G#\n#####", "#####\n#S#G#\n#####"], "edits"
    ).edits.tolist() == [0, 1]


def test_metrics_that_the_first_release_pickled_still_open():
    state = {
        "regions": 1,
        "zones": 2,
        "steps": 3,
        "progress": 0.5,
        "undecided": {"steps": False, "progress": True},
    }
    old = b"\x80\x02csoftlock._metrics\nMetrics\n)\x81" + pickle.dumps(state, 2)[2:-1] + b"b."
    metrics = pickle.loads(old)
    assert {**metrics, "undecided": metrics.undecided} == state


def test_results_for_each_tile_keep_the_batch_axes():
    validator = softlock.Validator(LEGEND)
    field = validator.distances(LEVELS, 2)
    assert field.tolist() == [[[0, 1, 2], [-1, -1, 3]], [[0, -1, -1], [1, -1, -1]], [[-1] * 3] * 2]
    assert validator.distances(LEVELS[:1], [2], walls=3)[0, 1, 2] == -1
    assert np.array_equal(validator.distances(np.stack([LEVELS] * 2), 2), np.stack([field] * 2))
    assert validator.distances(LEVELS[:0], 2).shape == (0, 2, 3)
    with pytest.raises(softlock.OptionError, match="id 7"):
        validator.distances(LEVELS, 7)
    with pytest.raises(softlock.OptionError, match=r"cannot hold 2\.5"):
        validator.distances(LEVELS, 2.5)


def test_a_level_that_is_no_grid_spares_its_batch():
    validator = softlock.Validator()
    assert validator.entered(["S.\n#", ".SA.", "S?.."]).tolist() == [[[0] * 4], [[1, 1, 0, 0]], [[0] * 4]]
    with pytest.raises(softlock.BatchError, match="level 1 has another"):
        validator.entered(["S.G\n", "S..G\n"])


def test_a_malformed_level_does_not_stop_the_legends_own_metrics(tmp_path):
    validator = softlock.Validator("pcgrl-zelda")
    assert validator.measure([np.array([[2, 3, 4]]), None], "player").player.tolist() == [1, 0]
    (path := tmp_path / "z.csv").write_text("2,3,0,4\n\n2,3,0,4\n1,1\n\n2,0,3,4\n")
    run = command("check", path, "--legend", "pcgrl-zelda", "--metrics=key-door", "--format", "jsonl")
    assert [json.loads(line)["key-door"] for line in run.stdout.splitlines()] == [2, None, 1]
    assert validator.entered(np.zeros((3, 2, 5), int), start=(9, 9)).tolist() == [[[0] * 5] * 2] * 3


def test_the_command_takes_names_and_leaves_the_next_word_alone(tmp_path):
    (path := tmp_path / "level.txt").write_text("S.G..\n")
    named = command("check", path, "--metrics=path,steps", "--format", "csv", text=True).stdout.splitlines()
    assert [line.split(",")[-3:] for line in named] == [["invalid", "steps", "path"], ["", "2", "4"]]
    plain = json.loads(command("check", "--metrics", path, "--format", "jsonl").stdout)
    assert list(plain)[-5:] == ["undecided", "regions", "zones", "steps", "progress"]
    assert "unknown metric 'pth'" in command("check", path, "--metrics=pth", text=True).stderr
    assert "write --metrics=steps" in command("check", path, "--metrics", "steps", text=True).stderr
