// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @one_block(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: index) {
// CHECK-NEXT:   [[V1:%[-a-zA-Z0-9_$.]+]] = arith.constant 0 : index
// CHECK-NEXT:   [[V2:%[-a-zA-Z0-9_$.]+]] = arith.constant 1 : index
// CHECK-NEXT:   gpu.launch blocks([[V3:%[-a-zA-Z0-9_$.]+]], [[V4:%[-a-zA-Z0-9_$.]+]], [[V5:%[-a-zA-Z0-9_$.]+]]) in ([[V6:%[-a-zA-Z0-9_$.]+]] = [[V2]], [[V7:%[-a-zA-Z0-9_$.]+]] = [[V0]], [[V8:%[-a-zA-Z0-9_$.]+]] = [[V2]]) threads([[V9:%[-a-zA-Z0-9_$.]+]], [[V10:%[-a-zA-Z0-9_$.]+]], [[V11:%[-a-zA-Z0-9_$.]+]]) in ([[V12:%[-a-zA-Z0-9_$.]+]] = [[V0]], [[V13:%[-a-zA-Z0-9_$.]+]] = [[V2]], [[V14:%[-a-zA-Z0-9_$.]+]] = [[V2]]) {
// CHECK-NEXT:     "test.use"([[V1]], [[V4]], [[V9]], [[V1]]) : (index, index, index, index) -> ()
// CHECK-NEXT:     gpu.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   return
// CHECK-NEXT: }
func.func @one_block(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %n, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    "test.use"(%bx, %by, %tx, %ty) : (index, index, index, index) -> ()
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func.func @waits(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: !gpu.async.token, [[V1:%[-a-zA-Z0-9_$.]+]]: !gpu.async.token) -> !gpu.async.token {
// CHECK-NEXT:   gpu.wait {{\[}}[[V0]]]
// CHECK-NEXT:   return [[V1]] : !gpu.async.token
// CHECK-NEXT: }
func.func @waits(%t: !gpu.async.token, %u: !gpu.async.token) -> !gpu.async.token {
  gpu.wait
  %empty = gpu.wait async
  gpu.wait [%empty, %t]
  %unused = gpu.wait async [%t, %u]
  %same = gpu.wait async [%u]
  return %same : !gpu.async.token
}

// CHECK-LABEL: func.func @copies(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: memref<4xf32>, [[V1:%[-a-zA-Z0-9_$.]+]]: memref<4xf32>, [[V2:%[-a-zA-Z0-9_$.]+]]: f32, [[V3:%[-a-zA-Z0-9_$.]+]]: index) -> index {
// CHECK-NEXT:   [[V4:%[-a-zA-Z0-9_$.]+]] = gpu.alloc  () : memref<4xf32>
// CHECK-NEXT:   gpu.dealloc  [[V4]] : memref<4xf32>
// CHECK-NEXT:   gpu.memcpy  [[V1]], [[V0]] : memref<4xf32>, memref<4xf32>
// CHECK-NEXT:   gpu.memset  [[V1]], [[V2]] : memref<4xf32>, f32
// CHECK-NEXT:   return [[V3]] : index
// CHECK-NEXT: }
func.func @copies(%from: memref<4xf32>, %to: memref<4xf32>, %x: f32, %n: index) -> index {
  %fresh = gpu.alloc () : memref<4xf32>
  gpu.memcpy %fresh, %from : memref<4xf32>, memref<4xf32>
  gpu.dealloc %fresh : memref<4xf32>
  %cast = memref.cast %to : memref<4xf32> to memref<?xf32>
  gpu.memcpy %cast, %from : memref<?xf32>, memref<4xf32>
  gpu.memset %cast, %x : memref<?xf32>, f32
  %sized = gpu.alloc (%n) : memref<2x?xf32>
  %c1 = arith.constant 1 : index
  %size = memref.dim %sized, %c1 : memref<2x?xf32>
  return %size : index
}

// CHECK-LABEL: func.func @reductions(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: index, [[V1:%[-a-zA-Z0-9_$.]+]]: f32, [[V2:%[-a-zA-Z0-9_$.]+]]: i1) {
// CHECK-NEXT:   gpu.launch blocks([[V3:%[-a-zA-Z0-9_$.]+]], [[V4:%[-a-zA-Z0-9_$.]+]], [[V5:%[-a-zA-Z0-9_$.]+]]) in ([[V6:%[-a-zA-Z0-9_$.]+]] = [[V0]], [[V7:%[-a-zA-Z0-9_$.]+]] = [[V0]], [[V8:%[-a-zA-Z0-9_$.]+]] = [[V0]]) threads([[V9:%[-a-zA-Z0-9_$.]+]], [[V10:%[-a-zA-Z0-9_$.]+]], [[V11:%[-a-zA-Z0-9_$.]+]]) in ([[V12:%[-a-zA-Z0-9_$.]+]] = [[V0]], [[V13:%[-a-zA-Z0-9_$.]+]] = [[V0]], [[V14:%[-a-zA-Z0-9_$.]+]] = [[V0]]) {
// CHECK-NEXT:     [[V15:%[-a-zA-Z0-9_$.]+]] = gpu.all_reduce  add [[V1]] uniform {
// CHECK-NEXT:     } : (f32) -> f32
// CHECK-NEXT:     [[V16:%[-a-zA-Z0-9_$.]+]] = gpu.subgroup_broadcast [[V15]],  first_active_lane : f32
// CHECK-NEXT:     gpu.barrier
// CHECK-NEXT:     scf.if [[V2]] {
// CHECK-NEXT:       [[V17:%[-a-zA-Z0-9_$.]+]] = gpu.subgroup_reduce  mul [[V16]] : (f32) -> f32
// CHECK-NEXT:       "test.use"([[V17]]) : (f32) -> ()
// CHECK-NEXT:     }
// CHECK-NEXT:     gpu.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   return
// CHECK-NEXT: }
func.func @reductions(%n: index, %x: f32, %some: i1) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %all = gpu.all_reduce add %x {} : (f32) -> f32
    %own = gpu.subgroup_reduce add %all cluster(size = 1) : (f32) -> f32
    %first = gpu.subgroup_broadcast %own, first_active_lane : f32
    %again = gpu.subgroup_broadcast %first, first_active_lane : f32
    gpu.barrier
    gpu.barrier
    scf.if %some {
      %part = gpu.subgroup_reduce mul %again : (f32) -> f32
      "test.use"(%part) : (f32) -> ()
    }
    gpu.terminator
  }
  return
}
