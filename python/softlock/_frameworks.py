"""What differs between array libraries. None of them is imported unless the caller has done so."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import BatchError

Array = Any
"""An array of NumPy, PyTorch, JAX, CuPy or any other library that speaks DLPack."""

_DLPACK_CUDA = (2, 13)  # Device memory and managed memory.


class Framework:
    """Stands for the library and device of a caller's array. This one is NumPy's."""

    gpu: int | None = None
    """The number of the CUDA device."""

    def exportable(self, array: Array) -> Array:
        """The array, in a state that DLPack can describe."""
        if array.dtype.kind not in "biuf" or array.itemsize > 8:
            raise BatchError(f"a NumPy array of {array.dtype} holds neither tile ids nor scores")
        if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
            return array.astype(array.dtype.newbyteorder("="), order="C")
        return array

    def on_host(self, array: Array) -> Array:
        """As `exportable`, but in host memory: a copy if the array is elsewhere."""
        return self.exportable(array)

    def place(self, array: Array) -> Array:
        """A result, from NumPy or from `empty`, as an array of this library on this device."""
        return array

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)

    def current(self) -> AbstractContextManager[object]:
        """Makes the GPU the current one."""
        return nullcontext()

    def stream(self) -> int:
        """The caller's CUDA stream, or 0 for the default one."""
        return 0

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array | None:
        """Memory on the GPU that is ordered on the caller's stream, if the library gives any to write in."""
        return None

    def scratch(self, size: int) -> Array | None:
        """Bytes from the library's allocator, for the kernels' own use."""
        return self.empty((size,), "uint8")


class Unknown(Framework):
    """Any other library that speaks DLPack. Its results are NumPy's."""

    def __init__(self, array: Array) -> None:
        self.gpu = _gpu_of(array)

    def exportable(self, array: Array) -> Array:
        return array

    def on_host(self, array: Array) -> Array:
        if self.gpu is not None:
            raise BatchError(f"this call cannot read a {type(array).__name__} on a GPU; copy it to the host")
        return array


class Torch(Framework):
    def __init__(self, tensor: Array) -> None:
        self.torch = sys.modules["torch"]
        self.device = tensor.device
        self.gpu = _gpu_of(tensor) if tensor.is_cuda else None

    def exportable(self, array: Array) -> Array:
        return array.detach().resolve_neg()

    def on_host(self, array: Array) -> Array:
        return self.exportable(array).cpu()

    def place(self, array: Array) -> Array:
        return self.torch.as_tensor(array, device=self.device)

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return array if isinstance(array, np.ndarray) else np.asarray(array.cpu())

    def current(self) -> Any:
        return self.torch.cuda.device(self.device)

    def stream(self) -> int:
        return int(self.torch.cuda.current_stream(self.device).cuda_stream)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)


class Jax(Framework):
    def __init__(self, array: Array) -> None:
        self.jax = sys.modules["jax"]
        if isinstance(array, self.jax.core.Tracer):
            raise BatchError(
                "a traced JAX array has no values; use softlock.jax, which wraps jax.pure_callback"
            )
        devices = array.devices()
        self.device = next(iter(devices)) if len(devices) == 1 else None
        self.gpu = _gpu_of(array) if self.device and self.device.platform == "gpu" else None

    def exportable(self, array: Array) -> Array:
        return array

    def on_host(self, array: Array) -> Array:
        if self.device and self.device.platform == "cpu":
            return array
        return self.jax.device_put(array, self.jax.local_devices(backend="cpu")[0])

    def place(self, array: Array) -> Array:
        return self.jax.device_put(array, self.device)

    def scratch(self, size: int) -> Array:
        with self.jax.ensure_compile_time_eval():  # The caller may be tracing something else.
            return self.jax.numpy.empty(size, "uint8", device=self.device)


class CuPy(Unknown):
    def __init__(self, array: Array) -> None:
        super().__init__(array)
        self.cupy = sys.modules["cupy"]
        self.device = array.device

    def on_host(self, array: Array) -> Array:
        return self.to_numpy(array)

    def place(self, array: Array) -> Array:
        with self.current():
            return self.cupy.asarray(array)

    def to_numpy(self, array: Array) -> NDArray[Any]:
        return np.asarray(self.cupy.asnumpy(array))

    def current(self) -> Any:
        return self.cupy.cuda.Device(self.device.id)

    def stream(self) -> int:
        return int(self.cupy.cuda.get_current_stream().ptr)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.cupy.empty(shape, dtype)


NUMPY = Framework()

_KNOWN = (("torch", "Tensor", Torch), ("jax", "Array", Jax), ("cupy", "ndarray", CuPy))


def framework_of(array: object) -> Framework | None:
    """None if it is not an array."""
    if isinstance(array, np.ndarray):
        return NUMPY
    for module, name, framework in _KNOWN:
        if isinstance(array, getattr(sys.modules.get(module), name, ())):
            return framework(array)
    return Unknown(array) if hasattr(array, "__dlpack_device__") else None


def to_numpy(values: object, name: str) -> NDArray[Any]:
    """Any library's array, or nested lists."""
    try:
        return (framework_of(values) or NUMPY).to_numpy(values)
    except ValueError as error:
        raise BatchError(f"{name} must be rectangular: {error}") from None


def _gpu_of(array: Array) -> int | None:
    kind, number = array.__dlpack_device__()
    return int(number) if kind in _DLPACK_CUDA else None
