// RUN: pyopt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @mixed_widths(%a: i8, %b: i16) {
  // expected-error @below {{all of {lowerBound, upperBound, step} have same type}}
  "scf.for"(%a, %b, %a) ({^bb0(%i: i8): scf.yield}) : (i8, i16, i8) -> ()
  return
}

// -----

func.func @no_counter(%n: index) {
  // expected-error @below {{expected body to have an argument for the induction variable}}
  "scf.for"(%n, %n, %n) ({scf.yield}) : (index, index, index) -> ()
  return
}

// -----

func.func @yield_changes_type(%n: index, %x: i8) {
  // expected-error @below {{0-th region iter_arg and 0-th yielded value have different type: 'i8' != 'index'}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i8 {
    scf.yield %i : index
  }
  return
}

// -----

func.func @implicit_yield_carries_nothing(%n: index, %x: i8) {
  // expected-error @+2 {{from Operation scf.yield to Region #0: region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note @+1 {{region branch point}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i8 {}
  return
}

// -----

func.func @branches_disagree(%c: i1, %x: i8) {
  // expected-error @below {{to parent: successor operand type #0 'i1' should match successor input type #0 'i8'}}
  %r = scf.if %c -> i8 {
    scf.yield %x : i8
  } else {
    // expected-note @below {{region branch point}}
    scf.yield %c : i1
  }
  return
}

// -----

func.func @result_without_else(%c: i1) {
  // expected-error @below {{must have an else block if defining values}}
  %r = scf.if %c -> i1 { scf.yield %c : i1 }
  return
}

// -----

func.func @back_edge(%c: i1, %x: i8) {
  // expected-error @below {{from Operation scf.yield to Region #0: successor operand type #0 'i1'}}
  scf.while (%a = %x) : (i8) -> () {
    scf.condition(%c)
  } do {
    // expected-note @below {{region branch point}}
    scf.yield %c : i1
  }
  return
}

// -----

func.func @yield_for_condition() {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note @below {{terminator here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @counts_down(%n: index) {
  %down = arith.constant -1 : index
  // expected-error @below {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%down) {}
  return
}

// -----

func.func @reduction_of_one(%n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    // expected-error @below {{expected two block arguments with type 'index' in the 0-th reduction region}}
    scf.reduce(%i : index) {
    ^bb0(%only: index):
      scf.reduce.return %only : index
    }
  }
  return
}

// -----

func.func @too_few_processors() {
  // expected-error @below {{mapping attribute size must match op rank}}
  scf.forall (%i, %j) in (2, 2) {} {mapping = [#gpu.thread<x>]}
  return
}

// -----

func.func @too_many_bounds() {
  // expected-error @below {{expected 1 upper bound values, got 2}}
  scf.forall (%i) in (2, 2) {}
  return
}

// -----

func.func @unshared_destination(%t: tensor<1xi8>) {
  scf.forall (%i) in (1) {
    scf.forall.in_parallel {
      // expected-error @below {{may only insert into an output block argument}}
      tensor.parallel_insert_slice %t into %t[0] [1] [1] : tensor<1xi8> into tensor<1xi8>
    }
  }
  return
}

// -----

func.func @repeated_case(%k: index) {
  // expected-error @below {{has duplicate case value: 7}}
  scf.index_switch %k case 7 { scf.yield } case 7 { scf.yield } default {}
  return
}

// -----

func.func @nothing_to_execute() {
  // expected-error @below {{region needs to have at least one block}}
  scf.execute_region {}
  return
}
