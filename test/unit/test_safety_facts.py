"""What an op declares about poison and threads is true, and what it does not declare is unsafe."""

import random
from collections import Counter

import pytest
from samples import sample_modules

import pyopt
from pyopt.dialects import func, linalg
from pyopt.dialects.common.poison import may_be_poison
from pyopt.ir.constants import constant_of
from pyopt.ir.effects import may_make_poison
from pyopt.ir.types import INDEX, FloatType, FunctionType, IntegralType, MemRefType, ShapedType

FLOATS = [0.0, -0.0, 1.5, -3e38, float("inf"), float("nan")]


def sample(type, rng):
    if isinstance(type, ShapedType):
        shape = [size if size >= 0 else 3 for size in type.shape]

        def nested(sizes):
            return (
                [nested(sizes[1:]) for _ in range(sizes[0])] if sizes else sample(type.element, rng)
            )

        return nested(shape)
    if isinstance(type, FloatType):
        return rng.choice(FLOATS)
    half = 1 << type.width - 1
    return rng.choice([0, 1, 2, type.width, half - 1, -half, -1]) if half > 64 else rng.randrange(2)


def is_small(type):
    if not isinstance(type, ShapedType):
        return isinstance(type, (IntegralType, FloatType)) and getattr(type, "width", 1) > 0
    is_plain = not (getattr(type, "layout", None) or getattr(type, "is_scalable", False))
    has_few = type.has_rank and type.rank < 4 and all(size < 9 for size in type.shape)
    return (
        is_plain and has_few and not isinstance(type.element, ShapedType) and is_small(type.element)
    )


def needs_context(op):
    return op.successors or op.definition.symbol_checks or op.definition is linalg.INDEX


def alone(op):
    """A module in which a function returns the results of `op`, and takes what is not constant."""
    module = pyopt.parse("func.func @f() { return }")
    function = module.children()[0]
    block, mapping = function.body.entry, {}
    block.clear()
    for operand in dict.fromkeys(op.operands):
        if constant_of(operand) is None or may_make_poison(operand.op):
            mapping[operand] = block.add_argument(operand.type)
        else:
            block.insert(operand.op.clone(mapping))
    block.insert(copy := op.clone(mapping))
    block.insert(func.RETURN.build(op.loc, copy.results))
    function.attrs["function_type"] = FunctionType.get(block.arg_types, copy.result_types)
    return module, block.arg_types


def holds_poison(value):
    return any(map(holds_poison, value)) if isinstance(value, list) else value is None


def makes_poison(op, rng):
    """None if the interpreter could not run it."""
    module, types = alone(op)
    takes_sizes = any(isinstance(t, ShapedType) and not t.is_static for t in op.result_types)
    outcomes = set()
    for _ in range(12):
        inputs = [rng.randrange(4) if takes_sizes and t is INDEX else sample(t, rng) for t in types]
        try:
            outcomes.add(holds_poison(pyopt.run(module, "f", *inputs)))
        except (pyopt.DiagnosticError, ValueError):
            continue
    return max(outcomes, default=None)


def test_an_op_that_declares_no_poison_makes_none_in_the_interpreter():
    rng, tried, sound, unsound = random.Random(0), Counter(), set(), set()
    for op in [op for module in sample_modules() for op in module.walk()]:
        types = op.operand_types + op.result_types
        if op.regions or needs_context(op) or not op.results or not all(map(is_small, types)):
            continue
        casts_memory = op.definition.dialect == "arith" and isinstance(types[0], MemRefType)
        if casts_memory or not set(op.results).isdisjoint(op.operands):
            continue
        key = op.name, may_make_poison(op)
        if tried[key] < 3 and not any(isinstance(t, MemRefType) and not t.rank for t in types):
            tried[key] += 1
            outcome = makes_poison(op, rng)
            assert not outcome or may_make_poison(op), op.loc
            if outcome is not None:
                (unsound if outcome else sound).add(op.name)
    assert len(sound) > 120
    assert {"arith.shli", "arith.muli", "memref.alloc", "tensor.empty"} <= unsound


