"""Numba's math functions and warp intrinsics, each wrapped to have its case's signature."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from numba import cuda
from numba.cuda import types

f32, f64 = types.float32, types.float64
i32, i64, u32, u64 = types.int32, types.int64, types.uint32, types.uint64
NAMES = {f32: "f32", f64: "f64", i32: "i32", i64: "i64", u64: "u64"}

UNARY = """sin cos ceil floor sqrt log log2 log10 exp fabs trunc acos acosh asin asinh atan atanh
    cosh sinh tanh tan erf erfc expm1 log1p tgamma lgamma degrees radians"""
PYTHON_NAMES = {"tgamma": "gamma"}

Function = Callable[..., Any]


class Case(NamedTuple):
    id: str
    function: Function
    signature: Any


def unary(name: str) -> Function:
    function = getattr(math, PYTHON_NAMES.get(name, name))
    return lambda x: function(x)


def binary(name: str) -> Function:
    function = getattr(math, name)
    return lambda x, y: function(x, y)


def with_pointer(name: str) -> Function:
    """C stores a second result through a pointer."""
    function = getattr(math, name)

    def call(x: float, second: Any) -> Any:
        first, second[0] = function(x)
        return first

    return call


def math_cases() -> Iterator[Case]:
    def case(name: str, function: Function, result: Any, *arguments: Any) -> Case:
        inputs = dict.fromkeys(NAMES[type_] for type_ in arguments if type_ in NAMES)
        return Case(f"math/{'_'.join(inputs)}/{name}", function, result(*arguments))

    # Numba has some in f16 too, but needs a GPU to compile those.
    for argument, result in [(f32, f32), (f64, f64), (i64, f64), (u64, f64)]:
        for name in UNARY.split():
            yield case(name, unary(name), result, argument)
        for name in ("atan2", "hypot"):
            yield case(name, binary(name), result, argument, argument)
        for name in ("isinf", "isnan", "isfinite"):
            yield case(name, unary(name), types.boolean, argument)
    for real in (f32, f64):
        for name in ("copysign", "fmod", "remainder", "pow"):
            yield case(name, binary(name), real, real, real)
        for name in ("pow", "ldexp"):
            yield case(name, binary(name), real, real, i32)
        yield case("frexp", with_pointer("frexp"), real, real, types.CPointer(i32))
        yield case("modf", with_pointer("modf"), real, real, types.CPointer(real))


# Numba's shuffles span the whole warp, so these add CUDA's `width`. At 32, they change nothing.


def shfl(mask: int, value: Any, lane: int, width: int) -> Any:
    source = lane if width == 32 else (cuda.laneid & -width) | (lane & (width - 1))
    return cuda.shfl_sync(mask, value, source)


def shfl_up(mask: int, value: Any, delta: int, width: int) -> Any:
    read = cuda.shfl_up_sync(mask, value, delta)
    return read if width == 32 or cuda.laneid % width >= delta & 31 else value


def shfl_down(mask: int, value: Any, delta: int, width: int) -> Any:
    read = cuda.shfl_down_sync(mask, value, delta)
    return read if width == 32 or cuda.laneid % width + (delta & 31) < width else value


def shfl_xor(mask: int, value: Any, bits: int, width: int) -> Any:
    read = cuda.shfl_xor_sync(mask, value, bits)
    return read if cuda.laneid ^ (bits & 31) <= cuda.laneid | (width - 1) else value


def vote(intrinsic: Function) -> Function:
    return lambda mask, predicate: intrinsic(mask, predicate != 0)


def warp_cases() -> Iterator[Case]:
    for type_ in (i32, i64, f32, f64):
        for shuffle in (shfl, shfl_up, shfl_down, shfl_xor):
            signature = type_(u32, type_, i32, i32)
            yield Case(f"warp/{NAMES[type_]}/{shuffle.__name__}", shuffle, signature)
    for name, intrinsic in [
        ("all", cuda.all_sync),
        ("any", cuda.any_sync),
        ("uni", cuda.eq_sync),
        ("ballot", cuda.ballot_sync),
    ]:
        yield Case(f"warp/i32/{name}", vote(intrinsic), u32(u32, i32))


CASES = [*math_cases(), *warp_cases()]
