"""A long chain is rewritten correctly, with a number of changes that grows as its length does."""

import pytest
from execution import assert_same, parse

from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.rewrite.listener import Listener

LOOP = """%d{i} = tensor.dim %t{i}, %c0 : {T}
%t{j} = scf.for %i = %c0 to %d{i} step %c1 iter_args(%a = %t{i}) -> {T} {{
  %b = tensor.insert %x into %a[%i] : {T}
  scf.yield %b : {T}
}}"""
INSERTION = """%d{i} = tensor.dim %t{i}, %c0 : {T}
%n{i} = arith.index_cast %d{i} : index to i32
%e{i} = tensor.from_elements %n{i} : tensor<1xi32>
%t{j} = tensor.insert_slice %e{i} into %t{i}[0][1][1] : tensor<1xi32> into {T}"""
GUARD = """%t{j} = scf.if %p -> {T} {{
  %s = arith.addi %t{i}, %x : {T}
  memref.store %s, %m[] : memref<i32>
  scf.yield %s : {T}
}} else {{ scf.yield %t{i} : {T} }}"""
UPDATE = """%r{i} = vector.extract %t{i}[{row}] : i32 from {T}
%s{i} = arith.addi %r{i}, %x : i32
%t{j} = vector.insert %s{i}, %t{i}[{row}] : i32 into {T}"""


def chain(link, type, size):
    type = type.replace("N", str(size))
    links = [link.format(i=i, j=i + 1, T=type, row=i % (size * 2 // 3)) for i in range(size)]
    return f"""func.func @f(%t0: {type}, %x: i32, %p: i1, %m: memref<i32>) -> {type} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {" ".join(links)}
      return %t{size} : {type}
    }}"""


class Changes(Listener):
    count = 0

    def notify_modified(self, op):
        self.count += 1


@pytest.mark.parametrize(
    ("name", "link", "type", "size", "remaining"),
    [
        ("scf-for-loop-canonicalization", LOOP, "tensor<?xi32>", 20, "tensor.dim"),
        ("resolve-shaped-type-result-dims", INSERTION, "tensor<?xi32>", 20, "tensor.dim"),
        ("canonicalize", GUARD, "i32", 50, "scf.if"),
        ("canonicalize", UPDATE, "vector<Nxi32>", 240, "vector.extract"),
    ],
    ids=["loops", "slices", "guards", "inserts"],
)
def test_a_chain_takes_linear_work(name, link, type, size, remaining):
    counts = []
    for length in (4 * size, size):
        module, changes = parse(chain(link, type, length)), Changes()
        Runner(Context(listeners=[changes])).run(Pipeline(ANY, [Step(name)]), module)
        counts.append(changes.count)
    assert 0 < counts[0] < 5 * counts[1]
    left = [op for op in module.walk() if op.name == remaining]
    assert left and all(op.operands[0].op is None for op in left)
    assert_same(parse(chain(link, type, size)), module, count=6)
