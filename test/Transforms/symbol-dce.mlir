// RUN: pyopt %s --symbol-dce --allow-unregistered-dialect > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=GONE < %t

// GONE-NOT: dead

// CHECK: memref.global "private" @table
memref.global "private" @table : memref<4xi8> = dense<1>
memref.global "private" @dead_table : memref<4xi8> = dense<1>

// CHECK: func.func private @helper
func.func private @helper() {
  %t = memref.get_global @table : memref<4xi8>
  return
}

func.func private @dead_recursion() {
  %t = memref.get_global @dead_table : memref<4xi8>
  call @dead_recursion() : () -> ()
  return
}

// CHECK: module @library
module @library {
  // CHECK-NEXT: func.func nested @exported
  func.func nested @exported() {
    call @internal() : () -> ()
    return
  }
  // CHECK: func.func private @internal
  func.func private @internal()
  func.func nested @dead_export()
}

// CHECK: func.func @main
func.func @main() {
  "some.launch"() ({
    "some.call"() {callee = @helper} : () -> ()
    "some.end"() : () -> ()
  }) {kernels = [{entry = @library::@exported}]} : () -> ()
  return
}
