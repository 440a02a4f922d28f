"""One-Shot Bufferize keeps the values of tensor programs, and copies only where it must."""

from random import Random

import pytest
from buffer_execution import BOUNDARIES, ONE_SHOT, assert_same_main, remarks_of, run_counting
from execution import parse, transformed
from tensor_programs import HASH, T, generate

from pyopt.execute.interpreter.api import run
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.output import print_op

INPUTS = [(0, True), (2, False), (-1, True)]
DEALLOCATE = "--ownership-based-buffer-deallocation"
PIPELINES = [
    "--bufferize",
    f"{ONE_SHOT} {DEALLOCATE}",
    f"--one-shot-bufferize='{BOUNDARIES} analysis-heuristic=fuzzer analysis-fuzzer-seed=7' "
    f"{DEALLOCATE} --convert-bufferization-to-memref",
    f"--eliminate-empty-tensors --one-shot-bufferize='{BOUNDARIES} analysis-heuristic=top-down' "
    "--buffer-hoisting --buffer-loop-hoisting --buffer-deallocation-pipeline",
    f"--one-shot-bufferize='{BOUNDARIES} analysis-heuristic=bottom-up-from-terminators' "
    f"--drop-equivalent-buffer-results {DEALLOCATE} --buffer-deallocation-simplification",
    f"--empty-tensor-to-alloc-tensor --one-shot-bufferize='{BOUNDARIES} copy-before-write' "
    f"{DEALLOCATE}=private-function-dynamic-ownership",
]


@pytest.mark.parametrize("seed", range(72))
def test_generated_programs_keep_their_values_and_free_every_buffer(seed):
    text = assert_same_main(generate(Random(seed)), PIPELINES[seed % 6], INPUTS, leaks=0)
    assert "tensor<4xi64>" not in text.partition("func.func")[2]


def program(body, callees=""):
    """`body` makes `%r` of `%t`, which may be written in place, and of `%empty`."""
    return f"""{HASH} {callees}
    func.func @main(%n: index, %c: i1) -> i64 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %trips = arith.remui %n, %c2 : index
      %five = arith.constant 5 : i64
      %six = arith.constant 6 : i64
      %empty = tensor.empty() : {T}
      %t = tensor.from_elements %five, %six, %six, %five : {T}
      {body}
      %h = func.call @hash(%r, %five) : ({T}, i64) -> i64
      return %h : i64
    }}""".replace("!T", T).replace("!H", "tensor<2xi64>")


# On each of these, an operand in place would give another value.
CONFLICTS = {
    "a loop's undefined init is also written in its body": """
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %empty) -> !T {
        %x = linalg.fill ins(%five : i64) outs(%a : !T) -> !T
        %y = linalg.fill ins(%six : i64) outs(%empty : !T) -> !T
        %e = tensor.extract %y[%c0] : !T
        %z = tensor.insert %e into %x[%c1] : !T
        scf.yield %z : !T
      }""",
    "a loop yields one new tensor twice": """
      %p:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t, %b = %t) -> (!T, !T) {
        %x = tensor.insert %six into %a[%c0] : !T
        %new = tensor.empty() : !T
        %sum = linalg.add ins(%x, %b : !T, !T) outs(%new : !T) -> !T
        scf.yield %sum, %sum : !T, !T
      }
      %r = tensor.cast %p#0 : !T to !T""",
    "a loop yields a constant and writes to it": """
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> !T {
        %x = tensor.insert %six into %a[%c0] : !T
        %k = arith.constant dense<9> : !T
        %first = arith.cmpi eq, %i, %c0 : index
        %next = arith.select %first, %k, %x : !T
        scf.yield %next : !T
      }""",
    "a slice was overwritten in an earlier iteration": """
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %empty) -> !T {
        %s = tensor.extract_slice %t[%i] [2] [1] : !T to !H
        %f = linalg.fill ins(%six : i64) outs(%s : !H) -> !H
        %u = tensor.insert_slice %f into %t[%i] [2] [1] : !H into !T
        scf.yield %u : !T
      }""",
    "a thread fills all of a shared output and inserts half": """
      %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> !T {
        %f = linalg.fill ins(%six : i64) outs(%o : !T) -> !T
        %s = tensor.extract_slice %f[0] [2] [1] : !T to !H
        scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[0] [2] [1] : !H into !T }
      }""",
    "a block's argument is written in another block and read later": """
      cf.br ^a(%t : !T)
    ^a(%x: !T):
      cf.br ^b
    ^b:
      %y = tensor.insert %six into %x[%c0] : !T
      %r = linalg.add ins(%x, %y : !T, !T) outs(%empty : !T) -> !T""",
    "a memref is stored to after a tensor is made of it": """
      %m = memref.alloc() : memref<4xi64>
      linalg.fill ins(%five : i64) outs(%m : memref<4xi64>)
      %r = bufferization.to_tensor %m restrict : memref<4xi64> to !T
      memref.store %six, %m[%c0] : memref<4xi64>""",
    "a tensor's buffer is loaded from after the tensor is updated": """
      %m = bufferization.to_buffer %t read_only : !T to memref<4xi64>
      %u = tensor.insert %six into %t[%c0] : !T
      %old = memref.load %m[%c0] : memref<4xi64>
      %r = tensor.insert %old into %u[%c1] : !T""",
    "a reduction that may be empty keeps its init": """
      %in = tensor.splat %six[%trips] : tensor<4x?xi64>
      %last = linalg.reduce ins(%in : tensor<4x?xi64>) outs(%t : !T) dimensions = [1]
        (%x: i64, %out: i64) { linalg.yield %x : i64 }
      %r = linalg.add ins(%last, %t : !T, !T) outs(%empty : !T) -> !T""",
}


