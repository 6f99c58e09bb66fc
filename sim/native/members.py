"""Lets compiled code use the kernels that a record class holds, and loop over the bits of a mask.

A record's kernels serve as its methods and properties, and as `len`, truth, `in` and `[]`. In place of
`__getitem__`, a class may have the kernel `_at` for a number and `_by_key` for the key of a name in quotes.
A class with `_listed = (array, count)`, two of its fields' names, can be looped over: numbers as they were when the
loop began. If it has the kernel `_before_loop`, that is called first.
"""

import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.core.datamodel import models
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer, infer_getattr
from numba.extending import register_model
from numba.np.arrayobj import record_getattr

from sim.language.kernels import bits, kernel, name_key
from sim.language.records import constants_of, kernels_of
from sim.native.primitives import TWINS, ListedRecordType, RecordType, Typed

_SHORT_LIST = 16  # So many bytes fit one vector register, and most hands hold no more cards.
CallKernel = Callable[[Callable[..., Any], tuple[Any, ...]], Typed]


def _member(record: Any, name: str) -> Any:
    if not isinstance(record, RecordType):
        return None
    kernels = kernels_of(record.cls)
    return kernels.get(name) or (kernels.get("_at") if name == "__getitem__" else None)


def _is_property(record: RecordType, name: str) -> bool:
    return isinstance(getattr(record.cls, name, None), property)


def install(call_kernel: CallKernel) -> list[type[AbstractTemplate]]:
    """Registers the members of our records with Numba, and returns the templates that must come before its own.

    `call_kernel` types and lowers a kernel for the given argument types.
    """

    def call(function: Any, context: Any, builder: Any, given: Any, values: Any) -> Any:
        signature, emit = call_kernel(function, tuple(given))
        cast = [context.cast(builder, *each) for each in zip(values, given, signature.args, strict=True)]
        return emit(context, builder, signature, cast)

    _install_attributes(call_kernel, call)
    imputils.lower_builtin("getiter", ListedRecordType)(functools.partial(_begin_loop, call))
    return [*_install_operators(call_kernel, call), _install_lookup_by_name(call_kernel, call)]


