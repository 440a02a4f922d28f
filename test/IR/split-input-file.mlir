// RUN: pyopt %s --split-input-file --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// Lines count from the top of the file, and a later chunk's module starts after its marker.

// CHECK:      "test.first"() : () -> () loc("{{.*}}":7:1)
// CHECK-NEXT: } loc("{{.*}}":0:0)
"test.first"() : () -> ()

// -----

// CHECK-NEXT: // {{-+}}
// CHECK:      "test.second"() : () -> () loc("{{.*}}":14:3)
// CHECK-NEXT: } loc("{{.*}}":9:9)
  "test.second"() : () -> ()
