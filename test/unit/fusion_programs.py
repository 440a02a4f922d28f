"""Seeded chains of loops that pass buffers on, for fusion, distribution and pipelining.

The loops are `affine.for`, `scf.parallel`, or `scf.for` with a pipeline schedule. Most read what an
earlier one wrote, at the same place or nearby. Bounds are constant, dynamic, empty or triangular,
and buffers are local, global, or arguments that may overlap.
"""

from random import Random

SIZE = 8
TYPE = f"memref<{SIZE}x{SIZE}xi32>"


def generate(random: Random, kind: str | None = None) -> str:
    kind = kind or random.choice(["affine"] * 4 + ["scf", "scf", "parallel"])
    return _Writer(random, kind).function()


class _Writer:
    def __init__(self, random, kind):
        self.random = random
        self.kind = kind
        self.lines = []
        self.count = 0
        self.outer = random.choice([["%a", "%b"], ["%g", "%h"], ["%g", "%h"], ["%a"]])
        self.local = ["%t", "%u"]
        self.written = []

    def emit(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def function(self):
        random, lines = self.random, self.lines
        lines += [f"%{name} = memref.get_global @{name} : {TYPE}" for name in "gh"]
        lines += [f"%c{n} = arith.constant {n} : index" for n in range(SIZE)]
        lines += ["%three = arith.constant 3 : i32", "%n = arith.remsi %size, %c7 : index"]
        lines += [
            f"{t} = memref.{random.choice(['alloc', 'alloca'])}() : {TYPE}" for t in self.local
        ]
        if random.random() < 0.4:
            lines.append(f"memref.copy %g, %t : {TYPE} to {TYPE}")
            self.written.append("%t")
        shape, total, loops = self.shape(), "%three", random.choice([2, 2, 3, 4])
        for position in range(loops):
            if random.random() < 0.2:
                shape = self.shape()
            is_last = position == loops - 1
            targets = self.outer if is_last or random.random() < 0.35 else self.local
            total = self.nest(shape, targets, total)
            if random.random() < 0.08:
                peek = self.emit(f"memref.load {self.source()}[%c2, %c1] : {TYPE}")
                total = self.emit(f"arith.addi {total}, {peek} : i32")
        head = [self.matrix(name) for name in "gh"] + ["func.func private @log(i32)"]
        head.append(f"func.func @f(%a: {TYPE}, %b: {TYPE}, %size: index) -> i32 {{")
        return "\n".join([*head, *lines, f"return {total} : i32", "}", ""])

    def matrix(self, name):
        rows = [[self.random.randrange(100) for _ in range(SIZE)] for _ in range(SIZE)]
        return f"memref.global @{name} : {TYPE} = dense<{rows}>"

    def shape(self):
        random = self.random
        uppers = [[4, 5, 6, 6, "%n", "%n"] * 2 + [0, 2], [4, 6, 6, "%n", "outer"]]
        return [
            (random.choice([0, 1, 1, 1]), random.choice(upper), random.choice([1] * 9 + [2]))
            for upper in uppers[: random.choice([1, 2, 2])]
        ]

    def nest(self, shape, targets, total):
        """Returns the running total, which some loops add to."""
        self.count += 1
        ivs = [f"%{name}{self.count}" for name in "ij"[: len(shape)]]
        if self.kind == "parallel":
            columns = zip(*[[self.bound(b, ["%c3"]) for b in range_] for range_ in shape])
            lower, upper, step = map(", ".join, columns)
            self.lines.append(f"scf.parallel ({', '.join(ivs)}) = ({lower}) to ({upper})")
            self.lines.append(f"step ({step}) {{")
            self.assignment(ivs, targets)
            self.lines.append("}")
            return total
        carries = len(shape) == 1 and self.random.random() < (0.5 if self.kind == "scf" else 0.1)
        for iv, (lower, upper, step) in zip(ivs, shape):
            lower, upper, step = [self.bound(bound, ivs) for bound in (lower, upper, step)]
            header = f"{self.kind}.for {iv} = {lower} to {upper} step {step}"
            if carries:
                total = self.emit(f"{header} iter_args({iv}_sum = {total}) -> i32 {{")
            else:
                self.lines.append(header + " {")
        start = len(self.lines)
        for _ in range(self.random.choice([1, 1, 2])):
            value = self.assignment(ivs, targets)
        if carries:
            value = self.emit(f"arith.subi {value}, {ivs[0]}_sum : i32")
        mark = self.schedule(start) if self.kind == "scf" else ""
        if carries:
            self.lines.append(
                f"{self.kind}.yield {self.random.choice([value] * 4 + ['%three'])} : i32"
            )
        self.lines += ["}" + mark, *"}" * (len(shape) - 1)]
        return total

    def bound(self, bound, ivs):
        if bound == "outer":
            return f"affine_map<(d0) -> (d0)>({ivs[0]})" if self.kind == "affine" else ivs[0]
        return bound if self.kind == "affine" or bound == "%n" else f"%c{bound}"

    def schedule(self, start):
        """Stages never decrease along the body, so each op comes after its operands."""
        stages, stage = [], 0
        for _ in self.lines[start:]:
            stage += stage < 3 and self.random.random() < 0.3
            stages.append(stage)
        sign = self.random.choice([1, -1])
        order = sorted(range(len(stages)), key=lambda k: sign * stages[k])
        for k, stage in enumerate(stages):
            attrs = f"__test_pipelining_stage__ = {stage}, "
            attrs += f"__test_pipelining_op_order__ = {order.index(k)}"
            self.lines[start + k] = self.lines[start + k].replace(" : ", f" {{{attrs}}} : ", 1)
        return " {__test_pipelining_loop__}"

    def source(self):
        recent = self.written and self.random.random() < 0.75
        return self.random.choice(self.written[-2:] if recent else self.outer)

    def assignment(self, ivs, targets):
        random = self.random
        value = self.emit(f"arith.muli {self.load(ivs)}, %three : i32")
        if random.random() < 0.5:
            value = self.emit(
                f"arith.{random.choice(['subi', 'xori'])} {value}, {self.load(ivs)} : i32"
            )
        if self.kind != "parallel" and random.random() < 0.04:
            self.lines.append(f"func.call @log({value}) : (i32) -> ()")
        target = random.choice(targets)
        place = self.place(ivs, 0 if self.kind == "parallel" else 0.12)
        self.lines.append(f"{self.dialect}.store {value}, {target}[{place}] : {TYPE}")
        self.written.append(target)
        return value

    @property
    def dialect(self):
        return "affine" if self.kind == "affine" else "memref"

    def load(self, ivs):
        place = self.place(ivs, 0.3)
        return self.emit(f"{self.dialect}.load {self.source()}[{place}] : {TYPE}")

    def place(self, ivs, oddness):
        random, subscripts = self.random, [*ivs, "%c1"][:2]
        if random.random() < oddness:
            k, change = random.randrange(len(ivs)), random.choice([0, 0, 0, 1, 2, 3])
            if change == 0:
                subscripts[k] = self.shifted(subscripts[k])
            elif change == 1:
                subscripts.reverse()
            elif change == 2 or self.kind != "affine":
                subscripts[k] = "%c2"
            else:
                subscripts[k] = random.choice(["6 - {}", "{} floordiv 2", "{} mod 3"]).format(
                    ivs[k]
                )
        return ", ".join(subscripts)

    def shifted(self, iv):
        is_ahead = self.random.random() < 0.5
        if self.kind == "affine":
            return f"{iv} {'+' if is_ahead else '-'} 1"
        return self.emit(f"arith.{'addi' if is_ahead else 'subi'} {iv}, %c1 : index")
