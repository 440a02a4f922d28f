// RUN: pyopt %s --peel-loops=peel-front --remarks --split-input-file --verify-diagnostics | FileCheck %s

// The body still sees the old upper bound.
// CHECK-LABEL: func @known_to_run
//       CHECK:   scf.for %[[I:.*]] = %c3 to %c8 step %c5
//  CHECK-NEXT:     "test.use"(%[[I]], %c21)
//       CHECK:   scf.for %[[J:.*]] = %c8 to %c21 step %c5
//  CHECK-NEXT:     "test.use"(%[[J]], %c21)
func.func @known_to_run() {
  %from = arith.constant 3 : index
  %to = arith.constant 21 : index
  %by = arith.constant 5 : index
  // expected-remark @below {{loop peeled: split off its first iteration}}
  scf.for %at = %from to %to step %by {
    "test.use"(%at, %to) : (index, index) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @may_be_empty(
//  CHECK-SAME:     %[[UB:.*]]: index)
//       CHECK:   %[[END:.*]] = arith.minsi %[[UB]], %c8
//  CHECK-NEXT:   scf.for %{{.*}} = %c3 to %[[END]] step %c5
//       CHECK:   scf.for %{{.*}} = %c8 to %[[UB]] step %c5
func.func @may_be_empty(%to: index) {
  %from = arith.constant 3 : index
  %by = arith.constant 5 : index
  // expected-remark @below {{loop peeled}}
  scf.for %at = %from to %to step %by {
    "test.use"(%at) : (index) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @second_counter_may_wrap(
//  CHECK-SAME:     %[[LB:.*]]: i16, %[[UB:.*]]: i16, %[[STEP:.*]]: i16, %[[INIT:.*]]: f32)
//       CHECK:   %[[SUM:.*]] = arith.addi %[[LB]], %[[STEP]]
//  CHECK-NEXT:   %[[RUNS:.*]] = arith.cmpi ult, %[[LB]], %[[UB]]
//  CHECK-NEXT:   %[[SECOND:.*]] = arith.select %[[RUNS]], %[[SUM]], %[[LB]]
//  CHECK-NEXT:   %[[FIRST:.*]] = scf.for unsigned %{{.*}} = %[[LB]] to %[[SECOND]] step %[[STEP]] iter_args(%{{.*}} = %[[INIT]])
//       CHECK:   %[[REST:.*]] = scf.for unsigned %{{.*}} = %[[SECOND]] to %[[UB]] step %[[STEP]] iter_args(%{{.*}} = %[[FIRST]])
//       CHECK:   return %[[REST]]
func.func @second_counter_may_wrap(%from: i16, %to: i16, %by: i16, %seed: f32) -> f32 {
  // expected-remark @below {{loop peeled}}
  %power = scf.for unsigned %at = %from to %to step %by iter_args(%x = %seed) -> f32 : i16 {
    %square = arith.mulf %x, %x : f32
    scf.yield %square : f32
  }
  return %power : f32
}

// -----

// CHECK-LABEL: func @refusals
//  CHECK-COUNT-2: scf.for
//   CHECK-NOT:   scf.for
//       CHECK:   return
func.func @refusals(%x: index) {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %near = affine.min affine_map<()[x] -> (x, 9)>()[%x]
  // expected-remark @below {{loop not peeled: it has at most one iteration}}
  scf.for %i = %c2 to %near step %c7 { "test.use"() : () -> () }
  // expected-remark @below {{loop not peeled: it is empty}}
  scf.for %i = %c7 to %c2 step %c2 { "test.use"() : () -> () }
  return
}
