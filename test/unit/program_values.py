"""The first layer of `loop_programs`: lines of text, what is in scope, and random values."""

WIDTHS = {"i1": 1, "i4": 4, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"


class Values:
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