def _install_attributes(call_kernel: CallKernel, call: Callable[..., Any]) -> None:
    @functools.cache
    def method_type(record: RecordType, method: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return call(method, context, builder, signature.args, values)

        class Method(AbstractTemplate):
            key = (record, method)

            def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
                python_signature = inspect.signature(method)
                try:
                    bound = python_signature.bind(record, *arguments, **keywords)
                except TypeError as error:
                    raise errors.TypingError(f"{method.__name__}: {error}") from None
                bound.apply_defaults()
                typed = tuple(a if isinstance(a, types.Type) else numba.typeof(a) for a in bound.args)
                return call_kernel(method, typed)[0].replace(pysig=python_signature).as_method()

        cpu_target.target_context.insert_func_defn([(emit, Method.key, (types.VarArg(types.Any),))])
        return types.BoundFunction(Method, record)

    @infer_getattr
    class Members(AttributeTemplate):
        key = RecordType

        def generic_resolve(self, record: RecordType, name: str) -> Any:
            if not (member := _member(record, name)):
                return None
            if _is_property(record, name):
                return call_kernel(member, (record,))[0].return_type
            return method_type(record, member)

    @imputils.lower_getattr_generic(RecordType)
    def read_member(context: Any, builder: Any, record: RecordType, value: Any, name: str) -> Any:
        if member := _member(record, name):
            return call(member, context, builder, (record,), (value,))
        if name in constants_of(record.cls):
            return context.get_constant(record.typeof(name), constants_of(record.cls)[name])
        return record_getattr(context, builder, record, value, name)

    @infer_getattr
    class KernelsOfAKernel(AttributeTemplate):
        key = types.Function

        def generic_resolve(self, function: Any, name: str) -> Any:
            held = getattr(function.typing_key, name, None)
            return numba.typeof(held) if hasattr(held, "is_kernel") else None

    imputils.lower_getattr_generic(types.Function)(lambda context, *_: context.get_dummy_value())


@kernel
def _has_items(record: Any) -> bool:
    return len(record) > 0


@kernel
def _is_empty(record: Any) -> bool:
    return len(record) == 0


def _install_operators(call_kernel: CallKernel, call: Callable[..., Any]) -> list[type[AbstractTemplate]]:
    def template_for(operation: Any, name: str, *operands: Any, through: Any = None) -> Any:
        class Operator(AbstractTemplate):
            key = operation

            def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
                record, *rest = arguments
                typed = (record, *(types.int64 if isinstance(a, int) else a for a in rest))
                return call_kernel(through or member, typed)[0] if (member := _member(record, name)) else None

        @imputils.lower_builtin(operation, RecordType, *operands)
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            record, *rest = signature.args
            if operation == "static_getitem":
                rest, values = [types.int64], (values[0], context.get_constant(types.int64, values[1]))
            return call(through or _member(record, name), context, builder, (record, *rest), values)

        return Operator

    infer(template_for("static_getitem", "__getitem__", types.IntegerLiteral))
    return [
        template_for(operator.getitem, "__getitem__", types.Integer),
        template_for(operator.contains, "__contains__", types.Integer),
        template_for(len, "__len__"),
        template_for(bool, "__len__", through=_has_items),
        template_for(operator.not_, "__len__", through=_is_empty),
    ]


def _install_lookup_by_name(call_kernel: CallKernel, call: Callable[..., Any]) -> type[AbstractTemplate]:
    class ByName(AbstractTemplate):
        key = "static_getitem"

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            record, index = arguments
            if isinstance(index, str) and (member := _member(record, "_by_key")):
                return call_kernel(member, (record, types.int64))[0]
            return None

    @imputils.lower_builtin("static_getitem", ListedRecordType, types.StringLiteral)
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        record, name = signature.args[0], values[1]
        if not (member := _member(record, "_by_key")):
            return record_getattr(context, builder, record, values[0], name)
        key = context.get_constant(types.int64, name_key(name))
        return call(member, context, builder, (record, types.int64), (values[0], key))

    return ByName


def _begin_loop(call: Callable[..., Any], context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (record,), iterator = signature.args, signature.return_type
    if prepare := _member(record, "_before_loop"):
        call(prepare, context, builder, (record,), values)
    field, counter = map(record.typeof, record.cls._listed)
    readers = ((context.get_getattr(record, name), name) for name in record.cls._listed)
    array, count = (read(context, builder, record, *values, name) for read, name in readers)
    items, count = context.make_helper(builder, field, array), context.cast(builder, count, counter, types.intp)
    count = builder.select(builder.icmp_unsigned("<", count, items.nitems), count, items.nitems)
    if not isinstance(field.dtype, RecordType):
        copy = cgutils.alloca_once(builder, items.data.type.pointee, size=field.nitems)
        # A short copy of a fixed size is one instruction, where any other is a call.
        short = count.type(min(field.nitems, _SHORT_LIST))
        cgutils.raw_memcpy(builder, copy, items.data, short, items.itemsize)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", count, short)):
            cgutils.raw_memcpy(builder, copy, items.data, count, items.itemsize)
        items.data = copy
    items.nitems, items.shape = count, cgutils.pack_array(builder, [count])
    return context.get_function("getiter", iterator(iterator.array_type))(builder, (items._getvalue(),))


class _BitsLeft(types.SimpleIteratorType):
    """Points at the bits that a loop has yet to visit."""


class _Bits(types.SimpleIterableType):
    """Holds the mask itself, so that a kernel may return it."""


_BITS = _Bits("bits", _BitsLeft("bits left", types.int64))
register_model(_Bits)(lambda manager, kind: models.PrimitiveModel(manager, kind, ir.IntType(64)))
register_model(_BitsLeft)(lambda manager, kind: models.PrimitiveModel(manager, kind, ir.IntType(64).as_pointer()))
TWINS[bits] = lambda _, mask: (_BITS(types.int64), lambda _c, _b, _s, values: values[0])


@imputils.lower_builtin("getiter", _Bits)
def _first_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return cgutils.alloca_once_value(builder, values[0])


@imputils.lower_builtin("iternext", _BitsLeft)
@imputils.iternext_impl(imputils.RefType.BORROWED)
def _next_bit(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), values[0])
