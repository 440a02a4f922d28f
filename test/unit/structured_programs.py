"""Random structured ops with their producers, and a script that tiles, fuses, pads or vectorizes.

Run `PASSES` on a program. A dynamic size is an argument modulo a small number, so it may be 0.
"""

from random import Random

PASSES = "--transform-interpreter --test-transform-dialect-erase-schedule"
ANY = "!transform.any_op"


def generate(random: Random) -> str:
    return _Program(random).text()


def script(*lines, failures="propagate"):
    """A script of these lines, in which `%root` is the payload and `!any` a handle's type."""
    body = "\n".join(lines).replace("!any", ANY)
    return f"""
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%all: {ANY} {{transform.readonly}}) {{
    transform.sequence %all : {ANY} failures({failures}) {{
    ^bb0(%payload: {ANY}):
      transform.sequence %payload : {ANY} failures(propagate) {{
      ^bb0(%root: {ANY}):
{body}
      }}
    }}
    transform.yield
  }}
}}
"""


def match(name, what):
    """`what` is the name of an op, or of a unit attribute that marks it."""
    test = f'ops{{["{what}"]}}' if "." in what else f"attributes {{{what}}}"
    return f"{name} = transform.structured.match {test} in %root : (!any) -> !any"


def tile(result, target, sizes, how="tile_using_for", more=""):
    """`result#0` is the tiled op, and `result#1` the outermost loop."""
    count = 2 if "forall" in how + more else 1 + sum(size != 0 for size in sizes)
    keyword = "" if "num_threads" in how else "tile_sizes"
    head, _, keyword = f"{how} {keyword}".partition(" ")
    types = ", ".join(["!any"] * count)
    return (
        f"{result}:{count} = transform.structured.{head} {target} {keyword} {sizes} {more}"
        f" : (!any) -> ({types})"
    )


class _Size:
    """The extent of a loop: at most `most`, and dynamic if `name` is a value."""

    def __init__(self, most, name=None):
        self.most, self.name = most, name

    @property
    def stated(self):
        return "?" if self.name else str(self.most)

    def __str__(self):
        return self.name or str(self.most)


