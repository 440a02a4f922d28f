"""Small functions, each of a form that one pass looks for and that larger programs seldom have."""

from random import Random

from vector_lowering_programs import Function, multi_reduction

INTEGER_OPS = "ceildivsi ceildivui floordivsi maxsi maxui minsi minui addi muli shrsi xori"
FLOAT_OPS = "maximumf minimumf maxnumf minnumf addf mulf divf"
INDEX_OPS = "add sub mul ceildivs ceildivu floordivs maxs maxu mins minu rems remu and shru"
BUFFER = "memref<4xindex>"


def _chain(f, dialect, names, type, suffix):
    value = f.arg(type)
    for name in f.random.choices(names.split(), k=f.random.randint(1, 2)):
        last = f"{dialect}.{name} {value}, {f.arg(type)}{suffix}"
        value = f.op(last)
    f.lines.pop()
    return last, type


def _constant(f, *numbers):
    return f.op(f"arith.constant {f.random.choice(numbers)} : index")


def arithmetic(f):
    names, element = f.random.choice(
        [(INTEGER_OPS, "i8"), (INTEGER_OPS, "i64"), (FLOAT_OPS, "f32")]
    )
    type = f.random.choice(["{}", "vector<2x{}>", "tensor<2x{}>", "tensor<2x1x{}>"]).format(element)
    return _chain(f, "arith", names, type, f" : {type}")


def indices(f):
    return _chain(f, "index", INDEX_OPS, "index", "")


def math(f):
    type = f.random.choice(["f32", "f64", "vector<2xf32>"])
    name = f.random.choice(["absf", "ceil", "floor", "round", "roundeven", "sqrt", "trunc"])
    return f"math.{name} {f.arg(type)} : {type}", type


def complex_numbers(f):
    type = "complex<f64>"
    z, w = (f.op(f"complex.create {f.arg('f64')}, {f.arg('f64')} : {type}") for _ in range(2))
    result = f.op(f"complex.{f.random.choice(['add', 'sub'])} {z}, {w} : {type}")
    return f"complex.{f.random.choice(['re', 'im'])} {result} : {type}", "f64"


def poison(f):
    type = f.random.choice(["i8", "index", "vector<2xf32>"])
    value = f.op(f"ub.poison : {type}")
    return f"arith.select {f.arg('i1')}, {value}, {f.arg(type)} : {type}", type


def casts(f):
    cast = "builtin.unrealized_conversion_cast"
    wide = f.op(f"{cast} {f.arg('index')} : index to i64")
    return f"{cast} {wide} : i64 to index", "index"


def masked_read(f):
    size = f.random.randint(1, 4)
    type, source = f"vector<{size}xi32>", "memref<5xi32>"
    read = f"vector.transfer_read {f.arg(source)}[{f.index(5)}], {f.arg('i32')} : {source}, {type}"
    return f.masked(read, [size], type), type


