"""A start and goals for each level."""

import numpy as np
import pytest

import softlock
from support import grid, one_hot, outcome, tangles

FLOOR, START, GOAL = b".SG"


@pytest.fixture(scope="module")
def drawn():
    """Levels with a start and two goals on what was floor, the same without them, and where they were."""
    bare = tangles(3000)
    bare[np.isin(bare, [START, GOAL])] = FLOOR
    cells = np.random.default_rng(2).random((len(bare), 30)).argsort()[:, :3]
    ends = np.stack(np.divmod(cells, 6), -1)
    where = np.arange(len(bare))[:, None], ends[..., 0], ends[..., 1]
    bare[where] = FLOOR
    levels = bare.copy()
    levels[where] = START, GOAL, GOAL
    return levels, bare, ends[:, 0], ends[:, 1:]


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i2", "u4", "i4", "u8", "i8", "f4"])
def test_placed_ends_are_judged_as_drawn_ones(validator, drawn, dtype):
    levels, bare, start, goals = drawn
    expected = validator.check(levels)
    assert 0 < expected.passed.sum() < len(levels)
    given = np.asfortranarray(bare.astype(dtype))
    assert outcome(validator.check(given, start=start, goals=goals)) == outcome(expected)
    assert (given == bare).all()


def test_each_form_of_ends_and_levels(validator, drawn):
    levels, bare, start, goals = (array[:60] for array in drawn)
    expected = outcome(validator.check(levels))
    padded = np.concatenate([np.full((60, 1, 2), -1), goals, goals], 1)
    for form in (levels == GOAL, padded, goals.astype(np.uint8), goals.tolist()):
        assert outcome(validator.check(bare, start=start, goals=form)) == expected
    texts = [b"\n".join(map(bytes, level)) for level in bare]
    for form, axis in ((one_hot(bare), 1), (list(bare), None), (texts, None), (bare.view("S1"), None)):
        assert outcome(validator.check(form, channel_axis=axis, start=start, goals=goals)) == expected
    stacked = [array.reshape(4, 15, *array.shape[1:]) for array in (bare, start, goals)]
    passed = validator.check(stacked[0], start=stacked[1], goals=stacked[2]).passed
    assert passed.tolist() == np.reshape(expected[0], (4, 15)).tolist()
    assert validator.check(bare[:0], start=start[:0], goals=goals[:0]).passed.shape == (0,)


def test_a_batch_of_several_chunks_keeps_each_level_with_its_own_ends(validator, drawn):
    levels, bare, start, goals = (np.concatenate([array] * 7) for array in drawn)
    assert (validator.check(bare, start=start, goals=goals).passed == validator.check(levels).passed).all()


def test_a_legend_needs_no_id_for_a_start_or_goal():
    validator = softlock.Validator("pcgrl-zelda")  # Its only goal is locked.
    assert validator.check([[0, 0, 0]], start=(0, 0), goals=(0, 2)).passed.tolist() == [True]
    validator = softlock.Validator({0: "wall", 1: "floor"})
    mazes = np.array([[[1, 1, 1]], [[1, 0, 1]]], bool)
    result = validator.check(mazes, start=(0, 0), goals=(0, 2), metrics=True)
    assert (result.passed.tolist(), result.metrics.steps.tolist()) == ([True, False], [2, -1])


def test_they_replace_the_levels_own(validator):
    def steps(row, **ends):
        return validator.check(grid(row), metrics=True, **ends).metrics.steps[0]

    assert steps("S...G", start=(0, 2)) == 2
    assert steps("S.G..", goals=(0, 4)) == 4
    assert steps("S...G", start=(0, 4), goals=(0, 0)) == 4
    assert steps("S.S.G", start=(0, 0)) == 4
    assert validator.check(grid("S.G"), goals=(-1, -1)).broken["goal"][0]


