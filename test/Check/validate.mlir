// `--validate` checks the functions that each pass has changed.

// RUN: pyopt %s --cse --validate=60 --remarks 2>&1 | FileCheck %s
// RUN: pyopt %s -p 'builtin.module(func.func(cse))' --validate=60 --remarks 2>&1 | FileCheck %s
// CHECK-NOT: @untouched:
// CHECK:     remark: validating 'cse' on @huge: proved
// CHECK:     warning: validating 'cse' on @threaded: undecided: cannot execute 'gpu.thread_id'
// CHECK:     module {

// 32-bit indices change the meaning, but only through casts that have none: no false alarm.
// RUN: pyopt %s --convert-index-to-spirv --validate 2>&1 | FileCheck %s --check-prefix=CASTS
// CASTS: warning: validating 'convert-index-to-spirv' on @untouched: undecided: {{.*}} 'builtin.unrealized_conversion_cast'

func.func @untouched(%n: index) -> index {
  %twice = index.add %n, %n
  return %twice : index
}

memref.global constant @factor : memref<f32> = dense<2.0>

func.func @huge(%m: memref<100000x100000xf32>) {
  %factor = memref.get_global @factor : memref<f32>
  affine.for %i = 0 to 100000 {
    affine.for %j = 0 to 100000 {
      %k = affine.load %factor[] : memref<f32>
      %x = affine.load %m[%i, %j] : memref<100000x100000xf32>
      %a = arith.mulf %x, %k : f32
      %b = arith.mulf %x, %k : f32
      %sum = arith.addf %a, %b : f32
      affine.store %sum, %m[%j, %i] : memref<100000x100000xf32>
    }
  }
  return
}

func.func @threaded() -> (index, index) {
  %a = gpu.thread_id x
  %b = gpu.thread_id x
  return %a, %b : index, index
}