def reshape(f):
    rows = f.random.choice([1, 2, 3, 6])
    shape, view = f.op("memref.alloca() : memref<2xindex>"), "memref<?x?xi32>"
    for dim, size in enumerate([rows, 6 // rows]):
        place = f"{shape}[{_constant(f, dim)}] : memref<2xindex>"
        f.lines.append(f"memref.store {_constant(f, size)}, {place}")
    types = f"(memref<6xi32>, memref<2xindex>) -> {view}"
    result = f.op(f"memref.reshape {f.arg('memref<6xi32>')}({shape}) : {types}")
    return f"memref.load {result}[{f.index(rows)}, {f.index(6 // rows)}] : {view}", "i32"


def _filled(f):
    buffer = f.op(f"memref.alloc() : {BUFFER}")
    f.lines.append(f"linalg.fill ins({f.arg('index')} : index) outs({buffer} : {BUFFER})")
    return buffer


def realloc(f):
    type, old, one = "memref<?xindex>", _filled(f), _constant(f, 1)
    size = f.op(f"arith.addi {f.index(7)}, {one} : index")
    new = f.op(f"memref.realloc {old}({size}) : {BUFFER} to {type}")
    return f"memref.load {new}[{_constant(f, 0)}] : {type}", "index"


def late_dealloc(f):
    first = _filled(f)
    x = f.op(f"memref.load {first}[{f.index(4)}] : {BUFFER}")
    second = _filled(f)
    if f.maybe():
        second = f.op(f"bufferization.clone {second} : {BUFFER} to {BUFFER}")
    either = f.op(f"arith.select {f.arg('i1')}, {first}, {second} : {BUFFER}")
    y = f.op(f"memref.load {f.random.choice([second, either])}[{f.index(4)}] : {BUFFER}")
    total = f.op(f"arith.addi {x}, {y} : index")
    f.lines += [f"memref.dealloc {buffer} : {BUFFER}" for buffer in f.shuffled([first, second])]
    return f"arith.muli {total}, {x} : index", "index"


def _range(f, name):
    lower, upper = (f.index(5) if f.maybe() else _constant(f, n) for n in (0, 4))
    return f"{name} = {lower} to {upper} step {_constant(f, 1, 2, 3)}"


def _record(out, *values):
    """Hashes the values into a buffer, so that their order shows."""
    steps = [f"%h0 = affine.load {out}[0] : {BUFFER}", "%base = arith.constant 31 : index"]
    for n, value in enumerate(values):
        steps.append(f"%m{n} = arith.muli %h{n}, %base : index")
        steps.append(f"%h{n + 1} = arith.addi %m{n}, {value} : index")
    return "\n".join([*steps, f"affine.store %h{len(values)}, {out}[0] : {BUFFER}"])


def perfect_nest(f):
    outer, inner = _range(f, "%i"), _range(f, "%j")
    return (f"scf.for {outer} {{ scf.for {inner} {{ {_record(f.arg(BUFFER), '%i', '%j')} }} }}",)


def scaled_index(f):
    bounds, op, by = _range(f, "%i"), f.random.choice(["addi", "muli"]), _constant(f, 1, 2, 5)
    body = f"%x = arith.{op} %i, {by} : index\n{_record(f.arg(BUFFER), '%x')}"
    return (f"scf.for {bounds} {{ {body} }}",)


def producer_and_consumer(f):
    local, index = f.op(f"memref.alloc() : {BUFFER}"), f.random.choice(["%j", "%j", "3 - %j"])
    return (
        f"""affine.for %i = 0 to 4 {{ affine.store %i, {local}[%i] : {BUFFER} }}
        affine.for %j = 0 to {f.random.randint(3, 4)} {{
          %x = affine.load {local}[{index}] : {BUFFER}
          affine.store %x, {f.arg(BUFFER)}[%j] : {BUFFER}
        }}""",
    )


def local_buffer(f):
    header = f.random.choice([f"scf.for {_range(f, '%i')}", f"scf.if {f.arg('i1')}"])
    return (
        f"""{header} {{
          %local = memref.alloc() : {BUFFER}
          affine.store {f.arg("index")}, %local[1] : {BUFFER}
          %x = affine.load %local[1] : {BUFFER}
          {_record(f.arg(BUFFER), "%x")}
        }}""",
    )


def counting_while(f):
    start, limit, step = f.index(3), f.index(9), _constant(f, 1, 2, 3)
    return (
        f"""scf.while (%i = {start}) : (index) -> index {{
      %more = arith.cmpi slt, %i, {limit} : index
      scf.condition(%more) %i : index
    }} do {{
    ^bb0(%j: index):
      {_record(f.arg(BUFFER), "%j")}
      %next = arith.addi %j, {step} : index
      scf.yield %next : index
    }}""",
        "index",
    )


def short_loop(f):
    zero, one, out = _constant(f, 0), _constant(f, 1), f.arg(BUFFER)
    limit = f.op(f"affine.min affine_map<(n) -> ({f.random.randint(1, 4)}, n)>({f.arg('index')})")
    bounds = f.random.choice(
        ["for %i = {} to {} step {}", "parallel (%i) = ({}) to ({}) step ({})"]
    )
    return (f"scf.{bounds.format(zero, limit, one)} {{ memref.store %i, {out}[%i] : {BUFFER} }}",)


def full_tiles(f):
    size, tiles = f.random.randint(2, 4), f.random.randint(2, 3)
    zero, step = _constant(f, 0), _constant(f, size)
    upper = _constant(f, size * tiles, size * tiles, size * tiles - 1)
    return (
        f"""scf.for %i = {zero} to {upper} step {step} {{
          %size = affine.min affine_map<(i)[n] -> ({size}, n - i)>(%i)[{upper}]
          {_record(f.arg(BUFFER), "%size")}
        }}""",
    )


def forall(f):
    out, upper = f.arg(BUFFER), f.index(5)
    return (f"scf.forall (%i) in ({upper}) {{ memref.store %i, {out}[%i] : {BUFFER} }}",)


def digits(f):
    basis = f"({f.random.randint(1, 4)}, {f.random.choice(['3', '8', f.index(5)])})"
    if f.maybe():
        return f"affine.linearize_index [{f.index(4)}, {f.index(3)}] by {basis} : index", "index"
    return (
        f"affine.delinearize_index {f.arg('index')} into {basis} : index, index",
        "index",
        "index",
    )


def carried_slice(f):
    whole, part = "tensor<4xi32>", "tensor<2xi32>"
    read, written = (f"%t[{f.random.choice([1, 1, 1, 2])}] [2] [1]" for _ in range(2))
    return (
        f"""scf.for {_range(f, "%i")} iter_args(%t = {f.arg(whole)}) -> {whole} {{
      %old = tensor.extract_slice {read} : {whole} to {part}
      %new = arith.addi %old, {f.arg(part)} : {part}
      %next = tensor.insert_slice %new into {written} : {part} into {whole}
      scf.yield %next : {whole}
    }}""",
        whole,
    )


def read_of_slice(f):
    whole, part, padding = "tensor<6xi32>", "tensor<3xi32>", f.arg("i32")
    slice = f.op(f"tensor.extract_slice {f.arg(whole)}[{f.index(3)}] [3] [1] : {whole} to {part}")
    options = f.random.choice(["", "{in_bounds = [true]}", "{in_bounds = [true]}"])
    read = f"vector.transfer_read {slice}[{f.index(3)}], {padding} {options}"
    return f"{read} : {part}, vector<2xi32>", "vector<2xi32>"


def filled_slice(f):
    whole, part = "tensor<4xi32>", "tensor<2xi32>"
    dest, offset, empty = f.arg(whole), f.index(3), f.op(f"tensor.empty() : {part}")
    filled = f.op(f"linalg.fill ins({f.arg('i32')} : i32) outs({empty} : {part}) -> {part}")
    return (
        f"tensor.insert_slice {filled} into {dest}[{offset}] [2] [1] : {part} into {whole}",
        whole,
    )


FAMILIES = [
    arithmetic,
    indices,
    math,
    complex_numbers,
    poison,
    reshape,
    realloc,
    late_dealloc,
    perfect_nest,
    local_buffer,
    counting_while,
    short_loop,
    full_tiles,
    forall,
    digits,
    carried_slice,
    read_of_slice,
    filled_slice,
    casts,
    scaled_index,
    producer_and_consumer,
    multi_reduction,
    masked_read,
]


def generate(random: Random) -> str:
    """Half of the families, so that a pass seldom has to wait for its own."""
    families = random.sample(FAMILIES, len(FAMILIES) // 2)
    return "".join((f := Function(random)).text(family.__name__, *family(f)) for family in families)
