// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @signed_and_unsigned
// CHECK-DAG: %[[SIGNED:.*]] = spirv.Constant dense<[false, true, false]>
// CHECK-DAG: %[[UNSIGNED:.*]] = spirv.Constant dense<[true, true, false]>
// CHECK-DAG: %[[EQUALS:.*]] = spirv.Constant dense<true>
// CHECK: return %[[SIGNED]], %[[UNSIGNED]], %[[EQUALS]]
func.func @signed_and_unsigned(%x: vector<3xui8>) -> (vector<3xi1>, vector<3xi1>, vector<3xi1>) {
  %a = spirv.Constant dense<[200, 127, 5]> : vector<3xui8>
  %b = spirv.Constant dense<5> : vector<3xui8>
  %0 = spirv.SGreaterThan %a, %b : vector<3xui8>
  %1 = spirv.UGreaterThan %a, %b : vector<3xui8>
  %2 = spirv.UGreaterThanEqual %x, %x : vector<3xui8>
  return %0, %1, %2 : vector<3xi1>, vector<3xi1>, vector<3xi1>
}

// CHECK-LABEL: @remainders
// CHECK: %[[UNDEFINED:.*]] = spirv.SMod
// CHECK-NEXT: return %cst2_i8, %cst-1_i8, %[[UNDEFINED]]
func.func @remainders() -> (i8, i8, i8) {
  %n = spirv.Constant -7 : i8
  %three = spirv.Constant 3 : i8
  %zero = spirv.Constant 0 : i8
  %0 = spirv.SMod %n, %three : i8
  %1 = spirv.SRem %n, %three : i8
  %2 = spirv.SMod %n, %zero : i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @sum_comes_before_carry
// CHECK: spirv.CompositeConstruct %arg0, %cst0_i16
func.func @sum_comes_before_carry(%x: i16) -> !spirv.struct<(i16, i16)> {
  %zero = spirv.Constant 0 : i16
  %0 = spirv.IAddCarry %x, %zero : !spirv.struct<(i16, i16)>
  return %0 : !spirv.struct<(i16, i16)>
}

!rows = !spirv.array<2 x vector<2xi32>>

// CHECK-LABEL: @overwritten_member
// CHECK: %[[READ:.*]] = spirv.CompositeExtract
// CHECK-NEXT: return %[[READ]], %arg1
func.func @overwritten_member(%rows: !rows, %x: i32, %row: vector<2xi32>) -> (i32, i32) {
  %first = spirv.CompositeInsert %x, %rows[0 : i32, 1 : i32] : i32 into !rows
  %over = spirv.CompositeInsert %row, %first[0 : i32] : vector<2xi32> into !rows
  %beside = spirv.CompositeInsert %row, %first[1 : i32] : vector<2xi32> into !rows
  %0 = spirv.CompositeExtract %over[0 : i32, 1 : i32] : !rows
  %1 = spirv.CompositeExtract %beside[0 : i32, 1 : i32] : !rows
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @nested_constant
// CHECK-NEXT: spirv.Constant dense<[3, 4]> : vector<2xi32>
func.func @nested_constant() -> vector<2xi32> {
  %rows = spirv.Constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32> : !rows
  %0 = spirv.CompositeExtract %rows[1 : i32] : !rows
  return %0 : vector<2xi32>
}

// CHECK-LABEL: @either_store
// CHECK-NEXT: %[[SAME:.*]] = spirv.INotEqual %arg1, %arg2
// CHECK-NEXT: %[[CHOSEN:.*]] = spirv.Select %[[SAME]], %arg1, %arg2
// CHECK-NEXT: spirv.Store "Workgroup" %arg0, %[[CHOSEN]] ["Volatile"]
func.func @either_store(%p: !spirv.ptr<i32, Workgroup>, %a: i32, %b: i32) {
  %equal = spirv.IEqual %a, %b : i32
  %differ = spirv.LogicalNot %equal : i1
  spirv.mlir.selection {
    spirv.BranchConditional %differ, ^first, ^second
  ^first:
    spirv.Store "Workgroup" %p, %a ["Volatile"] : i32
    spirv.Branch ^merge
  ^second:
    spirv.Store "Workgroup" %p, %b ["Volatile"] : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}

// A module's body is a graph, in which a chain of insertions need not have a start.
// CHECK-LABEL: module @cycle
// CHECK: spirv.CompositeExtract
module @cycle {
  %one = spirv.Constant 1 : i32
  %v = spirv.CompositeInsert %one, %v[0 : i32] : i32 into vector<2xi32>
  %e = spirv.CompositeExtract %v[1 : i32] : vector<2xi32>
  vector.print %e : i32
}
