// RUN: pyopt %s \
// RUN:   -p 'builtin.module(gpu.module(gpu.func(affine-loop-invariant-code-motion)))' \
// RUN:   | FileCheck %s
// RUN: pyopt %s --peel-loops | FileCheck %s --check-prefix=PEEL

gpu.module @kernels {
  // Another thread may write the tile between two barriers, so its load stays in the loop.
  // CHECK-LABEL: gpu.func @with_barrier
  //       CHECK:   arith.mulf
  //       CHECK:   affine.for
  //  CHECK-NEXT:     gpu.barrier
  //  CHECK-NEXT:     affine.load
  //  CHECK-NEXT:     gpu.shuffle
  gpu.func @with_barrier(%x: f32, %lane: i32) -> f32
      workgroup(%tile : memref<f32, #gpu.address_space<workgroup>>) {
    %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
      %square = arith.mulf %x, %x : f32
      gpu.barrier
      %shared = affine.load %tile[] : memref<f32, #gpu.address_space<workgroup>>
      %other, %valid = gpu.shuffle xor %x, %lane, %lane : f32
      %0 = math.fma %square, %shared, %sum : f32
      %1 = arith.addf %0, %other : f32
      affine.yield %1 : f32
    }
    gpu.return %r : f32
  }

  // CHECK-LABEL: gpu.func @without_barrier
  //       CHECK:   affine.load
  //       CHECK:   affine.for
  gpu.func @without_barrier(%x: f32) -> f32
      workgroup(%tile : memref<f32, #gpu.address_space<workgroup>>) {
    %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
      %shared = affine.load %tile[] : memref<f32, #gpu.address_space<workgroup>>
      %0 = arith.addf %shared, %sum : f32
      affine.yield %0 : f32
    }
    gpu.return %r : f32
  }
}

// PEEL-LABEL: func @in_a_launch
//       PEEL:   gpu.launch
//       PEEL:     scf.for
//       PEEL:     scf.for
//       PEEL:   gpu.terminator
func.func @in_a_launch(%n: index, %m: memref<?xindex>) {
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c4, %sz = %c4) {
    scf.for %i = %tx to %n step %c4 {
      %rest = affine.min affine_map<(d0)[s0] -> (4, s0 - d0)>(%i)[%n]
      memref.store %rest, %m[%i] : memref<?xindex>
    }
    gpu.terminator
  }
  return
}
