// RUN: pyopt %s --unroll-loops=factor=2 --canonicalize --allow-unregistered-dialect | FileCheck %s
// RUN: pyopt %s --unroll-loops=full --canonicalize --allow-unregistered-dialect | FileCheck %s --check-prefix=FULL

// CHECK-LABEL: func @any_bounds
// CHECK:      %[[END:.*]] = arith.maxsi %arg1, %arg0
// CHECK-NEXT: %[[SPAN:.*]] = arith.subi %[[END]], %arg0
// CHECK-NEXT: %[[COUNT:.*]] = arith.ceildivui %[[SPAN]], %c3
// CHECK-NEXT: arith.remui %[[COUNT]], %c2
// CHECK:      scf.for %[[I:.*]] = %arg0 to %[[SPLIT:.*]] step %c6 {
// CHECK-NEXT:   "a.use"(%[[I]])
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %[[I]], %c3
// CHECK-NEXT:   "a.use"(%[[NEXT]])
// CHECK:      scf.for %{{.*}} = %[[SPLIT]] to %arg1 step %c3 {
// FULL-LABEL: func @any_bounds
// FULL:       scf.for %{{.*}} = %arg0 to %arg1 step %c3
func.func @any_bounds(%lb: index, %ub: index) {
  %c3 = arith.constant 3 : index
  scf.for %i = %lb to %ub step %c3 { "a.use"(%i) : (index) -> () }
  return
}

// CHECK-LABEL: func @both_dialects
// CHECK:      scf.for
// CHECK-NEXT:   "a.use"(%{{.*}}, %c0)
// CHECK-NEXT:   "a.use"(%{{.*}}, %c1)
// CHECK-NEXT: }
// FULL-LABEL: func @both_dialects
// FULL:       "a.use"(%c0, %c0)
// FULL-NEXT:  "a.use"(%c0, %c1)
// FULL-NEXT:  "a.use"(%c1, %c0)
// FULL-NEXT:  "a.use"(%c1, %c1)
// FULL-NEXT:  return
func.func @both_dialects() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    affine.for %j = 0 to 2 { "a.use"(%i, %j) : (index, index) -> () }
  }
  return
}
