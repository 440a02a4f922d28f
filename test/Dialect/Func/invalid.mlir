// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{'func.func' op entry block must have 0 arguments to match function signature}}
func.func @f() {
^a(%x: i32):
  return
}

// -----

// expected-error @below {{'func.func' op type of entry block argument #0('i64') must match the type of the corresponding argument in function signature('i32')}}
func.func @f(i32) {
^a(%x: i64):
  return
}

// -----

// expected-error @below {{custom op 'func.func' expected SSA identifier}}
func.func @f(%a: i32, i32) {
  return
}

// -----

// expected-error @below {{custom op 'func.func' expected type instead of SSA identifier}}
func.func @f(i32, %a: i32) {
  return
}

// -----

// expected-error @below {{custom op 'func.func' expected non-empty function body}}
func.func @f() {}

// -----

// expected-error @below {{'func.func' op symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{custom op 'func.func' expected valid '@'-identifier for symbol name}}
func.func f()

// -----

// expected-error @below {{'func.func' op results may only have dialect attributes}}
func.func private @f() -> (i32 {a})

// -----

// expected-error @below {{'func.func' op arguments may only have dialect attributes}}
func.func private @f(i32 {a})

// -----

// expected-error @below {{custom op 'func.func' 'sym_name' is an inferred attribute and should not be specified in the explicit attribute dictionary}}
func.func private @f() attributes {sym_name = "a"}

// -----

// expected-error @below {{custom op 'func.func' 'function_type' is an inferred attribute and should not be specified in the explicit attribute dictionary}}
func.func private @f() attributes {function_type = 1}

// -----

func.func @f() {
  // expected-error @below {{'func.return' op must be the last operation in the parent block}}
  return
  return
}

// -----

func.func @f() {
  // expected-error @below {{'func.func' op symbol's parent must have the SymbolTable trait}}
  func.func @g() {
    return
  }
  return
}

// -----

// expected-error @below {{'func.return' op expects parent op 'func.func'}}
func.return

// -----

func.func @f() {
  // expected-error @below {{'func.call' op 'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'func.call' invalid kind of attribute specified}}
  call @f::@g() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{'func.constant' op reference to undefined function 'g'}}
  %b = constant @g : () -> ()
  return
}

// -----

%a = "test.make"() : () -> i32
// expected-note @below {{required by region isolation constraints}}
func.func @f() -> i32 {
  // expected-error @below {{'func.return' op using value defined outside the region}}
  return %a : i32
}
