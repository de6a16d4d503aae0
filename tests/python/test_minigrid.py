"""MiniGrid's encodings, and its environments if the package is installed."""

import csv

import numpy as np
import pytest

import softlock
import softlock.minigrid
from softlock.minigrid import check, check_encodings
from support import SHARED, needs_shared

CELLS = {
    ".": (1, 0, 0), "#": (2, 5, 0), "_": (3, 2, 0), "+": (4, 2, 1), "R": (4, 0, 2), "B": (4, 2, 2),
    "r": (5, 0, 0), "b": (5, 2, 0), "o": (6, 1, 0), "T": (6, 2, 0), "X": (7, 5, 0), "*": (8, 1, 0),
    "~": (9, 0, 0), "@": (10, 0, 3),
}  # fmt: skip


def encode(*rows):
    return np.array([[CELLS[cell] for cell in row] for row in rows], np.uint8).swapaxes(0, 1)


def answers(name):
    with open(SHARED / f"answers/minigrid-{name}.csv") as file:
        rows = list(csv.DictReader(file))

    def pairs(prefix):
        return np.array([(int(row[f"{prefix}_x"]), int(row[f"{prefix}_y"])) for row in rows])

    boxes = [[tuple(map(int, box.split(":"))) for box in row["boxes"].split()] for row in rows]
    return rows, {"agent": pairs("agent"), "target": pairs("target"), "boxes": boxes}


NAMES = ["DoorKey-8x8", "KeyCorridorS3R3", "LavaCrossingS11N5", "ObstructedMaze-2Dlhb"]


@pytest.fixture
def make():
    pytest.importorskip("minigrid")
    gymnasium = pytest.importorskip("gymnasium")

    def made(name, seed=0):
        env = gymnasium.make(name if "BabyAI" in name else f"MiniGrid-{name}-v0")
        env.reset(seed=seed)
        return env

    return made


@needs_shared
@pytest.mark.parametrize("name", NAMES)
def test_encodings_agree_with_the_answers(name):
    rows, given = answers(name)
    result = check_encodings(np.load(SHARED / f"answers/minigrid-{name}.npy"), **given)
    solvable = np.array([int(row["solvable"]) for row in rows])
    assert result.passed[solvable == 1].all()
    assert result.broken["unwinnable"][solvable == 0].all()
    assert not result.invalid.any()


@needs_shared
@pytest.mark.filterwarnings("ignore:.*is out of date")
@pytest.mark.parametrize("name", NAMES)
def test_environments_agree_with_the_answers(make, name):
    rows = [row for row in answers(name)[0] if row["walls_added"] == "0" and row["solvable"] != "-1"][:130]
    env = make(name)
    result = check(env for row in rows if env.reset(seed=int(row["seed"])))
    assert result.passed.tolist() == [row["solvable"] == "1" for row in rows]


def brute_force(rows):
    """Every move of one agent with one hand, cell by cell."""
    width, cells = len(rows[0]) + 1, "".join(row + "#" for row in rows) + "#" * (len(rows[0]) + 1)
    todo = [(cells.index("@"), "", cells.replace("@", "."))]
    seen = set(todo)
    while todo:
        at, held, cells = todo.pop()
        for ahead in (at - 1, at + 1, at - width, at + width):
            cell = cells[ahead]

            def becomes(new, ahead=ahead, cells=cells):
                return cells[:ahead] + new + cells[ahead + 1 :]

            if cell == "*" or (cell == "T" and not held):
                return True
            moves = [(ahead, held, cells)] if cell in "._+" else []
            if cell == "." and held:
                moves.append((at, "", becomes(held)))
            if cell in "rboX" and not held:
                moves.append((at, cell, becomes(".")))
            if cell == "X" or (cell in "RB" and held == cell.lower()):
                moves.append((at, held, becomes("." if cell == "X" else "+")))
            todo += [move for move in moves if move not in seen]
            seen.update(moves)
    return False


def test_one_hand_agrees_with_brute_force():
    random = np.random.default_rng(0)
    levels, targets = [], []
    for _ in range(600):
        cells = random.choice(list("...###_+X~"), 8)
        cells[random.choice(8, 5, replace=False)] = list(random.choice(["@roo.", "@rbo.", "@rbBo", "@ro.."]))
        rows = ["".join(cells[:4]) + "R" + random.choice(list("*T")), "".join(cells[4:]) + "##"]
        levels.append(rows)
        targets.append((5, 0) if rows[0][5] == "T" else (-1, -1))
    encodings = np.stack([encode(*rows) for rows in levels])
    result = check_encodings(encodings, target=targets, boxes=[[]] * len(levels))
    assert result.passed.tolist() == list(map(brute_force, levels))
    assert not result.undecided.any()
    without_balls = check_encodings(np.where(encodings == 6, 1, encodings), boxes=[[]] * len(levels))
    assert (without_balls.passed & ~result.passed).sum() > 5, "some fail only for the lack of a second hand"


