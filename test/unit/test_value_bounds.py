"""Whatever the analysis proves holds when the program runs, and its solver agrees with a search."""

from functools import cache
from itertools import product
from random import Random

import pytest
from execution import parse

from pyopt.analysis.bounds import Bounds, solver
from pyopt.execute.interpreter.api import inputs_from
from pyopt.execute.interpreter.inputs import execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.values import POISON

NUMBERS = {
    "i1": [0, 1],
    "i4": range(-8, 8),
    "index": [*range(-3, 10), -(2**63), 2**63 - 2, 2**63 - 1],
}
WRAPPING = ["addi", "subi", "muli"]
DIVIDING = ["floordivsi", "ceildivsi", "divsi", "divui", "remsi", "remui"]
BINARY = [*WRAPPING, *DIVIDING, "minsi", "maxsi", "minui", "maxui"]
EXPRESSIONS = ["s0 + s1", "s0 - s1", "s0 * 3 - 2", "7", "s1", "s0 floordiv 3", "s1 ceildiv 2"]
EXPRESSIONS += ["(s0 - s1) mod 4", "s0 mod s1", "s0 * s1"]


class Writer:
    """Writes a function of integer ops. Each block ends by showing some values to the outside."""

    def __init__(self, random):
        self.random = random
        self.scope = [("%a", "index"), ("%b", "index"), ("%c", "i4"), ("%d", "i4"), ("%e", "i1")]
        self.count = 0

    def function(self):
        arguments = ", ".join(f"{name}: {type}" for name, type in self.scope)
        return f"func.func @f({arguments}) {{\n{self.block(2, 9)}\nreturn }}"

    def block(self, depth, length):
        kinds = [self.constant, self.binary, self.binary, self.affine, self.cast, self.select]
        kinds += [self.digits] + [lambda: self.loop(depth), lambda: self.branch(depth)] * bool(
            depth
        )
        lines = [self.random.choice(kinds)() for _ in range(length)]
        names, types = zip(*self.scope[-4:], *self.random.sample(self.scope, 2))
        return "\n".join(
            [*lines, f'"outside.show"({", ".join(names)}) : ({", ".join(types)}) -> ()']
        )

    def region(self, depth, type):
        outer = self.scope.copy()
        text = f"{{\n{self.block(depth - 1, 3)}\nscf.yield {self.pick(type)} : {type} }}"
        self.scope = outer
        return text

    def pick(self, type):
        names = [name for name, other in self.scope if other == type]
        return self.random.choice(names + names[-2:] * 2)

    def type(self):
        return self.random.choice(["index", "index", "i4"])

    def new(self, type):
        self.count += 1
        self.scope.append((f"%v{self.count}", type))
        return self.scope[-1][0]

    def define(self, type, text):
        return f"{self.new(type)} = {text}"

    def constant(self, type=None, numbers=None):
        type = type or self.type()
        number = self.random.choice(numbers or NUMBERS[type])
        return self.define(type, f"arith.constant {number} : {type}")

    def binary(self):
        type, name = self.type(), self.random.choice(BINARY)
        flag = "overflow<nsw>" if name in WRAPPING and self.random.random() < 0.5 else ""
        lhs = self.pick(type)
        is_by_constant = name in DIVIDING or self.random.random() < 0.5
        constant = self.constant(type, [-2, 1, 2, 3]) if is_by_constant else ""
        rhs = self.scope[-1][0] if constant else self.pick(type)
        return f"{constant}\n" + self.define(type, f"arith.{name} {lhs}, {rhs} {flag} : {type}")

    def affine(self):
        name = self.random.choice(["apply", "min", "max"])
        results = ", ".join(self.random.sample(EXPRESSIONS, 1 if name == "apply" else 2))
        map = f"affine_map<()[s0, s1] -> ({results})>"
        operands = f"{self.pick('index')}, {self.pick('index')}"
        return self.define("index", f"affine.{name} {map}()[{operands}]")

    def digits(self):
        x, y = self.pick("index"), self.pick("index")
        basis = self.random.choice(["3", "2, 3"])
        if self.random.random() < 0.5:
            return self.define(
                "index", f"affine.linearize_index disjoint [{x}, {y}] by ({basis}) : index"
            )
        names = f"{self.new('index')}, {self.new('index')}"
        return f"{names} = affine.delinearize_index {x} into ({basis}) : index, index"

    def cast(self):
        source, target = self.random.sample(list(NUMBERS), 2)
        names = ["extsi", "extui"] if target == "i4" else ["trunci"]
        name = self.random.choice(
            ["index_cast", "index_castui"] if "index" in (source, target) else names
        )
        return self.define(target, f"arith.{name} {self.pick(source)} : {source} to {target}")

    def select(self):
        type = self.type()
        operands = f"{self.pick('i1')}, {self.pick(type)}, {self.pick(type)}"
        return self.define(type, f"arith.select {operands} : {type}")

    def branch(self, depth):
        type, condition = self.type(), self.pick("i1")
        regions = f"{self.region(depth, type)} else {self.region(depth, type)}"
        return self.define(type, f"scf.if {condition} -> {type} {regions}")

    def loop(self, depth):
        type, sign = self.type(), self.random.choice(["", "", "unsigned"])
        constants = [self.constant(type, numbers) for numbers in ([-1, 0, 1], [4, 5], [1, 2, 3])]
        lower, upper, step = [name for name, _ in self.scope[-3:]]
        lower, upper = [self.random.choice([bound, self.pick(type)]) for bound in (lower, upper)]
        init, outer = self.pick(type), self.scope.copy()
        head = f"scf.for {sign} {self.new(type)} = {lower} to {upper} step {step}"
        head += f" iter_args({self.new(type)} = {init}) -> {type} : {type}"
        body = self.region(depth, type)
        self.scope = outer
        return "\n".join([*constants, self.define(type, f"{head} {body}")])


