"""Integers of every width, and the intrinsics on them, compute the same after the round trip."""

import struct
from itertools import product
from math import nan

import pytest
from translate_tools import TRIPLE, check_value, needs, to_llvm, to_spirv, validate

pytestmark = needs("lli-15", "spirv-val")

WRAPPING = ["add", "sub", "mul", "and", "or", "xor"]
PREDICATES = ["eq", "ne", "ugt", "ule", "sgt", "sle"]
SUMS = ["uadd", "usub", "sadd", "ssub"]
BINARY_INTRINSICS = ["smax", "smin", "umax", "umin", *(f"{kind}.sat" for kind in SUMS)]


class Checksum:
    """A function of two integers that hashes many results, and a `@check` that tries extremes."""

    def __init__(self, width):
        self.width = width
        self.type = f"i{width}"
        self.lines = ["%h0 = add i64 %seed, 1"]
        self.declarations = set()
        self.count = 0

    def value(self, expression):
        self.lines.append(f"%v{len(self.lines)} = {expression}")
        return f"%v{len(self.lines) - 1}"

    def intrinsic(self, name, result, *arguments):
        symbol = f"@llvm.{name}.{self.type}"
        types = ", ".join(argument.split()[0] for argument in arguments)
        self.declarations.add(f"declare {result} {symbol}({types})")
        return self.value(f"call {result} {symbol}({', '.join(arguments)})")

    def mix(self, value, type=None):
        type = type or self.type
        for cast in ("zext", "sext") if type != "i64" else ("bitcast",):
            wide = self.value(f"{cast} {type} {value} to i64")
            scaled = self.value(f"mul i64 %h{self.count}, 1099511628211")
            self.count += 1
            self.lines.append(f"%h{self.count} = add i64 {scaled}, {wide}")

    def module(self):
        top = 1 << self.width - 1
        extremes = sorted({n % (2 * top) for n in (0, 1, 2, -1, top, top - 1, 0x5A3C_96E1_7B)})
        calls = [
            f"%s{n + 1} = call i64 @hash(i64 %s{n}, {self.type} {x}, {self.type} {y})"
            for n, (x, y) in enumerate(product(extremes, repeat=2))
        ]
        return "\n".join(
            [
                TRIPLE,
                *sorted(self.declarations),
                f"define i64 @hash(i64 %seed, {self.type} %x, {self.type} %y) {{",
                *self.lines,
                f"ret i64 %h{self.count} }}",
                "define i32 @check() { %s0 = add i64 0, 0",
                *calls,
                f"%r = urem i64 %s{len(calls)}, 2147483647",
                "%t = trunc i64 %r to i32",
                "ret i32 %t }",
            ]
        )


