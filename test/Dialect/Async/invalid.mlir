// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%x: f32) {
  // expected-error @below {{'async.execute' op yields ('f32'), but its results carry ('i32')}}
  %r:2 = async.execute -> !async.value<i32> {
    // expected-note @below {{region branch point}}
    async.yield %x : f32 }
  return
}

// -----

// expected-error @below {{'async.func' op result type must be async value type or async token type, but got 'f32'}}
async.func @f() -> f32 { async.return }

// -----

async.func @f() -> !async.value<f32> {
  // expected-error @below {{'async.return' op operand types do not match the types returned from the parent FuncOp}}
  async.return }

// -----

func.func @f() {
  // expected-error @below {{'async.call' op 'f' does not reference a valid async function}}
  %t = async.call @f() : () -> !async.token
  return
}
