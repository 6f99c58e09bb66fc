"""Primitives that reach memory by its address. They exist only compiled, and check nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

from sim.language.kernels import primitive
from sim.language.records import Array, R

F = TypeVar("F", bound=Callable[..., Any])
Typed = tuple[Any, Callable[..., Any]]


def compiled_as(twin: Callable[..., Typed]) -> Callable[[F], F]:
    """A twin imports Numba itself, since a warm start must not."""

    def mark(function: F) -> F:
        function.__dict__["twin"] = lambda _, *arguments: twin(*arguments)
        return primitive(function)

    return mark


def _item_type(kind: Any) -> Any:
    from sim.native.primitives import RecordType

    return getattr(kind, "instance_type", None) or RecordType(kind.typing_key)


def _address_of(record: Any) -> Typed:
    from numba.core import cgutils, types

    return types.int64(record), lambda _c, builder, _s, values: builder.ptrtoint(values[0], cgutils.intp_t)


def _record_at(kind: Any, address: Any) -> Typed:
    record = _item_type(kind)
    return record(kind, address), lambda c, builder, _s, values: builder.inttoptr(values[1], c.get_value_type(record))


def _array_at(kind: Any, address: Any, count: Any) -> Typed:
    from numba.core import cgutils, types

    array = types.Array(_item_type(kind), 1, "C")

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = context.get_data_type(array.dtype)
        size, made = cgutils.intp_t(context.get_abi_sizeof(item)), context.make_array(array)(context, builder)
        data = builder.inttoptr(values[1], item.as_pointer())
        context.populate_array(made, data=data, shape=[values[2]], strides=[size], itemsize=size, meminfo=None)
        return made._getvalue()

    return array(kind, address, count), emit


def _copy_bytes(*arguments: Any) -> Typed:
    from numba.core import cgutils, types

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target, source = (builder.inttoptr(address, cgutils.voidptr_t) for address in values[:2])
        cgutils.raw_memcpy(builder, target, source, values[2], 1)
        return context.get_dummy_value()

    return types.none(*arguments), emit


@compiled_as(_address_of)
def address_of(record: Any) -> int:
    raise NotImplementedError


@compiled_as(_record_at)
def record_at(kind: type[R], address: int) -> R:
    raise NotImplementedError


@compiled_as(_array_at)
def array_at(kind: Any, address: int, count: int) -> Array:
    """`kind` is a record class or a NumPy type such as `np.int16`."""
    raise NotImplementedError


@compiled_as(_copy_bytes)
def copy_bytes(target: int, source: int, count: int) -> None:
    raise NotImplementedError
