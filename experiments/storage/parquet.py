"""Writes columns of numbers and labels as a Parquet file, in a few passes of NumPy over each.

A general writer looks at each value in turn, which takes as long as playing a short game. These columns are known to
hold few different values, so a value's place in the dictionary is mostly a subtraction. A file has one row group and
no compression, and each column has one page of data. The names and numbers here are those of the format's own
`parquet.thrift` and `Encodings.md`.
"""

import functools
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl

from experiments.storage.thrift import Long, Struct, serialised, varint, zigzag
from sim.language.records import Array

_MAGIC = b"PAR1"
_ARROW_SCHEMA = "ARROW:schema"  # The metadata from which Polars and PyArrow learn that a column is an enum.
_OPTIONAL = 1  # The repetition of a column that may hold nulls.
_UNCOMPRESSED = 0
_UTF8 = 0  # The converted type of text.
# The converted types of the whole numbers that are narrower than their physical type, or unsigned.
_CONVERTED_TYPES = {"uint8": 11, "uint16": 12, "uint32": 13, "uint64": 14, "int8": 15, "int16": 16}
_MOST_IN_A_RANGE = 2**16  # Whole numbers that span fewer values than this have the whole span as their dictionary.
_MOST_SCATTERED = 16  # Other numbers get a dictionary of up to this many, since each takes a pass over the column.
_GROUP = 8  # Values are bit-packed in groups of this many.
_DELTA_BLOCK = 128  # The differences in one block of DELTA_BINARY_PACKED.
_MINIBLOCKS = 4  # The parts of such a block, each with a bit width.


class _Type(IntEnum):
    BOOLEAN = 0
    INT32 = 1
    INT64 = 2
    DOUBLE = 5
    BYTE_ARRAY = 6


class _Encoding(IntEnum):
    PLAIN = 0
    RLE = 3
    DELTA_BINARY_PACKED = 5
    RLE_DICTIONARY = 8


class _PageType(IntEnum):
    DATA_PAGE = 0
    DICTIONARY_PAGE = 2


_PLAIN_DTYPES = {_Type.INT32: "<i4", _Type.INT64: "<i8", _Type.DOUBLE: "<f8"}


@dataclass(frozen=True)
class Labelled:
    """A column of positions in `labels`, with -1 for null."""

    positions: Array
    labels: Sequence[str]


@dataclass(frozen=True)
class Counter:
    """A column that counts up from `first` in `count` steps, and holds each number `times` over."""

    first: int
    count: int
    times: int


Column = Array | Labelled | Counter


@dataclass(frozen=True)
class _Encoded:
    physical_type: _Type
    converted_type: int | None
    encoding: _Encoding
    data: bytes
    """The values that are not null."""
    dictionary: bytes = b""
    dictionary_size: int = 0
    is_present: Array | None = None
    """For each row, or None if no value is null."""


def parquet_file(columns: Mapping[str, Column], rows: int, metadata: Mapping[str, str]) -> bytes:
    """Returns the content of a Parquet file with these columns, each of so many rows, and at least one."""
    content, size = [_MAGIC], len(_MAGIC)
    schema: list[Struct] = [{4: "root", 5: len(columns)}]
    chunks = []
    for name, column in columns.items():
        encoded = _encoded(column)
        dictionary_page, data_page = _dictionary_page(encoded), _data_page(encoded, rows)
        schema.append({1: encoded.physical_type, 3: _OPTIONAL, 4: name, 6: encoded.converted_type})
        chunks.append(_column_chunk(name, encoded, rows, size, len(dictionary_page), len(data_page)))
        content += [dictionary_page, data_page]
        size += len(dictionary_page) + len(data_page)

    pairs = {_ARROW_SCHEMA: _arrow_schema(tuple(map(_field, columns.items()))), **metadata}
    key_values = [{1: key, 2: value} for key, value in pairs.items()]
    row_group = {1: chunks, 2: Long(size - len(_MAGIC)), 3: Long(rows)}
    footer = serialised({1: 1, 2: schema, 3: Long(rows), 4: [row_group], 5: key_values, 6: "bitbalance"})
    return b"".join([*content, footer, len(footer).to_bytes(4, "little"), _MAGIC])