def test_a_key_cannot_pass_a_ball_in_a_corridor():
    assert check_encodings(encode("r@.oR*")).broken["unwinnable"][0]
    assert check_encodings(encode("r@.oR*", "##.###")).passed[0]
    result = check_encodings(encode("r@.oR*", "##.###"), budget=2)
    assert (result.passed[0], result.broken["unwinnable"][0], result.undecided[0]) == (False, False, True)


def test_boxes_must_be_given():
    level = encode("X@R*")
    with pytest.raises(softlock.BatchError, match="give `boxes`"):
        check_encodings(level)
    padded = np.array([[(0, 0, 0), (-1, -1, -1)], [(-1, -1, -1), (0, 0, 2)]])
    assert check_encodings([level, level], boxes=padded).passed.tolist() == [True, False]
    assert check_encodings(level, boxes=[(0, 0, 0)]).passed[0]
    assert check_encodings(level, target=(0, 0)).passed[0]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"agent": (2, 0)}, "the agent is on a wall"),
        ({"agent": (0, 1)}, "the agent is outside"),
        ({"target": (1, 0)}, "the target is no object"),
        ({"boxes": [(1, 0, 0)]}, "has no box"),
        ({"boxes": [(3, 0, 6)]}, "no colour"),
    ],
)
def test_a_bad_level_is_invalid(given, cause):
    usual = {"agent": (0, 0), "target": (3, 0), "boxes": []}
    both = {name: [value, given.get(name, value)] for name, value in usual.items()}
    result = check_encodings([encode("..#X")] * 2, **both)
    assert result.invalid.tolist() == [False, True]
    assert result.summary().first_invalid.startswith("level 1: ")
    assert cause in result.summary().first_invalid


@pytest.mark.parametrize("cell", [(0, 0, 0), (11, 0, 0), (4, 6, 0), (4, 0, 3), (-1, 0, 0), (257, 0, 0)])
def test_a_cell_that_is_unseen_or_unknown_is_invalid(cell):
    level = encode("@.*").astype(int)
    level[1, 0] = cell
    assert check_encodings(level).invalid[0]


def test_each_kind_of_task(make):
    from minigrid.core.world_object import Key

    names = [
        "Unlock",
        "UnlockPickup",
        "BlockedUnlockPickup",
        "KeyCorridorS4R3",
        "DoorKey-5x5",
        "ObstructedMaze-1Dl",
    ]
    envs = [make(name) for name in names]
    assert check(envs).passed.all()
    for env in envs:
        cells = env.unwrapped.grid.grid
        cells[:] = [None if isinstance(cell, Key) else cell for cell in cells]
    assert check(envs).broken["unwinnable"].all()
    assert "key" in str(softlock.minigrid.explain(envs[0]))


def test_wrappers_and_vectors(make):
    from gymnasium.vector import SyncVectorEnv
    from minigrid.wrappers import FullyObsWrapper, ImgObsWrapper

    vector = SyncVectorEnv([lambda: ImgObsWrapper(FullyObsWrapper(make("DoorKey-6x6")))] * 3)
    images, _ = vector.reset(seed=1)
    assert check(vector).passed.tolist() == check_encodings(images).passed.tolist() == [True] * 3
    assert len(check([])) == 0


@pytest.mark.parametrize("name", ["Fetch-5x5-N2", "MemoryS7", "Dynamic-Obstacles-5x5", "BabyAI-GoToObj-v0"])
def test_other_tasks_are_refused(make, name):
    with pytest.raises(softlock.BatchError, match="rules of its own"):
        check(make(name))


def test_an_environment_must_be_reset_with_empty_hands(make):
    from minigrid.core.world_object import Key
    from minigrid.envs import DoorKeyEnv

    with pytest.raises(softlock.BatchError, match="reset"):
        check(DoorKeyEnv())
    env = make("DoorKey-5x5")
    env.unwrapped.carrying = Key("yellow")
    with pytest.raises(softlock.BatchError, match="carrying"):
        check(env)
