"""Floats, channels, several batch axes, and the other forms that generators give."""

import os
import signal
import threading

import numpy as np
import pytest

import softlock
from support import BAD, GOOD, command, grid, one_hot, outcome

FORMS = {
    "float16": lambda levels: levels.astype("f2"),
    "float64, swapped": lambda levels: levels.astype(">f8"),
    "one channel": lambda levels: levels[:, None],
    "one channel of floats, last": lambda levels: levels[..., None].astype("f4"),
    "one-hot booleans": lambda levels: one_hot(levels).astype(bool),
    "one-hot integers, last": lambda levels: np.moveaxis(one_hot(levels), 1, -1).astype("i2"),
    "one-hot floats": one_hot,
}


@pytest.mark.parametrize("form", FORMS)
def test_an_array_and_its_file_agree(validator, levels, expected, form, tmp_path):
    array = FORMS[form](levels)
    assert outcome(validator.check(array)) == expected
    for order in "CF":
        np.save(tmp_path / "a.npy", np.asarray(array, order=order))
        assert outcome(validator.check(tmp_path / "a.npy")) == expected


@pytest.mark.parametrize("dtype", [bool, "u1", "i8", "f4"])
def test_one_hot_with_its_axis(validator, levels, expected, dtype, tmp_path):
    np.save(tmp_path / "a.npy", array := one_hot(levels).astype(dtype))
    for form in (array, list(array), tmp_path / "a.npy", [tmp_path / "a.npy"]):
        assert outcome(validator.check(form, channel_axis=1)) == expected


def test_one_level_with_one_channel(validator):
    level = grid(GOOD, "#######")[..., None]
    assert validator.check(level, channel_axis=-1).passed.tolist() == [True]
    assert len(validator.check(list(level))) == 2


def test_a_batch_of_grey_images_is_refused(validator, levels):
    with pytest.raises(softlock.BatchError, match=r"three channels.*levels\[\.\.\., 0\]"):
        validator.check(np.repeat(levels[..., None], 3, -1))


@pytest.mark.parametrize("axis", [0, 2])
def test_one_level_on_a_gpu_is_not_taken_for_a_batch(axis, monkeypatch):
    class Elsewhere(np.ndarray):
        """Unlike a plain array, it is offered to the GPU."""

    monkeypatch.setattr(softlock._gpu, "can_judge", lambda _: True)
    monkeypatch.setattr(softlock._gpu.Gpus, "check", lambda *_: pytest.fail("it was sent to the GPU"))
    level = np.moveaxis(np.eye(8, dtype="u1")[np.resize([2, 3, 4, 1], (9, 11))], 2, axis)
    with pytest.raises(softlock.BatchError, match="may be one one-hot"):
        softlock.Validator("pcgrl-zelda").check(level.view(Elsewhere))


def test_a_fraction_makes_its_level_invalid(validator):
    floats = np.stack([grid(GOOD)] * 3).astype("f4")
    floats[1, 0, 2] = 0.5
    for form in (floats, list(floats), floats.tolist()):
        result = validator.check(form)
        assert result.invalid.tolist() == [False, True, False]
        assert "level 1: row 0, column 2: 0.5 is not a whole number" in result.summary().first_invalid


@pytest.mark.parametrize("view", [lambda nested: nested, lambda nested: nested.swapaxes(0, 1)[::-1]])
def test_results_keep_the_batch_axes(validator, levels, view):
    nested = view(levels[:24].reshape(2, 3, 4, *levels.shape[1:]))
    flat = validator.check(nested.reshape(24, *levels.shape[1:]), metrics=True)
    scores = one_hot(nested.reshape(24, *levels.shape[1:]))
    scores = scores.reshape(*nested.shape[:3], *scores.shape[1:])
    for array, axis in ((nested, None), (nested.astype("f4"), None), (scores, None), (scores, -3)):
        result = validator.check(array, channel_axis=axis, metrics=True)
        assert result.passed.shape == result.broken["goal"].shape == nested.shape[:3]
        assert result.passed.ravel().tolist() == flat.passed.tolist()
        assert result.metrics.zones.ravel().tolist() == flat.metrics.zones.tolist()
        assert len(nested[result.passed]) == result.summary().passed


def test_short_rows_are_padded():
    legend = {"S": "start", "G": "goal", ".": "floor", 0: "floor", 2: "start", 4: "goal"}
    short = [["S", "..", "G."], "S\n..\nG.", [[2], np.array([0, 0]), [4, 0]], [["S"], [".", "."], ["G"]]]
    assert softlock.Validator(legend).check(short).invalid.all()
    assert softlock.Validator(legend | {"pad": "wall"}).check(short).passed.tolist() == [True] * 4


def test_answers_of_a_language_model(validator):
    answers = [
        f"Here it is:\n```\n{GOOD}\n```\nEnjoy!",
        f"```text\n  {' '.join(BAD)}\n```",
        "I cannot.\n",
        "",
    ]
    result = validator.check(answers)
    assert result.passed.tolist() == [True, False, False, False]
    assert result.invalid.tolist() == [False, False, True, True]
    with pytest.raises(softlock.FileError, match="empty"):
        validator.check("")


def test_labels_in_csv(tmp_path):
    (path := tmp_path / "a.csv").write_text("0,1,2\n2,3,4\n")
    validator = softlock.Validator("pcgrl-zelda")
    assert validator.check(path).invalid.all()
    assert validator.check(softlock.File(path, labels="header")).passed.tolist() == [True]
    with pytest.raises(softlock.OptionError, match="labels"):
        validator.check(softlock.File(path, labels="yes"))


def test_an_archive_keeps_its_names_through_filter(tmp_path):
    np.savez(tmp_path / "in.npz", **{"étage 一": grid(GOOD), "none": np.zeros((0, 3))})
    command("filter", tmp_path / "in.npz", "-o", tmp_path / "out.npz", check=True)
    assert np.load(tmp_path / "out.npz").files == ["étage 一"]


def test_scores_beside_levels_are_named(validator, tmp_path):
    np.savez(tmp_path / "a.npz", levels=grid(GOOD), scores=np.full((2, 2), 0.5))
    with pytest.raises(softlock.FileError, match=r"'scores' \(--array NAME"):
        validator.check(tmp_path / "a.npz")


@pytest.mark.parametrize("method", ["check", "explain"])
def test_ctrl_c_does_not_wait_for_a_level(validator, tmp_path, method):
    """The level comes through a pipe that stays open, so the call cannot end by itself."""
    os.mkfifo(pipe := tmp_path / "level")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job begins without it.
    interrupted = threading.Event()

    def interrupt():
        with open(pipe, "w"):
            os.kill(os.getpid(), signal.SIGINT)
            interrupted.wait(60)

    writer = threading.Thread(target=interrupt)
    writer.start()
    with pytest.raises(KeyboardInterrupt):
        getattr(validator, method)(pipe)
    assert writer.is_alive()
    interrupted.set()
    writer.join()


def test_characters_need_a_legend_that_lists_some():
    validator = softlock.Validator({"other": "floor", "ids": {0: "wall", 1: "start", 2: "goal"}})
    with pytest.raises(softlock.BatchError, match=r"\[tiles\]"):
        validator.check(np.array([list("S.G")]))
