// RUN: not pyopt %s --split-input-file 2>&1 | FileCheck %s

// CHECK:      inner.c:1:2: error: 'func.return' op expects parent op 'func.func'
// CHECK-NEXT: middle.c:3:4: note: called from
// CHECK-NEXT: outer.c:5:6: note: called from
func.return loc(callsite("inner.c":1:2 at callsite("middle.c":3:4 at "outer.c":5:6)))

// -----

// CHECK: <unknown>:0: error: loc("step"): 'func.return' op
func.return loc("step")

// -----

// CHECK: only.c:7:8: error: 'func.return' op
func.return loc(fused["step", "only.c":7:8])
