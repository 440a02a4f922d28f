// RUN: pyopt %s --canonicalize | FileCheck %s --check-prefixes=CHECK,NORMAL
// RUN: pyopt %s --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefixes=CHECK,MERGED

func.func private @use(i8)
func.func private @more() -> i1

// CHECK-LABEL: @dead_counter
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @more
// CHECK-NEXT:    cf.cond_br %{{.*}}, ^bb1, ^bb2
func.func @dead_counter(%a: i8) {
  cf.br ^loop(%a : i8)
^loop(%count: i8):
  %next = arith.addi %count, %a : i8
  %c = call @more() : () -> i1
  cf.cond_br %c, ^loop(%next : i8), ^end
^end:
  return
}

// CHECK-LABEL: @twins
// NORMAL-NEXT:   cf.cond_br
// MERGED-NEXT:   %[[X:.*]] = arith.select %arg0, %arg1, %arg2
// MERGED-NEXT:   call @use(%[[X]])
// MERGED-NEXT:   return
func.func @twins(%c: i1, %a: i8, %b: i8) {
  cf.cond_br %c, ^left, ^right
^left:
  call @use(%a) : (i8) -> ()
  return
^right:
  call @use(%b) : (i8) -> ()
  return
}

// CHECK-LABEL: @uniform_argument
// NORMAL:        return %{{[0-9]+}} : i8
// MERGED:        return %arg1 : i8
func.func @uniform_argument(%c: i1, %a: i8) -> i8 {
  cf.cond_br %c, ^detour, ^end(%a : i8)
^detour:
  call @use(%a) : (i8) -> ()
  cf.br ^end(%a : i8)
^end(%x: i8):
  return %x : i8
}
