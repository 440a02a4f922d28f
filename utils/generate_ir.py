#!/usr/bin/env python3
"""Writes MLIR to measure with, the same each time: `generate_ir.py SHAPE SIZE`."""

import random
import sys

MAPS = """\
#tile = affine_map<(d0, d1)[s0] -> (s0, d0 - d1)>
#sum = affine_map<(d0, d1) -> (d0 + d1)>
"""


def kernel(number, rng):
    """A tiled matrix product with a vector and a scalar part, of 100 ops."""
    element = rng.choice(["f32", "f64", "f16"])
    matrix, row = f"memref<?x?x{element}>", f"vector<{rng.choice([4, 8, 16])}x{element}>"
    tiles = rng.sample([4, 8, 12, 16, 24, 32, 48, 64], 3)
    lines = [
        f"func.func @kernel{number}(%a: {matrix}, %b: {matrix}, %c: {matrix},",
        f"%scale: {element}) {{",
        "%c0 = arith.constant 0 : index",
        "%c1 = arith.constant 1 : index",
        f"%pad = arith.constant 0.0 : {element}",
        *[f"%t{axis} = arith.constant {tile} : index" for axis, tile in zip("ijk", tiles)],
        f"%ni = memref.dim %a, %c0 : {matrix}",
        f"%nj = memref.dim %b, %c1 : {matrix}",
        f"%nk = memref.dim %a, %c1 : {matrix}",
    ]
    for axis in "ijk":
        lines.append(f"scf.for %{axis}0 = %c0 to %n{axis} step %t{axis} {{")
        lines.append(f"%size{axis} = affine.min #tile(%n{axis}, %{axis}0)[%t{axis}]")
    for axis in "ijk":
        lines.append(f"scf.for %{axis}1 = %c0 to %size{axis} step %c1 {{")
        lines.append(f"%{axis} = affine.apply #sum(%{axis}0, %{axis}1)")
    for n in range(5):
        lines += [
            f"%by{n} = arith.constant {rng.randrange(2, 100) + 100 * n} : index",
            f"%col{n} = arith.addi %j, %by{n} : index",
            f"%x{n} = memref.load %a[%i, %k] : {matrix}",
            f"%y{n} = arith.mulf %x{n}, %scale : {element}",
            f"%u{n} = vector.broadcast %y{n} : {element} to {row}",
            f"%v{n} = vector.transfer_read %b[%k, %col{n}], %pad : {matrix}, {row}",
            f"%w{n} = vector.transfer_read %c[%i, %col{n}], %pad : {matrix}, {row}",
            f"%p{n} = arith.mulf %u{n}, %v{n} : {row}",
            f"%q{n} = arith.{rng.choice(['addf', 'subf'])} %w{n}, %p{n} : {row}",
            f"vector.transfer_write %q{n}, %c[%i, %col{n}] : {row}, {matrix}",
            f"%r{n} = memref.load %c[%col{n}, %k] : {matrix}",
            f"%s{n} = arith.addf %r{n}, %y{n} : {element}",
            f"%m{n} = arith.{rng.choice(['maximumf', 'minimumf'])} %s{n}, %pad : {element}",
            f"memref.store %m{n}, %c[%col{n}, %k] : {matrix}",
        ]
    return [*lines, "memref.store %scale, %c[%i, %j] : " + matrix, *["}"] * 6, "return", "}"]


def functions(ops):
    rng = random.Random(0)
    return [MAPS, *[line for number in range(max(ops // 100, 1)) for line in kernel(number, rng)]]


def chain(size, link):
    body = [f"%v{n + 1} = {link(n)}" for n in range(size)]
    head = ["func.func @f(%v0: index, %x: index) -> index {", "%c = arith.constant 3 : index"]
    return [*head, *body, f"return %v{size} : index", "}"]


def one_block(ops):
    names = ["addi", "muli", "xori", "subi"]
    return chain(ops, lambda n: f"arith.{names[n % 4]} %v{n}, %v{n // 2} : index")


def one_constant(uses):
    return chain(uses, lambda n: f"arith.{'xori' if n % 2 else 'muli'} %v{n}, %c : index")


def apply_chain(ops):
    return chain(ops, lambda n: f"affine.apply affine_map<(d0) -> (d0 + {n % 7 + 1})>(%v{n})")


def many_blocks(blocks):
    lines = ["func.func @f(%x: i32, %m: memref<i32>) {", "cf.br ^b0(%x : i32)"]
    for n in range(blocks):
        lines += [
            f"^b{n}(%a{n}: i32):",
            f"%s{n} = arith.muli %a{n}, %x : i32",
            f"memref.store %s{n}, %m[] : memref<i32>",
            f"%t{n} = arith.cmpi slt, %s{n}, %x : i32",
            f"cf.cond_br %t{n}, ^b{n + 1}(%s{n} : i32), ^exit",
        ]
    return [*lines, f"^b{blocks}(%last: i32):", "cf.br ^exit", "^exit:", "return", "}"]


def many_loops(loops):
    lines = [MAPS, "func.func @f(%lb: index, %ub: index, %m: memref<?xindex>) {"]
    lines.append("%step = arith.constant 4 : index")
    for n in range(loops):
        lines += [
            "scf.for %i = %lb to %ub step %step {",
            "%n = affine.min #tile(%ub, %i)[%step]",
            f"%k = arith.constant {n} : index",
            "%v = arith.addi %n, %k : index",
            "memref.store %v, %m[%i] : memref<?xindex>",
            "}",
        ]
    return [*lines, "return", "}"]


def dense_constant(size):
    """`size` is the length of the literal in bytes."""
    type = f"tensor<{size // 8}xi32>"
    digits = random.Random(0).randbytes(size // 8 * 4).hex()
    constant = f'%c = arith.constant dense<"0x{digits}"> : {type}'
    return [f"func.func @f() -> {type} {{", constant, f"return %c : {type}", "}"]


def ten_lines(_):
    return many_loops(1)


SHAPES = {
    shape.__name__.replace("_", "-"): shape
    for shape in (
        *(ten_lines, functions, one_block, one_constant),
        *(apply_chain, many_blocks, many_loops, dense_constant),
    )
}


def generate(shape, size):
    return "\n".join(SHAPES[shape](size)) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES:
        sys.exit(f"usage: generate_ir.py {{{','.join(SHAPES)}}} SIZE")
    sys.stdout.write(generate(sys.argv[1], int(sys.argv[2])))
