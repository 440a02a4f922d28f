"""Generates programs on tensors whose ops keep overwriting what others still need.

`@main(%n: index, %c: i1) -> i64` hashes all that a kernel and its callees compute. Its type holds
no tensor, so it can be compared before and after bufferization.
"""

from itertools import count
from random import Random

T, HALF, DYNAMIC = "tensor<4xi64>", "tensor<2xi64>", "tensor<?xi64>"
SIGNATURE = f"({T}, {T}, index, i1) -> ({T}, {T})"
PROLOGUE = [f"%c{i} = arith.constant {i} : index" for i in range(5)] + [
    "%zero = arith.constant 0 : i64",
    "%base = arith.constant 31 : i64",
    "%trips = arith.remui %n, %c3 : index",
    f"%empty = tensor.empty() : {T}",
]
HASH = f"""
func.func private @hash(%t: {T}, %seed: i64) -> i64 {{
  %base = arith.constant 31 : i64
  %h = affine.for %i = 0 to 4 iter_args(%h = %seed) -> i64 {{
    %cell = tensor.extract %t[%i] : {T}
    %scaled = arith.muli %h, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    affine.yield %mixed : i64
  }}
  return %h : i64
}}"""
MAIN = f"""
func.func @main(%n: index, %c: i1) -> i64 {{
  %zero = arith.constant 0 : i64
  %a = arith.constant dense<[1, 2, 3, 4]> : {T}
  %x = arith.index_cast %n : index to i64
  %b = tensor.splat %x : {T}
  %r:2 = func.call @kernel(%a, %b, %n, %c) : {SIGNATURE}
  %h0 = func.call @hash(%r#0, %zero) : ({T}, i64) -> i64
  %h1 = func.call @hash(%r#1, %h0) : ({T}, i64) -> i64
  return %h1 : i64
}}"""
MAPS = ["d0", "d0", "d0", "3 - d0", "d0 floordiv 2"]


def generate(random: Random) -> str:
    callees, functions = [], []
    for name in [f"f{i}" for i in range(random.randrange(3))] + ["kernel"]:
        functions.append(_Function(random, list(callees)).text(name))
        callees.append(name)
    return "\n".join([HASH, *functions, MAIN])


