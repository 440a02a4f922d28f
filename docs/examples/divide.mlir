func.func @divide(%x: i32) -> (i32, i32) {
  %c8 = arith.constant 8 : i32
  %c10 = arith.constant 10 : i32
  %a = arith.divsi %x, %c8 : i32
  %b = arith.divsi %x, %c10 : i32
  return %a, %b : i32, i32
}
