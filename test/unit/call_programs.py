"""Generates programs of calls, branches, stack slots and narrow integers.

`--inline`, `--sccp`, `--int-range-optimizations`, `--mem2reg`, `--remove-dead-values` and
`--control-flow-sink` all find work in them. Every loop is short, and no divisor is zero.
"""

from random import Random

PASSES = [
    "inline",
    "sccp",
    "int-range-optimizations",
    "mem2reg",
    "remove-dead-values",
    "control-flow-sink",
]

_TOTAL = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
_DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]
_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
_NUMBERS = [0, 0, 1, 1, 2, 3, 5, 7, 16, 100, 127, -1, -2, -7, -128]
_EXPRESSIONS = ["d0 mod 8", "d0 floordiv 4 + 3", "(d0 + 5) mod 3 * 2", "d0 ceildiv 3 - d0 mod 4"]


def generate(random: Random) -> str:
    callees, texts = [], []
    for number in range(random.randint(1, 3)):
        signature = (f"f{number}", random.randint(1, 3), random.randint(1, 2))
        texts.append(_Function(random, callees).write(*signature, "private "))
        callees.append(signature)
    return "".join([*texts, _Function(random, callees).write("kernel", 2, 2, "")])


def _types(count):
    return ", ".join(["i8"] * count)


