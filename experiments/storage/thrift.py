"""Writes Thrift's compact protocol, as far as a Parquet file's footer and page headers need it."""

from collections.abc import Mapping
from typing import Any

Struct = Mapping[int, Any]
"""The value of each field by its number, in rising order and at most 15 apart. A field that is None is left out.

A value is an `int` (i32), a `Long` (i64), a `str`, a `Struct`, or a list of one of these that is not empty.
"""
_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12  # The protocol's codes for the types.
_LONG_LIST = 15  # A list of this many items or more has its length written after its type.
_STOP = b"\0"


class Long(int):
    """Marks a number as an i64."""


def varint(number: int) -> bytes:
    """Returns a number of 0 or more as ULEB128: seven bits to a byte, whose top bit says that another follows."""
    written = bytearray()
    while number > 0x7F:
        written.append(number & 0x7F | 0x80)
        number >>= 7
    written.append(number)
    return bytes(written)


def zigzag(number: int) -> int:
    """Returns the number of 0 or more that stands for a signed one."""
    return 2 * number if number >= 0 else -2 * number - 1


def serialised(struct: Struct) -> bytes:
    """Returns a struct as bytes."""
    written, previous = [], 0
    for field, value in struct.items():
        if value is not None:
            code, content = _typed(value)
            written += [bytes([field - previous << 4 | code]), content]
            previous = field
    return b"".join([*written, _STOP])


def _typed(value: Any) -> tuple[int, bytes]:
    """Returns the code of a value's type, and the value as bytes."""
    if isinstance(value, int):
        return _I64 if isinstance(value, Long) else _I32, varint(zigzag(value))
    if isinstance(value, str):
        text = value.encode()
        return _BINARY, varint(len(text)) + text
    if isinstance(value, list):
        codes, items = zip(*map(_typed, value), strict=True)
        start = bytes([min(len(items), _LONG_LIST) << 4 | codes[0]])
        if len(items) >= _LONG_LIST:
            start += varint(len(items))
        return _LIST, b"".join([start, *items])
    return _STRUCT, serialised(value)