def _field(named: tuple[str, Column]) -> tuple[str, str | tuple[str, ...]]:
    """Returns a column's name, with its labels or else its NumPy type."""
    name, column = named
    if isinstance(column, Labelled):
        return name, tuple(dict.fromkeys(column.labels))
    return name, "i8" if isinstance(column, Counter) else column.dtype.str


@functools.lru_cache(maxsize=64)
def _arrow_schema(fields: tuple[tuple[str, str | tuple[str, ...]], ...]) -> str:
    """Returns the Arrow schema of such columns, as Polars itself stores it."""
    empty = [
        pl.Series(name, np.zeros(0, kind)) if isinstance(kind, str) else pl.Series(name, [], pl.Enum(kind))
        for name, kind in fields
    ]
    content = io.BytesIO()
    pl.DataFrame(empty).write_parquet(content)
    return pl.read_parquet_metadata(content.getvalue())[_ARROW_SCHEMA]


def _column_chunk(name: str, column: _Encoded, rows: int, start: int, dictionary_size: int, data_size: int) -> Struct:
    """Returns the footer's ColumnChunk for pages of these sizes in bytes, which begin at `start`."""
    size = Long(dictionary_size + data_size)
    about = {
        1: column.physical_type,
        2: sorted({_Encoding.PLAIN, _Encoding.RLE, column.encoding}),
        3: [name],
        4: _UNCOMPRESSED,
        5: Long(rows),
        6: size,  # uncompressed
        7: size,  # compressed
        9: Long(start + dictionary_size),  # where the page of data begins
        11: Long(start) if dictionary_size else None,  # where the dictionary begins
    }
    return {2: Long(0), 3: about}


def _dictionary_page(column: _Encoded) -> bytes:
    if column.encoding != _Encoding.RLE_DICTIONARY:
        return b""
    size, about = len(column.dictionary), {1: column.dictionary_size, 2: _Encoding.PLAIN}
    return serialised({1: _PageType.DICTIONARY_PAGE, 2: size, 3: size, 7: about}) + column.dictionary


def _data_page(column: _Encoded, rows: int) -> bytes:
    """Returns a page of the format's first version. Its definition levels are 1 for a value and 0 for a null."""
    levels = _repeated(1, rows) if column.is_present is None else _bit_packed(column.is_present, 1)
    size, about = 4 + len(levels) + len(column.data), {1: rows, 2: column.encoding, 3: _Encoding.RLE, 4: _Encoding.RLE}
    header = serialised({1: _PageType.DATA_PAGE, 2: size, 3: size, 5: about})
    return b"".join([header, len(levels).to_bytes(4, "little"), levels, column.data])


def _encoded(column: Column) -> _Encoded:
    if isinstance(column, Counter):
        return _Encoded(_Type.INT64, None, _Encoding.DELTA_BINARY_PACKED, _deltas(column))
    if isinstance(column, Labelled):
        return _encoded_labels(column)
    if column.dtype.kind == "b":
        return _Encoded(_Type.BOOLEAN, None, _Encoding.PLAIN, np.packbits(column, bitorder="little").tobytes())
    return _encoded_numbers(column)


def _encoded_labels(column: Labelled) -> _Encoded:
    labels, positions, is_present = list(dict.fromkeys(column.labels)), column.positions, None
    if positions.min() < 0:
        is_present = positions >= 0
        positions = positions[is_present]
    if not len(positions):
        return _Encoded(_Type.BYTE_ARRAY, _UTF8, _Encoding.PLAIN, b"", is_present=is_present)
    if len(labels) < len(column.labels):
        positions = np.array([labels.index(label) for label in column.labels])[positions.astype(np.intp)]
    dictionary = b"".join(len(text).to_bytes(4, "little") + text for text in map(str.encode, labels))
    data = _indexes(positions, int(positions.max()))
    return _Encoded(_Type.BYTE_ARRAY, _UTF8, _Encoding.RLE_DICTIONARY, data, dictionary, len(labels), is_present)


