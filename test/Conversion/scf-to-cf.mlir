// RUN: pyopt %s --convert-scf-to-cf --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @unsigned_sum
// CHECK-NEXT:    cf.br ^bb1(%arg0, %arg2 : i8, i8)
// CHECK-NEXT:  ^bb1(%[[I:.*]]: i8, %[[ACC:.*]]: i8):
// CHECK-NEXT:    %[[MORE:.*]] = arith.cmpi ult, %[[I]], %arg1
// CHECK-NEXT:    cf.cond_br %[[MORE]], ^bb2, ^bb3
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi %[[ACC]], %[[I]]
// CHECK-NEXT:    %[[NEXT:.*]] = arith.addi %[[I]], %arg2
// CHECK-NEXT:    cf.br ^bb1(%[[NEXT]], %[[SUM]] : i8, i8) {llvm.loop_annotation =
// CHECK-NEXT:  ^bb3:
// CHECK-NEXT:    return %[[ACC]]
func.func @unsigned_sum(%lb: i8, %ub: i8, %step: i8) -> i8 {
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %step) -> i8 : i8 {
    %sum = arith.addi %acc, %i : i8
    scf.yield %sum : i8
  } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}
  return %r : i8
}

// -----

// CHECK-LABEL: @do_while
// CHECK:       ^bb1(%[[X:.*]]: i8):
// CHECK-NEXT:    %[[Y:.*]] = arith.shrui %[[X]]
// CHECK:         cf.cond_br %{{.*}}, ^bb1(%[[Y]] : i8), ^bb2
func.func @do_while(%a: i8, %by: i8) -> i8 {
  %r = scf.while (%x = %a) : (i8) -> i8 {
    %y = arith.shrui %x, %by : i8
    %more = arith.cmpi ugt, %y, %by : i8
    scf.condition(%more) %y : i8
  } do {
  ^bb0(%z: i8):
    scf.yield %z : i8
  }
  return %r : i8
}

// -----

// CHECK-LABEL: @wide_selector
// CHECK:         arith.index_cast %arg0 : index to i64
// CHECK:         4294967297: ^bb1
func.func @wide_selector(%key: index) {
  scf.index_switch %key
  case 4294967297 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @inside_affine(%c: i1) {
  affine.for %i = 0 to 4 {
    // expected-error@+1 {{cannot be lowered to branches inside 'affine.for', which takes only one block}}
    scf.if %c {
    }
  }
  return
}

// -----

func.func @on_tensors(%t: tensor<4xi8>) {
  // expected-error@+1 {{cannot be lowered to branches while it has shared outputs}}
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xi8> {
    scf.forall.in_parallel {
    }
  }
  return
}
