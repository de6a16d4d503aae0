import pytest

import softlock

FLOORS = {
    "tiles": {"#": "wall", ".": "floor", "S": "start", "G": "goal", "1": {"stairs": "cellar"}},
}


@pytest.fixture
def paths(tmp_path):
    (tmp_path / "top.txt").write_text("S.1\n")
    (tmp_path / "cellar.txt").write_text("###\n1.G\n")
    return [tmp_path / "top.txt", tmp_path / "cellar.txt"]


def test_files_are_joined_as_floors(paths):
    validator = softlock.Validator(FLOORS)
    assert validator.check(softlock.File(paths, join=True)).passed.tolist() == [True]
    why = validator.explain(softlock.File(paths, join=True, start=(1, 0, 0), goals=[(1, 1)]))
    assert why.floors == tuple(map(str, paths))
    assert why.win_path == ((0, 1, 0), (0, 2, 0), (1, 0, 1), (1, 1, 1))


def test_floors_need_join_and_links(paths):
    with pytest.raises(softlock.OptionError, match="join=True"):
        softlock.Validator(FLOORS).check(softlock.File(paths))
    with pytest.raises(softlock.OptionError, match="stairs or teleports"):
        softlock.Validator().check(softlock.File(paths, join=True))


def test_boolean_layers_refuse_another_grid():
    validator = softlock.Validator(FLOORS | {"movement": {"grid": "hex-odd-rows"}})
    with pytest.raises(softlock.OptionError, match="grid, wrap or view"):
        validator.check_layers([[1]], [[0]], [[0]], [[0]], start=[[1]])