@pytest.mark.parametrize("name", CONFLICTS)
def test_a_conflict_is_resolved_by_a_copy_and_reported(name):
    source = program(CONFLICTS[name])
    assert_same_main(source, ONE_SHOT, INPUTS)
    assert remarks_of(source, ONE_SHOT)


IN_PLACE = {
    "tiles": """
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> !T {
        %start = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
        %s = tensor.extract_slice %a[%start] [2] [1] : !T to !H
        %f = linalg.add ins(%s, %s : !H, !H) outs(%s : !H) -> !H
        %again = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
        %u = tensor.insert_slice %f into %a[%again] [2] [1] : !H into !T
        scf.yield %u : !T
      }""",
    "threads": """
      %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %t) -> !T {
        %s = tensor.extract_slice %o[%i] [2] [1] : !T to !H
        %f = tensor.insert %six into %s[%c0] : !H
        scf.forall.in_parallel { tensor.parallel_insert_slice %f into %o[%i] [2] [1] : !H into !T }
      }""",
    "exclusive cases": """
      %r = scf.index_switch %trips -> !T
      case 0 { %x = tensor.insert %six into %t[%c0] : !T  scf.yield %x : !T }
      default { %y = tensor.insert %five into %t[%c1] : !T  scf.yield %y : !T }""",
    "an eliminated tensor.empty": """
      %half = tensor.empty() : !H
      %f = linalg.fill ins(%six : i64) outs(%half : !H) -> !H
      %r = tensor.insert_slice %f into %t[%trips] [2] [1] : !H into !T""",
}


@pytest.mark.parametrize("name", IN_PLACE)
def test_nothing_is_allocated_or_copied_without_a_conflict(name):
    text = assert_same_main(program(IN_PLACE[name]), "--bufferize", INPUTS, leaks=0)
    assert text.count("memref.alloc") == 1 and "memref.copy" not in text


def test_a_recursive_function_does_not_hand_out_its_constant():
    callee = """
    func.func private @table(%n: index) -> !T {
      %c0 = arith.constant 0 : index
      %done = arith.cmpi eq, %n, %c0 : index
      %r = scf.if %done -> !T { %k = arith.constant dense<3> : !T  scf.yield %k : !T }
           else { %s = func.call @table(%c0) : (index) -> !T  scf.yield %s : !T }
      return %r : !T
    }"""
    body = (
        "%k = func.call @table(%trips) : (index) -> !T  %r = tensor.insert %six into %k[%c0] : !T"
    )
    assert_same_main(program(body, callee), "--bufferize", INPUTS, leaks=0)


