// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @identities
// CHECK: return %arg0, %arg0, %arg1, %arg0, %arg0
func.func @identities(%a: i9, %b: i9) -> (i9, i9, i9, i9, i9) {
  %least = arith.constant -256 : i9
  %sum = arith.addi %a, %b : i9
  %0 = arith.subi %sum, %b : i9
  %1 = arith.maxsi %least, %a : i9
  %mixed = arith.xori %a, %b : i9
  %2 = arith.xori %a, %mixed : i9
  %product = arith.muli %a, %b overflow<nuw> : i9
  %3 = arith.divui %product, %b : i9
  %4 = arith.minui %a, %a : i9
  return %0, %1, %2, %3, %4 : i9, i9, i9, i9, i9
}

// CHECK-LABEL: @huge_splat
// CHECK-NEXT: arith.constant dense<-56> : tensor<1000000x1000000xi8>
// CHECK-NEXT: return
func.func @huge_splat() -> tensor<1000000x1000000xi8> {
  %c = arith.constant dense<100> : tensor<1000000x1000000xi8>
  %0 = arith.addi %c, %c : tensor<1000000x1000000xi8>
  return %0 : tensor<1000000x1000000xi8>
}

// CHECK-LABEL: @lanes
// CHECK-DAG: arith.constant dense<[-43, 3, 1]> : vector<3xi8>
// CHECK-DAG: arith.divsi
func.func @lanes() -> (vector<3xi8>, vector<3xi8>) {
  %n = arith.constant dense<[-128, 9, 3]> : vector<3xi8>
  %three = arith.constant dense<3> : vector<3xi8>
  %one_overflows = arith.constant dense<[-1, 1, 1]> : vector<3xi8>
  %0 = arith.floordivsi %n, %three : vector<3xi8>
  %1 = arith.divsi %n, %one_overflows : vector<3xi8>
  return %0, %1 : vector<3xi8>, vector<3xi8>
}

// CHECK-LABEL: @rounds_at_its_own_width
// CHECK-NEXT: %[[SAME:.*]] = arith.constant 2.048000e+03 : f16
// CHECK-NEXT: return %[[SAME]]
func.func @rounds_at_its_own_width() -> f16 {
  %big = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %0 = arith.addf %big, %one : f16
  %1 = arith.addf %0, %one : f16
  return %1 : f16
}

// CHECK-LABEL: @signed_zeros
// CHECK: %[[KEPT:.*]] = arith.addf
// CHECK-NEXT: return %[[KEPT]], %arg0
func.func @signed_zeros(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.subf %x, %zero : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @poison
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : i9
// CHECK-NEXT: return %[[POISON]], %arg0
func.func @poison(%a: i9, %c: i1) -> (i9, i9) {
  %p = ub.poison : i9
  %0 = arith.muli %a, %p : i9
  %1 = arith.select %c, %0, %a : i9
  return %0, %1 : i9, i9
}

// CHECK-LABEL: @merged_offsets
// CHECK-DAG: arith.addi %arg0, %c120_i8 overflow<nsw, nuw> : i8
// CHECK-DAG: arith.addi %arg0, %c-56_i8 overflow<nuw> : i8
func.func @merged_offsets(%a: i8) -> (i8, i8) {
  %small = arith.constant 20 : i8
  %large = arith.constant 100 : i8
  %inner = arith.addi %a, %large overflow<nsw, nuw> : i8
  %0 = arith.addi %inner, %small overflow<nsw, nuw> : i8
  %1 = arith.addi %inner, %large overflow<nsw, nuw> : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @cast_round_trips
// CHECK-NEXT: %[[NARROW:.*]] = arith.index_cast %arg0 : index to i16
// CHECK-NEXT: %[[BACK:.*]] = arith.index_cast %[[NARROW]] : i16 to index
// CHECK-NEXT: return %[[BACK]], %[[NARROW]]
func.func @cast_round_trips(%a: index) -> (index, i16) {
  %narrow = arith.index_cast %a : index to i16
  %0 = arith.index_cast %narrow : i16 to index
  %1 = arith.index_cast %0 : index to i16
  return %0, %1 : index, i16
}

// CHECK-LABEL: @unrepresentable
// CHECK-COUNT-2: arith.truncf
func.func @unrepresentable() -> (f4E2M1FN, f8E8M0FNU) {
  %infinity = arith.constant 0x7F800000 : f32
  %zero = arith.constant 0.0 : f32
  %0 = arith.truncf %infinity : f32 to f4E2M1FN
  %1 = arith.truncf %zero : f32 to f8E8M0FNU
  return %0, %1 : f4E2M1FN, f8E8M0FNU
}

// CHECK-LABEL: @comparisons
// CHECK-DAG: arith.cmpi ule, %arg0, %c5_i9
// CHECK-DAG: arith.cmpi sle, %arg0, %c2_i9
func.func @comparisons(%a: i9) -> (i1, i1) {
  %five = arith.constant 5 : i9
  %true = arith.constant true
  %above = arith.cmpi ult, %five, %a : i9
  %0 = arith.xori %above, %true : i1
  %x = arith.sitofp %a : i9 to f32
  %bound = arith.constant 2.5 : f32
  %1 = arith.cmpf olt, %x, %bound : f32
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @own_operand
// CHECK-NEXT: return
func.func @own_operand() {
  return
^never:
  %two = arith.constant 2 : i9
  %0 = arith.subi %0, %two : i9
  cf.br ^never
}

// CHECK-LABEL: @attribute_of_another_type
// CHECK: arith.addi
func.func @attribute_of_another_type() -> i8 {
  %wide = "test.constant"() {value = 256 : i16} : () -> i8
  %0 = arith.addi %wide, %wide : i8
  return %0 : i8
}
