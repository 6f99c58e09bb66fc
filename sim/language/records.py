"""Fixed-shape records, declared as annotated classes.

In Python an instance is a plain object with 64-bit numbers, so kernels run on it uncompiled. `pack` turns
it into the narrow NumPy record that compiled code works on.
"""

import functools
import typing
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Int8 = Annotated[int, "i1"]
Int16 = Annotated[int, "i2"]
Int64 = Annotated[int, "i8"]
R = TypeVar("R", bound="Record")

_PLAIN_CODES = {int: "i4", bool: "?", float: "f8"}
_WIDE_TYPES = {"i": np.int64, "u": np.int64, "f": np.float64}


@dataclass(frozen=True)
class Field:
    name: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    record: "type[Record] | None"
    note: Any

    @property
    def is_number(self) -> bool:
        return not (self.record or self.shape)

    def zero(self) -> Any:
        if self.record:
            return [self.record() for _ in range(self.shape[0])] if self.shape else self.record()
        if self.shape:
            return np.zeros(self.shape, _WIDE_TYPES[self.dtype.kind])
        return self.dtype.type(0).item()


class RecordClass(type):
    """Gives each record its slots, so that a misspelt field fails in Python as it does compiled."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> "RecordClass":
        declared = type(name, (), {k: v for k, v in body.items() if k != "__classcell__"}).__annotations__
        defaults = {field: body.pop(field) for field in declared if field in body}
        return super().__new__(cls, name, bases, {**body, "__slots__": tuple(declared), "_notes": defaults})


class Record(metaclass=RecordClass):
    """Base of every record. `Cls()` is all zeros; inside a kernel it lives until that kernel returns."""

    def __init__(self) -> None:
        numbers, compounds = _blank_of(type(self))
        for name, zero in numbers:
            setattr(self, name, zero)
        for field in compounds:
            setattr(self, field.name, field.zero())

    def clone(self) -> Self:
        twin, names = object.__new__(type(self)), names_of(type(self))
        for name in names.numbers:
            setattr(twin, name, getattr(self, name))
        for name, wide_type in names.arrays:
            setattr(twin, name, np.array(getattr(self, name), wide_type))
        for name in names.records:
            setattr(twin, name, getattr(self, name).clone())
        for name in names.lists:
            setattr(twin, name, [record.clone() for record in getattr(self, name)])
        return twin


@functools.cache
def fields_of(cls: type[Record]) -> tuple[Field, ...]:
    notes = {name: note for base in reversed(cls.__mro__) for name, note in vars(base).get("_notes", {}).items()}
    hints = typing.get_type_hints(cls, include_extras=True)
    return tuple(_field(cls, name, hint, notes.get(name)) for name, hint in hints.items())


class FieldNames(NamedTuple):
    """A record's fields by what they hold, for the walks over a whole state that play as Python makes at every move."""

    numbers: list[str]
    arrays: list[tuple[str, type]]
    """Each with the type of its items in Python."""
    records: list[str]
    lists: list[str]


@functools.cache
def names_of(cls: type[Record]) -> FieldNames:
    """Returns the names of a record's fields, by what they hold."""
    fields = fields_of(cls)
    return FieldNames(
        numbers=[field.name for field in fields if field.is_number],
        arrays=[(field.name, _WIDE_TYPES[field.dtype.kind]) for field in fields if field.shape and not field.record],
        records=[field.name for field in fields if field.record and not field.shape],
        lists=[field.name for field in fields if field.record and field.shape],
    )


def kernels_of(cls: type) -> dict[str, Any]:
    """Returns the methods and properties that compiled code may use."""
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    functions = {name: member.fget if isinstance(member, property) else member for name, member in members.items()}
    return {name: function for name, function in functions.items() if hasattr(function, "is_kernel")}


def constants_of(cls: type) -> dict[str, int]:
    """Returns the fields that a set-up gives the same value in every game. Compiled code need not read them."""
    return getattr(cls, "_constants", {})


@functools.cache
def _blank_of(cls: type[Record]) -> tuple[list[tuple[str, Any]], list[Field]]:
    """Returns the zeros that all instances can share, and the other fields.

    A rules record holds thousands of small ones.
    """
    fields = fields_of(cls)
    return [(f.name, f.zero()) for f in fields if f.is_number], [f for f in fields if not f.is_number]


def _field(cls: type, name: str, hint: Any, note: Any) -> Field:
    base, *extras = typing.get_args(hint) if typing.get_origin(hint) is Annotated else (hint,)
    shape = next((tuple(map(int, extra)) for extra in extras if isinstance(extra, tuple)), ())
    if typing.get_origin(base) is list:
        base = typing.get_args(base)[0]
        base = typing.get_args(base)[0] if typing.get_origin(base) is Annotated else base
    if isinstance(base, type) and issubclass(base, int) and base is not bool:  # such as an IntEnum
        base = int
    if isinstance(base, RecordClass) and issubclass(base, Record) and len(shape) <= 1:
        return Field(name, dtype_of(base), shape, base, note)
    code = next((extra for extra in extras if isinstance(extra, str)), _PLAIN_CODES.get(base))
    if code is None or code == "f4":
        raise TypeError(
            f"{cls.__name__}.{name}: a field is an int, a bool, a float, a record, "
            "Annotated[Array, 'i2', (8,)] or Annotated[list[SomeRecord], (8,)]"
        )
    # Numba has no arrays of bool inside records.
    return Field(name, np.dtype("i1" if code == "?" and shape else code), shape, None, note)


@functools.cache
def dtype_of(cls: type[Record]) -> np.dtype[Any]:
    members: list[Any] = [(field.name, field.dtype, field.shape) for field in fields_of(cls)]
    return np.dtype(members or [("unused", "i1", ())], align=True)


def overwrite(target: R, source: R) -> None:
    """Copies a record in place, so that references into `target` stay valid as they do in compiled code."""
    for field in fields_of(type(source)):
        value = getattr(source, field.name)
        if field.record and field.shape:
            for mine, theirs in zip(getattr(target, field.name), value, strict=True):
                overwrite(mine, theirs)
        elif field.record:
            overwrite(getattr(target, field.name), value)
        elif field.shape:
            getattr(target, field.name)[...] = value
        else:
            setattr(target, field.name, value)


def pack(record: Record) -> Array:
    """Returns the record as a 0-d structured array. Raises OverflowError for a value that its field cannot hold."""
    packed = np.zeros((), dtype_of(type(record)))
    _pack_into(packed, type(record), [record])
    return packed


def _pack_into(packed: Array, cls: type[Record], records: list[Any]) -> None:
    for field in fields_of(cls):
        values = [getattr(record, field.name) for record in records]
        target = packed[field.name]
        if field.record:
            _pack_into(target, field.record, [r for v in values for r in v] if field.shape else values)
            continue
        wide = np.array(values, np.uint64 if field.dtype == np.uint64 else None).reshape(target.shape)
        target[...] = wide
        if np.count_nonzero(target != wide):
            found = wide[target != wide].flat[0]
            raise OverflowError(f"{cls.__name__}.{field.name} ({field.dtype}) cannot hold {found}")
