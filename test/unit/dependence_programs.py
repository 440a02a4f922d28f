"""Seeded loop nests with real dependences, for the passes that reorder iterations.

A program has one to three nests, affine or scf, over a few matrices. Subscripts are induction
variables plus small offsets, so some orders are allowed and others are not. Bounds are constant,
dynamic, empty or triangular. The matrices are local, or arguments that may overlap.
"""

from random import Random

SIZE = 12
MATRIX = f"memref<{SIZE}x{SIZE}xi32>"


def generate(random: Random) -> str:
    return _Writer(random).function()


class _Writer:
    def __init__(self, random):
        self.random = random
        self.lines = []
        self.count = 0
        self.dialect = random.choice(["affine", "affine", "scf"])
        # The checker would read fresh memory as poison, so the local matrices are globals.
        self.matrices = random.choice([["%a"], ["%a", "%b"], ["%g", "%h"], ["%g", "%h"]])

    def emit(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def function(self):
        random = self.random
        self.lines += [f"%{name} = memref.get_global @{name} : {MATRIX}" for name in "gh"]
        self.lines += [f"%c{n} = arith.constant {n} : index" for n in range(SIZE)]
        self.lines.append("%three = arith.constant 3 : i32")
        # Small sizes keep most inputs in bounds, and a raw one brings the extremes.
        if random.random() < 0.7:
            self.lines.append("%n = arith.remsi %size, %c11 : index")
        else:
            self.lines.append("%n = arith.addi %size, %c0 : index")
        shape = [self.range(depth) for depth in range(random.choice([1, 2, 2, 2, 3]))]
        total = "%three"
        for _ in range(random.choice([1, 1, 2, 3])):
            if random.random() < 0.3:
                shape = [self.range(depth) for depth in range(random.choice([1, 2, 2, 3]))]
            if random.random() < 0.12:
                total = self.reduction(shape[0], [], total)
            else:
                self.nest(shape, [])
        head = [self.global_matrix(name) for name in "gh"]
        head.append(f"func.func @f(%a: {MATRIX}, %b: {MATRIX}, %size: index) -> i32 {{")
        return "\n".join([*head, *self.lines, f"return {total} : i32", "}", ""])

    def global_matrix(self, name):
        rows = [[self.random.randrange(100) for _ in range(SIZE)] for _ in range(SIZE)]
        return f"memref.global @{name} : {MATRIX} = dense<{rows}>"

    def range(self, depth):
        """Its bounds are numbers, `%n`, or an offset from the enclosing induction variable."""
        random = self.random
        lower, upper = random.choice([1, 1, 2]), random.choice([5, 6, 9, 10, "%n", "%n"])
        roll = random.random()
        if depth and roll < 0.15:
            lower = ("outer", random.choice([0, 1]))
        elif depth and roll < 0.3:
            upper = ("outer", random.choice([0, 1]))
        elif roll > 0.96:
            upper = random.choice([0, 1, 2])
        return lower, upper, random.choice([1] * 7 + [2])

    def bound(self, bound, ivs):
        if isinstance(bound, tuple):
            if self.dialect == "affine":
                return f"affine_map<(d0) -> (d0 + {bound[1]})>({ivs[-1]})"
            return self.emit(f"arith.addi {ivs[-1]}, %c{bound[1]} : index")
        return f"%c{bound}" if self.dialect == "scf" and bound != "%n" else bound

    def header(self, range, ivs):
        lower, upper, step = [self.bound(bound, ivs) for bound in range]
        self.count += 1
        iv = f"%i{self.count}"
        return iv, f"{self.dialect}.for {iv} = {lower} to {upper} step {step}"

    def nest(self, shape, ivs):
        random = self.random
        iv, header = self.header(shape[0], ivs)
        self.lines.append(header + " {")
        ivs = [*ivs, iv]
        if len(shape) == 1:
            for _ in range(random.choice([1, 1, 1, 2])):
                self.assignment(ivs)
        elif len(shape) == 2 and random.random() < 0.12:
            self.store(self.reduction(shape[1], ivs, "%three"), ivs)
        else:
            if random.random() < 0.12:
                self.assignment(ivs)
            self.nest(shape[1:], ivs)
            if random.random() < 0.08:
                self.assignment(ivs)
        self.lines.append("}")

    def reduction(self, range, ivs, init):
        iv, header = self.header(range, ivs)
        total = self.emit(f"{header} iter_args({iv}_sum = {init}) -> i32 {{")
        combine = self.random.choice(["addi", "addi", "maxsi", "xori", "subi"])
        term = self.load([*ivs, iv])
        result = self.emit(f"arith.{combine} {iv}_sum, {term} : i32")
        self.lines += [f"{self.dialect}.yield {result} : i32", "}"]
        return total

    def assignment(self, ivs):
        random = self.random
        value = self.emit(f"arith.muli {self.load(ivs)}, %three : i32")
        if random.random() < 0.5:
            combine = random.choice(["addi", "addi", "subi", "xori", "divui"])
            value = self.emit(f"arith.{combine} {value}, {self.load(ivs)} : i32")
        if random.random() < 0.3:
            number = self.emit(f"arith.index_cast {random.choice(ivs)} : index to i32")
            value = self.emit(f"arith.addi {value}, {number} : i32")
        self.store(value, ivs)

    def load(self, ivs):
        op = "affine.load" if self.is_affine_access() else "memref.load"
        return self.emit(f"{op} {self.place(op, ivs, [0, 0, -1, 1])} : {MATRIX}")

    def store(self, value, ivs):
        op = "affine.store" if self.is_affine_access() else "memref.store"
        self.lines.append(f"{op} {value}, {self.place(op, ivs, [0] * 6 + [1])} : {MATRIX}")

    def is_affine_access(self):
        return self.dialect == "affine" and self.random.random() < 0.9

    def place(self, op, ivs, offsets):
        random = self.random
        chosen = ["%c1", *ivs][-2:]
        if random.random() < 0.2:
            chosen = random.choices([*ivs, "%c2"], k=2)
        elif random.random() < 0.1:
            chosen.reverse()
        subscripts = [self.subscript(op, iv, random.choice(offsets)) for iv in chosen]
        return f"{random.choice(self.matrices)}[{', '.join(subscripts)}]"

    def subscript(self, op, iv, offset):
        if not offset:
            return iv
        if op.startswith("affine"):
            return f"{iv} + {offset}"
        return self.emit(f"arith.{'addi' if offset > 0 else 'subi'} {iv}, %c1 : index")
