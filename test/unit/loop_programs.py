"""Writes random loop programs: nests of every kind of loop, around arithmetic, memory and vectors.

Whatever a program computes goes into a running hash, a buffer or an external call, so that a
rewrite that changes any of it shows. Most accesses are in bounds, but not all.
"""

from program_statements import DEEPEST, VECTOR, Statements
from program_values import WIDTHS

TENSOR = "tensor<4xi64>"
HEADER = """\
memref.global "private" @table : memref<8xi64> = dense<[3, 1, 4, 1, 5, 9, 2, 6]>
func.func private @observe(i64)
func.func private @bump(%by: i64) -> i64 {{
  %first = arith.constant 0 : index
  %table = memref.get_global @table : memref<8xi64>
  %old = memref.atomic_rmw addi %by, %table[%first] : (i64, memref<8xi64>) -> i64
  return %old : i64
}}
func.func @kernel(%a: {0}, %b: {0}, %c: {0}, %n: index, %m: index, %x: {1}, %y: {1}) -> i64 {{"""


def write_program(random):
    return Writer(random).program()


class Writer(Statements):
    def program(self):
        self.emit("%table = memref.get_global @table : memref<8xi64>")
        self.statements(0, 2)
        self.loop()
        self.statements(0, 1)
        self.emit(f"return {self.hash} : i64")
        constants = [f"  {name} = arith.constant {text}" for text, name in self.constants.items()]
        return "\n".join([HEADER.format(self.type, self.memref), *constants, *self.lines, "}\n"])

    def loop(self):
        kinds = [self.scf_for] * 5 + [self.affine_for] * 3 + [self.scf_while, self.parallel]
        kinds += [self.carry_vector, self.carry_several, self.tile]
        kinds += [self.pick(self.affine_parallel, self.shared_output)]
        self.pick(*kinds, *[self.forall] * (not self.is_parallel))()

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
                self.values = [value for value in self.values if value[0] != name]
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

    def parallel_ranges(self):
        ranges = [self.bounds("index") for _ in range(self.pick(1, 1, 2))]
        names = [self.name() for _ in ranges]
        lowers, uppers, steps = (", ".join(column) for column in zip(*ranges))
        return f"({', '.join(names)}) = ({lowers}) to ({uppers}) step ({steps})", names

    def parallel_body(self, variables):
        def body():
            self.is_parallel = True
            self.body(variables, None)

        return body

    def parallel(self):
        header, names = self.parallel_ranges()
        if not self.is_parallel and self.chance(2):
            self.unordered(f"scf.parallel {header}", names)
            return
        variables = [(name, "index") for name in names]
        body = self.parallel_body(variables)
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
        header, names = self.parallel_ranges()
        self.unordered(f"scf.forall {header}", names)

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

    def tile(self):
        """A loop up to an `affine.min`: what specialization looks for."""
        limit = f"affine_map<(d0) -> ({self.pick(2, 4)}, d0)>({self.value('index')})"
        size, index = self.define(f"affine.min {limit}", "index"), self.name()
        zero, one = self.constant(0, "index"), self.constant(1, "index")
        if self.is_parallel or self.chance(2):
            header, variable = f"scf.for {index} = {zero} to {size} step {one}", (index, "index")
            self.counted_loop(header, "", "scf", variable, lambda: self.body([variable], None))
        else:
            self.unordered(f"scf.parallel ({index}) = ({zero}) to ({size}) step ({one})", [index])

    def unordered(self, header, names):
        """Its iterations add to the table, or else are another such loop."""
        variables = [(name, "index") for name in names]

        def inner_loop():
            ranges, inner_names = self.parallel_ranges()
            self.unordered(f"scf.parallel {ranges}", inner_names)

        self.emit(f"{header} {{")
        if self.depth < DEEPEST - 1 and self.chance(4):
            self.region(variables, self.hash, inner_loop, lambda _: "")
        else:
            self.region(variables, self.hash, self.parallel_body(variables), self.tally)
        self.emit("}")

    def affine_parallel(self):
        index, result = self.name(), self.name()
        lower, upper = self.pick("0", "2", "symbol(%m)"), self.pick("5", "symbol(%n)")
        header = f"affine.parallel ({index}) = ({lower}) to ({upper}) step ({self.pick(1, 2, 3)})"
        self.emit(f'{result} = {header} reduce ("addi") -> i64 {{')
        variables = [(index, "index")]
        self.region(
            variables, self.hash, self.parallel_body(variables), "affine.yield {} : i64".format
        )
        self.emit("}")
        self.mix(result, "i64")

    def shared_output(self):
        """Each thread fills one element."""
        index, shared, result = (self.name() for _ in range(3))
        start, part = self.define(f"tensor.splat {self.hash} : {TENSOR}"), "tensor<1xi64>"
        header = f"scf.forall ({index}) in ({self.pick(0, 1, 3, '%n')})"
        self.emit(f"{result} = {header} shared_outs({shared} = {start}) -> {TENSOR} {{")

        def ending(hash):
            element = self.define(f"tensor.splat {hash} : {part}")
            place = f"{shared}[{index}] [1] [1] : {part} into {TENSOR}"
            return (
                f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {element} into {place} }}"
            )

        variables = [(index, "index")]
        self.region(variables, self.hash, self.parallel_body(variables), ending)
        self.emit("}")
        self.mix(self.define(f"tensor.extract {result}[{self.address()}] : {TENSOR}"), "i64")

    def carry_several(self):
        """Yields its carried values in another order, or a value from outside."""
        index, first, second, result = (self.name() for _ in range(4))
        if self.chance(2):
            dialect, range_ = "affine", f"{self.pick(0, 1)} to {self.pick('%n', 1, 5)}"
        else:
            dialect, range_ = "scf", "{} to {} step {}".format(*self.bounds("index"))
        outside = self.value("i64")
        starts = f"iter_args({first} = {self.hash}, {second} = {outside}) -> (i64, i64)"
        self.emit(f"{result}:2 = {dialect}.for {index} = {range_} {starts} {{")

        def ending(hash):
            pair = self.pick((second, hash), (hash, first), (second, first), (hash, outside))
            return f"{dialect}.yield {', '.join(pair)} : i64, i64"

        variables = [(index, "index"), (second, "i64")]
        self.region(variables, first, lambda: self.body(variables, None), ending)
        self.emit("}")
        self.hash = f"{result}#0"
        self.mix(f"{result}#1", "i64")
