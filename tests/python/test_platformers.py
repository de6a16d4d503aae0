"""The side view, from Python and the command."""

import json
import pickle

import pytest

import softlock
from support import DATA, SHARED, broken_names, command, generate, needs_shared


@pytest.mark.parametrize("name", ["side-jumps", "side-ladders", "side-sky"])
@pytest.mark.parametrize("folder", [DATA, pytest.param(SHARED, marks=needs_shared)], ids=["worked", "shared"])
def test_cases_get_their_answers(folder, name):
    base = folder / "movement" / name
    levels, legend = base.with_suffix(".txt"), base.with_suffix(".toml")
    expected = base.with_suffix(".expected").read_text().splitlines()

    result = softlock.Validator(legend, rules="all").check(levels)
    assert broken_names(result) == [line.split(" | ")[0] for line in expected]

    run = command("check", levels, "--legend", legend, "--rules", "all", "--metrics", "--format", "jsonl")
    records = [json.loads(line) for line in run.stdout.splitlines()]
    assert [f"{' '.join(r['broken']) or '-'} | {r['steps'] or '-'}" for r in records] == expected


def test_a_dict_gives_jumps_and_ends():
    movement = {"view": "side", "start": {"x": 0, "y": 1}, "goal": "east"}
    legend = {".": "floor", "#": "wall", "movement": movement | {"jumps": [{"height": 1, "length": 1}]}}
    validator = pickle.loads(pickle.dumps(softlock.Validator(legend)))
    assert validator.explain("...\n...\n#.#").win == "93"
    why = validator.explain("....\n....\n#..#")
    assert why.causes[0].kind == "gap-too-wide"
    assert set(why.reached) >= {(1, 0), (0, 0)}
    assert "where the player can get" in str(why)
    assert "where the player can get" in why.svg
    with pytest.raises(ValueError, match="from the side"):
        softlock.Validator(legend, rules="downstream")


def test_generated_platformers_fail_in_both_ways():
    result = softlock.Validator("vglc-mario").check(generate("platformer", 200, "14x48"))
    assert set(broken_names(result)) == {"-", "unwinnable", "dead-end"}


def test_a_goal_given_to_a_game_that_only_collects_is_never_ignored(tmp_path):
    path = tmp_path / "level.txt"
    path.write_text("MG.B.\nBBBBB\n")
    for rules in ("default", "all", "-dead-end"):
        run = command(
            "check", path, "--legend=lode-runner", f"--rules={rules}", "--goal=4,0", "--format=jsonl"
        )
        assert "unwinnable" in json.loads(run.stdout)["broken"]
    validator = softlock.Validator("lode-runner")
    assert validator.check(path).passed.all()
    with pytest.raises(softlock.OptionError, match="this legend has none"):
        validator.check(path, goals=(0, 4))
    with pytest.raises(softlock.OptionError, match="this legend has none"):
        validator.check(softlock.File(path, goals=[(4, 0)]))
