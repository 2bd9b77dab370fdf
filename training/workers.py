"""Generates examples on every core. Each process loads its own networks, and runs them on one thread."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import cv2

from api.settings import Settings
from training.stock import Stock

Made, Networks = TypeVar("Made"), TypeVar("Networks")

_own: dict[str, object] = {}


def made(
    make: Callable[[Networks, Stock, int], Made],
    opening: Callable[[Path, int], Networks],
    stock: Stock,
    seeds: Sequence[int],
) -> Iterator[Made]:
    """Yields the result of `make` for each seed, in order. `opening` takes the model cache and a number of threads."""
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start, initargs=(opening, stock)) as pool:
        yield from pool.map(partial(_run, make), seeds, chunksize=4)


def _start(opening: Callable[[Path, int], object], stock: Stock) -> None:
    cv2.setNumThreads(1)
    _own.update(stock=stock, networks=opening(Settings.read().cache, 1))


def _run(make: Callable[..., Made], seed: int) -> Made:
    return make(_own["networks"], _own["stock"], seed)
