"""The compiled twins of the functions marked `@primitive`. Each returns a signature and an emitter."""

from collections.abc import Callable, Iterator
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.datamodel import models
from numba.extending import register_model

from sim.language import kernels, streams
from sim.language.records import dtype_of, fields_of, kernels_of
from sim.support.errors import did_you_mean

Typed = tuple[Any, Callable[..., Any]]
_BYTES = ir.IntType(8).as_pointer()
_NAMESAKES: dict[str, dict[type, int]] = {}


class RecordType(types.Record):
    """Numba's record, named after our class and with a plain message for a misspelt field."""

    def __new__(cls, record: Any) -> "RecordType":
        return super().__new__(ListedRecordType if hasattr(record, "_listed") else cls)

    def __init__(self, cls: Any) -> None:
        self.cls = cls
        dtype: Any = dtype_of(cls)
        members = []
        for field in fields_of(cls):
            item = RecordType(field.record) if field.record else numba.from_dtype(field.dtype)
            member = types.NestedArray(item, field.shape) if field.shape else item
            members.append((field.name, {"type": member, "offset": dtype.fields[field.name][1]}))
        super().__init__(members, dtype.itemsize, aligned=True)
        # Numba tells iterators apart by name alone, so two games' classes of one name must not share it.
        namesakes = _NAMESAKES.setdefault(cls.__name__, {})
        self.name = cls.__name__ + "'" * namesakes.setdefault(cls, len(namesakes))

    @property
    def key(self) -> Any:
        return self.cls

    def __repr__(self) -> str:
        """Returns just the name. Numba's spells out every nested field, and is asked for at each step of compiling."""
        return str(self.name)

    def typeof(self, name: str) -> Any:
        if name not in self.fields:
            known = [known for known in (*self.fields, *kernels_of(self.cls)) if not known.startswith("_")]
            raise errors.TypingError(f"{self.cls.__name__} has no field {name!r}. {did_you_mean(name, known)}")
        return super().typeof(name)

    def can_convert_to(self, context: Any, other: Any) -> None:
        """Allows no conversion. Two classes are never interchangeable, even with the same layout."""


class ListedRecordType(RecordType, types.IterableType):
    """A record that `for`, `enumerate` and the like can run over; see `members`."""

    @property
    def iterator_type(self) -> Any:
        return types.Array(self.typeof(self.cls._listed[0]).dtype, 1, "C").iterator_type


register_model(RecordType)(models.RecordModel)
register_model(ListedRecordType)(models.RecordModel)


def _zero(builder: Any, pointer: Any, record: Any) -> None:
    cgutils.memset(builder, builder.bitcast(pointer, _BYTES), cgutils.intp_t(record.size), 0)


def new_record(cls: Any) -> Typed:
    record = RecordType(cls)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            pointer = builder.alloca(context.get_data_type(record))
        pointer.align = 8
        _zero(builder, pointer, record)
        return pointer

    return record(), emit


def _copy_record(_: Any, target: Any, source: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.raw_memmove(builder, values[0], values[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return types.none(target, target), emit


def _clear_record(_: Any, record: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _zero(builder, values[0], record)
        return context.get_dummy_value()

    return types.none(record), emit


def _lowest_bit(_: Any, mask: Any) -> Typed:
    return types.int64(mask), lambda _c, builder, _s, values: builder.cttz(values[0], cgutils.false_bit)


def _bit_count(_: Any, mask: Any) -> Typed:
    return types.int64(mask), lambda _c, builder, _s, values: builder.ctpop(values[0])


def _announce(_: Any, *event: Any) -> Typed:
    return types.none(*event), lambda context, _b, _s, _v: context.get_dummy_value()


def _call_at(_: Any, address: Any, *arguments: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        callee = builder.inttoptr(values[0], convention.get_function_type(types.int64, arguments).as_pointer())
        status, result = convention.call_function(builder, callee, types.int64, arguments, values[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(address, *arguments), emit


def _stream_offsets(cls: Any, start: int = 0) -> Iterator[int]:
    if cls is streams.Stream:
        yield start
    for field in fields_of(cls):
        if field.record:
            for item in range(field.shape[0] if field.shape else 1):
                offset = dtype_of(cls).fields[field.name][1] + item * field.dtype.itemsize  # type: ignore[index]
                yield from _stream_offsets(field.record, start + offset)


def _reseed(call_kernel: Any, record: Any, parent: Any) -> Typed:
    fork_signature, emit_fork = call_kernel(streams.fork, (parent, parent))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for offset in _stream_offsets(record.cls):
            child = builder.gep(builder.bitcast(values[0], _BYTES), [cgutils.intp_t(offset)])
            emit_fork(context, builder, fork_signature, [builder.bitcast(child, values[1].type), values[1]])
        return context.get_dummy_value()

    return types.none(record, parent), emit


def _stream_total(_: Any, record: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = cgutils.intp_t(0)
        for offset in _stream_offsets(record.cls):
            stream = builder.gep(builder.bitcast(values[0], _BYTES), [cgutils.intp_t(offset)])
            total = builder.add(total, builder.load(builder.bitcast(stream, cgutils.intp_t.as_pointer())))
        return total

    return types.int64(record), emit


TWINS: dict[Callable[..., Any], Callable[..., Typed]] = {
    kernels.copy_record: _copy_record,
    kernels.clear_record: _clear_record,
    kernels.lowest_bit: _lowest_bit,
    kernels.bit_count: _bit_count,
    kernels.announce: _announce,
    kernels.tell_all: _announce,
    kernels.call_at: _call_at,
    streams.reseed: _reseed,
    streams.stream_total: _stream_total,
}
