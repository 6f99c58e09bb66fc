"""The compiled code of the primitives in `sim.language.vectors`. Each function returns a signature and an emitter."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from sim.language import vectors
from sim.language.vectors import BLOCK, FLOAT_WIDTH, WIDTH
from sim.native.primitives import Typed


def _rows_of(context: Any, builder: Any, array_type: Any, array: Any, width: int = WIDTH) -> Any:
    row = ir.VectorType(context.get_data_type(array_type.dtype), width)
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, row.as_pointer())


def _over_rows(arguments: tuple[Any, ...], spreads: bool) -> Typed:
    """Emits a loop that adds rows to the vector or, if it `spreads`, the vector to the rows."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, table = (_rows_of(context, builder, arguments[n], values[n]) for n in (0, 1))
        is_float = isinstance(arguments[0].dtype, types.Float)
        operations: tuple[Callable[..., Any], ...] = (
            (builder.fadd, builder.fsub) if is_float else (builder.add, builder.sub)
        )
        held = cgutils.alloca_once_value(builder, builder.load(vector, align=1))
        for place, operation in enumerate(operations, 2):
            numbers = context.make_array(arguments[place])(context, builder, values[place])
            with cgutils.for_range(builder, numbers.nitems) as loop:
                row = builder.gep(table, [builder.load(builder.gep(numbers.data, [loop.index]))])
                if spreads:
                    builder.store(operation(builder.load(row, align=1), builder.load(held)), row, align=1)
                else:
                    builder.store(operation(builder.load(held), builder.load(row, align=1)), held)
        if not spreads:
            builder.store(builder.load(held), vector, align=1)
        return context.get_dummy_value()

    return types.none(*arguments), emit


def _exchange_rows(_: Any, *arguments: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, table = (_rows_of(context, builder, arguments[n], values[n]) for n in (0, 1))
        gained, lost = (context.make_array(arguments[n])(context, builder, values[n]) for n in (2, 3))
        held = cgutils.alloca_once_value(builder, builder.load(vector, align=1))
        with cgutils.for_range(builder, gained.nitems) as loop:
            numbers = [builder.load(builder.gep(listed.data, [loop.index])) for listed in (gained, lost)]
            new, old = (builder.load(builder.gep(table, [number]), align=1) for number in numbers)
            builder.store(builder.add(builder.load(held), builder.sub(new, old)), held)
        builder.store(builder.load(held), vector, align=1)
        return context.get_dummy_value()

    return types.none(*arguments), emit


def _read_out(_: Any, *arguments: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, head = (builder.load(_rows_of(context, builder, arguments[n], values[n]), align=1) for n in (0, 1))
        zero, wide = sums.type(None), ir.VectorType(cgutils.int32_t, WIDTH)
        active = builder.select(builder.icmp_signed(">", sums, zero), sums, zero)
        products = builder.mul(builder.sext(active, wide), builder.sext(head, wide))
        total = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(cgutils.int32_t, [wide]), f"llvm.vector.reduce.add.v{WIDTH}i32"
        )
        return builder.sext(builder.call(total, [products]), cgutils.intp_t)

    return types.int64(*arguments), emit


def _changed_bytes(_: Any, *arguments: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = ir.VectorType(cgutils.int8_t, BLOCK).as_pointer()
        old, new = (builder.load(builder.inttoptr(address, block), align=1) for address in values)
        return builder.bitcast(builder.icmp_unsigned("!=", old, new), cgutils.intp_t)

    return types.int64(*arguments), emit


def _lanes(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    """Emits a vector of these lanes of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, len(lanes))(list(lanes)))


def _over_scaled_rows(arguments: tuple[Any, ...], spreads: bool) -> Typed:
    """Emits a loop that adds scaled rows to the vector or, if it `spreads`, the scaled vector to the rows."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, table = (_rows_of(context, builder, arguments[n], values[n], FLOAT_WIDTH) for n in (0, 1))
        rows, factors = (context.make_array(arguments[n])(context, builder, values[n]) for n in (2, 3))
        held = cgutils.alloca_once_value(builder, builder.load(vector, align=1))
        with cgutils.for_range(builder, rows.nitems) as loop:
            row = builder.gep(table, [builder.load(builder.gep(rows.data, [loop.index]))])
            factor = builder.load(builder.gep(factors.data, [loop.index]))
            alone = builder.insert_element(ir.VectorType(factor.type, 1)(None), factor, cgutils.int32_t(0))
            source, target = (held, row) if spreads else (row, held)
            scaled = builder.fmul(builder.load(source, align=1), _lanes(builder, alone, [0] * FLOAT_WIDTH))
            builder.store(builder.fadd(builder.load(target, align=1), scaled), target, align=1)
        if not spreads:
            builder.store(builder.load(held), vector, align=1)
        return context.get_dummy_value()

    return types.none(*arguments), emit


def _dot(_: Any, *arguments: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first, second = (_rows_of(context, builder, arguments[n], values[n], FLOAT_WIDTH) for n in (0, 1))
        sums, width = builder.fmul(builder.load(first, align=1), builder.load(second, align=1)), FLOAT_WIDTH
        while width > 1:
            width //= 2
            sums = builder.fadd(_lanes(builder, sums, range(width)), _lanes(builder, sums, range(width, 2 * width)))
        return builder.fpext(builder.extract_element(sums, cgutils.int32_t(0)), ir.DoubleType())

    return types.float64(*arguments), emit


def _keep_where_positive(_: Any, *arguments: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target, source, test = (_rows_of(context, builder, arguments[n], values[n], FLOAT_WIDTH) for n in range(3))
        tested = builder.load(test, align=1)
        zero = tested.type(None)
        kept = builder.select(builder.fcmp_ordered(">", tested, zero), builder.load(source, align=1), zero)
        builder.store(kept, target, align=1)
        return context.get_dummy_value()

    return types.none(*arguments), emit


TWINS: dict[Callable[..., Any], Callable[..., Typed]] = {
    vectors.add_rows: lambda _, *arguments: _over_rows(arguments, spreads=False),
    vectors.exchange_rows: _exchange_rows,
    vectors.spread_over_rows: lambda _, *arguments: _over_rows(arguments, spreads=True),
    vectors.add_scaled_rows: lambda _, *arguments: _over_scaled_rows(arguments, spreads=False),
    vectors.add_to_rows: lambda _, *arguments: _over_scaled_rows(arguments, spreads=True),
    vectors.dot: _dot,
    vectors.keep_where_positive: _keep_where_positive,
    vectors.read_out: _read_out,
    vectors.changed_bytes: _changed_bytes,
}