DECOMPOSED = {
    "elementwise": "%sum = arith.addi %t, %t : !T  %r = arith.muli %sum, %t : !T",
    "pack and unpack": """
      %d = tensor.empty() : tensor<2x3xi64>
      %p = linalg.pack %t padding_value(%six : i64) inner_dims_pos = [0] inner_tiles = [3]
        into %d : !T -> tensor<2x3xi64>
      %s = tensor.extract_slice %p[0, 0] [2, 2] [1, 1] : tensor<2x3xi64> to tensor<2x2xi64>
      %r = linalg.unpack %s inner_dims_pos = [0] inner_tiles = [2] into %empty
        : tensor<2x2xi64> -> !T""",
    "pack with a permutation": """
      %m = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi64>
      %d = tensor.empty() : tensor<2x2x2xi64>
      %p = linalg.pack %m outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
        into %d : tensor<2x4xi64> -> tensor<2x2x2xi64>
      %x = tensor.insert %six into %p[%c0, %trips, %c0] : tensor<2x2x2xi64>
      %w = tensor.empty() : tensor<2x4xi64>
      %u = linalg.unpack %x outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
        into %w : tensor<2x2x2xi64> -> tensor<2x4xi64>
      %r = tensor.extract_slice %u[1, 0] [1, 4] [1, 1] : tensor<2x4xi64> to !T""",
    "gather and scatter": """
      %from = tensor.from_elements %c1, %trips : tensor<2x1xindex>
      %to = arith.constant dense<[[3], [0]]> : tensor<2x1xi32>
      %g = tensor.gather %t[%from] gather_dims([0]) : (!T, tensor<2x1xindex>) -> !H
      %r = tensor.scatter %g into %t[%to] scatter_dims([0]) unique
        : (!H, !T, tensor<2x1xi32>) -> !T""",
    "bitcast": """
      %f = tensor.bitcast %t : !T to tensor<4xf64>
      %g = arith.negf %f : tensor<4xf64>
      %r = tensor.bitcast %g : tensor<4xf64> to !T""",
    "a reshape of a strided slice": """
      %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi64>
      %s = tensor.extract_slice %m[0, %trips] [2, 2] [1, 1] : tensor<2x3xi64> to tensor<2x2xi64>
      %shape = arith.constant dense<4> : tensor<1xindex>
      %r = tensor.reshape %s(%shape) : (tensor<2x2xi64>, tensor<1xindex>) -> !T""",
}


@pytest.mark.parametrize("name", DECOMPOSED)
def test_ops_without_a_form_on_memrefs(name):
    text = assert_same_main(program(DECOMPOSED[name]), "--bufferize", INPUTS, leaks=0)
    assert "tensor<" not in text


def test_a_public_function_keeps_its_arguments_and_returns_new_buffers():
    module = transformed(
        f"""func.func @main(%t: {T}, %x: i64, %i: index) -> ({T}, {T}, {T}, {T}) {{
          %r = tensor.insert %x into %t[%i] : {T}
          %k = arith.constant dense<7> : {T}
          %scratch = tensor.insert %x into %k[%i] : {T}
          %e = tensor.extract %scratch[%i] : {T}
          vector.print %e : i64
          return %r, %r, %k, %t : {T}, {T}, {T}, {T}
        }}""",
        "--bufferize",
    )
    argument = [1, 2, 3, 4]
    results, left = run_counting(module, argument, 9, 0)
    assert results == [[9, 2, 3, 4], [9, 2, 3, 4], [7] * 4, [1, 2, 3, 4]]
    assert argument == [1, 2, 3, 4] and left == 4


def test_the_programs_own_memrefs_are_left_to_it():
    source = """
    func.func @main(%m: memref<2xi64>, %x: i64) -> memref<2xi64> {
      %own = memref.alloc() : memref<2xi64>
      %marked = memref.alloc() {bufferization.manual_deallocation} : memref<2xi64>
      memref.copy %marked, %m : memref<2xi64> to memref<2xi64>
      %t = tensor.splat %x : tensor<2xi64>
      bufferization.materialize_in_destination %t in writable %own
        : (tensor<2xi64>, memref<2xi64>) -> ()
      memref.copy %own, %m : memref<2xi64> to memref<2xi64>
      return %m : memref<2xi64>
    }"""
    module = transformed(source, "--bufferize")
    assert run_counting(module, [0, 0], 3) == ([[3, 3]], 2)
    assert "return %arg0" in print_op(module) and print_op(module).count("manual") == 1


