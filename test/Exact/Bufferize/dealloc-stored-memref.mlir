// RUN: pyopt %s --buffer-deallocation-pipeline | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// A buffer escapes by being stored in another memref, and is read after its function returns.

func.func private @fill(%slot: memref<1xmemref<4xi64>>) {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i64
  %a = memref.alloc() : memref<4xi64>
  memref.store %k7, %a[%c0] : memref<4xi64>
  memref.store %a, %slot[%c0] : memref<1xmemref<4xi64>>
  return
}

func.func @kernel() -> i64 {
  %c0 = arith.constant 0 : index
  %slot = memref.alloca() : memref<1xmemref<4xi64>>
  func.call @fill(%slot) : (memref<1xmemref<4xi64>>) -> ()
  %m = memref.load %slot[%c0] : memref<1xmemref<4xi64>>
  %r = memref.load %m[%c0] : memref<4xi64>
  return %r : i64
}

func.func @main() -> i64 {
  %r = func.call @kernel() : () -> i64
  return %r : i64
}
