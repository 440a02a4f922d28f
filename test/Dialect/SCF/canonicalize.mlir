// RUN: pyopt %s --canonicalize=test-convergence --allow-unregistered-dialect | FileCheck %s

// The difference of the bounds does not fit in i8, but the loop runs.
// CHECK-LABEL: func @long_span
// CHECK: scf.for
func.func @long_span() {
  %lb = arith.constant -100 : i8
  %ub = arith.constant 100 : i8
  %step = arith.constant 50 : i8
  scf.for %i = %lb to %ub step %step : i8 { "a.use"(%i) : (i8) -> () }
  return
}

// CHECK-LABEL: func @same_bits_other_sign
// CHECK-NEXT: %[[LB:.*]] = arith.constant 100
// CHECK-NEXT: "a.unsigned"(%[[LB]])
// CHECK-NEXT: return
func.func @same_bits_other_sign() {
  %lb = arith.constant 100 : i8
  %ub = arith.constant -126 : i8
  scf.for %i = %lb to %ub step %lb : i8 { "a.signed"(%i) : (i8) -> () }
  scf.for unsigned %i = %lb to %ub step %lb : i8 { "a.unsigned"(%i) : (i8) -> () }
  return
}

// CHECK-LABEL: func @needless_carried_values
// CHECK-NEXT: %[[R:.*]] = scf.for {{.*}} iter_args(%[[A:.*]] = %arg1) -> (i8) {
// CHECK-NEXT:   "a.next"(%[[A]], %[[A]], %arg2, %arg2)
// CHECK:      return %[[R]], %arg2
func.func @needless_carried_values(%n: index, %x: i8, %y: i8, %c: index) -> (i8, i8) {
  %r:4 = scf.for %i = %n to %c step %n iter_args(%a = %x, %twin = %x, %p = %y, %q = %y) -> (i8, i8, i8, i8) {
    %next = "a.next"(%a, %twin, %p, %q) : (i8, i8, i8, i8) -> i8
    scf.yield %next, %next, %q, %p : i8, i8, i8, i8
  }
  return %r#1, %r#3 : i8, i8
}

// CHECK-LABEL: func @cast_enters_loop
// CHECK:      scf.for {{.*}} iter_args(%[[T:.*]] = %arg1) -> (tensor<4xi8>)
// CHECK-NEXT:   tensor.insert %arg2 into %[[T]]
func.func @cast_enters_loop(%n: index, %t: tensor<4xi8>, %x: i8, %m: index) -> tensor<?xi8> {
  %any = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
  %r = scf.for %i = %n to %m step %n iter_args(%a = %any) -> tensor<?xi8> {
    %next = tensor.insert %x into %a[%i] : tensor<?xi8>
    scf.yield %next : tensor<?xi8>
  }
  return %r : tensor<?xi8>
}

// CHECK-LABEL: func @tensor_may_grow
// CHECK: scf.for {{.*}} -> (tensor<?xi8>)
func.func @tensor_may_grow(%n: index, %t: tensor<4xi8>, %m: index) -> tensor<?xi8> {
  %any = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
  %r = scf.for %i = %n to %m step %n iter_args(%a = %any) -> tensor<?xi8> {
    %next = tensor.concat dim(0) %a, %a : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
    scf.yield %next : tensor<?xi8>
  }
  return %r : tensor<?xi8>
}

// CHECK-LABEL: func @neighbours
// CHECK:      scf.if %arg0 {
// CHECK-NEXT:   %[[V:.*]] = "a.first"
// CHECK-NEXT: } else {
// CHECK-NEXT:   "a.second"(%arg1, %false)
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @neighbours(%c: i1, %x: i8) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> i8 {
    %v = "a.first"() : () -> i8
    scf.yield %v : i8
  } else {
    scf.yield %x : i8
  }
  scf.if %not { "a.second"(%r, %c) : (i8, i1) -> () }
  return
}

// CHECK-LABEL: func @nested
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %arg0, %arg1
// CHECK-NEXT: scf.if %[[BOTH]] {
// CHECK-NEXT:   "a.use"
func.func @nested(%a: i1, %b: i1) {
  scf.if %a { scf.if %b { "a.use"() : () -> () } }
  return
}

