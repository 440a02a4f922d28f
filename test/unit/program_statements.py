"""The second layer of `loop_programs`: all that a loop's body does, but for other loops."""

from program_values import Values

TOTAL_OPS = "addi subi muli andi ori xori minsi maxsi minui maxui"
PARTIAL_OPS = "divsi divui remsi remui ceildivsi ceildivui floordivsi shli shrsi shrui"
INDEX_OPS = "add sub mul and or xor mins maxu divs remu ceildivs ceildivu floordivs shl shrs"
VECTOR = "vector<2xi64>"
DEEPEST = 3


class Statements(Values):
    def statements(self, least, most):
        for _ in range(self.random.randint(least, most)):
            kinds = [self.arithmetic, self.arithmetic, self.select, self.affine_value]
            kinds += [self.pick(self.index_arithmetic, self.floats, self.digits, self.tensors)]
            kinds += [self.maybe_poison] * self.chance(2)
            if not self.is_parallel:
                kinds += [self.load, self.store, self.transfers, self.transfers]
                kinds += [self.affine_access, self.lane]
                kinds += [self.pick(self.subview, self.call, self.inner_call)]
            if self.depth < DEEPEST:
                branches = [self.branch] * 3 + [self.switch, self.affine_branch, self.early_exit]
                kinds += [self.pick(*branches), self.loop]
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

    def switch(self):
        selector, result = self.value("index"), self.name()
        self.emit(f"{result} = scf.index_switch {selector} -> i64")
        for label in [f"case {self.pick(0, 1)}", f"case {self.pick(2, 2**32)}", "default"]:
            self.emit(f"{label} {{")
            self.region([], self.hash, lambda: self.statements(0, 1), "scf.yield {} : i64".format)
            self.emit("}")
        self.hash = result

    def affine_branch(self):
        constraint = self.pick("d0 - s0 >= 0", "s0 - d0 - 2 >= 0", "d0 mod 2 == 0", "d0 - 1 == 0")
        operands, result = f"({self.pick('%n', *self.affine_dims)})[%m]", self.name()
        self.emit(f"{result} = affine.if affine_set<(d0)[s0] : ({constraint})>{operands} -> i64 {{")
        self.region([], self.hash, lambda: self.statements(1, 2), "affine.yield {} : i64".format)
        self.emit(f"}} else {{ affine.yield {self.hash} : i64 }}")
        self.hash = result

    def early_exit(self):
        """A region of several blocks."""
        condition, result = self.condition(), self.name()
        self.emit(f"{result} = scf.execute_region -> i64 {{")
        work, end, last = f"^work{self.count}", f"^end{self.count}", self.name()
        self.emit(f"cf.cond_br {condition}, {end}({self.hash} : i64), {work}")
        self.emit(f"{work}:")
        self.region([], self.hash, lambda: self.statements(1, 2), f"cf.br {end}({{}} : i64)".format)
        self.emit(f"{end}({last}: i64): scf.yield {last} : i64 }}")
        self.hash = result

    def index_arithmetic(self):
        operands = f"{self.value('index')}, {self.value('index')}"
        self.mix(self.define(f"index.{self.pick(*INDEX_OPS.split())} {operands}", "index"), "index")

    def floats(self):
        x, y = (self.define(f"arith.sitofp {self.value('i64')} : i64 to f32") for _ in range(2))
        result = self.define(f"arith.{self.pick('addf', 'subf', 'mulf', 'maxnumf')} {x}, {y} : f32")
        self.mix(self.define(f"arith.cmpf {self.pick('olt', 'ueq')}, {result}, {x} : f32"), "i1")

    def digits(self):
        first, second = (self.pick(2, 3, 4, 1, "%m") for _ in range(2))
        index, digits = self.value("index"), self.name()
        basis = f"({first}, {second}) : index"
        self.emit(f"{digits}:3 = affine.delinearize_index {index} into {basis}, index, index")
        order = ", ".join(f"{digits}#{k}" for k in self.pick((0, 1, 2), (0, 1, 2), (2, 0, 1)))
        self.mix(self.define(f"affine.linearize_index [{order}] by {basis}", "index"), "index")

    def tensors(self):
        size, type = self.pick("%n", self.constant(4, "index")), "tensor<?xi64>"
        filled = self.define(f"tensor.splat {self.value('i64')}[{size}] : {type}")
        changed = self.define(f"tensor.insert {self.hash} into {filled}[{self.address()}] : {type}")
        self.mix(self.define(f"tensor.extract {changed}[{self.address()}] : {type}", "i64"), "i64")

    def maybe_poison(self):
        """It goes into no hash, so it harms only a program that comes to branch on it."""
        if self.is_parallel or self.chance(2):
            pair = self.define("vector.from_elements %n, %m : vector<2xindex>")
            lane = self.pick("%n", "%m")
            self.define(f"vector.extract {pair}[{lane}] : index from vector<2xindex>", "index")
            return
        cell = self.define("memref.alloca() : memref<index>")
        self.emit(f"scf.if {self.condition()} {{ memref.store %n, {cell}[] : memref<index> }}")
        self.define(f"memref.load {cell}[] : memref<index>", "index")

    def inner_call(self):
        """The callee writes to the table, which it is not given."""
        self.mix(self.define(f"func.call @bump({self.value('i64')}) : (i64) -> i64", "i64"), "i64")
