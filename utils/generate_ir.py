#!/usr/bin/env python3
"""Writes MLIR to measure with, the same each time: `generate_ir.py SHAPE SIZE`."""

import random
import sys
from functools import partial
from string import Template

MAPS = """\
#tile = affine_map<(d0, d1)[s0] -> (s0, d0 - d1)>
#sum = affine_map<(d0, d1) -> (d0 + d1)>
"""


NEST = """\
%s$n = arith.constant $tile : index
%r$n = scf.for %i = %c0 to %m step %s$n iter_args(%outer = %zero) -> ($element) {
%size = affine.min affine_map<(d0)[s0] -> ($tile, s0 - d0)>(%i)[%m]
%inner = scf.for %j = %c0 to %size step %c1 iter_args(%acc = %outer) -> ($element) {
%row = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%i, %j)
%x = memref.load %a[%row, %n] : $matrix
%v = vector.transfer_read %b[%row, %c0], %zero {in_bounds = [true]} : $matrix, $row
$arithmetic
%w = vector.broadcast $last : $element to $row
%u = arith.$add %v, %w : $row
vector.transfer_write %u, %b[%row, %c0] {in_bounds = [true]} : $row, $matrix
scf.yield $last : $element
}
scf.yield %inner : $element
}
memref.store %r$n, %a[%c0, %n] : $matrix"""


def kernel(number, rng):
    """Three tiled loop nests of random arithmetic: about 100 ops, and few lines alike."""
    element = rng.choice(["f32", "f64", "i32", "i64"])
    is_float = element.startswith("f")
    names = ["addf", "mulf", "subf"] if is_float else ["addi", "muli", "subi", "xori", "maxsi"]
    row = f"vector<{rng.choice([4, 8, 16])}x{element}>"
    matrix = f"memref<?x{rng.randrange(64, 512)}x{element}>"
    nest = partial(Template(NEST).substitute, element=element, row=row, matrix=matrix, add=names[0])
    lines = [
        f"func.func @kernel{number}(%a: {matrix}, %b: {matrix}, %m: index, %n: index) {{",
        "%c0 = arith.constant 0 : index",
        "%c1 = arith.constant 1 : index",
        f"%zero = arith.constant {0.0 if is_float else 0} : {element}",
    ]
    for n in range(3):
        tile, values, ops = rng.choice([3, 4, 8, 32]), ["%x", "%acc"], []
        for k in range(rng.randrange(14, 24)):
            name, other = rng.choice(names), rng.choice(values[:-1])
            ops.append(f"%t{k} = arith.{name} {values[-1]}, {other} : {element}")
            values.append(f"%t{k}")
        lines.append(nest(n=n, tile=tile, arithmetic="\n".join(ops), last=values[-1]))
    return [*lines, "return", "}"]


