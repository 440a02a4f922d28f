// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @odd_width(%x: i24) {
  // expected-error@+1 {{must be 8/16/32/64-bit integer}}
  %0 = spirv.SGreaterThan %x, %x : i24
  return
}

// -----

func.func @select_shape(%c: vector<2xi1>, %x: f32) {
  // expected-error@+1 {{result expected to be of vector type when condition is of vector type}}
  %0 = spirv.Select %c, %x, %x : vector<2xi1>, f32
  return
}

// -----

func.func @same_width(%x: i32) {
  // expected-error@+1 {{expected the different bit widths for operand type and result type}}
  %0 = spirv.SConvert %x : i32 to si32
  return
}

// -----

func.func @bitcast_width(%x: vector<3xi16>) {
  // expected-error@+1 {{mismatch in result type bitwidth 64 and operand type bitwidth 48}}
  %0 = spirv.Bitcast %x : vector<3xi16> to f64
  return
}

// -----

func.func @member(%x: vector<3xf32>) {
  // expected-error@+1 {{index 3 out of bounds for 'vector<3xf32>'}}
  %0 = spirv.CompositeExtract %x[3 : i32] : vector<3xf32>
  return
}

// -----

func.func @lanes(%x: f32) {
  // expected-error@+1 {{has incorrect number of operands: expected 3, but provided 2}}
  %0 = spirv.CompositeConstruct %x, %x : (f32, f32) -> vector<3xf32>
  return
}

// -----

func.func @constant_size() {
  // expected-error@+1 {{result number of elements (3) does not match value number of elements (2)}}
  %0 = spirv.Constant dense<1> : tensor<2xi32> : !spirv.array<3 x i32>
  return
}

// -----

func.func @storage() {
  // expected-error@+1 {{can only be used to model function-level variables}}
  %0 = spirv.Variable : !spirv.ptr<f32, Private>
  return
}

// -----

func.func @struct_index(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>, %i: i32) {
  // expected-error@+1 {{index must be an integer spirv.Constant to access element of spirv.struct}}
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @alignment(%p: !spirv.ptr<f32, Function>) {
  // expected-error@+1 {{invalid alignment specification without aligned memory access specification}}
  %0 = "spirv.Load"(%p) <{alignment = 4 : i32}> : (!spirv.ptr<f32, Function>) -> f32
  return
}

// -----

func.func @storage_class(%p: !spirv.ptr<f32, Function>) {
  // expected-error@+1 {{invalid storage_class attribute specification}}
  %0 = spirv.Load "Stack" %p : f32
  return
}

// -----

func.func @orderings() {
  // expected-error@+1 {{expected at most one of these four memory constraints}}
  spirv.MemoryBarrier <Device>, <Acquire|Release>
  return
}

// -----

func.func @scope(%x: f32) {
  // expected-error@+1 {{execution scope must be}}
  %0 = spirv.GroupNonUniformFAdd <Device> <Reduce> %x : f32 -> f32
  return
}

// -----

func.func @merge_block() {
  // expected-error@+1 {{last block must be the merge block}}
  spirv.mlir.selection {
    spirv.Return
  }
  return
}

// -----

func.func @empty_array() {
  // expected-error@+1 {{expected array length greater than 0}}
  %0 = spirv.Undef : !spirv.array<0 x f32>
  return
}

// -----

func.func @component() {
  // expected-error@+1 {{cannot use 'index' to compose SPIR-V types}}
  %0 = spirv.Undef : !spirv.ptr<index, Input>
  return
}