def test_a_locked_goal_keeps_its_lock_or_becomes_wall():
    validator = softlock.Validator("pcgrl-zelda", rules="unwinnable")
    levels = np.array([[[2, 3, 4, 0]], [[2, 0, 4, 0]], [[2, 3, 4, 0]]])
    assert validator.check(levels, goals=[(0, 2), (0, 2), (0, 3)]).passed.tolist() == [True, False, False]


def test_house_rules_see_them():
    legend = {0: "floor", 1: "start", 2: "goal", "rules": {"apart": {"tiles": [1, 2], "spacing": 3}}}
    result = softlock.Validator(legend).check(np.zeros((2, 1, 5), int), start=(0, 0), goals=[(0, 2), (0, 3)])
    assert result.broken["apart"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"start": (0, 1)}, "row 0, column 1: the start would replace the wall"),
        ({"start": (0, 2)}, "the start would replace the key"),
        ({"start": (0, 3)}, "the start would replace the door"),
        ({"start": (0, 4)}, "the start would replace the one-way tile"),
        ({"start": (0, 6)}, "the start would replace the goal"),
        ({"start": (0, 5), "goals": (0, 5)}, "the start would replace the goal"),
        ({"start": (0, 6), "goals": (0, 6)}, "the start would replace the goal"),
        ({"start": (0, 0), "goals": (0, 0)}, "the start would replace the goal"),
        ({"goals": (0, 0)}, "the goal would replace the start"),
        ({"goals": (0, 3)}, "the goal would replace the door"),
        ({"start": (0, 7)}, "row 0, column 7: the start is outside"),
        ({"start": (-1, -1)}, "the start is outside"),
        ({"goals": (0, -1)}, "the goal is outside"),
    ],
)
def test_an_end_that_would_change_the_game_makes_only_its_level_invalid(validator, ends, cause):
    levels = np.stack([grid("S.....G"), grid("S#aA>.G"), grid("S.....G")])
    usual = {"start": (0, 0), "goals": (0, 6)}
    result = validator.check(levels, **{name: [usual[name], at, usual[name]] for name, at in ends.items()})
    assert (result.invalid.tolist(), result.passed.tolist()) == ([False, True, False], [True, False, True])
    assert cause in result.summary().first_invalid


def test_an_invalid_level_stays_invalid(validator):
    result = validator.check(["?.G\n", ".?G\n", "..G\n.", None, "..G\n"], start=(0, 0))
    assert result.invalid.tolist() == [True, True, True, True, False]
    scores = one_hot(np.stack([grid("..G")] * 2))
    scores[0, 3, 0, 0] = np.nan
    anything = softlock.Validator({".": "floor", "G": "goal", "other": "floor"})
    assert anything.check(scores, channel_axis=1, start=(0, 0)).invalid.tolist() == [True, False]


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"start": np.zeros((2, 2), int)}, "start is given for 2 levels, but there are more"),
        ({"start": np.zeros((1, 2), int)}, "start is given for 1 level, but there are more"),
        ({"goals": np.zeros((4, 2), int)}, "goals is given for 4 levels, but there are 3"),
        ({"start": np.zeros((3, 3), int)}, r"start is \(N, 2\)"),
        ({"start": np.zeros((3, 2))}, "must be integers"),
        ({"goals": np.zeros((3, 4, 5), int)}, "mask of booleans"),
        ({"goals": np.zeros((3, 5, 4), bool)}, "the mask of goals is 5x4, but a level is 4x5"),
    ],
)
def test_ends_of_the_wrong_shape_are_refused(validator, ends, cause):
    with pytest.raises(softlock.BatchError, match=cause):
        validator.check(np.full((3, 4, 5), FLOOR), **ends)


def test_explain_takes_them():
    levels = np.stack([grid("..."), grid(".#.")])
    why = softlock.Validator().explain(levels, 1, start=(0, 0), goals=(0, 2))
    assert str(why) == str(softlock.Validator().explain([grid("S.G"), grid("S#G")], 1))
