"""softlock.jax, under JAX's transformations."""

from functools import partial

import numpy as np
import pytest

import softlock
from support import grid, one_hot

jax = pytest.importorskip("jax")
softlock_jax = pytest.importorskip("softlock.jax")


class Counting(softlock.Validator):
    """Notes the size of each batch."""

    def check(self, levels, **options):
        self.batches = [*getattr(self, "batches", []), len(levels)]
        return super().check(levels, **options)


def assert_same(tree, expected):
    jax.tree.map(
        lambda ours, theirs: np.testing.assert_array_equal(ours, theirs, strict=True), tree, expected
    )


@pytest.mark.parametrize(
    "transform",
    [lambda f: f, jax.jit, jax.vmap, lambda f: jax.jit(jax.vmap(f)), lambda f: partial(jax.lax.map, f)],
)
def test_verdicts_and_metrics(validator, levels, transform):
    plain = validator.check(levels, metrics=True)
    metrics = {**plain.metrics, "undecided": plain.metrics.undecided}
    metrics["progress"] = metrics["progress"].astype(np.float32)
    expected = softlock_jax.Result(plain.passed, dict(plain.broken), plain.undecided, plain.invalid, metrics)
    assert_same(transform(partial(softlock_jax.check, validator, metrics=True))(levels), expected)


def test_nested_vmaps_make_one_call(levels):
    validator = Counting()
    nested = np.moveaxis(levels.reshape(10, 20, *levels.shape[1:]), 1, -1)
    passed = jax.jit(jax.vmap(jax.vmap(lambda level: softlock_jax.check(validator, level).passed, -1)))(
        nested
    )
    assert passed.ravel().tolist() == softlock.Validator().check(levels).passed.tolist()
    assert validator.batches == [1, 200]  # One blank level, while tracing, gives the results' form.


def test_measures_and_fields(validator, levels):
    @jax.jit
    @jax.vmap
    def measures(level):
        path = softlock_jax.measure(validator, level, iter(["path"]))["path"]
        return (
            path,
            softlock_jax.distances(validator, level, "S", walls="A"),
            softlock_jax.entered(validator, level),
        )

    expected = validator.measure(levels, "path").path, validator.distances(levels, "S", walls="A")
    assert_same(measures(levels), (*expected, validator.entered(levels)))


def test_results_for_each_tile_keep_their_size_with_ends_and_one_hot_levels():
    zelda = softlock.Validator("pcgrl-zelda")
    ids = np.array([[[2, 0, 3, 0, 4], [0, 1, 5, 1, 0]]] * 3)
    assert np.array_equal(softlock_jax.entered(zelda, ids, start=(0, 1)), zelda.entered(ids, start=(0, 1)))
    assert softlock_jax.entered(zelda, ids, start=(1, 1)).shape == ids.shape
    fields = softlock_jax.distances(zelda, np.eye(8, dtype=int)[ids], 2, channel_axis=-1)
    assert np.array_equal(fields, zelda.distances(ids, 2))


def test_ends_that_are_mapped_over_one_level(validator):
    def steps(start, goals):
        return softlock_jax.measure(validator, grid("......"), "steps", start=start, goals=goals)["steps"]

    starts = np.array([(0, 1), (0, 2), (0, 4)])
    for goals in (np.array([(0, 0), (0, 5)]), grid("G....G") == ord("G")):
        assert jax.jit(jax.vmap(steps, (0, None)))(starts, goals).tolist() == [1, 2, 1]
    assert jax.vmap(steps, (None, 0))(np.array((0, 0)), starts).tolist() == [1, 2, 4]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_reward_of_scores_inside_a_gradient(validator, levels, expected, dtype):
    def loss(scores):
        return softlock_jax.check(validator, scores, channel_axis=-1).passed * scores.sum()

    scores = jax.numpy.asarray(np.moveaxis(one_hot(levels[:30]), 1, -1), dtype)
    assert (jax.jit(jax.vmap(jax.grad(loss)))(scores)[:, 0, 0, 0] == 1).tolist() == expected[0][:30]


def test_a_batch_is_never_taken_for_one_level_with_channels():
    validator = softlock.Validator({0: "wall", 1: "floor"})
    level = np.array([[1, 0, 1], [0, 0, 1]])
    measure = jax.jit(lambda levels: softlock_jax.measure(validator, levels, "regions")["regions"])
    for dtype in (int, bool):
        assert measure(np.stack([level, 1 - level]).astype(dtype)).tolist() == [2, 1]


@pytest.mark.parametrize("transform", [lambda f: f, jax.jit, jax.vmap])
def test_channels_are_never_taken_for_rows_or_columns(transform):
    zelda = softlock.Validator("pcgrl-zelda")
    ids = np.array([[[1, 1, 1, 1], [2, 3, 4, 1]]] * 3)
    hot = np.eye(8, dtype=int)[ids]
    for levels, axis in [(hot, -1), (hot != 0, -1), (np.moveaxis(hot, -1, 1), -3), (ids[..., None], -1)]:
        with pytest.raises(Exception, match=f"give channel_axis={axis}"):
            jax.block_until_ready(transform(partial(softlock_jax.check, zelda))(levels))
        assert transform(partial(softlock_jax.check, zelda, channel_axis=axis))(levels).passed.all()
    with pytest.raises(Exception, match="give channel_axis=-1"):
        jax.block_until_ready(softlock_jax.check(zelda, hot[0]))


def test_mistakes_are_raised_while_tracing(validator, levels):
    with pytest.raises(softlock.OptionError, match="stepz"):
        jax.eval_shape(partial(softlock_jax.measure, validator, metrics="stepz"), levels)
    with pytest.raises(softlock.BatchError, match="give channel_axis"):
        jax.eval_shape(partial(softlock_jax.check, validator), levels.astype(np.float32))
    with pytest.raises(softlock.BatchError, match="start must have the shape"):
        jax.eval_shape(partial(softlock_jax.check, validator, start=np.zeros((3, 2), int)), levels)