def shown(program, random):
    """Pairs of values with their numbers, from runs that are defined."""
    types = program.function.function_type.inputs
    for _ in range(25):
        inputs = inputs_from(program, [random.choice(NUMBERS[str(type)]) for type in types])
        outcome = execute(program, inputs, Budget(1000, is_impatient=True))
        for op, _, data, _ in outcome.trace if outcome.stop is None else ():
            numbers = [(v, n) for v, (n, *_) in zip(op.operands, data) if n is not POISON]
            yield from product(numbers, repeat=2)


@pytest.mark.parametrize("assume", [(), ("no-overflow",)])
def test_what_is_proved_holds(assume):
    confirmed = 0
    for seed in range(60):
        random = Random(seed)
        source = Writer(random).function()
        program, bounds = Program(find_entry(parse(source), "f"), assume), Bounds(assume)
        least = cache(bounds.least)
        proves = cache(bounds.proves)
        for (x, m), (y, n) in set(shown(program, random)):
            form, number = bounds.of(x) - bounds.of(y), m - n
            claims = (
                [(form, number)] if x is not y else [(bounds.of(x) * s, m * s) for s in (1, -1)]
            )
            for form, number in claims:
                assert least(form) is None or least(form) <= number, (seed, source)
                assert number >= 0 or not proves(form), (seed, source)
                confirmed += least(form) is not None
    assert confirmed > 2000


def test_the_solver_agrees_with_a_search():
    random, limit, answers = Random(0), 4, []
    points = list(product(range(-limit, limit + 1), repeat=3))
    box = [(*[sign * (k == j) for j in range(3)], limit) for k in range(3) for sign in (1, -1)]
    for _ in range(300):
        rows = [tuple(random.randint(-5, 5) for _ in range(4)) for _ in range(random.randint(2, 5))]
        inside = [
            (x, y, z)
            for x, y, z in points
            if all(a * x + b * y + c * z + d >= 0 for a, b, c, d in rows)
        ]
        answers.append(solver.is_feasible((*box, *rows)))
        assert answers[-1] == bool(inside), rows
        for _, b, _, d in solver.eliminate([*box, *rows], [0, 2])[0]:
            assert all(b * y + d >= 0 for _, y, _ in inside), rows
    assert 30 < sum(answers) < 270


def test_a_long_chain_needs_neither_deep_recursion_nor_long_forms():
    sums = [
        f'%x{k} = "outside.any"() : () -> index\n'
        f"%s{k + 1} = arith.addi %s{k}, %x{k} overflow<nsw> : index"
        for k in range(2000)
    ]
    module = parse(f"func.func @f(%s0: index) {{ {' '.join(sums)} return }}")
    values = [op.result for op in module.walk() if op.name == "arith.addi"]
    for order in (values, values[::-1]):
        bounds = Bounds()
        assert max(len(bounds.of(value).terms) for value in order) < 50
