// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: func @counted
func.func @counted(%n: index, %byte: i8, %x: f32) {
  // CHECK-NEXT: scf.for %arg3 = %arg0 to %arg0 step %arg0 {
  // CHECK-NEXT: } {hint}
  scf.for %i = %n to %n step %n {
    scf.yield
  } {hint}
  // CHECK-NEXT: scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (f32) : i8 {
  // CHECK-NEXT:   scf.yield %arg4 : f32
  %r = scf.for unsigned %i = %byte to %byte step %byte iter_args(%a = %x) -> f32 : i8 {
    scf.yield %a : f32
  }
  return
}

// CHECK-LABEL: func @branches
func.func @branches(%c: i1, %k: index, %x: f32) {
  // CHECK-NEXT: scf.if %arg0 {
  // CHECK-NEXT: }
  scf.if %c {}
  // CHECK-NEXT: scf.if %arg0 -> (f32) {
  // CHECK:      } else {
  %a = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %x : f32 }
  // CHECK:      scf.index_switch %arg1 -> f32
  // CHECK-NEXT: case -2 {
  // CHECK:      default {
  %b = scf.index_switch %k -> f32
  case -2 { scf.yield %a : f32 }
  default { scf.yield %x : f32 }
  // CHECK: scf.execute_region -> f32 no_inline {
  // CHECK: ^bb1:
  %d = scf.execute_region -> (f32) no_inline {
    cf.br ^exit
  ^exit:
    scf.yield %b : f32
  }
  return
}

// CHECK-LABEL: func @unbounded
func.func @unbounded(%c: i1, %x: f32) {
  // CHECK-NEXT: scf.while (%arg2 = %arg1) : (f32) -> i1 {
  // CHECK-NEXT:   scf.condition(%arg0) %arg0 : i1
  // CHECK-NEXT: } do {
  // CHECK-NEXT: ^bb0(%arg2: i1):
  // CHECK-NEXT:   scf.yield %arg1 : f32
  // CHECK-NEXT: } attributes {hint}
  %r = scf.while (%a = %x) : (f32) -> (i1) {
    scf.condition(%c) %c : i1
  } do {
  ^body(%b: i1):
    scf.yield %x : f32
  } attributes {hint}
  return
}

// CHECK-LABEL: func @parallel
func.func @parallel(%n: index, %x: f32, %t: tensor<4xf32>) {
  // CHECK-NEXT: scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) {
  // CHECK-NEXT:   scf.reduce
  scf.parallel (%i) = (%n) to (%n) step (%n) {}
  // CHECK:      scf.parallel (%arg3, %arg4) = {{.*}} init (%arg1) -> f32 {
  // CHECK-NEXT:   scf.reduce(%arg1 : f32) {
  // CHECK-NEXT:   ^bb0(%arg5: f32, %arg6: f32):
  // CHECK-NEXT:     scf.reduce.return %arg6 : f32
  %r = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %b : f32
    }
  }
  // CHECK:      scf.forall (%arg3, %arg4) in (%arg0, 8) {
  // CHECK-NEXT: } {mapping = [#gpu.block<y>, #gpu.block<x>]}
  scf.forall (%i, %j) = (0, 0) to (%n, 8) step (1, 1) {} {mapping = [#gpu.block<y>, #gpu.block<x>]}
  // CHECK-NEXT: scf.forall (%arg3) = (1) to (4) step (%arg0) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
  // CHECK-NEXT:   scf.forall.in_parallel {
  %s = scf.forall (%i) = (1) to (4) step (%n) shared_outs(%o = %t) -> tensor<4xf32> {}
  return
}
