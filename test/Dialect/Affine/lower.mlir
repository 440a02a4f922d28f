// RUN: pyopt %s --lower-affine --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @memory
func.func @memory(%a: memref<?xf32>, %tag: memref<1xi32>, %n: index) {
  // CHECK: %0 = arith.minsi %arg2, %c9
  // CHECK: scf.for %arg3 = %c0 to %0 step %c2 {
  affine.for %i = 0 to min affine_map<(d0) -> (d0, 9)>(%n) step 2 {
    // CHECK: arith.cmpi eq
    // CHECK-NEXT: scf.if
    affine.if affine_set<(d0)[s0] : (d0 - s0 == 0)>(%i)[%n] {
      // CHECK-NEXT: vector.load %arg0[%arg3] : memref<?xf32>, vector<2xf32>
      %v = affine.vector_load %a[%i] : memref<?xf32>, vector<2xf32>
      // CHECK-NEXT: vector.store %{{.*}}, %arg0[%arg2]
      affine.vector_store %v, %a[%n] : memref<?xf32>, vector<2xf32>
    }
    // CHECK: memref.prefetch %arg0[%arg3], read, locality<3>, instr
    affine.prefetch %a[%i], read, locality<3>, instr : memref<?xf32>
    // CHECK-NEXT: memref.dma_start %arg0[%arg3], %arg0[%arg2], %arg2, %arg1[%arg3], %arg3, %arg2
    affine.dma_start %a[%i], %a[%n], %tag[%i], %n, %i, %n
        : memref<?xf32>, memref<?xf32>, memref<1xi32>
    // CHECK-NEXT: memref.dma_wait %arg1[%arg3], %arg2
    affine.dma_wait %tag[%i], %n : memref<1xi32>
  }
  return
}

// -----

func.func @negative_modulus(%n: index) -> index {
  // expected-error@+1 {{modulo by non-positive value is not supported}}
  %0 = affine.apply affine_map<(d0) -> (d0 mod -3)>(%n)
  return %0 : index
}

// -----

func.func @reduction_without_an_op(%v: f32) -> f32 {
  // expected-error@+1 {{cannot lower the reduction "assign" of 'f32' to arith}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("assign") -> f32 {
    affine.yield %v : f32
  }
  return %0 : f32
}
