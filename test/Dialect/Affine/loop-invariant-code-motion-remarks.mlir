// RUN: pyopt %s --affine-loop-invariant-code-motion --remarks --verify-diagnostics

func.func @aliased(%a: memref<4xindex>, %b: memref<4xindex>, %n: index) {
  affine.for %i = 0 to 4 {
    // expected-remark @below {{the loop may access the same memory elsewhere; --assume=no-alias would allow it}}
    %v = affine.load %a[0] : memref<4xindex>
    affine.store %v, %b[%i] : memref<4xindex>
  }
  affine.for %i = 0 to %n {
    // expected-remark @below {{--assume=no-alias,non-empty would allow it}}
    %v = affine.load %a[0] : memref<4xindex>
    affine.store %v, %b[%i] : memref<4xindex>
  }
  // expected-remark @below {{invariant ops moved out of the loop: 1}}
  affine.for %i = 0 to %n {
    %twice = arith.addi %n, %n : index
    // expected-remark @below {{'arith.divsi' not moved out of the loop: the loop may be empty; --assume=non-empty would allow it}}
    %v = arith.divsi %twice, %n : index
  }
  // expected-remark @below {{nothing moved out of the loop: no op is invariant}}
  affine.for %i = 0 to 4 {
    affine.store %i, %b[%i] : memref<4xindex>
  }
  return
}

func.func @waits(%from: memref<8xf32>) {
  %to = memref.alloc() : memref<8xf32, 2>
  %tag = memref.alloc() : memref<2xi32>
  %c4 = arith.constant 4 : index
  affine.dma_start %from[0], %to[0], %tag[0], %c4 : memref<8xf32>, memref<8xf32, 2>, memref<2xi32>
  affine.for %i = 0 to 2 {
    affine.dma_wait %tag[%i], %c4 : memref<2xi32>
    // expected-remark @below {{the loop may access the same memory elsewhere}}
    %v = affine.load %to[0] : memref<8xf32, 2>
  }
  return
}

func.func private @may_exit()
func.func @calls() {
  %own = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 2 {
    // expected-remark @below {{it has effects other than an affine load or store}}
    func.call @may_exit() : () -> ()
    // expected-remark @below {{it follows an op with unknown effects}}
    %v = affine.load %own[0] : memref<8xf32>
  }
  return
}
