// RUN: pyopt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: func @nest
// CHECK-NEXT:    arith.muli
// CHECK-NEXT:    arith.constant 3
// CHECK-NEXT:    arith.divsi
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      arith.addi
// CHECK-NEXT:      affine.for
// CHECK-NEXT:        arith.remsi
// CHECK-NEXT:        memref.load
func.func @nest(%n: index, %m: index, %a: memref<index>) {
  scf.for %i = %n to %m step %n {
    affine.for %j = 0 to %m {
      %0 = arith.muli %n, %m : index
      %c3 = arith.constant 3 : index
      %1 = arith.divsi %0, %c3 : index
      %2 = arith.addi %1, %i : index
      %3 = arith.remsi %n, %m : index
      %4 = memref.load %a[] : memref<index>
    }
  }
  return
}

// CHECK-LABEL: func @both_regions_of_a_while
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    scf.if
// CHECK:         scf.while
// CHECK-NEXT:      arith.cmpi
func.func @both_regions_of_a_while(%x: i32, %flag: i1) -> i32 {
  %0 = scf.while (%i = %x) : (i32) -> i32 {
    %end = arith.addi %x, %x : i32
    %more = arith.cmpi slt, %i, %end : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %step = scf.if %flag -> i32 {
      %square = arith.muli %x, %x : i32
      scf.yield %square : i32
    } else {
      scf.yield %x : i32
    }
    %next = arith.addi %i, %step : i32
    scf.yield %next : i32
  }
  return %0 : i32
}

// Branching on poison is undefined, and the loop may never run.
// CHECK-LABEL: func @branch_on_poison
// CHECK:         affine.for
// CHECK-NEXT:      scf.if
func.func @branch_on_poison(%n: index, %x: i1) {
  affine.for %i = 0 to %n {
    %flag = arith.addi %x, %x overflow<nuw> : i1
    scf.if %flag {
    }
  }
  return
}