class _Program:
    def __init__(self, random):
        self.random = random
        self.element = random.choice(["i32", "i32", "f32"])
        self.on_memrefs = random.random() < 0.15
        self.is_static = random.random() < 0.45
        self.arguments, self.lines = [], []

    def text(self):
        sizes = [self.size() for _ in range(self.random.choice([1, 2, 2, 3, 3]))]
        results = self.generic(sizes, depth=2, mark="target")
        names, types = (", ".join(column) for column in zip(*results)) if results else ("", "")
        body = "\n  ".join([*self.lines, f"return {names} : {types}" if results else "return"])
        function = f"func.func @f({', '.join(self.arguments)}) -> ({types}) {{\n  {body}\n}}"
        return function + script(*self.transforms(sizes), failures="suppress")

    # The payload

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def argument(self, type):
        self.arguments.append(f"%a{len(self.arguments)}: {type}")
        return f"%a{len(self.arguments) - 1}"

    def size(self):
        most = self.random.choice([1, 2, 3, 4, 5])
        if self.is_static or self.on_memrefs or self.random.random() < 0.4:
            return _Size(most)
        modulus = self.emit(f"arith.constant {most + 1} : index")
        return _Size(most, self.emit(f"arith.remui {self.argument('index')}, {modulus} : index"))

    def type(self, shape):
        kind = "memref" if self.on_memrefs else "tensor"
        return f"{kind}<{''.join(size.stated + 'x' for size in shape)}{self.element}>"

    def given(self, shape):
        whole = self.type([_Size(size.most) for size in shape])
        name = self.argument(whole)
        if whole == self.type(shape):
            return name
        place = f"{[0] * len(shape)} [{', '.join(map(str, shape))}] {[1] * len(shape)}"
        return self.emit(f"tensor.extract_slice {name}{place} : {whole} to {self.type(shape)}")

    def tensor(self, shape, depth):
        """A value of this shape, which a producer may make."""
        kinds = [self.filled, self.computed, self.computed, self.padded, self.unpacked]
        if self.on_memrefs or not depth or not shape or self.random.random() < 0.45:
            return self.given(shape)
        return self.random.choice(kinds)(shape, depth - 1)

    def filled(self, shape, depth):
        value, dest, type = self.argument(self.element), self.given(shape), self.type(shape)
        return self.emit(
            f"linalg.fill {{producer}} ins({value} : {self.element}) "
            f"outs({dest} : {type}) -> {type}"
        )

    def computed(self, shape, depth):
        sizes = [*shape, self.size()] if self.random.random() < 0.25 else shape
        return self.generic(sizes, depth, "producer", kept=list(range(len(shape))))[0][0]

    def padded(self, shape, depth):
        lows = [0 if size.name else self.random.randint(0, size.most) // 2 for size in shape]
        highs = [0 if s.name else self.random.randrange(s.most - n) for s, n in zip(shape, lows)]
        inner = [s if s.name else _Size(s.most - n - m) for s, n, m in zip(shape, lows, highs)]
        indices = ", ".join(f"%p{axis}: index" for axis in range(len(shape)))
        return self.emit(
            f"tensor.pad {self.given(inner)} low{lows} high{highs} {{ ^bb0({indices}): "
            f"tensor.yield {self.argument(self.element)} : {self.element} }} {{producer}}"
            f" : {self.type(inner)} to {self.type(shape)}"
        )

    def unpacked(self, shape, depth):
        axis, size = self.random.randrange(len(shape)), self.random.choice([2, 3])
        if shape[axis].name:
            return self.given(shape)
        tiles = _Size(-(-shape[axis].most // size))
        packed = [*shape[:axis], tiles, *shape[axis + 1 :], _Size(size)]
        tiling = f"inner_dims_pos = [{axis}] inner_tiles = [{size}]"
        source = self.given(packed)
        if self.random.random() < 0.5:
            padding = f"padding_value({self.argument(self.element)} : {self.element})"
            source = self.emit(
                f"linalg.pack {self.given(shape)} {padding} {tiling} into {source} {{producer}}"
                f" : {self.type(shape)} -> {self.type(packed)}"
            )
        return self.emit(
            f"linalg.unpack {source} {tiling} into {self.given(shape)} {{producer}}"
            f" : {self.type(packed)} -> {self.type(shape)}"
        )

    def subscripts(self, sizes, is_whole):
        """The subscripts of an operand, and its shape."""
        random, count = self.random, len(sizes)
        loops = random.sample(range(count), count if is_whole else random.randint(0, count))
        subscripts, shape = [f"d{k}" for k in loops], [sizes[k] for k in loops]
        if loops and not is_whole and random.random() < 0.25:
            first, other = loops[0], random.randrange(count)
            last = sizes[first].most - 1
            subscripts[0], most = random.choice(
                [
                    (f"d{first} + d{other}", last + sizes[other].most),
                    (f"d{first} * 2 + d{other} + 1", 2 * last + sizes[other].most + 1),
                    (f"d{first} mod 2", 2),
                    (f"{last} - d{first}", last + 1),
                    ("0", 2),
                ]
            )
            shape[0] = _Size(most)
        return subscripts, shape

    def generic(self, sizes, depth, mark, kept=None):
        random, count = self.random, len(sizes)
        ins = [self.subscripts(sizes, is_whole=not k) for k in range(random.randint(1, 3))]
        outs = [
            self.subscripts(sizes, random.random() < 0.5)
            for _ in range(random.choice([1, 1, 1, 2]))
        ]
        if kept is not None:
            outs[0] = [f"d{k}" for k in kept], [sizes[k] for k in kept]
        operands = [(self.tensor(shape, depth), self.type(shape)) for _, shape in ins + outs]
        dims = ", ".join(f"d{k}" for k in range(count))
        maps = ", ".join(f"affine_map<({dims}) -> ({', '.join(s)})>" for s, _ in ins + outs)
        kinds = ", ".join(
            '"parallel"' if f"d{k}" in outs[0][0] else '"reduction"' for k in range(count)
        )
        groups = [
            f"{word}({', '.join(n for n, _ in group)} : {', '.join(t for _, t in group)})"
            for word, group in [("ins", operands[: len(ins)]), ("outs", operands[len(ins) :])]
        ]
        types = [] if self.on_memrefs else [type for _, type in operands[len(ins) :]]
        text = (
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"{' '.join(groups)} attrs = {{{mark}}} {{ {self.body(sizes, len(ins), len(outs))} }}"
        )
        name = f"%v{len(self.lines)}"
        self.lines.append(
            f"{name}:{len(types)} = {text} -> ({', '.join(types)})" if types else text
        )
        return [(f"{name}#{number}", type) for number, type in enumerate(types)]

    def body(self, sizes, ins, outs):
        random, type = self.random, self.element
        names = [f"%x{k}" for k in range(ins + outs)]
        lines = [f"^bb0({', '.join(f'{name}: {type}' for name in names)}):"]
        add, mul, sub, most = (
            ("addi", "muli", "subi", "maxsi")
            if type == "i32"
            else ("addf", "mulf", "subf", "maximumf")
        )

        def emit(text):
            lines.append(f"%y{len(lines)} = {text}")
            return f"%y{len(lines) - 1}"

        value = names[0]
        for name in names[1:ins]:
            kind = random.choice(
                [add, mul, mul, sub, *["divsi"] * (type == "i32" and random.random() < 0.4)]
            )
            value = emit(f"arith.{kind} {value}, {name} : {type}")
        if random.random() < 0.3:
            loop = random.randrange(len(sizes))
            index = emit(f"linalg.index {loop} : index")
            if random.random() < 0.5:
                table = f"tensor<2x{2 * sizes[loop].most}x{type}>"
                row = emit(f"arith.constant {random.randrange(2)} : index")
                index = emit(f"arith.addi {index}, {random.choice([index, row])} : index")
                extra = emit(f"tensor.extract {self.argument(table)}[{row}, {index}] : {table}")
            else:
                extra = emit(f"arith.index_cast {index} : index to i32")
                extra = extra if type == "i32" else emit(f"arith.sitofp {extra} : i32 to f32")
            value = emit(f"arith.{add} {value}, {extra} : {type}")
        yielded = []
        for running in names[ins:]:
            kind = random.choice([add, add, add, most, sub, None])
            yielded.append(emit(f"arith.{kind} {running}, {value} : {type}") if kind else value)
            value = yielded[-1] if random.random() < 0.2 else value
        return " ".join([*lines, f"linalg.yield {', '.join(yielded)} : {', '.join([type] * outs)}"])

    # The script

    def transforms(self, sizes):
        random = self.random
        tiles = [random.choice([0, 1, 2, 2, 3]) for _ in sizes]
        tiles[random.randrange(len(tiles))] = random.choice([1, 2, 3])
        order = random.sample(range(len(sizes)), len(sizes))
        lanes = [tile or size.most for tile, size in zip(tiles, sizes)]
        zero = f"0 : {self.element}" if self.element == "i32" else "0.0 : f32"
        vectorize = (
            "transform.structured.vectorize {} vector_sizes {} {{vectorize_nd_extract{}}} : !any"
        )
        named = random.choice(["", ", create_named_contraction"])
        function = match("%f", "func.func")
        children = (
            "%g = transform.structured.vectorize_children_and_apply_patterns %f "
            "{vectorize_nd_extract, vectorize_padding} : (!any) -> !any"
        )
        pad = (
            f"%p:3 = transform.structured.pad %t#0 {{padding_values = [{', '.join([zero] * 5)}], "
            f"padding_dimensions = {order[: random.randint(1, 3)]}}} : (!any) -> (!any, !any, !any)"
        )
        fuse_into = [
            match("%producers", "producer"),
            "%into:2 = transform.structured.fuse_into_containing_op %producers into %t#1"
            " : (!any, !any) -> (!any, !any)",
        ]

        def run(name):
            return f'%h = transform.apply_registered_pass "{name}" to %f : (!any) -> !any'

        tiled = tile("%t", "%op", tiles)
        some_producers = [
            match("%p", "producer"),
            "%q:2 = transform.split_handle %p "
            "{overflow_result = 1, fail_on_payload_too_small = false} : (!any) -> (!any, !any)",
        ]
        return [
            match("%op", "target"),
            *random.choice(
                [
                    [tile("%t", "%op", tiles, more=f"interchange = {order}")],
                    [tile("%t", "%op", tiles, "tile_using_forall"), *fuse_into],
                    [tile("%t", "%op", tiles, "tile_using_forall num_threads"), *fuse_into],
                    [tiled, *fuse_into],
                    [tile("%t", "%op", tiles, "fuse", f"interchange {order} {{apply_cleanup}}")],
                    [tile("%t", "%op", tiles, "fuse", "{use_forall}")],
                    [
                        f"%t = transform.structured.interchange %op "
                        f"iterator_interchange = {order} : (!any) -> !any"
                    ],
                    [tiled, pad, function, children],
                    [
                        vectorize.format(
                            "%op", [size.most + random.randint(-1, 2) for size in sizes], named
                        )
                    ],
                    [function, children],
                    [
                        tiled,
                        vectorize.format("%t#0", lanes, named),
                        function,
                        "transform.apply_cse to %f : !any",
                        match("%loops", "scf.for"),
                        "transform.apply_licm to %loops : !any",
                        run("loop-invariant-subset-hoisting"),
                    ],
                    [function, run("linalg-fuse-elementwise-ops")],
                    [
                        *some_producers,
                        tile(
                            "%t",
                            "%q#0",
                            tiles[:1] if tiles[0] else [2],
                            random.choice(["tile_using_for", "tile_using_forall num_threads"]),
                        ),
                    ],
                    [*some_producers, vectorize.format("%q#0", [5] * len(sizes), "")],
                ]
            ),
        ]
