// RUN: pyopt %s --hoist-vector-transfers=zero-trip=skip --hoist-vector-broadcasts=zero-trip=skip \
// RUN:   --remarks --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,SKIP
// RUN: pyopt %s --hoist-vector-transfers --hoist-vector-broadcasts | FileCheck %s --check-prefixes=CHECK,GUARD

// CHECK-LABEL: func @surely_runs
//       CHECK:   affine.max
//  CHECK-NEXT:   vector.transfer_read
//  CHECK-NEXT:   scf.for
func.func @surely_runs(%m: memref<?xi32> {llvm.noalias}, %x: index, %by: index, %pad: i32) {
  %from = affine.min affine_map<()[x] -> (x, 2)>()[%x]
  %to = affine.max affine_map<()[x] -> (x, 3)>()[%x]
  scf.for %at = %from to %to step %by {
    // expected-remark @below {{read hoisted}}
    %v = vector.transfer_read %m[%x], %pad : memref<?xi32>, vector<4xi32>
    "test.use"(%v) : (vector<4xi32>) -> ()
  }
  return
}

// CHECK-LABEL: func @idle_threads
//       CHECK:   %[[THREAD:.*]] = gpu.thread_id
//   SKIP-NEXT:   scf.for
//   SKIP-NEXT:     vector.transfer_read
//  GUARD-NEXT:   %[[RUNS:.*]] = arith.cmpi ult, %[[THREAD]]
//  GUARD-NEXT:   scf.if %[[RUNS]]
//  GUARD-NEXT:     vector.transfer_read
//  GUARD-NEXT:     scf.for unsigned
func.func @idle_threads(%m: memref<?xi32> {llvm.noalias}, %n: index, %by: index, %pad: i32) {
  %thread = gpu.thread_id x
  scf.for unsigned %at = %thread to %n step %by {
    // expected-remark @below {{transfer not hoisted: the loop may be empty; --assume=non-empty would allow it}}
    %v = vector.transfer_read %m[%thread], %pad {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
    "test.use"(%v) : (vector<4xi32>) -> ()
  }
  return
}

// CHECK-LABEL: func @broadcast(
//  CHECK-SAME:     %[[V:.*]]: vector<3x2xf32>, %[[ROW:.*]]: index, %{{.*}}: index)
//        SKIP:   scf.for {{.*}} -> (vector<3x2xf32>)
//       GUARD:   scf.if
//  GUARD-NEXT:     %[[PART:.*]] = vector.extract %[[V]][%[[ROW]]]
//  GUARD-NEXT:     %[[LAST:.*]] = scf.for {{.*}} iter_args(%{{.*}} = %[[PART]]) -> (vector<2xf32>)
//       GUARD:     vector.broadcast %[[LAST]]
//       GUARD:   else
//  GUARD-NEXT:     scf.yield %[[V]]
func.func @broadcast(%v: vector<3x2xf32>, %row: index, %n: index) -> vector<3x2xf32> {
  // expected-remark @below {{broadcast not hoisted: the loop may be empty; --assume=non-empty would allow it}}
  %last = scf.for %at = %row to %n step %n iter_args(%all = %v) -> vector<3x2xf32> {
    %part = vector.extract %all[%row] : vector<2xf32> from vector<3x2xf32>
    %square = arith.mulf %part, %part : vector<2xf32>
    %spread = vector.broadcast %square : vector<2xf32> to vector<3x2xf32>
    scf.yield %spread : vector<3x2xf32>
  }
  return %last : vector<3x2xf32>
}