class _Function:
    def __init__(self, random, callees):
        self.random, self.callees = random, callees
        self.numbers = count()
        self.lines = list(PROLOGUE)
        self.tensors, self.scalars, self.indices = ["%a", "%b"], ["%base"], ["%trips"]
        self.depth = 0

    def text(self, name):
        self.statements(1, 4)
        if self.random.random() < 0.3:
            self.random.choice([self.cf_loop, self.cf_diamond])()
            self.statements(0, 2)
        first = self.tensor()
        # The scalars that were read along the way must matter too.
        for scalar in self.scalars[1:]:
            old = self.define(f"tensor.extract {first}[%c0] : {T}")
            new = self.define(f"arith.addi {old}, {scalar} : i64")
            first = self.define(f"tensor.insert {new} into {first}[%c0] : {T}")
        self.lines.append(f"return {first}, {self.tensor()} : {T}, {T}")
        head = f"func.func private @{name}(%a: {T}, %b: {T}, %n: index, %c: i1) -> ({T}, {T}) {{"
        return "\n  ".join([head, *self.lines]) + "\n}"

    # Names

    def name(self):
        return f"%v{next(self.numbers)}"

    def define(self, text):
        self.lines.append(f"{(name := self.name())} = {text}")
        return name

    def tensor(self):
        return self.random.choice(self.tensors[-3:] + self.tensors)

    def dest(self):
        """For an op that writes every element."""
        return "%empty" if self.random.random() < 0.4 else self.tensor()

    def scalar(self):
        fresh = self.define(f"arith.constant {self.random.randrange(5, 999)} : i64")
        return self.define(f"arith.addi {fresh}, {self.random.choice(self.scalars)} : i64")

    def index(self):
        """At most 2."""
        return self.random.choice([*self.indices, "%c0", "%c1", "%c2"])

    # Statements

    def statements(self, least, most):
        simple = [self.insert, self.extract, self.fill, self.generic, self.slice, self.rare]
        nested = [self.for_loop, self.for_loop, self.conditional, self.while_loop, self.forall]
        for _ in range(self.random.randint(least, most)):
            choices = simple * 2 + [self.call] * 3 * bool(self.callees) + nested * (self.depth < 2)
            self.random.choice(choices)()

    def add(self, text):
        self.tensors.append(self.define(text))

    def insert(self):
        self.add(f"tensor.insert {self.scalar()} into {self.tensor()}[{self.index()}] : {T}")

    def extract(self):
        self.scalars.append(self.define(f"tensor.extract {self.tensor()}[{self.index()}] : {T}"))

    def filled(self, dest, type=T):
        return self.define(
            f"linalg.fill ins({self.scalar()} : i64) outs({dest} : {type}) -> {type}"
        )

    def fill(self):
        self.tensors.append(self.filled(self.dest()))

    def generic(self):
        read, written = self.random.choice(MAPS), self.random.choice(MAPS)
        if "d0" not in (read, written):
            read = "d0"
        accumulates = self.random.random() < 0.3
        dest = self.tensor() if accumulates or "floordiv" in written else self.dest()
        maps = f"[affine_map<(d0) -> ({read})>, affine_map<(d0) -> ({written})>]"
        self.add(
            f'linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}} '
            f"ins({self.tensor()} : {T}) outs({dest} : {T}) {{ ^bb0(%in: i64, %out: i64): "
            f"%sum = arith.addi %in, {'%out' if accumulates else '%base'} : i64 "
            f"linalg.yield %sum : i64 }} -> {T}"
        )

    def updated_half(self, whole, start):
        half = self.define(f"tensor.extract_slice {whole}[{start}] [2] [1] : {T} to {HALF}")
        match self.random.randrange(4):
            case 0:
                return self.filled(half, HALF)
            case 1:
                return self.define(f"tensor.insert {self.scalar()} into {half}[%c1] : {HALF}")
            case 2:
                return self.filled(self.define(f"tensor.empty() : {HALF}"), HALF)
        return half

    def slice(self):
        whole, start = self.tensor(), self.index()
        half = self.updated_half(whole, start)
        if self.random.random() < 0.3:
            self.statements(1, 1)
        whole = whole if self.random.random() < 0.7 else self.tensor()
        start = start if self.random.random() < 0.7 else self.index()
        self.add(f"tensor.insert_slice {half} into {whole}[{start}] [2] [1] : {HALF} into {T}")

    def rare(self):
        t, square = self.tensor(), "tensor<2x2xi64>"
        match self.random.randrange(8):
            case 0:
                self.add(f"arith.constant dense<[7, 8, 9, {self.random.randrange(3)}]> : {T}")
            case 1:
                self.add(f"arith.select %c, {t}, {self.tensor()} : {T}")
            case 2:
                cast = self.define(f"tensor.cast {t} : {T} to {DYNAMIC}")
                new = self.define(f"tensor.insert {self.scalar()} into {cast}[%c3] : {DYNAMIC}")
                self.add(f"tensor.cast {new} : {DYNAMIC} to {T}")
            case 3:
                shape = "[[0, 1]] output_shape [2, 2]"
                a = self.define(f"tensor.expand_shape {t} {shape} : {T} into {square}")
                out = self.define(f"tensor.expand_shape {self.dest()} {shape} : {T} into {square}")
                operands = f"ins({a} : {square}) outs({out} : {square})"
                b = self.define(f"linalg.transpose {operands} permutation = [1, 0]")
                self.add(f"tensor.collapse_shape {b} [[0, 1]] : {square} into {T}")
            case 4:
                halves = [self.updated_half(self.tensor(), self.index()) for _ in range(2)]
                self.add(f"tensor.concat dim(0) {', '.join(halves)} : ({HALF}, {HALF}) -> {T}")
            case 5:
                half, fill = self.updated_half(t, self.index()), self.scalar()
                body = f"{{ ^bb0(%i: index): tensor.yield {fill} : i64 }}"
                self.add(f"tensor.pad {half} low[1] high[1] {body} : {HALF} to {T}")
            case 6:
                types = f"{T}, vector<4xi64>"
                row = self.define(f"vector.transfer_read {t}[{self.index()}], %zero : {types}")
                mask = self.define(f"vector.create_mask {self.index()} : vector<4xi1>")
                write = f"vector.transfer_write {row}, {self.tensor()}[%c0] : vector<4xi64>, {T}"
                masked = f"vector.mask {mask} {{ {write} }} : vector<4xi1> -> {T}"
                self.add(self.random.choice([write, masked]))
            case 7:
                self.add(
                    f"tensor.generate {{ ^bb0(%i: index): %j = arith.subi %c3, %i : index "
                    f"%cell = tensor.extract {t}[%j] : {T} tensor.yield %cell : i64 }} : {T}"
                )

    def pair(self, head):
        name = self.name()
        self.lines.append(f"{name}:2 = {head}")
        return [f"{name}#0", f"{name}#1"]

    def call(self):
        operands = f"{self.tensor()}, {self.tensor()}, %n, %c"
        callee = self.random.choice(self.callees)
        self.tensors += self.pair(f"func.call @{callee}({operands}) : {SIGNATURE}")

    # Control flow

    def body(self, arguments=(), counter=None):
        """Statements in a scope of their own; returns two tensors to hand on."""
        saved = self.tensors, self.scalars, self.indices
        self.tensors, self.scalars = [*self.tensors, *arguments], list(self.scalars)
        self.indices = self.indices + [counter] * 3 * bool(counter)
        self.depth += 1
        self.statements(0, 3)
        results = self.tensor(), self.tensor()
        self.depth -= 1
        self.tensors, self.scalars, self.indices = saved
        return ", ".join(results)

    def for_loop(self):
        i, x, y = self.name(), self.name(), self.name()
        dialect = self.random.choice(["scf", "scf", "affine"])
        end = self.random.choice(["%trips", "%c2"])
        bounds = f"%c0 to {end} step %c1" if dialect == "scf" else "0 to 2"
        starts_undefined = bounds.startswith("%c0 to %c2") and self.random.random() < 0.5
        inits = f"{x} = {'%empty' if starts_undefined else self.tensor()}, {y} = {self.tensor()}"
        results = self.pair(f"{dialect}.for {i} = {bounds} iter_args({inits}) -> ({T}, {T}) {{")
        yielded = self.body([self.filled(x) if starts_undefined else x, y], i)
        self.lines.append(f"{dialect}.yield {yielded} : {T}, {T} }}")
        self.tensors += results

    def conditional(self):
        results = self.pair(f"scf.if %c -> ({T}, {T}) {{")
        for end in ("} else {", "}"):
            yielded = self.body()
            self.lines.append(f"scf.yield {yielded} : {T}, {T} {end}")
        self.tensors += results

    def while_loop(self):
        name, x, y, i, z, w, j = [self.name() for _ in range(7)]
        inits, types = (
            f"{x} = {self.tensor()}, {y} = {self.tensor()}, {i} = %c0",
            f"{T}, {T}, index",
        )
        self.lines.append(f"{name}:3 = scf.while ({inits}) : ({types}) -> ({types}) {{")
        passed = self.body([x, y]) if self.random.random() < 0.4 else f"{x}, {y}"
        goes_on = self.define(f"arith.cmpi ult, {i}, %trips : index")
        self.lines.append(f"scf.condition({goes_on}) {passed}, {i} : {types} }} do {{")
        self.lines.append(f"^bb0({z}: {T}, {w}: {T}, {j}: index):")
        yielded, following = self.body([z, w], j), self.define(f"arith.addi {j}, %c1 : index")
        self.lines.append(f"scf.yield {yielded}, {following} : {types} }}")
        self.tensors += [f"{name}#0", f"{name}#1"]

    def forall(self):
        i, shared = self.name(), self.name()
        result = self.define(
            f"scf.forall ({i}) in (2) shared_outs({shared} = {self.tensor()}) -> {T} {{"
        )
        start = self.define(f"arith.muli {i}, %c2 : index")
        other = self.body(counter=i).partition(",")[0]
        half = self.updated_half(self.random.choice([shared, other]), start)
        insert = f"tensor.parallel_insert_slice {half} into {shared}[{start}] [2] [1]"
        self.lines.append(f"scf.forall.in_parallel {{ {insert} : {HALF} into {T} }} }}")
        self.tensors.append(result)

    def cf_loop(self):
        x, y, i = self.name(), self.name(), self.name()
        types = f"{T}, {T}, index"
        self.lines.append(f"cf.br ^head({self.tensor()}, {self.tensor()}, %c0 : {types})")
        self.lines.append(f"^head({x}: {T}, {y}: {T}, {i}: index):")
        self.tensors += [x, y]
        self.statements(0, 1)
        goes_on = self.define(f"arith.cmpi ult, {i}, %trips : index")
        self.lines += [f"cf.cond_br {goes_on}, ^body, ^exit", "^body:"]
        passed, following = self.body(counter=i), self.define(f"arith.addi {i}, %c1 : index")
        self.lines += [f"cf.br ^head({passed}, {following} : {types})", "^exit:"]

    def cf_diamond(self):
        x, y = self.name(), self.name()
        self.lines.append(
            f"cf.cond_br %c, ^then, ^join({self.tensor()}, {self.tensor()} : {T}, {T})"
        )
        self.lines.append("^then:")
        passed = self.body()
        self.lines += [f"cf.br ^join({passed} : {T}, {T})", f"^join({x}: {T}, {y}: {T}):"]
        self.tensors += [x, y]
