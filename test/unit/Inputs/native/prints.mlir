func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref0dF32(memref<f32>) attributes {llvm.emit_c_interface}
func.func private @rtclock() -> f64
memref.global @cube : memref<2x2x3xf32> = dense<[[[1.0, 2.5, 0xFFC00000], [1.0e9, -0.0, 6.0]], [[7.0, 8.0, 9.0], [1.0e-7, 0x7F800000, 0.1]]]>
memref.global @line : memref<3xi16> = dense<[-1, 2, 3]>
memref.global @point : memref<f32> = dense<4.0>
func.func @main() -> f32 {
  %cube = memref.get_global @cube : memref<2x2x3xf32>
  %part = memref.subview %cube[0, 0, 1] [2, 1, 2] [1, 1, 1] : memref<2x2x3xf32> to memref<2x2xf32, strided<[6, 1], offset: 1>>
  %line = memref.get_global @line : memref<3xi16>
  %point = memref.get_global @point : memref<f32>
  %0 = memref.cast %cube : memref<2x2x3xf32> to memref<*xf32>
  %1 = memref.cast %part : memref<2x2xf32, strided<[6, 1], offset: 1>> to memref<*xf32>
  %2 = memref.cast %line : memref<3xi16> to memref<*xi16>
  call @printMemrefF32(%0) : (memref<*xf32>) -> ()
  call @printMemrefF32(%1) : (memref<*xf32>) -> ()
  call @printMemrefI16(%2) : (memref<*xi16>) -> ()
  call @printMemref0dF32(%point) : (memref<f32>) -> ()
  call @printMemrefShapeF32(%1) : (memref<*xf32>) -> ()
  %now = call @rtclock() : () -> f64
  %past = arith.constant 1.0e9 : f64
  %is_later = arith.cmpf ogt, %now, %past : f64
  vector.print %is_later : i1
  %v = arith.constant dense<[[1, -2], [3, 4]]> : vector<2x2xi8>
  vector.print %v : vector<2x2xi8>
  %x = memref.load %point[] : memref<f32>
  return %x : f32
}
