"""One suite for every library and device. Those that are missing report themselves skipped."""

import numpy as np
import pytest


class Arrays:
    """Moves NumPy arrays to a library, and its arrays back, checking that they are its own and on its device."""

    def __init__(self, send, fetch):
        self.send, self.fetch = send, fetch

    def __call__(self, array):
        return None if array is None else self.send(np.asarray(array))

    def back(self, array):
        example = self(np.zeros(1, np.float32))
        assert type(array) is type(example)
        assert getattr(array, "device", None) == getattr(example, "device", None)
        return self.fetch(array)


@pytest.fixture(params=["numpy", "torch-cpu", "torch-cuda", "cupy", "jax"])
def arrays(request):
    name, _, device = request.param.partition("-")
    library = pytest.importorskip(name)
    if name == "torch":
        if device == "cuda" and not library.cuda.is_available():
            pytest.skip("no GPU")
        return Arrays(lambda array: library.tensor(array, device=device), lambda array: array.cpu().numpy())
    if name == "cupy":
        if not library.cuda.is_available():
            pytest.skip("no GPU")
        return Arrays(library.asarray, library.asnumpy)
    if name == "jax":
        library.config.update("jax_enable_x64", True)
        return Arrays(library.numpy.asarray, np.asarray)
    return Arrays(np.asarray, np.asarray)


@pytest.fixture
def random():
    return np.random.default_rng(7)
