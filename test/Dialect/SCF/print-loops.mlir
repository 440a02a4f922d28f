// RUN: pyopt %s --print-loops -o %t 2>&1 | FileCheck %s

//      CHECK: @counts
// CHECK-NEXT: ├─ scf.for (line 17): 7 iterations
// CHECK-NEXT: │  └─ scf.for (line 19): 2 to 8 iterations
// CHECK-NEXT: ├─ scf.for (line 21): any number of iterations
// CHECK-NEXT: ├─ affine.for (line 22): at most 3 iterations
// CHECK-NEXT: └─ scf.forall (line 23): 2 x 5 iterations

func.func @counts(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c50 = arith.constant 50 : index
  // Read as unsigned, a bound below 8 may be huge.
  %few = arith.minsi %n, %c8 : index
  scf.for %tile = %c0 to %c50 step %c8 {
    %size = affine.min affine_map<(tile) -> (8, 50 - tile)>(%tile)
    scf.for %i = %c0 to %size step %c1 {}
  }
  scf.for unsigned %i = %c0 to %few step %c1 {}
  affine.for %i = 0 to min affine_map<()[n] -> (n, 9)>()[%n] step 4 {}
  scf.forall (%i, %j) in (2, 5) {}
  return
}
