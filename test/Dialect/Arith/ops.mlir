// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @constants
func.func @constants() {
  // CHECK: %c-3_i7 = arith.constant -3 : i7
  %0 = arith.constant 125 : i7
  // CHECK: %c9 = arith.constant {note} 9 : index
  %1 = arith.constant {note} 9 : index
  // CHECK: %true = arith.constant true
  %2 = arith.constant 1 : i1
  // CHECK: %cst = arith.constant dense<2.500000e-01> : vector<[2]xbf16>
  %3 = arith.constant dense<0.25> : vector<[2]xbf16>
  %4 = vector.vscale
  // CHECK: %c9_vscale = arith.muli
  %5 = arith.muli %4, %1 : index
  return
}

// CHECK-LABEL: @integers
func.func @integers(%a: i24, %v: tensor<?x3xi24>) {
  // CHECK: arith.shli %arg0, %arg0 overflow<nsw, nuw> : i24
  %0 = arith.shli %a, %a overflow<nuw, nsw> : i24
  // CHECK: arith.subi %arg1, %arg1 : tensor<?x3xi24>
  %1 = arith.subi %v, %v overflow<none> : tensor<?x3xi24>
  // CHECK: arith.divui %arg0, %arg0 exact {note} : i24
  %2 = arith.divui %a, %a exact {note} : i24
  // CHECK: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i24, i1
  %3:2 = arith.addui_extended %a, %a : i24, i1
  // CHECK: %low, %high = arith.mulsi_extended %arg0, %arg0 : i24
  %4:2 = arith.mulsi_extended %a, %a : i24
  // CHECK: %[[MASK:.*]] = arith.cmpi uge, %arg1, %arg1 : tensor<?x3xi24>
  %5 = arith.cmpi "uge", %v, %v : tensor<?x3xi24>
  // CHECK: arith.select %[[MASK]], %arg1, %arg1 : tensor<?x3xi1>, tensor<?x3xi24>
  %6 = arith.select %5, %v, %v : tensor<?x3xi1>, tensor<?x3xi24>
  // CHECK: arith.select %overflow, %arg1, %arg1 : tensor<?x3xi24>
  %7 = arith.select %3#1, %v, %v : i1, tensor<?x3xi24>
  return
}

// CHECK-LABEL: @floats
func.func @floats(%x: f64) {
  // CHECK: arith.negf %arg0 fastmath<nnan,afn> : f64
  %0 = arith.negf %x fastmath<afn,nnan> : f64
  // CHECK: arith.maxnumf %arg0, %arg0 fastmath<fast> : f64
  %1 = arith.maxnumf %x, %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f64
  // CHECK: arith.cmpf uno, %arg0, %arg0 fastmath<nsz> : f64
  %2 = arith.cmpf uno, %x, %x fastmath<nsz> : f64
  return
}

// CHECK-LABEL: @casts
func.func @casts(%i: i24, %x: f32, %s: f8E8M0FNU, %m: memref<?xi32>) {
  // CHECK: arith.trunci %arg0 overflow<nuw> : i24 to i3
  %0 = arith.trunci %i overflow<nuw> : i24 to i3
  // CHECK: arith.truncf %arg1 toward_zero fastmath<contract> : f32 to f16
  %1 = arith.truncf %x toward_zero fastmath<contract> : f32 to f16
  // CHECK: arith.extf %arg1 fastmath<none> : f32 to f80
  %2 = arith.extf %x fastmath<none> : f32 to f80
  // CHECK: arith.scaling_truncf %arg1, %arg2 upward : f32, f8E8M0FNU to f4E2M1FN
  %3 = arith.scaling_truncf %x, %s upward : f32, f8E8M0FNU to f4E2M1FN
  // CHECK: arith.index_castui %arg3 : memref<?xi32> to memref<?xindex>
  %4 = arith.index_castui %m : memref<?xi32> to memref<?xindex>
  // CHECK: arith.bitcast %arg3 : memref<?xi32> to memref<?xf32>
  %5 = arith.bitcast %m : memref<?xi32> to memref<?xf32>
  return
}
