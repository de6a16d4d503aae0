"""What differs between array libraries. None of them is imported unless the caller has done so."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import BatchError

Array = Any
"""An array of NumPy, PyTorch, JAX, CuPy or any other library that speaks DLPack."""


class Framework:
    """Stands for the place of a caller's array. This one is NumPy's, and serves unknown libraries too."""

    def on_host(self, array: Array) -> Array:
        """What DLPack can hand to the CPU. It is a copy only if the array is elsewhere."""
        if not isinstance(array, np.ndarray):
            return array
        if array.dtype.kind not in "biuf" or array.itemsize > 8:
            raise BatchError(f"a NumPy array of {array.dtype} holds neither tile ids nor scores")
        if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
            return array.astype(array.dtype.newbyteorder("="), order="C")
        return array

    def place(self, array: NDArray[Any]) -> Array:
        """A result, as an array of this library on this device."""
        return array

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)


class Torch(Framework):
    def __init__(self, tensor: Array) -> None:
        self.device = tensor.device

    def on_host(self, array: Array) -> Array:
        return array.detach().resolve_neg().cpu()

    def place(self, array: NDArray[Any]) -> Array:
        import torch

        return torch.from_numpy(array).to(self.device)

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return array if isinstance(array, np.ndarray) else np.asarray(array.cpu())


class Jax(Framework):
    def __init__(self, array: Array) -> None:
        if isinstance(array, sys.modules["jax"].core.Tracer):
            raise BatchError("a traced JAX array has no values; call the validator through jax.pure_callback")
        devices = array.devices()
        self.device = next(iter(devices)) if len(devices) == 1 else None

    def on_host(self, array: Array) -> Array:
        if self.device is not None and self.device.platform == "cpu":
            return array
        jax = sys.modules["jax"]
        return jax.device_put(array, jax.local_devices(backend="cpu")[0])

    def place(self, array: NDArray[Any]) -> Array:
        import jax

        return jax.device_put(array, self.device)


class CuPy(Framework):
    def __init__(self, array: Array) -> None:
        self.device = array.device

    def on_host(self, array: Array) -> Array:
        return array.get()

    def place(self, array: NDArray[Any]) -> Array:
        with self.device:
            return sys.modules["cupy"].asarray(array)

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return np.asarray(sys.modules["cupy"].asnumpy(array))


NUMPY = Framework()

_KNOWN = (("torch", "Tensor", Torch), ("jax", "Array", Jax), ("cupy", "ndarray", CuPy))


def framework_of(array: object) -> Framework | None:
    """None for what is no array."""
    if isinstance(array, np.ndarray):
        return NUMPY
    for module, name, framework in _KNOWN:
        if isinstance(array, getattr(sys.modules.get(module), name, ())):
            return framework(array)
    return NUMPY if hasattr(array, "__dlpack__") else None
