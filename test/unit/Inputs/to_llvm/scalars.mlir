func.func @integers(%a: i32, %b: i32, %i: index) -> (i32, i32, i32, i1, i64, i8, index, i32, i1) {
  %0 = arith.addi %a, %b overflow<nsw> {note} : i32
  %1 = arith.muli %0, %b overflow<nsw, nuw> : i32
  %2 = arith.divsi %1, %a exact : i32
  %3 = arith.remui %2, %b : i32
  %4 = arith.shrsi %3, %a : i32
  %5 = arith.maxui %4, %b : i32
  %6 = arith.ceildivsi %5, %a : i32
  %7 = arith.floordivsi %6, %b : i32
  %8 = arith.ceildivui %7, %a : i32
  %low, %high = arith.mulsi_extended %8, %a : i32
  %sum, %carry = arith.addui_extended %low, %b : i32, i1
  %less = arith.cmpi ult, %sum, %high : i32
  %9 = arith.select %less, %a, %b : i32
  %10 = arith.extsi %9 : i32 to i64
  %11 = arith.trunci %9 overflow<nuw> : i32 to i8
  %12 = arith.index_castui %9 : i32 to index
  %c = arith.constant 7 : index
  %13 = arith.xori %i, %c : index
  %14 = arith.index_cast %13 : index to i32
  return %low, %high, %sum, %carry, %10, %11, %12, %14, %less : i32, i32, i32, i1, i64, i8, index, i32, i1
}

// -----

func.func @floats(%x: f32, %y: f32, %n: i32) -> (f16, f16, i32, i1, f64, i1) {
  %0 = arith.addf %x, %y fastmath<reassoc,nnan> : f32
  %1 = arith.maximumf %0, %y : f32
  %2 = arith.minnumf %1, %x fastmath<fast> : f32
  %3 = arith.negf %2 : f32
  %4 = math.rsqrt %3 : f32
  %5 = math.log1p %4 : f32
  %6 = math.expm1 %5 fastmath<afn> : f32
  %7 = math.fma %6, %x, %y : f32
  %8 = math.fpowi %7, %n : f32, i32
  %sin, %cos = math.sincos %8 : f32
  %9 = math.atan2 %sin, %cos : f32
  %10 = arith.truncf %9 : f32 to f16
  %11 = arith.negf %10 : f16
  %12 = arith.bitcast %9 : f32 to i32
  %13 = math.ctlz %12 : i32
  %14 = math.absi %13 : i32
  %15 = arith.cmpf ueq, %x, %y : f32
  %16 = arith.uitofp %14 : i32 to f64
  %17 = math.isfinite %16 : f64
  return %10, %11, %14, %15, %16, %17 : f16, f16, i32, i1, f64, i1
}

// -----

func.func @rows(%a: vector<2x3xf32>, %i: vector<2x3xindex>, %z: vector<i32>) -> (vector<2x3xi16>, vector<i32>) {
  %c = arith.constant dense<1.5> : vector<2x3xf32>
  %0 = arith.mulf %a, %c : vector<2x3xf32>
  %1 = math.sqrt %0 : vector<2x3xf32>
  %2 = arith.cmpf olt, %1, %a : vector<2x3xf32>
  %3 = arith.index_cast %i : vector<2x3xindex> to vector<2x3xi16>
  %4 = arith.fptosi %1 : vector<2x3xf32> to vector<2x3xi16>
  %5 = arith.select %2, %3, %4 : vector<2x3xi1>, vector<2x3xi16>
  %6 = arith.addi %z, %z : vector<i32>
  return %5, %6 : vector<2x3xi16>, vector<i32>
}

// -----

func.func @indices(%a: index, %b: index) -> (i1, i32, index, index) {
  %c = index.constant 3
  %0 = index.add %a, %c
  %1 = index.shru %0, %b
  %2 = index.mins %1, %a
  %3 = index.cmp sge(%2, %b)
  %4 = index.casts %2 : index to i32
  %5 = index.sizeof
  %6 = ub.poison : index
  return %3, %4, %5, %6 : i1, i32, index, index
}

// -----

func.func @branches(%n: index, %c: i1, %k: i32) -> index {
  cf.assert %c, "must hold"
  cf.cond_br %c weights([3, 1]), ^first(%n : index), ^second
^first(%i: index):
  cf.switch %k : i32, [default: ^second, 4: ^first(%i : index), 5: ^last(%i : index)]
^second:
  cf.br ^last(%n : index)
^last(%r: index):
  return %r : index
}

// -----

func.func private @outside(memref<?xf32>, i16 {llvm.signext}) -> (i32, f32) attributes {llvm.emit_c_interface}
func.func private @pure(f64) -> f64 attributes {llvm.readnone}
func.func private @formats(i32) attributes {func.varargs = true}
func.func @calls(%m: memref<?xf32>, %h: i16, %x: f64) -> memref<?xf32> attributes {llvm.emit_c_interface} {
  %0:2 = call @outside(%m, %h) : (memref<?xf32>, i16) -> (i32, f32)
  %f = constant @pure : (f64) -> f64
  %1 = call_indirect %f(%x) : (f64) -> f64
  return %m : memref<?xf32>
}
func.func @unranked(%m: memref<*xi8>) -> memref<*xi8> attributes {llvm.linkage = #llvm.linkage<internal>} {
  %0 = call @unranked(%m) : (memref<*xi8>) -> memref<*xi8>
  return %0 : memref<*xi8>
}
