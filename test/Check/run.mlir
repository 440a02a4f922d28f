// What `pyopt-run` reads and prints.

// RUN: pyopt-run %s | FileCheck %s --check-prefix=MAIN
// MAIN:      ( 1, 2 )
// MAIN-NEXT: call @log(7 : i32)
// MAIN-NEXT: 0 : i32
func.func private @log(i32) -> i32
func.func @main() -> i32 {
  %pair = arith.constant dense<[1, 2]> : vector<2xi8>
  vector.print %pair : vector<2xi8>
  %seven = arith.constant 7 : i32
  %answer = call @log(%seven) : (i32) -> i32
  return %answer : i32
}

// RUN: pyopt-run %s --entry echo -5 255 true -2.5 3 'dense<[1, 2]> : tensor<2xi32>' | FileCheck %s --check-prefix=ECHO
// ECHO:      -5 : index
// ECHO-NEXT: -1 : i8
// ECHO-NEXT: true
// ECHO-NEXT: -2.500000e+00 : f32
// ECHO-NEXT: 3.000000e+00 : f64
// ECHO-NEXT: dense<[1, 2]> : tensor<2xi32>
func.func @echo(%a: index, %b: i8, %c: i1, %d: f32, %e: f64, %f: tensor<?xi32>) -> (index, i8, i1, f32, f64, tensor<?xi32>) {
  return %a, %b, %c, %d, %e, %f : index, i8, i1, f32, f64, tensor<?xi32>
}

// Only buffers that have changed are shown. Arguments can share one, whole or in part.
// RUN: pyopt-run %s --entry add 'dense<[1, 2]>' 'dense<10>' | FileCheck %s --check-prefix=APART
// RUN: pyopt-run %s --entry add 'dense<[1, 2]>' %%arg0 | FileCheck %s --check-prefix=SAME
// RUN: pyopt-run %s --entry add '@table[0][2][1]' '@table[1][2][1]' | FileCheck %s --check-prefix=GLOBAL
// RUN: pyopt-run %s --entry add --buffer '%%b=dense<5> : tensor<3xi32>' '%%b[0][2][1]' '%%b[1][2][1]' | FileCheck %s --check-prefix=SHARED
// APART-NOT: %arg0
// APART:     %arg1 = dense<[11, 12]> : tensor<2xi32>
// SAME:      %arg0 = dense<[2, 4]> : tensor<2xi32>
// GLOBAL:    @table = dense<[1, 3, 6]> : tensor<3xi32>
// SHARED:    %b = dense<[5, 10, 15]> : tensor<3xi32>
memref.global @table : memref<3xi32> = dense<[1, 2, 3]>
func.func @add(%from: memref<2xi32>, %to: memref<2xi32>) {
  affine.for %i = 0 to 2 {
    %x = affine.load %from[%i] : memref<2xi32>
    %y = affine.load %to[%i] : memref<2xi32>
    %sum = arith.addi %x, %y : i32
    affine.store %sum, %to[%i] : memref<2xi32>
  }
  return
}

// RUN: not pyopt-run %s --entry count 0 127 2 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: not pyopt-run %s --entry count 0 5 0 2>&1 | FileCheck %s --check-prefix=STEP
// RUN: not pyopt-run %s --entry count 0 100 1 --max-steps 50 2>&1 | FileCheck %s --check-prefix=BUDGET
// OVERFLOW: run.mlir:{{[0-9]+}}:3: error: undefined behaviour: the induction variable overflows
// OVERFLOW-NEXT: scf.for
// STEP:     error: undefined behaviour: the step of the loop is not positive
// BUDGET:   error: the run takes more than 50 steps
func.func @count(%lb: i8, %ub: i8, %step: i8) {
  scf.for %i = %lb to %ub step %step : i8 {
  }
  return
}

// RUN: not pyopt-run %s --entry misuse 0 2>&1 | FileCheck %s --check-prefix=FRESH
// RUN: not pyopt-run %s --entry misuse 1 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: not pyopt-run %s --entry misuse 2 2>&1 | FileCheck %s --check-prefix=BOUNDS
// FRESH:  error: undefined behaviour: the condition is poison
// FREED:  error: undefined behaviour: the memory has been freed
// BOUNDS: error: undefined behaviour: index [2] is out of bounds of [2]
func.func @misuse(%i: index) -> i1 {
  %one = arith.constant 1 : index
  %true = arith.constant true
  %m = memref.alloc() : memref<2xi1>
  memref.store %true, %m[%one] : memref<2xi1>
  %flag = memref.load %m[%i] : memref<2xi1>
  scf.if %flag {
    memref.dealloc %m : memref<2xi1>
  }
  %again = memref.load %m[%i] : memref<2xi1>
  return %again : i1
}

// RUN: not pyopt-run %s --entry forever 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: error: calls nest too deeply
func.func @forever() {
  call @forever() : () -> ()
  return
}

// RUN: pyopt-run %s --entry shader 'dense<[-1, 3]>' 2.25 | FileCheck %s --check-prefix=SPIRV
// SPIRV:      dense<[1, 0]> : vector<2xi32>
// SPIRV-NEXT: dense<[3, 1]> : vector<2xi32>
// SPIRV-NEXT: true
func.func @shader(%v: vector<2xi32>, %x: f32) -> (vector<2xi32>, vector<2xi32>, i1) {
  %sum = spirv.IAddCarry %v, %v : !spirv.struct<(vector<2xi32>, vector<2xi32>)>
  %carry = spirv.CompositeExtract %sum[1 : i32] : !spirv.struct<(vector<2xi32>, vector<2xi32>)>
  %swapped = spirv.VectorShuffle [1 : i32, 2 : i32] %v, %v : vector<2xi32>, vector<2xi32> -> vector<2xi32>
  %magnitude = spirv.GL.SAbs %swapped : vector<2xi32>
  %root = spirv.GL.Sqrt %x : f32
  %is_less = spirv.FOrdLessThan %root, %x : f32
  return %carry, %magnitude, %is_less : vector<2xi32>, vector<2xi32>, i1
}

// RUN: not pyopt-run %s --entry cuont 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not pyopt-run %s --entry count 1 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not pyopt-run %s --entry count 1 2 300 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: not pyopt-run %s --entry add 'dense<0> : tensor<3xi32>' @table 2>&1 | FileCheck %s --check-prefix=SHAPE
// RUN: not pyopt-run %s --entry add 'dense<0>' '@table[2][2][1]' 2>&1 | FileCheck %s --check-prefix=WINDOW
// RUN: not pyopt-run %s --buffer '@tabel=dense<0>' 2>&1 | FileCheck %s --check-prefix=BUFFER
// BUFFER: pyopt-run: error: buffer {{.*}}: there is no mutable global @tabel
// NAME:   pyopt-run: error: there is no function 'cuont'; the choices are: main, echo
// COUNT:  pyopt-run: error: expected 3 arguments (i8, i8, i8), got 1
// RANGE:  pyopt-run: error: argument #2 '300': integer constant out of range
// SHAPE:  pyopt-run: error: argument #0 {{.*}}: expected the shape and elements of 'tensor<2xi32>'
// WINDOW: pyopt-run: error: argument #1 {{.*}}: not a 'memref<2xi32>': it reaches out of its buffer
