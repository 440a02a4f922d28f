// RUN: pyopt %s --split-input-file | FileCheck %s

// CHECK-LABEL: func.func private @report(f32)
func @report(f32)

// CHECK-LABEL: func.func @saxpy
// CHECK:   %[[N:.*]] = memref.dim %{{.*}}, %{{.*}} : memref<?xf32>
// CHECK:   scf.for %[[I:.*]] = %{{.*}} to %[[N]]
// CHECK:     memref.load %{{.*}}[%[[I]]]
// CHECK:     arith.mulf
// CHECK:     arith.cmpf olt
// CHECK:     math.exp
// CHECK:     arith.select
// CHECK:     memref.store
// CHECK:   call @report
func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = constant 0 : index
  %c1 = constant 1 : index
  %n = dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %v = load %x[%i] : memref<?xf32>
    %p = mulf %a, %v : f32
    %small = cmpf "olt", %p, %a : f32
    %e = exp %p : f32
    %r = select %small, %e, %p : f32
    store %r, %y[%i] : memref<?xf32>
  }
  call @report(%a) : (f32) -> ()
  return
}

// -----

// CHECK-LABEL: func.func @two_reductions
// CHECK:      scf.parallel
// CHECK:        %[[F:.*]] = arith.sitofp %[[W:.*]] : i32 to f32
// CHECK-NEXT:   scf.reduce(%[[W]], %[[F]] : i32, f32) {
// CHECK:          arith.xori
// CHECK:        }, {
// CHECK:          arith.addf
func @two_reductions(%n: index, %bits: i32, %sum: f32) -> (i32, f32) {
  %c1 = constant 1 : index
  %r:2 = scf.parallel (%i) = (%c1) to (%n) step (%c1) init (%bits, %sum) -> (i32, f32) {
    %w = index_cast %i : index to i32
    scf.reduce(%w) : i32 {
    ^bb0(%l: i32, %m: i32):
      %x = xor %l, %m : i32
      scf.reduce.return %x : i32
    }
    %f = sitofp %w : i32 to f32
    scf.reduce(%f) : f32 {
    ^bb0(%l: f32, %m: f32):
      %x = addf %l, %m : f32
      scf.reduce.return %x : f32
    }
  }
  return %r#0, %r#1 : i32, f32
}

// -----

!tile = type memref<4x4xf32, offset: ?, strides: [16, 1]>

// CHECK-LABEL: func.func @views
// CHECK: memref.alloc() : memref<16x16xf32>
// CHECK: memref.subview {{.*}} to memref<4x4xf32, strided<[16, 1], offset: ?>>
// CHECK: linalg.fill ins(%{{.*}} : f32) outs(
// CHECK: linalg.fill ins(%{{.*}} : f32) outs(
// CHECK: linalg.copy ins(
// CHECK: %[[ONE:.*]] = arith.constant 1 : index
// CHECK: memref.dim %{{.*}}, %[[ONE]]
// CHECK: bufferization.to_tensor
// CHECK: tensor.dim
// CHECK: tensor.rank
// CHECK: tensor.empty(%{{.*}}) : tensor<?x3xf32>
// CHECK: tensor.extract
// CHECK: bufferization.materialize_in_destination
// CHECK: bufferization.to_buffer
// CHECK: memref.dealloc
func @views(%i: index, %f: f32, %out: memref<4x4xf32>) {
  %m = alloc() : memref<16x16xf32>
  %t = subview %m[%i, 0] [4, 4] [1, 1] : memref<16x16xf32> to !tile
  linalg.fill(%t, %f) : !tile, f32
  linalg.fill(%f, %t) : f32, !tile
  linalg.copy(%t, %out) : !tile, memref<4x4xf32>
  %d = dim %m, 1 : memref<16x16xf32>
  %v = tensor_load %out : memref<4x4xf32>
  %e = dim %v, %i : tensor<4x4xf32>
  %r = rank %v : tensor<4x4xf32>
  %new = linalg.init_tensor [%i, 3] : tensor<?x3xf32>
  %x = extract_element %v[%i, %i] : tensor<4x4xf32>
  tensor_store %v, %out : memref<4x4xf32>
  %b = tensor_to_memref %v : memref<4x4xf32>
  dealloc %m : memref<16x16xf32>
  return
}

// -----

// CHECK-LABEL: func.func @vectors
// CHECK: gpu.thread_id y
// CHECK: vector.transfer_read {{.*}} {in_bounds = [true, false]}
// CHECK: vector.extract %{{.*}}[1] : vector<4xf32> from vector<2x4xf32>
// CHECK: %[[K:.*]] = arith.index_cast
// CHECK: vector.extract %{{.*}}[%[[K]]] : f32 from vector<4xf32>
// CHECK: vector.broadcast %{{.*}} : f32 to vector<4xf32>
// CHECK: vector.insert %{{.*}}, %{{.*}} [%{{.*}}] : f32 into vector<4xf32>
// CHECK: vector.reduction <maxnumf>
func @vectors(%m: memref<?x?xf32>, %pad: f32, %k: i32) -> f32 {
  %i = "gpu.thread_id"() {dimension = "y"} : () -> index
  %v = vector.transfer_read %m[%i, %i], %pad {masked = [false, true]}
      : memref<?x?xf32>, vector<2x4xf32>
  %row = vector.extract %v[1] : vector<2x4xf32>
  %x = vector.extractelement %row[%k : i32] : vector<4xf32>
  %s = splat %x : vector<4xf32>
  %w = vector.insertelement %pad, %s[%k : i32] : vector<4xf32>
  %r = vector.reduction "max", %w : vector<4xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func private @branches
// CHECK:   constant @branches
// CHECK:   cf.cond_br %{{.*}}, ^bb1(%{{.*}} : i8), ^bb2
// CHECK:   arith.shrui
// CHECK:   cf.br ^bb2
func @branches(%c: i1, %a: i8) attributes {sym_visibility = "private"} {
  %f = constant @branches : (i1, i8) -> ()
  "std.cond_br"(%c, %a)[^shift, ^end]
      {operand_segment_sizes = dense<[1, 1, 0]> : vector<3xi32>} : (i1, i8) -> ()
^shift(%b: i8):
  %s = shift_right_unsigned %b, %a : i8
  br ^end
^end:
  return
}

// -----

// CHECK-LABEL: func.func @generic_form(%arg0: index)
// CHECK-NEXT:    arith.constant 2 : index
"module"() ({
  "func"() ({
  ^bb0(%n: index):
    %two = "std.constant"() {value = 2 : index} : () -> index
    "std.return"() : () -> ()
  }) {sym_name = "generic_form", type = (index) -> ()} : () -> ()
  "module_terminator"() : () -> ()
}) : () -> ()
