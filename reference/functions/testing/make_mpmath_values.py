"""Writes mpmath_values.tsv beside this file: values of the functions that MPFR lacks.

Each row holds a function, its value cut toward zero to 127 bits, and its arguments.
"""

import math
import random
from pathlib import Path

import mpmath as mp


def erfcx(x):
    return mp.hyperu(0.5, 0.5, x * x) / mp.sqrt(mp.pi) if x > 1e4 else mp.exp(x * x) * mp.erfc(x)


def erfcinv(y):
    if y > 0.01:
        return mp.erfinv(1 - y)
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / y), mp.sqrt(-mp.log(y)))


def rows():
    generator = random.Random(1)

    def within(low, high, count=14):
        return [generator.uniform(low, high) for _ in range(count)]

    def sized(least, greatest, count=6):
        return [math.ldexp(x, generator.randint(least, greatest)) for x in within(1, 2, count)]

    def signed(values):
        return [generator.choice([x, -x]) for x in values]

    small = signed(sized(-140, -2, 10) + [2.0**-65, 2.0**-67, 2.0**-131, 2.0**-133, 5e-324])
    below_one = [1 - x for x in sized(-53, -3)]
    tails = sized(-1074, -3, 12) + [5e-324]
    bessel = small + within(-64, 64) + within(-715, 715, 4)
    arguments = {
        "erfinv": (mp.erfinv, within(-1, 1) + small + signed(below_one)),
        "erfcinv": (
            erfcinv,
            within(0, 2) + tails + below_one + [2 * x for x in below_one],
        ),
        "normcdfinv": (
            lambda y: -mp.sqrt(2) * erfcinv(2 * y),
            within(0, 1) + tails + below_one,
        ),
        "erfcx": (erfcx, within(-5, 5) + within(-27, 27, 6) + small + sized(4, 1023)),
        "normcdf": (mp.ncdf, within(-6, 6) + within(-39, 16) + small),
        "rcbrt": (
            lambda x: mp.sign(x) / mp.cbrt(abs(x)),
            signed(sized(-1060, 1023)) + [2.0, 27.0],
        ),
        "cyl_bessel_i0": (lambda x: mp.besseli(0, x), bessel),
        "cyl_bessel_i1": (lambda x: mp.besseli(1, x), bessel),
    }
    for name, (function, values) in arguments.items():
        yield from ((name, function, [x]) for x in values)
    for x in sized(-1000, 1000):
        yield "rnorm", lambda a, b: 1 / mp.hypot(a, b), [x, x * sized(-20, 20, 1)[0]]
    # MPFR has these, but takes seconds over them.
    for name, function in (("jn", mp.besselj), ("yn", mp.bessely)):
        for x in within(100, 300, 4) + within(300, 9000, 6):
            yield name, function, [128.0, x]


def cut(function, arguments):
    # The precision must resolve 1 + x^2 for a tiny x.
    with mp.workprec(400 - 2 * min(0, math.frexp(arguments[0])[1])):
        fraction, exponent = mp.frexp(function(*map(mp.mpf, arguments)))
        return f"{int(mp.ldexp(fraction, 127)):#x}p{exponent - 127}"


lines = [f"# Written by {Path(__file__).name} with mpmath {mp.__version__}."]
for name, function, arguments in rows():
    lines.append("\t".join([name, cut(function, arguments), *map(float.hex, arguments)]))
Path(__file__).with_name("mpmath_values.tsv").write_text("\n".join(lines) + "\n")
