import pickle

import numpy as np
import pytest

import softlock
from support import ROOT, command

WALLED = [[2, 1, 3, 4]]


def test_text_comes_back_as_text():
    repairs = softlock.Validator().repair("S.G\n\nS.AGa\n\nS#G\n###\n\nS?G\n")
    assert repairs.levels == ["S.G\n", "SaAG.\n", "S#G\n###\n", "S?G\n"]
    assert repairs.passed.tolist() == repairs.fewest.tolist() == [True, True, False, False]
    assert repairs.count.tolist() == [0, 1, -1, -1]
    assert list(repairs.edits) == [[], [softlock.Edit("move-key", 0, 1, ".", "a", (0, 4))], [], []]
    assert repairs.before.invalid.tolist() == [False, False, False, True]
    assert pickle.loads(pickle.dumps(repairs)).edits[1] == repairs.edits[1]


@pytest.mark.parametrize("dtype", ["u1", ">i4", "i8"])
def test_an_array_keeps_its_type_and_is_not_changed(dtype):
    levels = np.array([WALLED, [[2, 0, 3, 4]]], dtype)
    repaired = softlock.Validator("pcgrl-zelda").repair(levels).levels
    assert repaired.dtype == levels.dtype
    assert repaired.tolist() == [[[2, 0, 3, 4]]] * 2
    assert levels[0].tolist() == WALLED


def test_scores_give_ids_and_batch_axes_are_kept():
    validator = softlock.Validator("pcgrl-zelda")
    scores = np.eye(8, dtype=np.float32)[np.array(WALLED)]
    assert validator.repair(scores, channel_axis=-1).levels.tolist() == [[2, 0, 3, 4]]
    repairs = validator.repair(np.tile(np.array([[1] * 4, *WALLED, [1] * 4], "u1"), (2, 3, 1, 1)))
    assert repairs.count.tolist() == [[1] * 3] * 2
    assert repairs.levels.dtype == np.uint8
    assert validator.check(repairs.levels).passed.tolist() == [[True] * 3] * 2


def test_random_levels_pass_once_repaired():
    validator = softlock.Validator("pcgrl-zelda")
    shares = [0.58, 0.3, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02]
    levels = np.random.default_rng(1).choice(8, (2000, 7, 11), p=shares).astype(np.uint8)
    repairs = validator.repair(levels)
    assert repairs.passed.mean() >= 0.99
    assert repairs.count.max() > 2
    assert validator.check(repairs.levels).passed.tolist() == repairs.passed.tolist()


def test_the_legend_says_which_edits_are_allowed():
    tiles = {"S": "start", "G": "goal", "#": "wall", ".": "floor"}
    validator = softlock.Validator({"tiles": tiles, "repair": {"frozen": "#"}})
    assert not validator.repair("S#G\n").passed.any()


def test_a_map_gets_edits_in_roles():
    repairs = softlock.Validator(ROOT / "data/maps/crypt.toml").repair(ROOT / "data/maps/crypt.tmx")
    assert repairs.edits[0] == [softlock.Edit("dig", 5, 4, "wall", "floor")]
    assert repairs.levels == [None]


def test_booleans_become_ids():
    zelda = softlock.Validator("pcgrl-zelda")
    repairs = zelda.repair(np.zeros((1, 3, 4), bool))
    assert repairs.levels.dtype == np.int64
    assert repairs.passed.tolist() == zelda.check(repairs.levels).passed.tolist() == [True]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_command_copies_an_archives_other_arrays(tmp_path, save):
    others = {"seeds": np.arange(50_000), "név": np.array("hi"), "none": np.zeros(0)}
    save(tmp_path / "in.npz", levels=np.array([[[2, 3, 0, 4]], [[2, 0, 0, 4]]]), **others)
    run = command("repair", tmp_path / "in.npz", "-o", tmp_path / "out.npz", "--legend", "pcgrl-zelda")
    assert run.returncode == 0, run.stderr
    with np.load(tmp_path / "out.npz") as repaired:
        assert sorted(repaired) == sorted(["levels", *others])
        assert (repaired["levels"] == 3).sum() == 2
        for name, array in others.items():
            assert np.array_equal(repaired[name], array)


@pytest.mark.parametrize("suffix", ["npy", "npz"])
def test_one_level_gets_no_batch_axis(tmp_path, suffix):
    source, target = tmp_path / f"in.{suffix}", tmp_path / f"out.{suffix}"
    (np.save if suffix == "npy" else np.savez)(source, np.array(WALLED))
    assert command("repair", source, "-o", target, "--legend", "pcgrl-zelda").returncode == 0
    assert (np.load(target) if suffix == "npy" else np.load(target)["arr_0"]).tolist() == [[2, 0, 3, 4]]
    assert softlock.Validator("pcgrl-zelda").repair(np.array(WALLED, float)).levels.tolist() == [[2, 0, 3, 4]]


def test_a_start_and_goals_stay_where_they_are_put():
    zelda = softlock.Validator("pcgrl-zelda")
    levels = np.array(
        [[[1, 1, 1, 1], [0, 1, 0, 0], [1, 1, 1, 1]], [[0, 1, 1, 1], [1, 0, 0, 0], [1] * 4]], "u1"
    )
    ends = {"start": [[1, 0], [0, 0]], "goals": [1, 3]}
    repairs = zelda.repair(levels, **ends)
    assert repairs.count.tolist() == [1, -1]
    assert repairs.levels.dtype == np.uint8
    assert repairs.levels[0, 1].tolist() == [0, 0, 0, 0]
    assert zelda.check(repairs.levels, **ends).passed.tolist() == [True, False]


def test_a_short_row_is_written_out_as_far_as_its_edit():
    tiles = {"S": "start", "G": "goal", "#": "wall", ".": "floor"}
    repairs = softlock.Validator({"pad": "wall", "tiles": tiles}).repair("##S#\n#\n##G#\n")
    assert repairs.levels == ["##S#\n##.\n##G#\n"]
    assert repairs.edits[0] == [softlock.Edit("dig", 1, 2, "#", ".")]


def test_the_metric_comes_with_the_verdicts_on_the_levels_as_given():
    levels = ["S.G\n", "S#G\n", "S##G\n", "S?G\n"]
    validator = softlock.Validator()
    result = validator.check(levels, metrics="edits,regions")
    assert result.passed.tolist() == [True, False, False, False]
    assert result.invalid.tolist() == [False, False, False, True]
    assert result.metrics.edits.tolist() == [0, 1, 2, -1]
    assert result.metrics.regions.tolist()[:3] == [1, 2, 2]


def test_given_ends_stay_floor_if_the_legend_cannot_draw_them():
    validator = softlock.Validator({0: "floor", 1: "wall"})
    level = np.array([[0, 1, 0]])
    for levels in (
        level[None],
        level[None].astype(bool),
        level[None].astype(float),
        [level],
        [level.tolist()],
    ):
        repairs = validator.repair(levels, start=(0, 0), goals=(0, 2))
        assert np.array(repairs.levels).tolist() == [[[0, 0, 0]]]
    text = softlock.Validator({".": "floor", "#": "wall"}).repair(".#.", start=(0, 0), goals=(0, 2))
    assert text.levels == ["...\n"]
