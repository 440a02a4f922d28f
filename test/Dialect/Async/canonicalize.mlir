// RUN: pyopt %s --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func.func @groups(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: index, [[V1:%[-a-zA-Z0-9_$.]+]]: memref<f32>) {
// CHECK-NEXT:   [[V2:%[-a-zA-Z0-9_$.]+]] = arith.constant 1.000000e+00 : f32
// CHECK-NEXT:   [[V3:%[-a-zA-Z0-9_$.]+]] = async.execute {
// CHECK-NEXT:     memref.store [[V2]], [[V1]][] : memref<f32>
// CHECK-NEXT:     async.yield
// CHECK-NEXT:   }
// CHECK-NEXT:   return
// CHECK-NEXT: }
func.func @groups(%n: index, %m: memref<f32>) {
  %empty = async.create_group %n : !async.group
  async.await_all %empty
  %t = async.execute {
    %c = arith.constant 1.0 : f32
    memref.store %c, %m[] : memref<f32>
    async.yield
  }
  %idle = async.execute { async.yield }
  return
}

// Two groups of one size stay two.
// CHECK-LABEL: func.func @two_groups(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: index) -> (!async.group, !async.group) {
// CHECK-NEXT:   [[V1:%[-a-zA-Z0-9_$.]+]] = async.create_group [[V0]] : !async.group
// CHECK-NEXT:   [[V2:%[-a-zA-Z0-9_$.]+]] = async.create_group [[V0]] : !async.group
// CHECK-NEXT:   return [[V1]], [[V2]] : !async.group, !async.group
// CHECK-NEXT: }
func.func @two_groups(%n: index) -> (!async.group, !async.group) {
  %a = async.create_group %n : !async.group
  %b = async.create_group %n : !async.group
  return %a, %b : !async.group, !async.group
}
