// RUN: pyopt %s --inline | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}499500 : i64

// The callee's stack buffer is freed on return; inlined into a loop of branches, a thousand of them
// overflow the stack.

func.func private @through_scratch(%i: index) -> i64 {
  %scratch = memref.alloca() : memref<16384xi64>
  %v = arith.index_cast %i : index to i64
  memref.store %v, %scratch[%i] : memref<16384xi64>
  %r = memref.load %scratch[%i] : memref<16384xi64>
  return %r : i64
}

func.func @kernel(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i64
  cf.br ^body(%c0, %k0 : index, i64)
^body(%i: index, %acc: i64):
  %v = func.call @through_scratch(%i) : (index) -> i64
  %sum = arith.addi %acc, %v : i64
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^body(%next, %sum : index, i64), ^done
^done:
  return %sum : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 1000 : index
  %r = func.call @kernel(%arg0) : (index) -> i64
  return %r : i64
}