def add_instructions(c):
    t, x, y = c.type, f"{c.type} %x", f"{c.type} %y"
    for name in WRAPPING:
        c.mix(c.value(f"{name} {x}, %y"))
    for predicate in PREDICATES:
        c.mix(c.value(f"icmp {predicate} {x}, %y"), "i1")
    amount = c.value(f"urem {y}, {c.width}")
    for name in ("shl", "lshr", "ashr"):
        c.mix(c.value(f"{name} {x}, {amount}"))
    if c.width > 2:
        divisor = c.value(f"or {t} {c.value(f'and {y}, -4')}, 2")  # neither 0 nor -1
        for name in ("udiv", "sdiv", "urem", "srem"):
            c.mix(c.value(f"{name} {x}, {divisor}"))
    for narrow in {1, c.width - 1, (c.width + 1) // 2} - {0, c.width} if c.width > 1 else ():
        c.mix(c.value(f"trunc {x} to i{narrow}"), f"i{narrow}")
    if c.width < 53:
        for sign in "su":
            exact = c.value(f"{sign}itofp {x} to double")
            c.mix(c.value(f"bitcast double {exact} to i64"), "i64")
            c.mix(c.value(f"fpto{sign}i double {exact} to {t}"))


def add_intrinsics(c):
    t, x, y = c.type, f"{c.type} %x", f"{c.type} %y"
    for name in BINARY_INTRINSICS:
        c.mix(c.intrinsic(name, t, x, y))
    for kind in [*SUMS, "umul", "smul"]:
        pair = c.intrinsic(f"{kind}.with.overflow", f"{{{t}, i1}}", x, y)
        c.mix(c.value(f"extractvalue {{{t}, i1}} {pair}, 0"))
        c.mix(c.value(f"extractvalue {{{t}, i1}} {pair}, 1"), "i1")
    for name in ("abs", "ctlz", "cttz"):
        c.mix(c.intrinsic(name, t, x, "i1 false"))
    for name in ("bitreverse", "ctpop"):
        c.mix(c.intrinsic(name, t, x))
    if c.width > 1:
        c.mix(c.intrinsic("fshl", t, x, y, y))
        c.mix(c.intrinsic("fshr", t, y, x, y))
    if c.width % 16 == 0:
        c.mix(c.intrinsic("bswap", t, x))


def add_reinterpretations(c):
    t = c.type
    if c.width % 8 == 0:  # a store must leave the bytes beyond its width alone
        slot = c.value("alloca i64")
        c.lines.append(f"store i64 -1, i64* {slot}")
        narrow = c.value(f"bitcast i64* {slot} to {t}*")
        c.lines.append(f"store {t} %x, {t}* {narrow}")
        c.mix(c.value(f"load i64, i64* {slot}"), "i64")
        c.mix(c.value(f"load {t}, {t}* {narrow}"))
    vector = {3: "<3 x i1>", 8: "<8 x i1>", 24: "<3 x i8>", 48: "<3 x i16>"}.get(c.width)
    if vector:
        lanes = c.value(f"bitcast {t} %x to {vector}")
        mask = f"<{vector[1]} x i32> zeroinitializer"
        first = c.value(f"shufflevector {vector} {lanes}, {vector} undef, {mask}")
        c.mix(c.value(f"bitcast {vector} {c.value(f'xor {vector} {lanes}, {first}')} to {t}"))


def assert_same_values(source):
    binary = to_spirv(source)
    validate(binary)
    assert check_value(to_llvm(binary)) == check_value(source)


@pytest.mark.parametrize("width", [1, 2, 3, 8, 13, 24, 32, 33, 48, 64])
def test_same_values(width):
    checksum = Checksum(width)
    for add in (add_instructions, add_intrinsics, add_reinterpretations):
        add(checksum)
    assert_same_values(checksum.module())


@pytest.mark.parametrize("width", [65, 67, 128])
def test_wide_arithmetic(width):
    c, wide = Checksum(64), f"i{width}"
    x = c.value(f"sext i64 %x to {wide}")
    y = c.value(f"xor {wide} {c.value(f'zext i64 %y to {wide}')}, {1 << 64}")
    results = [c.value(f"{name} {wide} {x}, {y}") for name in WRAPPING]
    results += [c.value(f"{s} {wide} {y}, {n}") for s in ("shl", "lshr") for n in (0, 1, 63, 64)]
    for result in results:
        for half in (result, c.value(f"lshr {wide} {result}, 64")):
            c.mix(c.value(f"trunc {wide} {half} to i64"))
    assert_same_values(c.module())


@pytest.mark.parametrize(
    "type", ["<32 x i8>", "<8 x i32>", "<256 x i1>", "<64 x i4>", "<2 x i128>"]
)
@pytest.mark.parametrize("element", ["i64", "double"])
def test_casts_between_vectors_keep_each_bit_in_place(type, element):
    c, whole, words = Checksum(64), f"<4 x {element}>", "<4 x i64>"
    vector = c.value(f"insertelement {words} <i64 1, i64 -2, i64 3, i64 -4>, i64 %x, i32 1")
    vector = c.value(f"insertelement {words} {vector}, i64 %y, i32 2")
    cast = c.value(f"bitcast {whole} {c.value(f'bitcast {words} {vector} to {whole}')} to {type}")
    count = int(type[1:].split()[0])
    mask = ", ".join(f"i32 {(lane + 1) % count}" for lane in range(count))
    turned = c.value(f"shufflevector {type} {cast}, {type} undef, <{count} x i32> <{mask}>")
    back = c.value(f"bitcast {whole} {c.value(f'bitcast {type} {turned} to {whole}')} to {words}")
    for lane in range(4):
        c.mix(c.value(f"extractelement {words} {back}, i32 {lane}"))
    assert_same_values(c.module())


def test_flags_in_memory_take_a_bit_each():
    assert (
        check_value(
            to_llvm(
                to_spirv(f"""{TRIPLE}
    define i32 @check() {{
      %slot = alloca i32
      store i32 -1, i32* %slot
      %flags = bitcast i32* %slot to <8 x i1>*
      store <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0>, <8 x i1>* %flags
      %read = load <8 x i1>, <8 x i1>* %flags
      %third = extractelement <8 x i1> %read, i32 2
      %word = load i32, i32* %slot
      %result = select i1 %third, i32 %word, i32 0
      ret i32 %result
    }}""")
            )
        )
        == -256 + 5
    )


@pytest.mark.parametrize(
    ("x", "y", "minimum", "maximum"),
    [(1.0, -2.0, -2.0, 1.0), (0.0, -0.0, -0.0, 0.0), (-0.0, 0.0, -0.0, 0.0), (1.0, nan, nan, nan)],
)
def test_float_extremes_order_zeros_and_keep_nan(x, y, minimum, maximum):
    x, y = (f"float 0x{struct.pack('>d', value).hex()}" for value in (x, y))
    for name, expected in (("minimum", minimum), ("maximum", maximum)):
        binary = to_spirv(f"""{TRIPLE}
        declare float @llvm.{name}.f32(float, float)
        define i32 @check() {{
          %result = call float @llvm.{name}.f32({x}, {y})
          %bits = bitcast float %result to i32
          ret i32 %bits
        }}""")
        validate(binary)
        assert struct.pack("i", check_value(to_llvm(binary))) == struct.pack("f", expected)


def test_comparisons_and_selections_of_constants():
    address = "i64 ptrtoint (i32 addrspace(1)* @g to i64)"
    assert_same_values(f"""{TRIPLE}
    @g = addrspace(1) global i32 0
    define i32 @check() {{ ret i32 select (i1 icmp ugt ({address}, i64 64), i32 7, i32 8) }}""")


@pytest.mark.parametrize("count", [1, 5, 32])
def test_vectors_of_odd_sizes(count):
    def vector(element, values=None):
        listed = f" <{', '.join(f'{element} {v}' for v in values)}>" if values else ""
        return f"<{count} x {element}>{listed}"

    ints, floats, bools = vector("i32"), vector("float"), vector("i1")
    reductions = f"""
    declare i32 @llvm.vector.reduce.xor.v{count}i32({ints})
    declare float @llvm.vector.reduce.fadd.v{count}f32(float, {floats})"""
    assert_same_values(f"""{TRIPLE}{reductions}
    define i32 @check() {{
    entry:
      %slot = alloca {ints}
      store {vector("i32", range(-3, count - 3))}, {ints}* %slot
      %start = load {ints}, {ints}* %slot
      br label %loop
    loop:
      %v = phi {ints} [ %start, %entry ], [ %next, %loop ]
      %turned = shufflevector {ints} %v, {ints} %start, {vector("i32", range(1, count + 1))}
      %less = icmp slt {ints} %turned, zeroinitializer
      %chosen = select {bools} %less, {ints} %v, {ints} %turned
      %first = extractelement {ints} %v, i32 0
      %bumped = add i32 %first, 7
      %sum = mul {ints} %chosen, %v
      %next = insertelement {ints} %sum, i32 %bumped, i32 0
      %more = icmp slt i32 %bumped, 12
      br i1 %more, label %loop, label %done
    done:
      %real = sitofp {ints} %start to {floats}
      %total = call float @llvm.vector.reduce.fadd.v{count}f32(float 0.5, {floats} %real)
      %whole = fptosi float %total to i32
      %mixed = call i32 @llvm.vector.reduce.xor.v{count}i32({ints} %next)
      %result = add i32 %whole, %mixed
      ret i32 %result
    }}""")
