import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import softlock

ENEMIES = {
    "ids": {0: "floor", 1: "start", 2: "goal", 3: "floor"},
    "rules": {"two-enemies": {"tiles": [3], "count": 2}, "long-enough": {"min-steps": 3}},
}


def test_metrics_are_measured_only_when_asked():
    validator = softlock.Validator()
    levels = "a.SAG\n\nS#..G\n\nS?"
    result = pickle.loads(pickle.dumps(validator.check(levels, metrics=True)))
    assert result.passed.tolist() == [True, False, False]
    assert result.metrics.regions.tolist() == [1, 2, 0]
    assert result.metrics.zones.tolist() == [1, 2, 0]
    assert result.metrics.steps.tolist() == [6, -1, -1]
    np.testing.assert_equal(result.metrics.progress, [1, 0.25, np.nan])
    with pytest.raises(AttributeError, match="metrics=True"):
        _ = validator.check(levels).metrics


def test_a_metric_that_outruns_the_budget_does_not_fail_the_level():
    result = softlock.Validator(budget=2).check("a.bSABG", metrics=True)
    assert result.passed.tolist() == result.metrics.undecided["steps"].tolist() == [True]
    assert result.metrics.undecided["progress"].tolist() == [False]


def test_metrics_of_an_empty_batch():
    assert softlock.Validator().check(np.zeros((0, 3, 3), int), metrics=True).metrics.steps.shape == (0,)


def test_metrics_come_back_in_the_framework_of_the_levels():
    torch = pytest.importorskip("torch")
    steps = softlock.Validator(ENEMIES).check(torch.tensor([[1, 0, 2]]), metrics=True).metrics.steps
    assert isinstance(steps, torch.Tensor)
    assert steps.tolist() == [2]


def test_house_rules_see_floor_tiles_in_ids_and_scores():
    validator = softlock.Validator(ENEMIES)
    ids = np.array([[[1, 3, 3, 2]], [[1, 3, 0, 2]], [[3, 1, 3, 2]]])
    for result in validator.check(ids), validator.check(np.eye(4)[ids], channel_axis=-1):
        assert result.passed.tolist() == [True, False, False]
        assert result.broken["two-enemies"].tolist() == [False, True, False]
        assert result.summary().broken["long-enough"] == 1
    assert validator.replace(rules=["long-enough"]).check(ids).passed.tolist() == [True, True, False]


def test_the_last_house_rule_has_the_sign_bit():
    rules = {f"rule-{i}": {"min-steps": 1 if i < 23 else 9} for i in range(24)}
    summary = softlock.Validator(ENEMIES | {"rules": rules}).check(np.array([[1, 2]])).summary()
    assert [rule for rule, count in summary.broken.items() if count] == ["rule-23"]


def test_an_explanation_has_causes_and_witnesses():
    why = softlock.Validator().explain(".<S.G")
    assert why.broken == ("dead-end",)
    assert [(cause.kind, cause.places) for cause in why.causes] == [("drop", ((0, 1),))]
    assert (why.start, why.win, why.steps) == ((0, 2), "EE", 2)
    assert why.dead_end == softlock.DeadEnd("W", ((0, 2), (0, 1)), ((0, 0), (0, 1)), exact=True)
    assert "point of no return" in str(why)
    assert pickle.loads(pickle.dumps(why)).to_dict() == why.to_dict()


def test_an_explanation_says_which_causes_are_one_fault_and_where_the_player_gets():
    why = softlock.Validator().explain("GA.S>.a")
    assert [(cause.rule, cause.same_as) for cause in why.causes] == [
        ("downstream", None),
        ("unwinnable", "downstream"),
    ]
    assert why.reached == tuple((0, column) for column in range(2, 7))


def test_an_explanation_ends_with_a_fix():
    validator = softlock.Validator()
    why = pickle.loads(pickle.dumps(validator.explain("#####\n#S#G#\n#####")))
    assert [(edit.kind, edit.place, edit.moved_from) for edit in why.fix.edits] == [("dig", (1, 2), None)]
    assert why.fix.fewest
    assert why.fix.edits[0].sentence in "".join(ElementTree.fromstring(why.svg).itertext())
    assert validator.explain("S.AaG").fix.edits[0].moved_from == (0, 3)
    assert validator.explain("SG").fix is None


def test_witnesses_have_paths_over_links_wraps_and_switches():
    legend = {
        "S": "start",
        "G": "goal",
        "#": "wall",
        "x": "deadly",
        "s": {"switch": "red"},
        "R": {"raised": "red"},
    }
    legend |= {"T": {"teleport": "hall"}, "t": {"arrival": "hall"}, "movement": {"wrap": "x"}}
    validator = pickle.loads(pickle.dumps(softlock.Validator(legend)))
    why = validator.explain("SsxtRG#T")
    assert why.win == "E*WW@EE"
    assert [column for _, column in why.win_path] == [0, 1, 1, 0, 7, 3, 4, 5]
    assert why.dead_end.path[:2] == ((0, 0), (0, 7))
    assert why.to_dict()["dead_end"]["path"][:2] == [[0, 0], [0, 7]]
    assert validator.explain("S#G#").win_path is None
    ElementTree.fromstring(why.svg)


def test_a_dict_gives_keys_counts_and_the_player_holds_some():
    legend = {"S": "start", "3": {"key": "gem", "count": 3}, "G": {"goal": {"gem": 4}}}
    assert not softlock.Validator(legend).check("S3G").passed[0]
    validator = softlock.Validator(legend | {"holds": {"gem": 1}})
    assert validator.check("S3G").passed[0]
    tile = pickle.loads(pickle.dumps(validator.zones("S3G")[0].items[1].tile))
    assert (tile, tile.gives) == (("key", "gem", []), 3)
    with pytest.raises(softlock.LegendError, match=r"legend\['rooms'\]\['i'\]: the room name"):
        softlock.Validator({"rooms": {"s": "start", "i": "ice"}})


def test_an_explanation_draws_itself_as_well_formed_svg():
    name = '<a href="x">&\uffff'
    validator = softlock.Validator({"S": "start", "r": {"key": name}, "G": {"goal": {name: 1}}})
    picture = ElementTree.fromstring(validator.explain("SGr")._repr_svg_())
    assert name[:-1] in "".join(picture.itertext())


def test_explain_takes_one_valid_level():
    validator = softlock.Validator()
    assert validator.explain("S.G\n\nS#G", 1).causes[0].kind == "walled-off"
    for levels, index, words in ("SG\n\nSG", None, "several"), ("SG", 1, "no level 1"), ("S?G", 0, "invalid"):
        with pytest.raises(softlock.BatchError, match=words):
            validator.explain(levels, index)


def test_show_prints_roles_and_their_values():
    text = softlock.Validator(ENEMIES).show(np.array([[1, 3, 9, 2]]))
    assert "S.?G" in text
    assert "1 tile of id 9" in text
