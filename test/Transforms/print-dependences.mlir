// RUN: pyopt %s --print-dependences -o /dev/null 2>&1 | FileCheck %s --match-full-lines

// CHECK:      @diagonal, the nest on line 8
// CHECK-NEXT:   loop i (line 8): carries a dependence
// CHECK-NEXT:   loop j (line 9): parallel
// CHECK-NEXT:   flow from line 11 to line 10, distance (1, -1)
func.func @diagonal(%a: memref<?x?xf32>, %n: index) {
  affine.for %i = 1 to %n {
    affine.for %j = 0 to %n {
      %x = affine.load %a[%i - 1, %j + 1] : memref<?x?xf32>
      affine.store %x, %a[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-NEXT: @copy, the nest on line {{[0-9]+}}
// CHECK-NEXT:   loop i (line {{[0-9]+}}): may carry a dependence
// CHECK-NEXT:   anti from line {{[0-9]+}} to line {{[0-9]+}}: %from and %to may overlap
// CHECK-NEXT:   flow from line {{[0-9]+}} to line {{[0-9]+}}: %to and %from may overlap
func.func @copy(%from: memref<?xf32>, %to: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %from[%i] : memref<?xf32>
    memref.store %x, %to[%i] : memref<?xf32>
  }
  return
}

// CHECK-NEXT: @sum, the nest on line {{[0-9]+}}
// CHECK-NEXT:   loop i (line {{[0-9]+}}): carries values
// CHECK-NOT:  {{.+}}
func.func @sum(%a: memref<8xf32>, %init: f32) -> f32 {
  %sum = affine.for %i = 0 to 8 iter_args(%s = %init) -> f32 {
    %x = affine.load %a[%i] : memref<8xf32>
    %t = arith.addf %s, %x : f32
    affine.yield %t : f32
  }
  return %sum : f32
}
