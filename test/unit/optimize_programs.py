"""Kernels for --optimize-loops: products, stencils, windows, transposes and solvers, at random.

Each is `@kernel(%n, %m, %A, %B, %C, %x, %y)`. Its loops run up to `%n` or `%m`, but stay in bounds.
"""

from random import Random

MARGIN = 2


class _Writer:
    def __init__(self, random, size, element):
        self.random, self.size, self.element = random, size, element
        self.lines, self.count = [], 0
        self.is_scf = random.random() < 0.25
        self.is_float = element[0] == "f"

    def value(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def type_of(self, array):
        rank = 0 if array == "s" else 1 if array in "xy" else 2
        return f"memref<{f'{self.size}x' * rank}{self.element}>"

    def subscript(self, iv, shifts):
        shift = self.random.choice([-1, 0, 0, 1]) if shifts else 0
        if shifts and self.random.random() < 0.05:
            return iv, f"{self.size - 1} - {{}}"
        return iv, f"{{}} + {shift}"

    def place(self, array, subscripts):
        if not self.is_scf:
            indices = [form.format(iv) for iv, form in subscripts]
        else:
            indices = [
                self.value(f"affine.apply affine_map<(d) -> ({form.format('d')})>({iv})")
                for iv, form in subscripts
            ]
        return f"%{array}[{', '.join(indices)}] : {self.type_of(array)}"

    def load(self, array, subscripts=()):
        dialect = "memref" if self.is_scf else "affine"
        return self.value(f"{dialect}.load {self.place(array, subscripts)}")

    def store(self, value, array, subscripts=()):
        dialect = "memref" if self.is_scf else "affine"
        self.lines.append(f"{dialect}.store {value}, {self.place(array, subscripts)}")

    def reference(self, ivs, shifts):
        array = self.random.choice("ABCABCxy")
        rank = 1 if array in "xy" else 2
        chosen = self.random.sample(ivs, rank) if len(ivs) >= rank else ivs * rank
        if self.random.random() < 0.6:
            chosen.sort(key=ivs.index)
        return array, [self.subscript(iv, shifts) for iv in chosen]

    def combine(self, a, b, names=("add", "sub", "mul")):
        name = self.random.choice(names) + ("f" if self.is_float else "i")
        return self.value(f"arith.{name} {a}, {b} : {self.element}")

    def expression(self, ivs, shifts):
        result = self.load(*self.reference(ivs, shifts))
        for _ in range(self.random.randrange(3)):
            result = self.combine(result, self.load(*self.reference(ivs, shifts)))
        if self.random.random() < 0.1:
            index = self.value(f"arith.index_cast {self.random.choice(ivs)} : index to i32")
            if self.is_float:
                index = self.value(f"arith.sitofp {index} : i32 to {self.element}")
            result = self.combine(result, index)
        return self.combine(result, "%scale", ["mul"]) if self.is_float else result

    def enter(self, ivs, carried=""):
        """Opens a loop, and returns its induction variable."""
        random, iv = self.random, f"%i{len(self.lines)}"
        lower, upper = str(MARGIN), random.choice(["%N", "%M"])
        if ivs and random.random() < 0.3:
            outer = random.choice(ivs)
            lower, upper = random.choice([(lower, outer), (outer, upper)])
        step = 1 if random.random() < 0.93 else random.choice([2, 3])
        head = f"{iv}r = " * bool(carried)
        if self.is_scf:
            lower = lower if lower[0] == "%" else f"%c{lower}"
            head += f"scf.for {iv} = {lower} to {upper} step %c{step}"
        else:
            lower, upper = [
                f"affine_map<(d) -> (d)>({bound})" if bound in ivs else bound
                for bound in (lower, upper)
            ]
            head += f"affine.for {iv} = {lower} to {upper} step {step}"
        tail = f" iter_args({iv}a = {carried}) -> {self.element}" if carried else ""
        self.lines.append(head + tail + " {")
        return iv

    def assignment(self, ivs, shifts):
        target, value = self.reference(ivs[-3:], False), self.expression(ivs, shifts)
        if self.random.random() < 0.6:
            value = self.combine(self.load(*target), value, ["add", "sub"])
        self.store(value, *target)

    def sum(self, ivs):
        """A reduction in a scalar or a carried value, which is then stored."""
        start = self.expression(ivs, False)
        if self.random.random() < 0.5:
            self.store(start, "s")
            k = self.enter(ivs)
            self.store(
                self.combine(self.load("s"), self.expression([*ivs, k], False), ["add"]), "s"
            )
            self.lines.append("}")
            total = self.load("s")
        else:
            k = self.enter(ivs, start)
            next = self.combine(f"{k}a", self.expression([*ivs, k], False), ["add"])
            self.lines += [
                f"{'scf' if self.is_scf else 'affine'}.yield {next} : {self.element}",
                "}",
            ]
            total = f"{k}r"
        if self.random.random() < 0.3:
            total = self.combine(total, start)
        self.store(total, *self.reference(ivs, False))

    def stencil(self):
        self.enter([])
        arrays = self.random.choice(["AB", "BA", "A", "xy"])
        for source, target in zip(arrays, arrays[::-1]):
            ivs = [self.enter([]) for _ in range(1 if source in "xy" else 2)]
            total = self.load(source, [self.subscript(iv, True) for iv in ivs])
            for _ in range(self.random.randint(1, 3)):
                other = self.load(source, [self.subscript(iv, True) for iv in ivs])
                total = self.combine(total, other, ["add", "sub"])
            total = self.combine(total, "%scale", ["mul"])
            self.store(total, target, [self.subscript(iv, False) for iv in ivs])
            self.lines += ["}"] * len(ivs)
        self.lines.append("}")

    def product(self):
        ivs = []
        for _ in range(3):
            ivs.append(self.enter(ivs))
        i, j, k = [self.subscript(iv, False) for iv in self.random.sample(ivs, 3)]
        a, b = [
            self.load(self.random.choice(names), self.random.sample(subscripts, 2))
            for names, subscripts in [("AAAC", [i, k]), ("BBBAC", [k, j])]
        ]
        term = self.combine(self.combine(a, b, ["mul"]), "%scale", ["mul"])
        self.store(self.combine(self.load("C", [i, j]), term, ["add"]), "C", [i, j])
        self.lines += ["}"] * 3

    def window(self):
        """A sum over a few neighbours, as in pooling."""
        random = self.random
        i = self.enter([])
        ivs = random.sample([i, self.enter([i])], 2)
        offsets = [f"%w{k}" for k in range(random.choice([1, 2, 2]))]
        self.lines += [f"affine.for {w} = -2 to {random.randint(0, 2)} {{" for w in offsets]
        near = [f"{iv} + {w}" for iv, w in zip(random.sample(ivs, 2), [*offsets, 0])]
        source = random.choice("AAAC")
        term = self.value(f"affine.load %{source}[{', '.join(near)}] : {self.type_of(source)}")
        target = "C", [self.subscript(iv, False) for iv in ivs]
        self.store(self.combine(self.load(*target), term, ["add"]), *target)
        self.lines += ["}"] * (2 + len(offsets))

    def transpose(self):
        i = self.enter([])
        ivs = [i, self.enter([i])]
        value = self.load(self.random.choice("AAC"), [self.subscript(iv, True) for iv in ivs])
        if self.random.random() < 0.5:
            value = self.combine(value, self.expression(ivs, False))
        self.store(value, "C", [self.subscript(iv, False) for iv in reversed(ivs)])
        self.lines += ["}"] * 2

    def nest(self, ivs, depth, shifts):
        ivs = [*ivs, self.enter(ivs)]
        is_guarded = not self.is_scf and len(ivs) > 1 and self.random.random() < 0.1
        if is_guarded:
            test = self.random.choice(
                ["a - b >= 0", "a - b == 0", "a + b - 9 >= 0", "a mod 2 == 0"]
            )
            self.lines.append(f"affine.if affine_set<(a, b) : ({test})>({ivs[-2]}, {ivs[-1]}) {{")
        parts = self.random.choice([1, 1, 2, 3])
        deep = self.random.randrange(parts)
        for part in range(parts):
            if len(ivs) == depth or (part != deep and self.random.random() < 0.7):
                self.assignment(ivs, shifts)
            elif len(ivs) == depth - 1 and self.random.random() < 0.4:
                self.sum(ivs)
            else:
                self.nest(ivs, depth, shifts)
        self.lines += ["}"] * (1 + is_guarded)


def generate(random: Random, size=30, element=None) -> str:
    w = _Writer(random, size, element or random.choice(["f64", "f32", "i32"]))
    kind = random.random()
    if kind < 0.2:
        w.stencil()
    elif kind < 0.45:
        w.product()
    elif kind < 0.6:
        w.is_scf = False
        random.choice([w.window, w.transpose])()
    else:
        w.nest([], random.choice([2, 2, 3]), shifts=random.random() < 0.4)
    arrays = ", ".join(f"%{array}: {w.type_of(array)}" for array in "ABCxy")
    limit = f"affine.min affine_map<()[n] -> (n, {size - MARGIN})>()"
    return "\n".join(
        [
            f"func.func @kernel(%n: index, %m: index, {arrays}) {{",
            *[f"%c{k} = arith.constant {k} : index" for k in (1, 2, 3)],
            f"%scale = arith.constant {0.25 if w.is_float else 3} : {w.element}",
            f"%N = {limit}[%n]",
            f"%M = {limit}[%m]",
            f"%s = memref.alloca() : {w.type_of('s')}",
            *w.lines,
            "return",
            "}\n",
        ]
    )
