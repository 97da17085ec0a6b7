#!/usr/bin/env python3
"""Calls heat.mc on NumPy's arrays, and compares it with NumPy. Usage: heat.py [n] [steps]

    make                            builds libheat.so
    MC_PROFILE=1 python3 heat.py    shows that each further step copies only one number
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.ctypeslib import ndpointer
from numpy.typing import NDArray

Plate = NDArray[np.float64]

library = ctypes.CDLL(str(Path(__file__).resolve().with_name("libheat.so")))
doubles = ndpointer(np.float64, flags="C_CONTIGUOUS")
ints = ndpointer(np.intc, flags="C_CONTIGUOUS")
library.relax.argtypes = [ctypes.c_int, doubles, doubles]
library.relax.restype = ctypes.c_double
library.probe.argtypes = [ctypes.c_int, doubles, ctypes.c_int, ints, doubles]
# The library also holds the functions of mc.h.
library.mc_keep.argtypes = [doubles, ctypes.c_size_t]
library.mc_release.argtypes = [doubles]


@contextmanager
def on_device(*arrays: Plate) -> Iterator[None]:
    """Lets arrays stay on the device between calls. Without this, each call copies them."""
    for array in arrays:
        library.mc_keep(array, array.nbytes)
    try:
        yield
    finally:
        for array in arrays:
            library.mc_release(array)


def hot_edged_plate(n: int) -> Plate:
    plate = np.zeros((n, n))
    plate[0] = 100
    return plate


def by_numpy(n: int, steps: int) -> Plate:
    u = hot_edged_plate(n)
    for _ in range(steps):
        u[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    return u


def main(n: int = 512, steps: int = 200) -> None:
    old, new = hot_edged_plate(n), hot_edged_plate(n)
    sensors = np.arange(1, 4, dtype=np.intc) * n + n // 2
    readings = np.empty(len(sensors))
    with on_device(old, new):
        for _ in range(steps):
            change = library.relax(n, old, new)
            old, new = new, old
        library.probe(n, old, len(sensors), sensors, readings)
    print(f"the last step changes a point by at most {change:.6f}")
    print("the sensors read", *(f"{reading:.4f}" for reading in readings))
    np.testing.assert_allclose(old, by_numpy(n, steps))
    print("NumPy agrees")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
