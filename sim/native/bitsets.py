"""The compiled twins of `sim.language.bitsets`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from sim.language import bitsets
from sim.language.bitsets import WORD
from sim.native.primitives import Typed

_WORD = ir.IntType(WORD)
_BYTE = ir.IntType(8)


def _shift(instruction: str) -> Callable[..., Typed]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # LLVM leaves a shift by 64 or more undefined. Processors take it modulo 64, so this costs nothing.
        return getattr(builder, instruction)(values[0], builder.and_(values[1], _WORD(WORD - 1)))

    return lambda *_: (types.int64(types.int64, types.int64), emit)


def _places_holding(_: Any, field: Any, value: Any, first: Any) -> Typed:
    (length,) = field.shape
    width = min(length, WORD)
    vector = ir.VectorType(_BYTE, width)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array, wanted, begin = values
        # Near its end the bytes are read from further back, so that none beyond the array is touched.
        last_start = _WORD(length - width)
        start = builder.select(builder.icmp_unsigned("<", begin, last_start), begin, last_start)
        address = builder.gep(context.make_helper(builder, field, array).data, [start])
        held = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        byte = builder.trunc(wanted, _BYTE)
        everywhere = builder.shuffle_vector(
            builder.insert_element(vector(None), byte, ir.IntType(32)(0)),
            vector(None),
            ir.VectorType(ir.IntType(32), width)(None),
        )
        equal = builder.zext(builder.bitcast(builder.icmp_signed("==", held, everywhere), ir.IntType(width)), _WORD)
        mask = builder.lshr(equal, builder.and_(builder.sub(begin, start), _WORD(WORD - 1)))
        return builder.select(builder.icmp_signed("==", builder.sext(byte, _WORD), wanted), mask, _WORD(0))

    return types.int64(field, types.int64, types.int64), emit


def _mask_of(call_kernel: Any, numbers: Any, first: Any) -> Typed:
    is_at_hand = "_masks" in getattr(numbers, "fields", ())
    return call_kernel(bitsets.mask_at_hand if is_at_hand else bitsets.mask_by_loop, (numbers, first))


TWINS: dict[Callable[..., Any], Callable[..., Typed]] = {
    bitsets.shifted_up: _shift("shl"),
    bitsets.shifted_down: _shift("lshr"),
    bitsets.places_holding: _places_holding,
    bitsets.mask_of: _mask_of,
}
