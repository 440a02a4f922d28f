// RUN: pyopt %s --peel-loops --remarks --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-DAG: #[[$REST:.*]] = affine_map<(d0)[s0] -> (-d0 + s0)>
// CHECK-LABEL: func @dynamic(
//  CHECK-SAME:     %[[LB:.*]]: index, %[[UB:.*]]: index, %[[STEP:.*]]: index, %[[INIT:.*]]: index)
//       CHECK:   %[[START:.*]] = arith.minsi %[[LB]], %[[UB]]
//  CHECK-NEXT:   %[[SPAN:.*]] = arith.subi %[[UB]], %[[START]]
//  CHECK-NEXT:   %[[EXCESS:.*]] = arith.remui %[[SPAN]], %[[STEP]]
//  CHECK-NEXT:   %[[SPLIT:.*]] = arith.subi %[[UB]], %[[EXCESS]]
//  CHECK-NEXT:   %[[MAIN:.*]] = scf.for %{{.*}} = %[[LB]] to %[[SPLIT]] step %[[STEP]] iter_args(%[[A:.*]] = %[[INIT]])
//  CHECK-NEXT:     arith.muli %[[A]], %[[STEP]]
//       CHECK:   %[[LAST:.*]] = scf.for %[[I:.*]] = %[[SPLIT]] to %[[UB]] step %[[STEP]] iter_args(%[[B:.*]] = %[[MAIN]])
//  CHECK-NEXT:     %[[SIZE:.*]] = affine.apply #[[$REST]](%[[I]])[%[[UB]]]
//  CHECK-NEXT:     arith.muli %[[B]], %[[SIZE]]
//       CHECK:   return %[[LAST]]
func.func @dynamic(%from: index, %to: index, %by: index, %one: index) -> index {
  // expected-remark @below {{loop peeled: split off its partial iteration}}
  %volume = scf.for %at = %from to %to step %by iter_args(%product = %one) -> index {
    %size = affine.min affine_map<(at)[to, by] -> (by, to - at)>(%at)[%to, %by]
    %next = arith.muli %product, %size : index
    scf.yield %next : index
  }
  return %volume : index
}

// -----

// The span, 227, does not fit an i8.
// CHECK-LABEL: func @wide_span
//       CHECK:   scf.for %{{.*}} = %c-120_i8 to %c100_i8 step %c10_i8
//       CHECK:   scf.for %{{.*}} = %c100_i8 to %c107_i8 step %c10_i8
func.func @wide_span() {
  %from = arith.constant -120 : i8
  %to = arith.constant 107 : i8
  %by = arith.constant 10 : i8
  // expected-remark @below {{loop peeled}}
  scf.for %at = %from to %to step %by : i8 {
    "test.use"(%at) : (i8) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @unsigned_keeps_its_minimum
//       CHECK:   arith.minui
//       CHECK:   scf.for unsigned
//  CHECK-NEXT:     affine.min
//       CHECK:   scf.for unsigned
//  CHECK-NEXT:     affine.min
func.func @unsigned_keeps_its_minimum(%from: index, %to: index) {
  %by = arith.constant 8 : index
  // expected-remark @below {{loop peeled}}
  scf.for unsigned %at = %from to %to step %by {
    %size = affine.min affine_map<(at)[to] -> (8, to - at)>(%at)[%to]
    "test.use"(%size) : (index) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @nest
//  CHECK-COUNT-5: scf.for
//   CHECK-NOT:   scf.for
//       CHECK:   return
func.func @nest(%from: index, %to: index, %by: index) {
  // expected-remark @below {{loop peeled}}
  scf.for %row = %from to %to step %by {
    // expected-remark @below {{loop peeled}}
    // expected-remark @below {{loop not peeled: it is in a partial iteration, and skip-partial is on}}
    scf.for %column = %from to %to step %by {
      "test.use"(%row, %column) : (index, index) -> ()
    }
  }
  return
}

// -----

// CHECK-LABEL: func @refusals
//  CHECK-COUNT-7: scf.for
//   CHECK-NOT:   scf.for
//       CHECK:   return
func.func @refusals(%x: index, %y: index) {
  %minus = arith.constant -3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c9 = arith.constant 9 : index
  // expected-remark @below {{loop not peeled: the step is 1, so no iteration is partial}}
  scf.for %i = %x to %y step %c1 { "test.use"() : () -> () }
  // expected-remark @below {{loop not peeled: the step is -3, which is not positive}}
  scf.for %i = %x to %y step %minus { "test.use"() : () -> () }
  // expected-remark @below {{loop not peeled: the step divides the range}}
  scf.for %i = %minus to %c9 step %c6 { "test.use"() : () -> () }
  %multiple = affine.apply affine_map<()[x, y] -> (x + y * 18)>()[%x, %y]
  // expected-remark @below {{loop not peeled: the step divides the range}}
  scf.for %i = %x to %multiple step %c6 { "test.use"() : () -> () }
  %less = affine.min affine_map<()[x, y] -> (x, y)>()[%x, %y]
  // expected-remark @below {{loop not peeled: it is empty}}
  scf.for %i = %x to %less step %c6 { "test.use"() : () -> () }
  %excess = arith.remui %y, %c6 : index
  %split = arith.subi %y, %excess : index
  // expected-remark @below {{loop not peeled: it is already peeled}}
  scf.for %i = %split to %y step %c6 { "test.use"() : () -> () }
  // expected-remark @below {{loop not peeled: it has only its partial iteration}}
  scf.for %i = %c6 to %c9 step %c6 { "test.use"() : () -> () }
  return
}