// The outer test may be what keeps the poison from being looked at.
// CHECK-LABEL: func @nested_poison
// CHECK:      scf.if %arg0 {
// CHECK-NEXT:   scf.if
func.func @nested_poison(%is_small: i1, %x: i8, %y: i8) {
  %square = arith.muli %x, %x overflow<nsw> : i8
  %b = arith.cmpi slt, %square, %y : i8
  scf.if %is_small { scf.if %b { "a.use"() : () -> () } }
  return
}

// CHECK-LABEL: func @only_chooses
// CHECK-NEXT: %[[R:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %[[R]], %arg1
func.func @only_chooses(%c: i1, %x: i8, %y: i8) -> (i8, i8) {
  %r:2 = scf.if %c -> (i8, i8) { scf.yield %x, %x : i8, i8 } else { scf.yield %y, %x : i8, i8 }
  return %r#0, %r#1 : i8, i8
}

// Both copies of the guarded value reach the body.
// CHECK-LABEL: func @guarded_by_condition
// CHECK:      } do {
// CHECK-NEXT: ^bb0(%[[SEEN:.*]]: i8):
// CHECK-NEXT:   %[[V:.*]] = "a.guarded"(%[[SEEN]])
// CHECK-NEXT:   "a.use"(%[[V]], %[[V]], %true, %false)
// CHECK:      return %arg0
func.func @guarded_by_condition(%x: i8) -> i8 {
  %r:4 = scf.while : () -> (i8, i8, i1, i8) {
    %seen = "a.read"() : () -> i8
    %go = arith.cmpi slt, %seen, %x : i8
    %v = scf.if %go -> i8 {
      %g = "a.guarded"(%seen) : (i8) -> i8
      scf.yield %g : i8
    } else {
      scf.yield %x : i8
    }
    scf.condition(%go) %v, %v, %go, %seen : i8, i8, i1, i8
  } do {
  ^bb0(%p: i8, %q: i8, %went: i1, %s: i8):
    %stop = arith.cmpi sge, %s, %x : i8
    "a.use"(%p, %q, %went, %stop) : (i8, i8, i1, i1) -> ()
    scf.yield
  }
  return %r#1 : i8
}

// CHECK-LABEL: func @parallel_nest
// CHECK:      scf.parallel (%[[I:.*]], %[[K:.*]]) = (%c0, %c0) to (%arg0, %arg0)
// CHECK-NEXT:   "a.use"(%[[I]], %c1, %[[K]])
func.func @parallel_nest(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c2) step (%c1, %c2) {
    scf.parallel (%k) = (%c0) to (%n) step (%c1) {
      "a.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  return
}

// The unused output is the source of an insert that stays.
// CHECK-LABEL: func @idle_output
// CHECK:      scf.forall (%[[I:.*]]) in (2) shared_outs(%[[OUT:.*]] = %arg1) -> (tensor<2xi8>)
// CHECK:        tensor.parallel_insert_slice %arg0 into %[[OUT]][%[[I]]]
func.func @idle_output(%one: tensor<1xi8>, %two: tensor<2xi8>) -> tensor<2xi8> {
  %c2 = arith.constant 2 : index
  %r:2 = scf.forall (%i, %j) in (%c2, 1) shared_outs(%a = %one, %b = %two) -> (tensor<1xi8>, tensor<2xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %b[%i] [1] [1] : tensor<1xi8> into tensor<2xi8>
    }
  }
  return %r#1 : tensor<2xi8>
}

// CHECK-LABEL: func @known_paths
// CHECK-NEXT: "a.default"
// CHECK-NEXT: cf.cond_br %arg0
// CHECK-NOT:  scf.
func.func @known_paths(%c: i1) {
  %k = arith.constant 4294967297 : index
  scf.index_switch %k
  case 1 { "a.one"() : () -> () scf.yield }
  default { "a.default"() : () -> () }
  scf.execute_region {
    cf.cond_br %c, ^use, ^skip
  ^use:
    "a.use"() : () -> ()
    scf.yield
  ^skip:
    scf.yield
  }
  return
}
