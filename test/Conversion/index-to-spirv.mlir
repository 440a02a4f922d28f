// RUN: pyopt %s --convert-index-to-spirv | FileCheck %s -DINT=i32
// RUN: pyopt %s --convert-index-to-spirv=use-64bit-index=true | FileCheck %s -DINT=i64
// RUN: pyopt %s --convert-index-to-spirv --canonicalize | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: @casts_only_at_the_edges
// CHECK-NEXT: %[[N:.*]] = builtin.unrealized_conversion_cast %arg0 : index to [[INT]]
// CHECK-NEXT: %[[SQUARE:.*]] = spirv.IMul %[[N]], %[[N]] : [[INT]]
// CHECK-NEXT: %[[LEAST:.*]] = spirv.GL.UMin %[[SQUARE]], %[[N]] : [[INT]]
// CHECK-NEXT: %[[OUT:.*]] = builtin.unrealized_conversion_cast %[[LEAST]] : [[INT]] to index
// CHECK-NEXT: %[[BYTE:.*]] = spirv.UConvert %[[LEAST]] : [[INT]] to i8
// CHECK-NEXT: return %[[OUT]], %[[BYTE]]
func.func @casts_only_at_the_edges(%n: index) -> (index, i8) {
  %0 = index.mul %n, %n
  %1 = index.minu %0, %n
  %2 = index.castu %1 : index to i8
  return %1, %2 : index, i8
}

// The width is known only once the target is.
// FOLDED-LABEL: @known_width
// FOLDED-DAG: %[[QUOTIENT:.*]] = spirv.Constant -7 : i32
// FOLDED-DAG: %[[ABOVE:.*]] = spirv.Constant true
// FOLDED: return %[[QUOTIENT]], %[[ABOVE]]
func.func @known_width() -> (i32, i1) {
  %width = index.sizeof
  %divisor = index.constant -5
  %0 = index.floordivs %width, %divisor
  %1 = index.casts %0 : index to i32
  %2 = index.cmp ugt(%0, %width)
  return %1, %2 : i32, i1
}
