// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s

// A fused location is flat, and has no repeated or unknown parts.
// CHECK:      module {
// CHECK-NEXT: "x.op"() : () -> () loc(#loc5)
// CHECK-NEXT: "x.op"() : () -> () loc(#loc1)
// CHECK-NEXT: "x.op"() : () -> () loc(#loc6)
// CHECK-NEXT: "x.op"() : () -> () loc(#loc8)
// CHECK-NEXT: } loc(#loc)
// CHECK-NEXT: #loc = loc(unknown)
// CHECK-NEXT: #loc1 = loc("a")
// CHECK-NEXT: #loc2 = loc("b")
// CHECK-NEXT: #loc3 = loc("f.c":1:2 to :5)
// CHECK-NEXT: #loc4 = loc("g.c":3:4 to 5:6)
// CHECK-NEXT: #loc5 = loc(fused[#loc1, #loc2])
// CHECK-NEXT: #loc6 = loc(fused<"why">[#loc1])
// CHECK-NEXT: #loc7 = loc("f"(#loc3))
// CHECK-NEXT: #loc8 = loc(callsite(#loc7 at #loc4))
module {
  "x.op"() : () -> () loc(fused[fused["a", "b"], "a", unknown])
  "x.op"() : () -> () loc(fused["a"])
  "x.op"() : () -> () loc(fused<"why">["a"])
  "x.op"() : () -> () loc(callsite("f"("f.c":1:2 to :5) at "g.c":3:4 to 5:6))
} loc(unknown)

// -----

// Aliases that arguments need come before the IR, and the others after it.
// CHECK:      #loc1 = loc("f.c":1:1)
// CHECK-NEXT: module {
// CHECK-NEXT: func.func @f(%arg0: i32 loc("f.c":1:1)) {
// CHECK-NEXT: return loc(#loc2)
// CHECK-NEXT: } loc(#loc1)
// CHECK-NEXT: } loc(#loc)
// CHECK-NEXT: #loc = loc({{.*}})
// CHECK-NEXT: #loc2 = loc("f.c":2:0)
func.func @f(%a: i32 loc(#later)) {
  return loc("f.c":2)
} loc(#later)
#later = loc("f.c":1:1)