def _encoded_numbers(values: Array) -> _Encoded:
    if values.dtype.kind == "f":
        physical_type = _Type.DOUBLE
    else:
        physical_type = _Type.INT64 if values.itemsize == 8 else _Type.INT32
    types, plain = (physical_type, _CONVERTED_TYPES.get(values.dtype.name)), _PLAIN_DTYPES[physical_type]
    found = _span_dictionary(values) or _scattered_dictionary(values)
    if found is None:
        return _Encoded(*types, _Encoding.PLAIN, values.astype(plain).tobytes())
    dictionary, indexes = found
    data = _indexes(indexes, len(dictionary) - 1)
    return _Encoded(*types, _Encoding.RLE_DICTIONARY, data, dictionary.astype(plain).tobytes(), len(dictionary))


def _span_dictionary(values: Array) -> tuple[Array, Array] | None:
    """Returns every whole number from the least value to the greatest and each value's index, if they are few."""
    if values.dtype.kind == "f":
        return None
    least = values.min()
    span = int(values.max()) - int(least) + 1
    if span > min(_MOST_IN_A_RANGE, len(values)):
        return None
    # Both the sum and the difference may wrap around in a narrow type, and are right when read in the other's type.
    return least + np.arange(span).astype(values.dtype), (values - least).view(f"u{values.itemsize}")


def _scattered_dictionary(values: Array) -> tuple[Array, Array] | None:
    """Returns the different values and each value's index among them, if they are few."""
    bits = values.view(f"u{values.itemsize}")  # so that NaN equals itself, and 0.0 differs from -0.0
    indexes, is_left = np.zeros(len(values), np.uint8), np.ones(len(values), bool)
    firsts: list[int] = []
    while len(firsts) < _MOST_SCATTERED:
        firsts.append(int(is_left.argmax()))
        is_left &= bits != bits[firsts[-1]]
        if not is_left.any():
            return values[firsts], indexes
        indexes += is_left.view(np.uint8)
    return None


def _indexes(indexes: Array, greatest: int) -> bytes:
    """Returns indexes into a dictionary as RLE_DICTIONARY has them: their width in bits, and then one run."""
    width = next(width for width in (1, 2, 4, 8, 16, 32) if greatest < 2**width)
    return bytes([width]) + (_bit_packed(indexes, width) if greatest else _repeated(0, len(indexes)))


def _repeated(value: int, count: int) -> bytes:
    """Returns a run of one value of up to eight bits, in the RLE encoding."""
    return varint(count << 1) + bytes([value])


def _bit_packed(values: Array, width: int) -> bytes:
    """Returns a bit-packed run of the RLE encoding. `width` is a power of two."""
    groups = -(-len(values) // _GROUP)
    packed = np.zeros(groups * _GROUP, f"<u{max(width // 8, 1)}")
    packed[: len(values)] = values
    while width < 8:
        # Each two bytes become one, with the second's bits above the first's.
        pairs = packed.view("<u2")
        packed, width = (pairs | pairs >> 8 - width).astype(np.uint8), 2 * width
    return varint(groups << 1 | 1) + packed.tobytes()


def _deltas(column: Counter) -> bytes:
    """Returns a counter as DELTA_BINARY_PACKED, in which each difference, a 0 or a 1, takes one bit."""
    rows = column.count * column.times
    header = b"".join(map(varint, (_DELTA_BLOCK, _MINIBLOCKS, rows, zigzag(column.first))))
    blocks = -(-(rows - 1) // _DELTA_BLOCK)
    steps = np.zeros(blocks * _DELTA_BLOCK, bool)
    steps[column.times - 1 : rows - 1 : column.times] = True
    # A block begins with its least difference, given as 0, and the width of each miniblock.
    starts = np.tile(np.array([0] + [1] * _MINIBLOCKS, np.uint8), (blocks, 1))
    bits = np.packbits(steps, bitorder="little").reshape(blocks, _DELTA_BLOCK // 8)
    body = np.hstack([starts, bits]).tobytes()
    # Miniblocks that hold no difference at all are left out.
    miniblock = _DELTA_BLOCK // _MINIBLOCKS
    unused = (len(steps) - (rows - 1)) // miniblock
    return header + body[: len(body) - unused * miniblock // 8]
