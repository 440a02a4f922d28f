// The elements and the punctuation that the loops print add up to the text of the whole vector.
// RUN: pyopt %s --convert-vector-to-scf | FileCheck %s --check-prefix=LOWERED
// RUN: pyopt %s --convert-vector-to-scf | pyopt-run - | FileCheck %s

// LOWERED-NOT: vector.print {{.*}} : vector

// CHECK:      ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
// CHECK-NEXT: ( 1, 0 )
// CHECK-NEXT: ( -3, 7 )
// CHECK-NEXT: ( 15 )
// CHECK-NEXT: ( 2.5 )
func.func @main() {
  %matrix = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  vector.print %matrix : vector<2x3xi32>
  %bits = arith.constant dense<[true, false]> : vector<2xi1>
  vector.print %bits : vector<2xi1>
  %narrow = arith.constant dense<[-3, 7]> : vector<2xi4>
  vector.print %narrow : vector<2xi4>
  %ones = arith.constant dense<-1> : vector<1xi4>
  %unsigned = vector.bitcast %ones : vector<1xi4> to vector<1xui4>
  vector.print %unsigned : vector<1xui4>
  %scalar = arith.constant dense<2.5> : vector<f32>
  vector.print %scalar : vector<f32>
  return
}