def test_a_slice_is_not_extracted_where_it_may_be_out_of_bounds():
    source = program("""
      %half = tensor.empty() : !H
      %f = linalg.fill ins(%six : i64) outs(%half : !H) -> !H
      %fits = arith.cmpi ule, %n, %c2 : index
      %r = scf.if %fits -> !T {
        %u = tensor.insert_slice %f into %t[%n] [2] [1] : !H into !T
        scf.yield %u : !T
      } else { scf.yield %t : !T }""")
    module = transformed(source, "--eliminate-empty-tensors")
    assert run(module, "main", 9, True) == run(parse(source), "main", 9, True)
    assert "not eliminated" in remarks_of(source, "--eliminate-empty-tensors")[0]


def test_a_remark_names_the_write_the_tensor_and_the_read():
    source = f"""func.func @f(%t: {T}, %x: i64, %i: index) -> ({T}, i64) {{
      %r = tensor.insert %x into %t[%i] : {T}
      %e = tensor.extract %t[%i] : {T}
      return %r, %e : {T}, i64
    }}"""
    assert remarks_of(source, ONE_SHOT) == [
        "operand #1 is copied: operand #1 of 'tensor.insert' on line 2 would overwrite argument #0 "
        "of 'func.func' on line 1 before operand #0 of 'tensor.extract' on line 3 reads it"
    ]


@pytest.mark.parametrize(
    "region",
    [
        "scf.parallel (%i) = (%c0) to (%c2) step (%c1) {{ {} }}",
        "%token = async.execute {{ {} async.yield }}",
    ],
)
def test_threads_do_not_share_a_scratch_tensor(region):
    body = """%f = linalg.fill ins(%six : i64) outs(%empty : !T) -> !T
      %e = tensor.extract %f[%c0] : !T  vector.print %e : i64"""
    source = program(region.format(body) + " %r = tensor.cast %t : !T to !T")
    assert "all threads" in remarks_of(source, ONE_SHOT)[0]


def test_a_tensor_that_a_task_reads_is_not_overwritten_after_its_start():
    source = program("""
      %token = async.execute { %e = tensor.extract %t[%c0] : !T
        vector.print %e : i64  async.yield }
      %r = tensor.insert %six into %t[%c0] : !T
      async.await %token : !async.token""")
    assert "is copied" in remarks_of(source, ONE_SHOT)[0]


LOOP = """%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> !T {
  %k = tensor.splat %six : !T  scf.yield %k : !T }"""
SPACES = """%far = bufferization.alloc_tensor() copy(%t) {memory_space = 1} : !T
  %r = scf.if %c -> !T { scf.yield %far : !T } else { scf.yield %t : !T }"""
OVERWRITTEN = """%k = tensor.splat %six : !T
  %m = bufferization.materialize_in_destination %k in %t : (!T, !T) -> !T
  %r = linalg.add ins(%m, %t : !T, !T) outs(%empty : !T) -> !T"""
UNRESTRICTED = (
    "%m = memref.alloc() : memref<4xi64>  %r = bufferization.to_tensor %m : memref<4xi64> to !T"
)


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("%r = arith.addi %t, %t : !T", "", "op was not bufferized"),
        (LOOP, "", "Yield operand #0 is not equivalent to the corresponding iter bbArg"),
        (SPACES, "", "inconsistent memory space on then/else branches"),
        (OVERWRITTEN, "", "cannot avoid RaW conflict"),
        (UNRESTRICTED, "", "without `restrict` are not supported"),
        (SPACES, "must-infer-memory-space", "could not infer memory space"),
        (LOOP, "print-conflicts", "'print-conflicts' requires 'test-analysis-only'"),
        (LOOP, "buffer-alignment=3", "must be 0 or a power of two"),
    ],
)
def test_errors(body, options, message):
    with pytest.raises(DiagnosticError, match=message):
        transformed(
            program(body), f"--one-shot-bufferize='bufferize-function-boundaries {options}'"
        )


def test_a_misspelled_access_is_an_error():
    with pytest.raises(DiagnosticError, match=r"invalid value for 'bufferization\.access'"):
        transformed(f'func.func private @f({T} {{bufferization.access = "wirte"}})', ONE_SHOT)
