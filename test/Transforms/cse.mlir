// RUN: pyopt %s --cse --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @operand_order
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi
// CHECK-NEXT:    %[[FLAGGED:.*]] = arith.addi {{.*}} overflow<nsw>
// CHECK-NEXT:    %[[AB:.*]] = arith.subi
// CHECK-NEXT:    %[[BA:.*]] = arith.subi
// CHECK-NEXT:    return %[[SUM]], %[[SUM]], %[[FLAGGED]], %[[AB]], %[[BA]]
func.func @operand_order(%a: i8, %b: i8) -> (i8, i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.addi %b, %a : i8
  %2 = arith.addi %a, %b overflow<nsw> : i8
  %3 = arith.subi %a, %b : i8
  %4 = arith.subi %b, %a : i8
  %unused = arith.muli %a, %b : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @dominance
// CHECK:         %[[EARLY:.*]] = arith.muli
// CHECK:       ^bb1:
// CHECK-NEXT:    %[[LEFT:.*]] = arith.addi
// CHECK-NEXT:    return %[[EARLY]], %[[LEFT]]
// CHECK:       ^bb2:
// CHECK-NEXT:    %[[RIGHT:.*]] = arith.addi
func.func @dominance(%c: i1, %a: i8) -> (i8, i8) {
  %early = arith.muli %a, %a : i8
  cf.cond_br %c, ^left, ^right
^left:
  %again = arith.muli %a, %a : i8
  %l = arith.addi %a, %a : i8
  return %again, %l : i8, i8
^right:
  %r = arith.addi %a, %a : i8
  return %early, %r : i8, i8
}

// CHECK-LABEL: @loads
// CHECK-NEXT:    %[[FIRST:.*]] = memref.load
// CHECK-NEXT:    memref.store %[[FIRST]]
// CHECK-NEXT:    %[[STORED:.*]] = memref.load
// CHECK-NEXT:    "some.op"
// CHECK-NEXT:    %[[UNKNOWN:.*]] = memref.load
// CHECK-NEXT:    return %[[FIRST]], %[[STORED]], %[[UNKNOWN]]
func.func @loads(%m: memref<i8>, %other: memref<i8>) -> (i8, i8, i8) {
  %0 = memref.load %m[] : memref<i8>
  %1 = memref.load %m[] : memref<i8>
  memref.store %1, %other[] : memref<i8>
  %2 = memref.load %m[] : memref<i8>
  "some.op"() : () -> ()
  %3 = memref.load %m[] : memref<i8>
  return %0, %2, %3 : i8, i8, i8
}

// CHECK-LABEL: @allocations
// CHECK-COUNT-2: memref.alloc
func.func @allocations() -> (memref<i8>, memref<i8>) {
  %0 = memref.alloc() : memref<i8>
  %1 = memref.alloc() : memref<i8>
  return %0, %1 : memref<i8>, memref<i8>
}

// CHECK-LABEL: @regions
// CHECK:         %[[SAME:.*]] = scf.for
// CHECK:         %[[OTHER:.*]] = scf.for
// CHECK:         return %[[SAME]], %[[SAME]], %[[OTHER]]
func.func @regions(%n: index) -> (index, index, index) {
  %0 = scf.for %i = %n to %n step %n iter_args(%x = %n) -> index {
    %d = arith.subi %x, %i : index
    scf.yield %d : index
  }
  %1 = scf.for %j = %n to %n step %n iter_args(%y = %n) -> index {
    %d = arith.subi %y, %j : index
    scf.yield %d : index
  }
  %2 = scf.for %k = %n to %n step %n iter_args(%z = %n) -> index {
    %d = arith.subi %k, %z : index
    scf.yield %d : index
  }
  return %0, %1, %2 : index, index, index
}

// An unknown op may be isolated from above.
// CHECK-LABEL: @unknown_region
// CHECK:         arith.constant 3
// CHECK:         arith.constant 3
func.func @unknown_region() -> i8 {
  %outer = arith.constant 3 : i8
  "some.scope"() ({
    %inner = arith.constant 3 : i8
    "some.end"(%inner) : (i8) -> ()
  }) : () -> ()
  return %outer : i8
}
