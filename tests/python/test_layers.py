"""Plain boolean layers."""

import numpy as np
import pytest

import softlock
from support import BAD, GOOD, grid, layers_of, outcome, tangles


def without(layers, *names):
    return {name: layer for name, layer in layers.items() if name not in names}


@pytest.mark.parametrize("rules", [None, "all"])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.ndarray.tolist])
def test_layers_give_the_verdicts_of_their_tiles(rules, form):
    validator = softlock.Validator(rules=rules)
    levels = tangles()
    layers = {name: form(layer) for name, layer in layers_of(levels).items()}
    assert outcome(validator.check_layers(**layers)) == outcome(validator.check(levels))


def test_without_a_start_and_goal_the_default_is_downstream_alone():
    layers = without(layers_of(np.stack([grid(GOOD), grid(BAD)])), "start", "goal")
    result = softlock.Validator("pcgrl-zelda").check_layers(**layers)
    assert result.rules == ("downstream",)
    assert result.passed.tolist() == [True, False]


def test_a_trap_with_no_direction_is_collapsing():
    layers = without(layers_of(np.stack([grid("GA.S<.a"), grid("GA.a<.S")])), "direction", "goal")
    assert softlock.Validator().check_layers(**layers).broken["downstream"].tolist() == [True, False]


def test_keys_can_be_spent():
    layers = layers_of(grid("SaA.AG"))
    assert softlock.Validator().check_layers(**layers).passed.all()
    assert softlock.Validator().check_layers(**layers, spent=True).broken["unwinnable"].all()


@pytest.mark.parametrize(
    ("missing", "rules", "words"),
    [
        (("direction", "start", "goal"), None, "'downstream' needs trap directions or a start"),
        (("direction", "start"), "disconnected", "'disconnected' needs"),
        (("start",), "unreachable", "'unreachable' needs a start"),
        (("goal",), "default", "'dead-end' needs a goal"),
    ],
)
def test_an_unsupported_rule_is_refused_by_name(missing, rules, words):
    with pytest.raises(softlock.OptionError, match=words):
        softlock.Validator(rules=rules).check_layers(**without(layers_of(grid(GOOD)), *missing))


def test_a_tile_in_two_layers_is_invalid():
    layers = layers_of(np.stack([grid(GOOD)] * 2))
    layers["key"][1, 0, 3] = True
    result = softlock.Validator().check_layers(**layers)
    assert result.invalid.tolist() == [False, True]
    assert (
        result.summary().first_invalid == "level 1: row 0, column 3: one tile is in the layers trap and key"
    )


@pytest.mark.parametrize(
    ("door", "words"), [(np.zeros((1, 8), bool), "'door' is 1x1x8"), (np.zeros((1, 7)), "'door'.*not floats")]
)
def test_a_bad_layer_is_named(door, words):
    with pytest.raises(softlock.BatchError, match=words):
        softlock.Validator().check_layers(**layers_of(grid(GOOD)) | {"door": door})
