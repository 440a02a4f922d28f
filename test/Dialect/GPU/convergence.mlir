// RUN: pyopt %s --peel-loops --remarks --verify-diagnostics

func.func @launch(%n: index, %m: memref<index>) {
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c4, %sz = %c4) {
    // expected-remark @below {{threads might then reach different copies of its 'gpu.barrier'}}
    scf.for %i = %tx to %n step %c4 {
      gpu.barrier
    }
    %loaded = memref.load %m[] : memref<index>
    // expected-remark @below {{threads might then reach different copies of its 'gpu.barrier'}}
    scf.for %i = %bx to %loaded step %c4 {
      gpu.barrier
    }
    %start = arith.muli %bx, %sx : index
    // expected-remark @below {{loop peeled}}
    scf.for %i = %start to %n step %c4 {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

gpu.module @kernels {
  gpu.func @kernel(%n: index, %lane: i32) kernel {
    %c4 = arith.constant 4 : index
    %block = gpu.block_id x
    // expected-remark @below {{loop peeled}}
    scf.for %i = %block to %n step %c4 {
      gpu.barrier
    }
    %thread = gpu.thread_id x
    // expected-remark @below {{different copies of its 'gpu.shuffle'}}
    scf.for %i = %thread to %n step %c4 {
      %other, %valid = gpu.shuffle xor %lane, %lane, %lane : i32
      gpu.printf "%d", %other : i32
    }
    gpu.return
  }

  // Each thread may have called this with a bound of its own.
  gpu.func @helper(%n: index) {
    %c4 = arith.constant 4 : index
    // expected-remark @below {{different copies of its 'gpu.barrier'}}
    scf.for %i = %c4 to %n step %c4 {
      gpu.barrier
    }
    gpu.return
  }
}
