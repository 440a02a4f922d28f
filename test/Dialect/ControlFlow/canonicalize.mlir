// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

func.func private @use(i8)
func.func private @flag(i1)

// CHECK-LABEL: @known_way
// CHECK-NEXT:    return %arg1
func.func @known_way(%a: i8, %b: i8) -> i8 {
  %no = arith.constant false
  %yes = arith.constant true
  cf.assert %yes, "holds"
  cf.cond_br %no, ^end(%a : i8), ^forward(%b : i8)
^forward(%x: i8):
  cf.br ^end(%x : i8)
^end(%r: i8):
  return %r : i8
}

// CHECK-LABEL: @one_destination
// CHECK-NEXT:    %[[R:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    return %[[R]]
func.func @one_destination(%c: i1, %a: i8, %b: i8) -> i8 {
  cf.cond_br %c, ^end(%a : i8), ^end(%b : i8)
^end(%r: i8):
  return %r : i8
}

// CHECK-LABEL: @decided_before
// CHECK:         %[[TRUE:.*]] = arith.constant true
// CHECK:         call @flag(%[[TRUE]])
// CHECK-NEXT:    call @use(%arg1)
// CHECK-NEXT:    cf.br
func.func @decided_before(%c: i1, %a: i8, %b: i8) {
  cf.cond_br %c, ^again, ^end
^again:
  call @flag(%c) : (i1) -> ()
  cf.cond_br %c, ^taken, ^never
^taken:
  call @use(%a) : (i8) -> ()
  cf.br ^end
^never:
  call @use(%b) : (i8) -> ()
  cf.br ^end
^end:
  return
}

// CHECK-LABEL: @never_reached
// CHECK-NEXT:    return
func.func @never_reached(%c: i1) {
  cf.cond_br %c, ^end, ^trap
^trap:
  ub.unreachable
^end:
  return
}

// CHECK-LABEL: @endless
// CHECK:       ^bb1:
// CHECK-NEXT:    cf.br ^bb1
func.func @endless() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// CHECK-LABEL: @negative_case
// CHECK-NEXT:    return %arg1
func.func @negative_case(%a: i8, %b: i8) -> i8 {
  %key = arith.constant -1 : i8
  cf.switch %key : i8, [default: ^end(%a : i8), 255: ^end(%b : i8)]
^end(%r: i8):
  return %r : i8
}

// CHECK-LABEL: @needless_case
// CHECK:         default: ^bb1(%arg1 : i8),
// CHECK-NEXT:    2: ^bb1(%arg0 : i8)
// CHECK-NEXT:  ]
func.func @needless_case(%key: i8, %a: i8) -> i8 {
  cf.switch %key : i8, [default: ^end(%a : i8), 1: ^end(%a : i8), 2: ^forward]
^forward:
  cf.br ^end(%key : i8)
^end(%r: i8):
  return %r : i8
}

// CHECK-LABEL: @excluded_by_default
// CHECK:         cf.switch
// CHECK:       ^bb1:
// CHECK-NEXT:    call @use
// CHECK-NEXT:    cf.br ^bb2(%arg1 : i8)
func.func @excluded_by_default(%key: i8, %a: i8) -> i8 {
  cf.switch %key : i8, [default: ^other, 5: ^end(%key : i8)]
^other:
  call @use(%a) : (i8) -> ()
  cf.switch %key : i8, [default: ^end(%a : i8), 5: ^end(%key : i8)]
^end(%r: i8):
  return %r : i8
}
