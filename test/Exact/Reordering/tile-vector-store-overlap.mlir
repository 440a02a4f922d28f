// RUN: pyopt %s --affine-loop-tile=tile-size=2 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}875180870847368 : i64

// Vector stores at distinct positions overlap, so their order matters although their subscripts
// never meet.
memref.global "private" @data0 : memref<12xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]>

func.func @kernel(%a: memref<12xi64>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      %at = affine.apply affine_map<(d0, d1) -> (d0 * 4 + d1)>(%i, %j)
      %v = arith.index_cast %at : index to i64
      %pair = vector.broadcast %v : i64 to vector<2xi64>
      affine.vector_store %pair, %a[%i * 4 + %j] : memref<12xi64>, vector<2xi64>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %arg0 = memref.get_global @data0 : memref<12xi64>
  func.call @kernel(%arg0) : (memref<12xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c12 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<12xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
