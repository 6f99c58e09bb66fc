"""Random streams: SplitMix64 generators that live inside records."""

import functools
from typing import Annotated

import numpy as np

from sim.language.kernels import kernel, primitive
from sim.language.records import Array, Field, Record, fields_of

_GAMMA = 0x9E3779B97F4A7C15  # The step of SplitMix64: 2**64 divided by the golden ratio.
# Compiled arithmetic wraps by itself; the mask makes Python's integers do the same.
_MASK = 0xFFFFFFFFFFFFFFFF
DIGEST_BITS = 52  # A float holds so many exactly.


class Stream(Record):
    counter: Annotated[int, "u8"]


@kernel
def _mix(bits: int) -> int:
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
    return bits ^ (bits >> 31)


@kernel
def mixed(digest: int, number: int) -> int:
    """Returns a digest of `DIGEST_BITS` bits that stands for an earlier digest followed by a number."""
    return int(np.int64(_mix(int(np.uint64(digest ^ number)) + _GAMMA & _MASK) >> 64 - DIGEST_BITS))


@kernel
def next_bits(stream: Stream) -> int:
    stream.counter = (stream.counter + _GAMMA) & _MASK
    return _mix(stream.counter)


@kernel
def start(stream: Stream, seed: int, game_number: int) -> None:
    """Starts the root stream of one game, from which all its other streams fork."""
    stream.counter = _mix((_mix(int(np.uint64(seed))) + int(np.uint64(game_number)) * _GAMMA) & _MASK)


@kernel
def fork(child: Stream, parent: Stream) -> None:
    child.counter = next_bits(parent)


@kernel
def skip(stream: Stream, draws: int) -> None:
    """Leaves the stream as so many draws or forks would."""
    stream.counter = (stream.counter + int(np.uint64(draws)) * _GAMMA) & _MASK


@kernel
def next_fraction(stream: Stream) -> int:
    """Returns a uniform fraction, as so many parts in 2**32."""
    return int(np.int64(next_bits(stream) >> 32))


@kernel
def part_of(fraction: int, limit: int) -> int:
    return fraction * limit >> 32


@kernel
def below(stream: Stream, limit: int) -> int:
    """Returns a whole number from 0 to `limit - 1`, for limits up to 2**31."""
    return part_of(next_fraction(stream), limit)


@kernel
def uniform(stream: Stream) -> float:
    """Returns a number from 0 up to, but not including, 1."""
    return float(next_bits(stream) >> 11) / 9007199254740992.0


@kernel
def shuffle(stream: Stream, items: Array, count: int) -> None:
    """Shuffles the first `count` items."""
    for last in range(count - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]


@kernel
def sort(items: Array, count: int) -> None:
    """Sorts the first `count` items. A redeal sorts before it shuffles, or the true order would leak."""
    for end in range(1, count):
        item = items[end]
        place = end
        while place > 0 and items[place - 1] > item:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item


def streams_in(record: Record) -> list[Stream]:
    if isinstance(record, Stream):
        return [record]
    found = []
    for field in _fields_with_streams(type(record)):
        value = getattr(record, field.name)
        for inner in value if field.shape else [value]:
            found += streams_in(inner)
    return found


@functools.cache
def _fields_with_streams(cls: type[Record]) -> list[Field]:
    records = [(field, field.record) for field in fields_of(cls) if field.record]
    return [field for field, inner in records if issubclass(inner, Stream) or _fields_with_streams(inner)]


@primitive
def reseed(record: Record, parent: Stream) -> None:
    """Forks every stream in the record, however deep, in the order of declaration."""
    for stream in streams_in(record):
        fork(stream, parent)


@primitive
def stream_total(record: Record) -> int:
    """Returns a number that changes whenever any stream in the record is drawn from."""
    return sum(int(stream.counter) for stream in streams_in(record)) & _MASK