def functions(ops):
    rng = random.Random(0)
    return [line for number in range(max(ops // 100, 1)) for line in kernel(number, rng)]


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


def function(*body):
    """A function with the arguments and constants that the templates below use."""
    return [
        MAPS,
        "func.func @f(%lb: index, %ub: index, %m: memref<?xindex>, %a: memref<?xf32>,",
        "%x: f32, %vector0: vector<8xf32>, %tensor0: tensor<?xf32>) {",
        *[f"%c{n} = arith.constant {n} : index" for n in (0, 1, 4, 64)],
        *body,
        "return",
        "}",
    ]


def repeat(times, template):
    """Numbered copies of `template`."""
    copy = Template(template).substitute
    return "".join(copy(n=n, next=n + 1, lane=n % 8, at=8 * n) for n in range(times))


FOR_LOOP = """\
scf.for %i = %lb to %ub step %c4 {
%n = affine.min #tile(%ub, %i)[%c4]
%k = arith.constant $n : index
%v = arith.addi %n, %k : index
memref.store %v, %m[%i] : memref<?xindex>
}
"""

AFFINE_NEST = """\
affine.for %i = 2 to 66 step 2 {
affine.for %j = 0 to %ub {
%u = affine.load %a[%i] : memref<?xf32>
%v = arith.mulf %x, %x : f32
%w = arith.addf %u, %v : f32
affine.store %w, %a[%i + %j + $n] : memref<?xf32>
}
}
"""

WHILE_LOOP = """\
%end$n = scf.while (%i = %lb) : (index) -> index {
%more = arith.cmpi slt, %i, %ub : index
scf.condition(%more) %i : index
} do {
^bb0(%i: index):
%v = index.mul %ub, %i
memref.store %v, %m[%i] : memref<?xindex>
%next = arith.addi %i, %c4 : index
scf.yield %next : index
}
"""

PARALLEL_LOOPS = """\
%size$n = affine.min affine_map<(d0) -> (8, d0 - $n)>(%ub)
scf.parallel (%i) = (%c0) to (%size$n) step (%c1) {
memref.store %i, %m[%i] : memref<?xindex>
}
scf.forall (%i) in (%ub) {
memref.store %i, %m[%i] : memref<?xindex>
}
"""

# Loops to specialize, to coalesce, and to fold the counter's arithmetic into.
CONSTANT_NEST = """\
%size$n = affine.min affine_map<(d0) -> (8, d0 - $n)>(%ub)
scf.for %i = %c0 to %size$n step %c1 {
scf.for %j = %c0 to %c64 step %c4 {
%k = arith.muli %j, %c4 : index
memref.store %i, %m[%k] : memref<?xindex>
}
}
"""

TRANSFER_LOOP = """\
%carried$n = scf.for %i = %lb to %ub step %c1 iter_args(%whole = %vector0) -> vector<8xf32> {
%v = vector.transfer_read %a[%c4], %x {in_bounds = [true]} : memref<?xf32>, vector<8xf32>
%e = vector.extract %whole[0] : f32 from vector<8xf32>
%f = arith.mulf %e, %x : f32
%b = vector.broadcast %f : f32 to vector<8xf32>
%w = arith.addf %v, %b : vector<8xf32>
vector.transfer_write %w, %a[%c4] {in_bounds = [true]} : vector<8xf32>, memref<?xf32>
scf.yield %b : vector<8xf32>
}
"""

TILE_ROW = """\
%at$n = arith.constant $at : index
%v$n = vector.transfer_read %a[%at$n], %x {in_bounds = [true]} : memref<?xf32>, vector<8xf32>
%w$n = arith.addf %v$n, %vector0 : vector<8xf32>
vector.transfer_write %w$n, %a[%at$n] {in_bounds = [true]} : vector<8xf32>, memref<?xf32>
"""

SCALAR_ROW = """\
%k$n = arith.constant $next : index
%n$n = affine.min #tile(%ub, %i)[%c4]
%fixed$n = arith.muli %lb, %k$n : index
%same$n = arith.addi %n$n, %c0 : index
%sum$next = arith.addi %sum$n, %fixed$n : index
memref.store %sum$next, %m[%same$n] : memref<?xindex>
"""

AFFINE_ROW = """\
%buffer$n = memref.alloca() : memref<64xf32>
%u$n = affine.load %a[$n] : memref<?xf32>
%j$n = affine.apply affine_map<(d0) -> (d0 floordiv $next)>(%i)
affine.store %u$n, %buffer$n[%j$n] : memref<64xf32>
"""

VECTOR_UPDATE = """\
%e$n = vector.extract %vector$n[7] : f32 from vector<8xf32>
%f$n = arith.mulf %e$n, %x : f32
%vector$next = vector.insert %f$n, %vector$n[$lane] : f32 into vector<8xf32>
%at$n = arith.constant $at : index
%w$n = vector.transfer_read %tensor$n[%at$n], %x {in_bounds = [true]} : tensor<?xf32>, vector<8xf32>
%s$n = arith.addf %w$n, %vector$next : vector<8xf32>
%tensor$next = vector.transfer_write %s$n, %tensor$n[%at$n] {in_bounds = [true]}
  : vector<8xf32>, tensor<?xf32>
"""

TENSOR_UPDATE = """\
%tile$n = tensor.extract_slice %tensor$n[$at][8][1] : tensor<?xf32> to tensor<8xf32>
%twice$n = arith.addf %tile$n, %tile$n : tensor<8xf32>
%tensor$next = tensor.insert_slice %twice$n into %tensor$n[$at][8][1]
  : tensor<8xf32> into tensor<?xf32>
%size$n = tensor.dim %tensor$next, %c0 : tensor<?xf32>
memref.store %size$n, %m[%lb] : memref<?xindex>
"""

BUFFER_ROW = """\
%v$n = vector.transfer_read %buffer$n[%c0], %x : memref<16xf32>, vector<8xf32>
vector.transfer_write %v$n, %buffer$n[%c4] : vector<8xf32>, memref<16xf32>
affine.store %x, %buffer$n[15] : memref<16xf32>
"""

GUARDED_SUM = """\
%k$n = arith.constant $n : index
%sum$next = scf.if %p -> f32 {
%u = memref.load %a[%k$n] : memref<?xf32>
%v = arith.addf %u, %sum$n : f32
scf.yield %v : f32
} else {
scf.yield %sum$n : f32
}
"""


def guarded_sums(sums):
    return function(
        "%p = arith.cmpi slt, %lb, %ub : index",
        "%sum0 = arith.negf %x : f32",
        repeat(sums, GUARDED_SUM),
        f"memref.store %sum{sums}, %a[%lb] : memref<?xf32>",
    )


def many(template):
    return lambda times: function(repeat(times, template))


def long_body(rows):
    head = "%total = scf.for %i = %lb to %ub step %c4 iter_args(%sum0 = %c0) -> index {"
    return function(head, repeat(rows, SCALAR_ROW), f"scf.yield %sum{rows} : index", "}")


def long_affine_body(rows):
    return function("affine.for %i = 2 to 66 step 2 {", repeat(rows, AFFINE_ROW), "}")


def long_tile(rows):
    return function("scf.for %i = %lb to %ub step %c4 {", repeat(rows, TILE_ROW), "}")


def many_buffers(buffers):
    allocations = repeat(buffers, "%buffer$n = memref.alloc() : memref<16xf32>\n")
    return function(allocations, "affine.for %i = 0 to 8 {", repeat(buffers, BUFFER_ROW), "}")


def many_carried(values):
    names = ", ".join(f"%in{n} = %lb" for n in range(values))
    types = ", ".join(["index"] * values)
    return function(
        f"%out:{values} = scf.for %i = %lb to %ub step %c4 iter_args({names}) -> ({types}) {{",
        repeat(values, "%sum$n = arith.addi %in$n, %i : index\n"),
        repeat(values, "%same$n = arith.muli %sum$n, %c1 : index\n"),
        f"scf.yield {', '.join(f'%same{n}' for n in range(values))} : {types}",
        "}",
        repeat(values, "memref.store %out#$n, %m[%lb] : memref<?xindex>\n"),
    )


def vector_chain(updates):
    return function(
        repeat(updates, VECTOR_UPDATE),
        f"%last = tensor.extract %tensor{updates}[%lb] : tensor<?xf32>",
        "memref.store %last, %a[%lb] : memref<?xf32>",
    )


def dense_constant(size):
    """`size` is the length of the literal in bytes."""
    type = f"tensor<{size // 8}xi32>"
    digits = random.Random(0).randbytes(size // 8 * 4).hex()
    constant = f'%c = arith.constant dense<"0x{digits}"> : {type}'
    return [f"func.func @f() -> {type} {{", constant, f"return %c : {type}", "}"]


SHAPES = {
    "functions": functions,
    "one-block": one_block,
    "one-constant": one_constant,
    "apply-chain": apply_chain,
    "vector-chain": vector_chain,
    "tensor-chain": many(TENSOR_UPDATE),
    "guarded-sums": guarded_sums,
    "many-blocks": many_blocks,
    "many-loops": many(FOR_LOOP),
    "many-constant-nests": many(CONSTANT_NEST),
    "many-affine-nests": many(AFFINE_NEST),
    "many-while-loops": many(WHILE_LOOP),
    "many-parallel-loops": many(PARALLEL_LOOPS),
    "many-transfer-loops": many(TRANSFER_LOOP),
    "long-body": long_body,
    "long-affine-body": long_affine_body,
    "long-tile": long_tile,
    "many-carried": many_carried,
    "many-buffers": many_buffers,
    "dense-constant": dense_constant,
}


def generate(shape, size):
    return "\n".join(SHAPES[shape](size)) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES:
        sys.exit(f"usage: generate_ir.py {{{','.join(SHAPES)}}} SIZE")
    sys.stdout.write(generate(sys.argv[1], int(sys.argv[2])))
