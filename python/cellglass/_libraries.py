"""What differs between NumPy, PyTorch, CuPy and JAX. None but NumPy is imported here: the caller has done that."""

import sys
from typing import Any

import numpy as np

DEFAULT_STREAM = 1  # CUDA's legacy default stream, as DLPack and the runtime both number it


class Library:
    """NumPy, which also stands for lists and for anything else that it can read."""

    gpu: int | None = None

    def __init__(self, example: Any) -> None:
        self.module: Any = np

    def stream(self) -> int:
        """The stream that the caller is working on."""
        return DEFAULT_STREAM

    def on_host(self, array: Any) -> Any:
        """Something that NumPy can read."""
        return array

    def as_floats(self, array: Any) -> Any:
        """An array on the GPU, as float64 unless it is float32, ready to export."""
        return array if array.dtype == np.float32 else array.astype(np.float64, copy=False)

    def adopt(self, answer: Any) -> Any:
        """An answer as this library's own array, with no copy."""
        return answer

    def narrowed(self, array: Any) -> Any:
        return array.astype(np.float32)

    def zeros(self, shape: tuple[int, int]) -> Any:
        return np.zeros(shape, np.int32)

    def row_numbers(self, offsets: Any, entries: int) -> Any:
        """The row of each entry of compressed sparse rows."""
        return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


class Torch(Library):
    def __init__(self, example: Any) -> None:
        self.module = sys.modules["torch"]
        self.device = example.device
        self.gpu = example.device.index if example.is_cuda else None

    def stream(self) -> int:
        return int(self.gpu is not None and self.module.cuda.current_stream(self.gpu).cuda_stream) or DEFAULT_STREAM

    def on_host(self, array: Any) -> Any:
        return (array if array.is_complex() or array.dtype == self.module.bool else self.as_floats(array)).cpu().numpy()

    def as_floats(self, array: Any) -> Any:
        array = array.detach().resolve_neg()
        return array if array.dtype == self.module.float32 else array.double()

    def adopt(self, answer: Any) -> Any:
        return self.module.from_numpy(answer) if self.gpu is None else self.module.from_dlpack(answer)

    def narrowed(self, array: Any) -> Any:
        return array.float()

    def zeros(self, shape: tuple[int, int]) -> Any:
        return self.module.zeros(shape, dtype=self.module.int32, device=self.device)

    def row_numbers(self, offsets: Any, entries: int) -> Any:
        return self.module.repeat_interleave(offsets.diff().int(), output_size=entries)


class CuPy(Library):
    def __init__(self, example: Any) -> None:
        self.module = sys.modules["cupy"]
        self.device = example.device
        self.gpu = example.device.id

    def stream(self) -> int:
        return int(self.module.cuda.get_current_stream(self.gpu).ptr) or DEFAULT_STREAM

    def on_host(self, array: Any) -> Any:
        return array.get()

    def adopt(self, answer: Any) -> Any:
        with self.device:
            return self.module.from_dlpack(answer)

    def zeros(self, shape: tuple[int, int]) -> Any:
        with self.device:
            return self.module.zeros(shape, np.int32)

    def row_numbers(self, offsets: Any, entries: int) -> Any:
        with self.device:
            return self.module.searchsorted(offsets[1:], self.module.arange(entries), side="right").astype(np.int32)


class Jax(Library):
    """It keeps its streams to itself, and makes ours wait for an array as it exports it."""

    def __init__(self, example: Any) -> None:
        self.module = sys.modules["jax"].numpy
        self.device = example.device
        self.gpu = self.device.local_hardware_id if getattr(self.device, "platform", "") == "gpu" else None

    def as_floats(self, array: Any) -> Any:
        # JAX has float64 only if it is told to, so other types go by way of the host.
        return array if array.dtype in (np.float32, np.float64) else np.asarray(array, np.float64)

    def adopt(self, answer: Any) -> Any:
        return self.module.asarray(answer, device=self.device) if self.gpu is None else self.module.from_dlpack(answer)

    def zeros(self, shape: tuple[int, int]) -> Any:
        return self.module.zeros(shape, np.int32, device=self.device)

    def row_numbers(self, offsets: Any, entries: int) -> Any:
        rows = self.module.arange(len(offsets) - 1, dtype=np.int32, device=self.device)
        return self.module.repeat(rows, self.module.diff(offsets), total_repeat_length=entries)


def library_of(array: Any) -> Library:
    for name, kind, library in (("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy), ("jax", "Array", Jax)):
        if isinstance(array, getattr(sys.modules.get(name), kind, ())):
            return library(array)
    return Library(array)
