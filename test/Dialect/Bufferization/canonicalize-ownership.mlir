// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @clones(
// CHECK-NEXT: %0 = memref.load %arg0
// CHECK-NEXT: %alloc = memref.alloc()
// CHECK-NEXT: memref.store %0, %alloc
// CHECK-NEXT: return %alloc
func.func @clones(%m: memref<2xi8>, %i: index) -> memref<2xi8> {
  %short_lived = bufferization.clone %m : memref<2xi8> to memref<2xi8>
  %x = memref.load %short_lived[%i] : memref<2xi8>
  memref.dealloc %short_lived : memref<2xi8>
  %own = memref.alloc() : memref<2xi8>
  memref.store %x, %own[%i] : memref<2xi8>
  %heir = bufferization.clone %own : memref<2xi8> to memref<2xi8>
  memref.dealloc %own : memref<2xi8>
  return %heir : memref<2xi8>
}

// CHECK-LABEL: @outlives_its_source(
// CHECK-NEXT: bufferization.clone
func.func @outlives_its_source(%m: memref<2xi8>, %i: index, %owned: i1) -> i8 {
  %twin = bufferization.clone %m : memref<2xi8> to memref<2xi8>
  scf.if %owned {
    memref.dealloc %m : memref<2xi8>
  }
  %x = memref.load %twin[%i] : memref<2xi8>
  memref.dealloc %twin : memref<2xi8>
  return %x : i8
}

// CHECK-LABEL: @repeats(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %0 = arith.ori %arg2, %arg3
// CHECK-NEXT: %1 = bufferization.dealloc (%arg0 : memref<2xi8>) if (%0) retain (%arg1 : memref<2xi8>)
// CHECK-NEXT: return %1, %1, %false
func.func @repeats(%m: memref<2xi8>, %r: memref<2xi8>, %a: i1, %b: i1) -> (i1, i1, i1) {
  %no = arith.constant false
  %0:2 = bufferization.dealloc (%m, %m : memref<2xi8>, memref<2xi8>) if (%a, %b)
      retain (%r, %r : memref<2xi8>, memref<2xi8>)
  %1 = bufferization.dealloc (%r : memref<2xi8>) if (%no) retain (%m : memref<2xi8>)
  return %0#0, %0#1, %1 : i1, i1, i1
}

// CHECK-LABEL: @never_used(
// CHECK-NEXT: bufferization.dealloc (%arg0 : memref<2xi8>) if (%arg1)
// CHECK-NEXT: return
func.func @never_used(%m: memref<2xi8>, %a: i1, %b: i1) {
  %own = memref.alloc() : memref<2xi8>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %own : memref<2xi8> -> memref<i8>, index, index, index
  bufferization.dealloc (%base, %m : memref<i8>, memref<2xi8>) if (%b, %a)
  return
}
