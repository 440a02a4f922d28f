"""Seeded random affine expressions and loop nests."""

from random import Random

MEMREF = "memref<8xindex>"


def expression(random, dims, symbols, depth, semi_affine=False):
    if depth == 0 or random.random() < 0.15:
        return random.choice([*dims, *symbols, str(random.randint(-3, 8))])
    lhs = expression(random, dims, symbols, depth - 1, semi_affine)
    kind = random.choice(["+", "+", "+", "-", "*", "*", "mod", "floordiv", "ceildiv"])
    if kind in "+-":
        rhs = expression(random, dims, symbols, depth - 1, semi_affine)
    elif semi_affine and random.random() < 0.4:
        rhs = random.choice(symbols)
    else:
        rhs = random.choice([1, 2, 2, 3, 4, 4, 6, 8, *([-4, -1, 0] if kind == "*" else [])])
    return f"({lhs} {kind} {rhs})"


class Nest:
    """A function of two sizes and two memrefs, which folds all that it computes into a hash."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.count = 0

    def function(self, name):
        body, result = self.block([], "%seed", 3)
        return f"""func.func @{name}(%n: index, %m: index, %a: {MEMREF}, %b: {MEMREF}) -> index {{
            %seed = arith.constant 31 : index
            {body}
            return {result} : index
        }}"""

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def applied(self, dims, num_results=1, depth=2, form="affine_map<{} -> ({})>", relation=""):
        names = [f"d{i}" for i in range(len(dims))]
        results = [
            expression(self.random, names, ["s0", "s1"], self.random.randint(0, depth)) + relation
            for _ in range(num_results)
        ]
        map = form.format(f"({', '.join(names)})[s0, s1]", ", ".join(results))
        return f"{map}({', '.join(dims)})[%n, %m]"

    def bound(self, dims, prefix, numbers):
        if self.random.random() < 0.5:
            return self.random.choice(numbers)
        return f"{prefix} {self.applied(dims, self.random.choice([1, 1, 1, 2]), 1)}"

    def block(self, dims, hash, depth):
        lines, dims = [], list(dims)
        simple = [self.apply, self.extremum, self.digits, self.load, self.store]
        for _ in range(self.random.randint(1, 3)):
            nested = [self.loop] * 4 + [self.branch] if depth else []
            value = self.fresh()
            lines.append(self.random.choice(simple + nested)(value, dims, hash, depth))
            scaled, mixed = self.fresh(), self.fresh()
            lines.append(f"{scaled} = arith.muli {hash}, %seed : index")
            lines.append(f"{mixed} = arith.addi {scaled}, {value} : index")
            hash = mixed
        return "\n".join(lines), hash

    def apply(self, value, dims, hash, depth):
        text = f"{value} = affine.apply {self.applied(dims)}"
        dims.append(value)
        return text

    def extremum(self, value, dims, hash, depth):
        return f"{value} = affine.{self.random.choice(['min', 'max'])} {self.applied(dims, 3)}"

    def digits(self, value, dims, hash, depth):
        parts, choose = self.fresh(), self.random.choice
        basis = choose(["2, 4", "4, 2", "3, %m", "1, 4"])
        digits = choose([f"{parts}#0, {parts}#1, {parts}#2", f"%n, {parts}#1, {parts}#2"])
        return f"""
            {parts}:3 = affine.delinearize_index {choose(["%n", *dims])} into ({basis})
                : index, index, index
            {value} = affine.linearize_index [{digits}] by ({choose([basis, "2, 4"])}) : index"""

    def place(self, dims):
        index = self.random.choice(["0", "3", *[f"{dim} mod 8" for dim in dims]])
        return f"{self.random.choice(['%a', '%b'])}[{index}] : {MEMREF}"

    def load(self, value, dims, hash, depth):
        return f"{value} = affine.load {self.place(dims)}"

    def store(self, value, dims, hash, depth):
        return f"""{value} = arith.addi {self.random.choice([hash, "%n"])}, %m : index
            affine.store {value}, {self.place(dims)}"""

    def loop(self, value, dims, hash, depth):
        counter, carried = self.fresh(), self.fresh()
        lower = self.bound(dims, "max", ["0", "0", "1", "-2", "%m"])
        upper = self.bound(dims, "min", ["0", "1", "5", "8", "%n"])
        body, result = self.block([*dims, counter], carried, depth - 1)
        return f"""{value} = affine.for {counter} = {lower} to {upper}
            step {self.random.choice([1, 1, 2, 3])} iter_args({carried} = {hash}) -> index {{
            {body}
            affine.yield {result} : index
        }}"""

    def branch(self, value, dims, hash, depth):
        relation = self.random.choice([" >= 0", " == 0"])
        condition = self.applied(dims, 2, 1, "affine_set<{} : ({})>", relation)
        body, result = self.block(dims, hash, depth - 1)
        return f"""{value} = affine.if {condition} -> index {{
            {body}
            affine.yield {result} : index
        }} else {{
            affine.yield {hash} : index
        }}"""


def nests(seeds):
    return "\n".join(Nest(seed).function(f"f{seed}") for seed in seeds)
