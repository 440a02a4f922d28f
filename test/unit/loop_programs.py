"""Writes random loop programs: nests of every kind of loop, around arithmetic, memory and vectors.

Whatever a program computes goes into a running hash, a buffer or an external call, so that a
rewrite that changes any of it shows. Most accesses are in bounds, but not all.
"""

from hypothesis import strategies as st

WIDTHS = {"i1": 1, "i4": 4, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
TOTAL_OPS = "addi subi muli andi ori xori minsi maxsi minui maxui"
PARTIAL_OPS = "divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui"
PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
VECTOR = "vector<2xi64>"
DEEPEST = 3

HEADER = """\
memref.global "private" @table : memref<8xi64> = dense<[3, 1, 4, 1, 5, 9, 2, 6]>
func.func private @observe(i64)
func.func @kernel(%a: {0}, %b: {0}, %c: {0}, %n: index, %m: index, %x: {1}, %y: {1}) -> i64 {{"""


def programs():
    return st.randoms(use_true_random=False).map(write_program)


def write_program(random):
    return Writer(random).program()


class Writer:
    def __init__(self, random):
        self.random = random
        self.type = self.pick("index", "index", "index", *WIDTHS)
        self.memref = self.pick("memref<8xi64>", "memref<8xi64>", "memref<?xi64>")
        self.constants = {}  # they go first, so that a nest can be perfect
        self.lines = []
        self.count = 0
        # What is in scope.
        self.values = [("%a", self.type), ("%b", self.type), ("%c", self.type)]
        self.values += [("%n", "index"), ("%m", "index")]
        self.buffers = [("%x", self.memref), ("%y", self.memref), ("%table", "memref<8xi64>")]
        self.affine_dims = []
        self.depth = 0
        self.is_parallel = False  # so the body must not touch memory
        self.hash = self.constant(7, "i64")

    def program(self):
        self.emit("%table = memref.get_global @table : memref<8xi64>")
        self.statements(0, 2)
        self.loop()
        self.statements(0, 1)
        self.emit(f"return {self.hash} : i64")
        constants = [f"  {name} = arith.constant {text}" for text, name in self.constants.items()]
        return "\n".join([HEADER.format(self.type, self.memref), *constants, *self.lines, "}\n"])

    # Text

    def pick(self, *options):
        return options[self.random.randrange(len(options))]

    def chance(self, one_in):
        return self.random.randrange(one_in) == one_in - 1

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, line):
        self.lines.append("  " * (self.depth + 1) + line)

    def define(self, text, type=None):
        name = self.name()
        self.emit(f"{name} = {text}")
        if type:
            self.values.append((name, type))
        return name

    def region(self, arguments, hash, body, ending):
        """Writes `body()` with more values in scope, and then the line `ending(its hash)`."""
        outer = self.values, self.buffers, self.affine_dims, self.is_parallel, self.hash
        self.values, self.buffers = self.values + arguments, self.buffers.copy()
        self.affine_dims, self.hash = self.affine_dims.copy(), hash
        self.depth += 1
        body()
        self.emit(ending(self.hash))
        self.depth -= 1
        self.values, self.buffers, self.affine_dims, self.is_parallel, self.hash = outer

    # Values

    def constant(self, number, type):
        half = 1 << WIDTHS[type] - 1
        text = f"{(number + half) % (2 * half) - half} : {type}"
        return self.constants.setdefault(text, f"%k{len(self.constants)}")

    def number(self, type):
        half = 1 << WIDTHS[type] - 1
        return self.pick(0, 0, 0, 0, 0, half, half // 2) + self.random.randint(-4, 9)

    def value(self, type):
        """Recent values are likelier, and so are those of the right type."""
        fitting = [name for name, other in reversed(self.values) if other == type]
        if self.chance(4):
            return self.constant(self.number(type), type)
        if fitting and not self.chance(6):
            return self.pick(fitting[0], *fitting)
        return self.cast(*self.pick(*self.values), type)

    def cast(self, name, source, type):
        if source == type:
            return name
        if "index" in (source, type):
            op = self.pick("index_cast", "index_castui")
        else:
            op = "trunci" if WIDTHS[source] > WIDTHS[type] else self.pick("extsi", "extui")
        return self.define(f"arith.{op} {name} : {source} to {type}", type)

    def mix(self, name, type):
        wide = self.cast(name, type, "i64")
        scaled = self.define(f"arith.muli {self.hash}, {self.constant(31, 'i64')} : i64")
        self.hash = self.define(f"arith.addi {scaled}, {wide} : i64")

    def condition(self):
        type = self.pick(self.type, "index")
        predicate = self.pick(*PREDICATES.split())
        return self.define(
            f"arith.cmpi {predicate}, {self.value(type)}, {self.value(type)} : {type}"
        )

    def address(self):
        if self.chance(2):
            return self.constant(self.random.randint(0, 3), "index")
        if self.chance(3):
            return self.value("index")
        return self.define(
            f"arith.remui {self.value('index')}, {self.constant(4, 'index')} : index"
        )

    # Statements

    def statements(self, least, most):
        for _ in range(self.random.randint(least, most)):
            kinds = [self.arithmetic, self.arithmetic, self.select, self.affine_value]
            if not self.is_parallel:
                kinds += [self.load, self.store, self.transfers, self.transfers]
                kinds += [self.affine_access, self.lane, self.pick(self.subview, self.call)]
            if self.depth < DEEPEST:
                kinds += [self.branch, self.loop]
            self.pick(*kinds)()

    def arithmetic(self):
        type = self.pick(self.type, self.type, "index")
        op = self.pick(*(PARTIAL_OPS if self.chance(4) else TOTAL_OPS).split())
        operands = f"{self.value(type)}, {self.value(type)}"
        has_flag = op in ("addi", "subi", "muli") and self.chance(6)
        flag = f" overflow<{self.pick('nsw', 'nuw')}>" if has_flag else ""
        self.mix(self.define(f"arith.{op} {operands}{flag} : {type}", type), type)

    def select(self):
        operands = f"{self.condition()}, {self.value(self.type)}, {self.value(self.type)}"
        self.mix(self.define(f"arith.select {operands} : {self.type}", self.type), self.type)

    def affine_value(self):
        k, other = self.random.randint(1, 5), self.pick("%n", "%m")
        op, results = self.pick(
            ("min", f"{k}, s0 - d0"),
            ("max", "d0, s0"),
            ("min", f"d0 + {k}, s0"),
            ("apply", f"d0 * {k} + s0"),
            ("apply", f"(d0 + s0) {self.pick('mod', 'floordiv', 'ceildiv')} {k}"),
            ("apply", f"d0 {self.pick('mod', 'floordiv')} s0"),
        )
        applied = f"affine_map<(d0)[s0] -> ({results})>({self.value('index')})[{other}]"
        self.mix(self.define(f"affine.{op} {applied}", "index"), "index")

    def load(self):
        buffer, type = self.pick(*self.buffers)
        self.mix(self.define(f"memref.load {buffer}[{self.address()}] : {type}", "i64"), "i64")

    def store(self):
        (buffer, type), stored = self.pick(*self.buffers), self.pick(self.hash, self.value("i64"))
        self.emit(f"memref.store {stored}, {buffer}[{self.address()}] : {type}")

    def affine_access(self):
        buffer, type = self.pick(*self.buffers)
        index = self.pick("0", "1", *[f"{dim} mod 4" for dim in self.affine_dims])
        if self.chance(2):
            self.mix(self.define(f"affine.load {buffer}[{index}] : {type}", "i64"), "i64")
        else:
            self.emit(f"affine.store {self.value('i64')}, {buffer}[{index}] : {type}")

    def subview(self):
        (buffer, type), offset = self.pick(*self.buffers[:3]), self.random.randint(0, 4)
        part = f"memref<4xi64, strided<[1], offset: {offset}>>"
        view = self.define(f"memref.subview {buffer}[{offset}] [4] [1] : {type} to {part}")
        self.buffers.append((view, part))

    def call(self):
        self.emit(f"func.call @observe({self.hash}) : (i64) -> ()")

    def transfer_options(self):
        mask = ""
        if self.chance(4):
            size = self.pick("%n", "%m", self.constant(1, "index"))
            mask = ", " + self.define(f"vector.create_mask {size} : vector<2xi1>")
        return mask + ("" if self.chance(3) else " {in_bounds = [true]}")

    def read(self, place, type, options):
        padding = self.constant(5, "i64")
        return self.define(f"vector.transfer_read {place}, {padding}{options} : {type}, {VECTOR}")

    def transfers(self):
        """Read, change, write back: what hoisting looks for, and near misses of it."""
        buffer, type = self.pick(*self.buffers)
        place, options = f"{buffer}[{self.address()}]", self.transfer_options()
        read = self.read(place, type, options)
        if self.chance(3):
            self.mix(self.define(f"vector.reduction <add>, {read} : {VECTOR} into i64"), "i64")
            if self.chance(2):
                return
        swapped = self.define(f"vector.shuffle {read}, {read} [1, 0] : {VECTOR}, {VECTOR}")
        spread = self.define(f"vector.broadcast {self.value('i64')} : i64 to {VECTOR}")
        changed = self.define(f"arith.addi {swapped}, {spread} : {VECTOR}")
        if self.chance(5):
            place, options = f"{buffer}[{self.address()}]", self.transfer_options()
        self.emit(f"vector.transfer_write {changed}, {place}{options} : {VECTOR}, {type}")

    def lane(self):
        buffer, type = self.pick(*self.buffers)
        read = self.read(f"{buffer}[{self.address()}]", type, self.transfer_options())
        lane = self.define(f"vector.extract {read}[{self.pick(0, 1)}] : i64 from {VECTOR}", "i64")
        self.mix(lane, "i64")

    def branch(self):
        condition, result = self.condition(), self.name()
        self.emit(f"{result} = scf.if {condition} -> i64 {{")
        self.region([], self.hash, lambda: self.statements(1, 2), "scf.yield {} : i64".format)
        self.emit("} else {")
        self.region([], self.hash, lambda: self.statements(0, 1), "scf.yield {} : i64".format)
        self.emit("}")
        self.hash = result

    # Loops

    def loop(self):
        kinds = [self.scf_for] * 5 + [self.affine_for] * 3 + [self.scf_while, self.parallel]
        self.pick(*kinds, self.carry_vector, *[self.forall] * (not self.is_parallel))()

    def bounds(self, type):
        given = ["%a", "%b", "%c"] if type == self.type else ["%n", "%m", "%m"]
        base = self.number(type) if self.chance(4) else 0
        lower = self.constant(base + self.pick(0, 0, 0, 1, 3, -2), type)
        upper = self.constant(base + self.random.randint(-1, 9), type)
        step = self.constant(self.pick(1, 1, 2, 3, 4, 1 << max(WIDTHS[type] - 2, 0)), type)
        if self.depth and self.chance(6):
            return self.value(type), self.value(type), step
        return (
            self.pick(lower, given[0]),
            self.pick(given[1], upper),
            self.pick(step, step, step, given[2]),
        )

    def body(self, variables, again):
        """Either the next loop of a perfect nest, or statements that use the variables."""
        if again and self.depth < DEEPEST and self.chance(3):
            again(variables)
            return
        for name, type in variables:
            if self.chance(4):  # what range folding looks for
                op = self.pick("addi", "muli")
                other = self.pick(self.constant(self.number(type), type), self.value(type))
                name = self.define(f"arith.{op} {name}, {other} : {type}", type)
            self.mix(name, type)
        self.statements(0, 3)

    def counted_loop(self, header, suffix, dialect, variable, body):
        """The hash is carried by the loop, or else added to a cell of the table."""
        if self.is_parallel or not self.chance(4):
            result, carried = self.name(), self.name()
            self.emit(f"{result} = {header} iter_args({carried} = {self.hash}) -> (i64){suffix} {{")
            self.region([variable], carried, body, f"{dialect}.yield {{}} : i64".format)
            self.hash = result
        else:
            start = self.hash
            self.emit(f"{header}{suffix} {{")
            self.region(
                [variable], start, body, lambda hash: "" if hash == start else self.tally(hash)
            )
        self.emit("}")

    def tally(self, hash):
        cell = f"%table[{self.constant(7, 'index')}] : (i64, memref<8xi64>) -> i64"
        return f"{self.name()} = memref.atomic_rmw addi {hash}, {cell}"

    def scf_for(self, outer=()):
        type = outer[0][1] if outer else self.pick(self.type, self.type, "index")
        is_unsigned = type == "i1" or self.chance(4)
        (lower, upper, step), index = self.bounds(type), self.name()
        header = f"scf.for {'unsigned ' * is_unsigned}{index} = {lower} to {upper} step {step}"

        def body():
            if type == "index" and not outer and self.chance(3):  # what peeling simplifies
                map = "affine_map<(d0, d1, d2) -> (d2, d1 - d0)>"
                self.mix(self.define(f"affine.min {map}({index}, {upper}, {step})"), "index")
            self.body([*outer, (index, type)], self.scf_for)

        self.counted_loop(header, f" : {type}" * (type != "index"), "scf", (index, type), body)

    def affine_for(self, outer=()):
        dims = [f"affine_map<(d0) -> (d0)>({dim})" for dim in self.affine_dims]
        lower = self.pick(
            "0", "0", "3", "-2", "%m", "max affine_map<()[s0] -> (s0, 0)>()[%m]", *dims
        )
        upper = self.pick(
            "%n", "%n", "1", "3", "8", "min affine_map<()[s0] -> (s0, 7)>()[%n]", *dims
        )
        index = self.name()
        header = f"affine.for {index} = {lower} to {upper} step {self.pick(1, 1, 2, 3)}"

        def body():
            self.affine_dims.append(index)
            self.body([*outer, (index, "index")], self.affine_for)

        self.counted_loop(header, "", "affine", (index, "index"), body)

    def scf_while(self):
        type = self.type
        lower, upper, step = self.bounds(type)
        result, tested, held, index, carried = (self.name() for _ in range(5))
        types = f"{type}, i64"
        start = f"({tested} = {lower}, {held} = {self.hash})"
        self.emit(f"{result}:2 = scf.while {start} : ({types}) -> ({types}) {{")
        predicate = self.pick("slt", "slt", "slt", "ult", "sle")
        goes_on = self.define(f"arith.cmpi {predicate}, {tested}, {upper} : {type}")
        self.emit(f"scf.condition({goes_on}) {tested}, {held} : {types}")
        self.emit(f"}} do {{ ^bb0({index}: {type}, {carried}: i64):")

        def ending(hash):
            flag = self.pick("", " overflow<nsw>")
            following = self.define(f"arith.addi {index}, {step}{flag} : {type}")
            return f"scf.yield {following}, {hash} : {types}"

        self.region([(index, type)], carried, lambda: self.body([(index, type)], None), ending)
        self.emit("}")
        self.hash = f"{result}#1"
        if self.chance(2):
            self.mix(f"{result}#0", type)

    def parallel_header(self):
        ranges = [self.bounds("index") for _ in range(self.pick(1, 1, 2))]
        variables = [(self.name(), "index") for _ in ranges]
        lowers, uppers, steps = (", ".join(column) for column in zip(*ranges))
        names = ", ".join(name for name, _ in variables)

        def body():
            self.is_parallel = True
            self.body(variables, None)

        return f"({names}) = ({lowers}) to ({uppers}) step ({steps})", variables, body

    def parallel(self):
        header, variables, body = self.parallel_header()
        if not self.is_parallel and self.chance(2):
            self.emit(f"scf.parallel {header} {{")
            self.region(variables, self.hash, body, self.tally)
            self.emit("}")
            return
        result, p, q, total = (self.name() for _ in range(4))
        combine = f"{total} = arith.addi {p}, {q} : i64 scf.reduce.return {total} : i64"
        reduction = f"{{ ^bb0({p}: i64, {q}: i64): {combine} }}"
        self.emit(f"{result} = scf.parallel {header} init ({self.hash}) -> i64 {{")
        self.region(
            variables, self.hash, body, lambda hash: f"scf.reduce({hash} : i64) {reduction}"
        )
        self.emit("}")
        self.hash = result

    def forall(self):
        header, variables, body = self.parallel_header()
        self.emit(f"scf.forall {header} {{")
        self.region(variables, self.hash, body, self.tally)
        self.emit("}")

    def carry_vector(self):
        """Extract, change, broadcast: what the hoisting of broadcasts looks for."""
        (lower, upper, step), (result, index, carried) = (
            self.bounds("index"),
            (self.name() for _ in range(3)),
        )
        start = self.define(f"vector.from_elements {self.hash}, {self.value('i64')} : {VECTOR}")
        header = f"scf.for {index} = {lower} to {upper} step {step}"
        self.emit(f"{result} = {header} iter_args({carried} = {start}) -> ({VECTOR}) {{")

        def body():
            self.hash = self.define(
                f"vector.extract {carried}[{self.pick(0, 1)}] : i64 from {VECTOR}"
            )
            self.body([(index, "index")], None)

        def ending(hash):
            return (
                f"scf.yield {self.define(f'vector.broadcast {hash} : i64 to {VECTOR}')} : {VECTOR}"
            )

        self.region([(index, "index")], None, body, ending)
        self.emit("}")
        self.hash = self.define(f"vector.reduction <add>, {result} : {VECTOR} into i64")
