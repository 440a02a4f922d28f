// RUN: pyopt %s --canonicalize | FileCheck %s

// A size is a digit of the op that the merge replaces.
// CHECK-LABEL: @size_is_a_digit
// CHECK:         %[[D:.*]]:2 = affine.delinearize_index %arg0 into (5, 12)
// CHECK:         affine.linearize_index [%arg1, %[[D]]#1] by (%[[D]]#0, 12)
func.func @size_is_a_digit(%x: index, %y: index) -> index {
  %d:3 = affine.delinearize_index %x into (5, 3, 4) : index, index, index
  %r = affine.linearize_index [%y, %d#1, %d#2] by (%d#0, 3, 4) : index
  return %r : index
}
