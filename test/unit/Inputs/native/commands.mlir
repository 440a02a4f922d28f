// Tests name the lines of this file.
memref.global @table : memref<2xi32> = dense<[1, 2]>
memref.global constant @fixed : memref<2xi32> = dense<[3, 4]>
func.func @add(%a: memref<2xi32>, %b: memref<2xi32>) -> (memref<2xi32>, f32) {
  linalg.add ins(%a, %b : memref<2xi32>, memref<2xi32>) outs(%b : memref<2xi32>)
  %x = arith.constant 2.5 : f32
  vector.print %x : f32
  return %b, %x : memref<2xi32>, f32
}
func.func @get(%a: memref<2xi32>, %i: index) -> i32 {
  vector.print str "before\n"
  %x = memref.load %a[%i] : memref<2xi32>
  return %x : i32
}
func.func @check(%holds: i1) {
  cf.assert %holds, "it must"
  return
}
func.func @spin() {
  cf.br ^again
^again:
  cf.br ^again
}
func.func private @nowhere()
func.func @calls_nowhere() {
  vector.print str "before\n"
  call @nowhere() : () -> ()
  return
}
func.func private @cbrt(f64) -> f64
func.func @root(%x: f64) -> f64 {
  %r = call @cbrt(%x) : (f64) -> f64
  return %r : f64
}
