"""How many threads a lesson's matrix products use."""

import os

from threadpoolctl import threadpool_limits

THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


def use_one_thread() -> None:
    """Hold the products to one thread, unless the reader has chosen a number.

    The lessons' products are too small to gain much from more. And the threads wait for each other
    by spinning, so a CPU quota or a second lesson at work slows them several times over.
    """
    if not any(map(os.environ.get, THREAD_SETTINGS)):
        threadpool_limits(1, "blas")
        os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))  # SciPy loads its own BLAS later
