"""Perfect shuffles. An out-shuffle keeps the top card on top, and an in-shuffle puts it second."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _native
from ._arguments import Backend, Limits, whole

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Unpack

__all__ = ["Sweep", "order", "sweep"]

Shuffle = Literal["in", "out"]


class Sweep(NamedTuple):
    cards: NDArray[numpy.uint64]
    orders: NDArray[numpy.uint64]


def order(cards: float, shuffle: Shuffle = "in") -> int:
    """How many shuffles restore a deck: 52 in-shuffles, or 8 out-shuffles, for 52 cards."""
    return _native.faro_order(whole("cards", cards, 2, 2**64 - 2), shuffle)


def sweep(
    first: float, last: float, shuffle: Shuffle = "in", *, backend: Backend = "auto", **limits: Unpack[Limits]
) -> Sweep:
    """The even sizes from `first` to `last`, both included, and their orders. It needs NumPy."""
    import numpy

    first, last = whole("first", first, 0), whole("last", last, 0)
    words = _native.faro_orders(_native.Job(backend, **limits), first, last, shuffle)
    orders = numpy.frombuffer(words, numpy.uint64)
    smallest = numpy.uint64(last // 2 * 2 - 2 * (len(orders) - 1))
    return Sweep(smallest + numpy.arange(0, 2 * len(orders), 2, dtype=numpy.uint64), orders)