class _Function:
    """`scope` is always the list of the i8 values that may be used."""

    def __init__(self, random, callees):
        self.random, self.callees = random, callees
        self.lines, self.slots, self.count = [], [], 0

    def write(self, name, inputs, results, visibility):
        scope = [self.name() for _ in range(inputs)]
        arguments = "".join(f"{value}: i8, " for value in scope) + "%out: memref<i8>"
        for _ in range(self.random.choice([0, 0, 1, 2])):
            self.slots.append(self.emit("memref.alloca() : memref<i8>"))
            self.lines.append(f"memref.store {self.pick(scope)}, {self.slots[-1]}[] : memref<i8>")
        self.statements(scope, 0, self.random.randint(3, 7), has_blocks=True)
        returned = ", ".join(self.pick(scope) for _ in range(results))
        body = "\n  ".join([*self.lines, f"return {returned} : {_types(results)}"])
        return (
            f"func.func {visibility}@{name}({arguments}) -> ({_types(results)}) {{\n  {body}\n}}\n"
        )

    def name(self, sigil="%v"):
        self.count += 1
        return f"{sigil}{self.count}"

    def emit(self, text):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, choices=_NUMBERS, type="i8"):
        return self.emit(f"arith.constant {self.random.choice(choices)} : {type}")

    def pick(self, scope):
        return self.constant() if self.random.random() < 0.3 else self.random.choice(scope[-5:])

    def condition(self, scope):
        a, b = self.pick(scope), self.pick(scope)
        return self.emit(f"arith.cmpi {self.random.choice(_PREDICATES)}, {a}, {b} : i8")

    def statements(self, scope, depth, count, has_blocks=False):
        kinds = [self.arithmetic] * 3 + [self.partial, self.select, self.through_index, self.store]
        kinds += [self.call] * 2 * bool(self.callees)
        kinds += [self.slot] * 3 * bool(self.slots and (has_blocks or self.random.random() < 0.1))
        if depth < 2:
            kinds += [self.branch, self.switch, self.counted_loop, self.while_loop]
            kinds += [self.diamond, self.block_loop] * has_blocks
        for _ in range(count):
            scope += self.random.choice(kinds)(scope, depth + 1)

    def nested(self, scope, depth, count, has_blocks=False):
        """Some statements, and `count` of the values after them."""
        inner = list(scope)
        self.statements(inner, depth, self.random.randint(0, 3), has_blocks)
        return ", ".join([self.pick(inner) for _ in range(count)])

    def arithmetic(self, scope, depth):
        a, b = self.pick(scope), self.pick(scope)
        return [self.emit(f"arith.{self.random.choice(_TOTAL)} {a}, {b} : i8")]

    def partial(self, scope, depth):
        name = self.random.choice([*_DIVISIONS, "shli", "shrsi", "shrui"])
        low = self.emit(f"arith.andi {self.pick(scope)}, {self.constant([0, 1, 3])} : i8")
        amount = self.emit(f"arith.addi {low}, {self.constant([1, 2, 4])} : i8")
        return [self.emit(f"arith.{name} {self.pick(scope)}, {amount} : i8")]

    def select(self, scope, depth):
        operands = f"{self.condition(scope)}, {self.pick(scope)}, {self.pick(scope)}"
        return [self.emit(f"arith.select {operands} : i8")]

    def through_index(self, scope, depth):
        cast = self.random.choice(["index_cast", "index_castui"])
        index = self.emit(f"arith.{cast} {self.pick(scope)} : i8 to index")
        name, count = self.random.choice([("apply", 1), ("apply", 1), ("min", 2), ("max", 2)])
        results = ", ".join(self.random.sample(_EXPRESSIONS, count))
        mapped = self.emit(f"affine.{name} affine_map<(d0) -> ({results})>({index})")
        return [self.emit(f"arith.index_cast {mapped} : index to i8")]

    def store(self, scope, depth):
        old = self.emit("memref.load %out[] : memref<i8>")
        new = self.emit(f"arith.subi {self.pick(scope)}, {old} : i8")
        self.lines.append(f"memref.store {new}, %out[] : memref<i8>")
        return []

    def slot(self, scope, depth):
        place = f"{self.random.choice(self.slots)}[] : memref<i8>"
        if self.random.random() < 0.5:
            return [self.emit(f"memref.load {place}")]
        self.lines.append(f"memref.store {self.pick(scope)}, {place}")
        return []

    def call(self, scope, depth):
        name, inputs, results = self.random.choice(self.callees)
        passed = ", ".join([self.pick(scope) for _ in range(inputs)])
        type = f"({_types(inputs)}, memref<i8>) -> ({_types(results)})"
        return self.results(results, f"func.call @{name}({passed}, %out) : {type}")

    def results(self, count, text):
        names = [self.name() for _ in range(count)]
        self.lines.append(f"{', '.join(names)} = {text}")
        return names

    def end_region(self, scope, depth, closing):
        self.lines += [f"scf.yield {self.nested(scope, depth, 2)} : i8, i8", closing]

    def branch(self, scope, depth):
        results = self.results(2, f"scf.if {self.condition(scope)} -> (i8, i8) {{")
        self.end_region(scope, depth, "} else {")
        self.end_region(scope, depth, "}")
        return results

    def switch(self, scope, depth):
        index = self.emit(f"arith.index_cast {self.pick(scope)} : i8 to index")
        results = self.results(2, f"scf.index_switch {index} -> i8, i8 case 1 {{")
        self.end_region(scope, depth, "} default {")
        self.end_region(scope, depth, "}")
        return results

    def counted_loop(self, scope, depth):
        kind, first = self.random.choice([("", 0), ("", -2), ("unsigned ", 0), ("unsigned ", 126)])
        lower, step = self.constant([first]), self.constant([1, 2])
        span = self.emit(f"arith.andi {self.pick(scope)}, {self.constant([3])} : i8")
        upper = self.emit(f"arith.addi {lower}, {span} : i8")
        i, a, b = self.name(), self.name(), self.name()
        carried = f"iter_args({a} = {self.pick(scope)}, {b} = {self.pick(scope)}) -> (i8, i8)"
        header = f"scf.for {kind}{i} = {lower} to {upper} step {step} {carried} : i8 {{"
        results = self.results(2, header)
        self.end_region([*scope, a, b, i], depth, "}")
        return results

    def while_loop(self, scope, depth):
        i, a, j, b = [self.name() for _ in range(4)]
        inits = f"{i} = {self.constant([0])}, {a} = {self.pick(scope)}"
        results = self.results(2, f"scf.while ({inits}) : (i8, i8) -> (i8, i8) {{")
        more = self.emit(f"arith.cmpi slt, {i}, {self.constant([0, 1, 4])} : i8")
        self.lines += [
            f"scf.condition({more}) {i}, {a} : i8, i8",
            f"}} do {{ ^bb0({j}: i8, {b}: i8):",
        ]
        carried = self.nested([*scope, j, b], depth, 1)
        following = self.emit(f"arith.addi {j}, {self.constant([1])} : i8")
        self.lines += [f"scf.yield {following}, {carried} : i8, i8", "}"]
        return results

    def diamond(self, scope, depth):
        left, right, join = [self.name("^b") for _ in range(3)]
        if self.random.random() < 0.7:
            self.lines.append(f"cf.cond_br {self.condition(scope)}, {left}, {right}")
        else:
            self.lines.append(f"cf.switch {self.pick(scope)} : i8, [default: {left}, -1: {right}]")
        for label in (left, right):
            self.lines.append(f"{label}:")
            self.lines.append(f"cf.br {join}({self.nested(scope, depth, 2, True)} : i8, i8)")
        a, b = self.name(), self.name()
        self.lines.append(f"{join}({a}: i8, {b}: i8):")
        return [a, b]

    def block_loop(self, scope, depth):
        body, done, i, a = self.name("^b"), self.name("^b"), self.name(), self.name()
        self.lines.append(f"cf.br {body}({self.constant([0])}, {self.pick(scope)} : i8, i8)")
        self.lines.append(f"{body}({i}: i8, {a}: i8):")
        carried = self.nested([*scope, i, a], depth, 1, True)
        following = self.emit(f"arith.addi {i}, {self.constant([1])} : i8")
        more = self.emit(f"arith.cmpi slt, {following}, {self.constant([1, 2, 5])} : i8")
        self.lines.append(f"cf.cond_br {more}, {body}({following}, {carried} : i8, i8), {done}")
        self.lines.append(f"{done}:")
        return [i, a]