@pytest.mark.parametrize(
    ("made", "is_suspect"),
    [
        ("%p = arith.addi %n, %n : index", False),
        ("%p = memref.load %a[] : memref<index>", False),
        ('%p = "my.op"() : () -> index', True),
        ("%p = call @poison() : () -> index", True),
        ("memref.store %bad, %b[] : memref<index>  %p = memref.load %a[] : memref<index>", True),
        ('"my.op"(%a) : (memref<index>) -> ()  %p = memref.load %a[] : memref<index>', True),
        ("%m = memref.get_global @g : memref<index>  %p = memref.load %m[] : memref<index>", True),
        ("memref.store %bad, %a[] : memref<index>  %p = memref.rank %a : memref<index>", False),
    ],
)
def test_poison_is_followed_through_calls_and_memory(made, is_suspect):
    module = pyopt.parse(
        f"""memref.global @g : memref<index>
        func.func @poison() -> index {{ %p = ub.poison : index  return %p : index }}
        func.func @f(%n: index, %a: memref<index>, %b: memref<index>) -> index {{
          %bad = ub.poison : index
          {made}
          return %p : index
        }}""",
        allow_unregistered=True,
    )
    assert may_be_poison(*module.children()[-1].body.entry.terminator.operands) == is_suspect


def is_hoisted(between, *, space="", around="LOOP", linkage="", assume=()):
    type = f"memref<1xi32{space}>"
    loop = f"""scf.for %i = %c0 to %c8 step %c1 {{
      %v = vector.transfer_read %m[%c0], %z {{in_bounds = [true]}} : {type}, vector<1xi32>
      %w = arith.addi %v, %v : vector<1xi32>
      vector.transfer_write %w, %m[%c0] {{in_bounds = [true]}} : vector<1xi32>, {type}
      {between}
    }}"""
    made = f"memref.get_global @g : {type}" if linkage else f"memref.alloc() : {type}"
    module = pyopt.parse(
        f"""memref.global @g : {type}
        func.func private @external()
        func.func @empty() attributes {{llvm.linkage = #llvm.linkage<{linkage or "internal"}>}} {{
          return
        }}
        func.func @f(%z: i32, %flag: memref<i32>) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c8 = arith.constant 8 : index
          %m = {made}
          {around.replace("LOOP", loop)}
          return
        }}""",
        allow_unregistered=True,
    )
    remarks = pyopt.run_pipeline(module, "hoist-vector-transfers", assume=assume)
    return any(remark.message == "read and write hoisted" for remark in remarks)


CALL = "func.call @external() : () -> ()"


@pytest.mark.parametrize("assume", [(), ["no-alias"]])
@pytest.mark.parametrize(
    "barrier",
    [
        "gpu.barrier",
        '"nvvm.barrier0"() : () -> ()',
        '"omp.barrier"() : () -> ()',
        "spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>",
        "%old = memref.atomic_rmw addi %z, %flag[] : (i32, memref<i32>) -> i32",
    ],
)
def test_nothing_is_hoisted_across_a_barrier(barrier, assume):
    assert not is_hoisted(barrier, assume=assume)


def test_a_call_may_wait_for_threads_that_share_a_buffer():
    assert is_hoisted(CALL)
    assert is_hoisted(CALL, around="scf.execute_region { LOOP scf.yield }")
    assert not is_hoisted(CALL, space=", 3")
    assert not is_hoisted(CALL, around="scf.forall (%t) in (2) { LOOP }")
    assert not is_hoisted(CALL, around='"my.threads"() ({ LOOP "my.end"() : () -> () }) : () -> ()')


@pytest.mark.parametrize("linkage", ["internal", "external", "weak", "linkonce", "weak_odr"])
def test_only_a_final_definition_is_trusted(linkage):
    is_final = linkage in ("internal", "external")
    assert is_hoisted("func.call @empty() : () -> ()", linkage=linkage) == is_final
