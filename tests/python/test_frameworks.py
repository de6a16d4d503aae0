"""PyTorch and JAX on the CPU."""

import subprocess
import sys

import numpy as np
import pytest

import softlock
from support import layers_of, one_hot, outcome, tangles


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def jax():
    return pytest.importorskip("jax")


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_package_needs_only_numpy():
    code = """
import sys
sys.modules.update(dict.fromkeys(["torch", "jax", "cupy", "ray", "scipy"]))
import softlock
print(softlock.Validator().check([[83, 71]]).passed)
"""
    assert run_python(code) == "[ True]\n"


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16", "uint16", "int32", "int64", "uint64"])
def test_torch_ids(torch, validator, levels, expected, dtype):
    tensor = torch.tensor(levels).to(getattr(torch, dtype))
    assert outcome(validator.check(tensor)) == expected
    assert outcome(validator.check(tensor.mT.contiguous().mT)) == expected


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_torch_scores_that_need_gradients(torch, validator, levels, expected, dtype):
    scores = torch.tensor(one_hot(levels), requires_grad=True).to(getattr(torch, dtype))
    assert outcome(validator.check(scores, channel_axis=1)) == expected
    assert outcome(validator.check(scores.to(memory_format=torch.channels_last), channel_axis=1)) == expected


def test_a_lazily_negated_tensor(torch, validator, levels, expected):
    scores = torch.tensor(one_hot(levels))
    assert outcome(validator.check(torch.complex(scores, -scores).conj().imag, channel_axis=1)) == expected


def test_torch_results_are_tensors(torch, validator, levels):
    tensor = torch.tensor(levels)
    result = validator.check(tensor)
    for array in (result.passed, result.undecided, result.invalid, result.broken["start"]):
        assert (type(array), array.dtype) == (torch.Tensor, torch.bool)
    assert len(tensor[result.passed]) == result.summary().passed
    assert validator.check(list(tensor)).passed.equal(result.passed)
    assert validator.check(tensor[:0]).passed.shape == (0,)
    assert validator.zones(tensor).labels.equal(torch.tensor(validator.zones(levels).labels))


def test_torch_layers(torch, validator):
    layers = {name: torch.tensor(layer) for name, layer in layers_of(tangles()).items()}
    assert validator.check_layers(**layers).passed.equal(validator.check(torch.tensor(tangles())).passed)


def test_a_tensor_that_dlpack_cannot_hold_is_refused(torch, validator):
    with pytest.raises(softlock.BatchError, match="DLPack"):
        validator.check(torch.eye(3, dtype=torch.int64).to_sparse())


def test_a_tensor_is_not_copied(torch, validator, levels):
    tensor = torch.tensor(levels).long().mT
    with torch.profiler.profile(profile_memory=True) as profile:
        validator.check(tensor)
    assert sum(max(event.cpu_memory_usage, 0) for event in profile.events()) == 0


@pytest.mark.parametrize("dtype", ["uint8", "int32"])
def test_jax_ids(jax, validator, levels, expected, dtype):
    array = jax.numpy.asarray(levels, dtype)
    result = validator.check(array)
    assert outcome(result) == expected
    assert isinstance(result.passed, jax.Array)
    assert result.passed.devices() == array.devices()
    assert len(array[result.passed]) == result.summary().passed


def test_jax_scores(jax, validator, levels, expected):
    assert (
        outcome(validator.check(jax.numpy.asarray(one_hot(levels), "bfloat16"), channel_axis=1)) == expected
    )


def test_jax_under_jit(jax, validator, levels, expected):
    with pytest.raises(softlock.BatchError, match="pure_callback"):
        jax.jit(validator.check)(levels)

    @jax.jit
    def passed(batch):
        shape = jax.ShapeDtypeStruct(batch.shape[:1], bool)
        return jax.pure_callback(lambda batch: validator.check(np.asarray(batch)).passed, shape, batch)

    assert passed(levels).tolist() == expected[0]


@pytest.mark.usefixtures("jax")
def test_jax_on_a_second_device_and_sharded():
    code = """
import jax, numpy as np, softlock
jax.config.update("jax_platforms", "cpu")
jax.config.update("jax_num_cpu_devices", 2)
levels = np.array([[[83, 71]], [[83, 35]]])
passed = softlock.Validator().check(jax.device_put(levels, jax.devices()[1])).passed
print(passed.tolist(), passed.device.id)
sharding = jax.NamedSharding(jax.sharding.Mesh(jax.devices(), "x"), jax.P("x"))
sharded = jax.device_put(levels, sharding)
print(sharded[softlock.Validator().check(sharded).passed].tolist())
"""
    assert run_python(code) == "[True, False] 1\n[[[83, 71]]]\n"
