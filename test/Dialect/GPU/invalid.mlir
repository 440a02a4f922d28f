// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @below {{failed to parse GPU_DimensionAttr parameter}}
// expected-error@+1 {{to be one of: x, y, z}}
%t = gpu.thread_id w {}

// -----

// expected-error@+1 {{result #0 must be index, but got 'i32'}}
%t = "gpu.block_id"() <{dimension = #gpu<dim x>}> : () -> i32

// -----

func.func @f(%n: index) {
  // expected-note @below {{in 'gpu.launch' body region}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @below {{expected 'gpu.terminator' or a terminator with successors}}
    gpu.yield }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'gpu.launch' op expected memref type in attribution}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) workgroup(%s: i32) { gpu.terminator }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'gpu.launch' op expected memory space private in attribution}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) private(%s: memref<f32, #gpu.address_space<workgroup>>) { gpu.terminator }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{custom op 'gpu.launch' needs to be named when marked 'async'}}
  gpu.launch async blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) { gpu.terminator }
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'gpu.wait' needs to be named when marked 'async'}}
  gpu.wait async
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'gpu.launch_func' op expected the closest surrounding module to have the 'gpu.container_module' attribute}}
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// -----

module attributes {gpu.container_module} {
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op kernel container 'm' is undefined}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  module @m {}
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op kernel module 'm' is undefined}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%a: f32) kernel { gpu.return }
    gpu.func @d() { gpu.return }
    memref.global @g : memref<f32> }
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op kernel function '@m::@z' is undefined}}
    gpu.launch_func @m::@z blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%a: f32) kernel { gpu.return }
    gpu.func @d() { gpu.return }
    memref.global @g : memref<f32> }
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op kernel function is missing the 'gpu.kernel' attribute}}
    gpu.launch_func @m::@d blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%a: f32) kernel { gpu.return }
    gpu.func @d() { gpu.return }
    // expected-note @below {{see the kernel definition here}}
    memref.global @g : memref<f32> }
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op referenced kernel '@m::@g' is not a function}}
    gpu.launch_func @m::@g blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%a: f32) kernel { gpu.return }
    gpu.func @d() { gpu.return }
    memref.global @g : memref<f32> }
  func.func @f(%n: index) {
    // expected-error @below {{'gpu.launch_func' op got 0 kernel operands but expected 1}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%a: f32) kernel { gpu.return }
    gpu.func @d() { gpu.return }
    memref.global @g : memref<f32> }
  func.func @f(%n: index, %w: i32) {
    // expected-error @below {{'gpu.launch_func' op type of function argument 0 does not match}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%w : i32)
    return
  }
}

// -----

// expected-error @below {{custom op 'gpu.func' gpu.func requires named arguments}}
gpu.module @m { gpu.func @k(f32) { gpu.return } }

// -----

// expected-error @below {{'gpu.func' op expected void return type for kernel function}}
gpu.module @m { gpu.func @k(%a: f32) -> f32 kernel { gpu.return %a : f32 } }

// -----

// expected-note @below {{return type declared here}}
gpu.module @m { gpu.func @k(%a: f32) {
    // expected-error @below {{'gpu.return' op expected 0 result operands}}
    gpu.return %a : f32 } }

// -----

// expected-error @below {{'gpu.return' op unexpected type `'f32'' for operand #0}}
gpu.module @m { gpu.func @k(%a: f32) -> i32 { gpu.return %a : f32 } }

// -----

// expected-error @below {{'gpu.func' op expected body with at least one block}}
gpu.module @m { gpu.func @k() {} }

// -----

// expected-error @below {{'gpu.module' op attribute 'targets' failed to satisfy constraint: array of GPU target attributes with at least 1 elements}}
gpu.module @m [] {}

// -----

// expected-error @below {{'gpu.module' op attribute 'targets' failed to satisfy constraint: array of GPU target attributes with at least 1 elements}}
gpu.module @m [1] {}

// -----

// expected-error @below {{the target attribute must implement or promise the `gpu::TargetAttrInterface`}}
gpu.binary @b [#gpu.object<1, "">]

// -----

// expected-error @below {{'gpu.func' op expects parent op 'gpu.module'}}
gpu.func @k() { gpu.return }

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expected either an op attribute or a non-empty body}}
  %r = gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{`and` reduction operation is not compatible with type 'f32'}}
  %r = gpu.all_reduce and %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'gpu.all_reduce' invalid op kind}}
  %r = gpu.all_reduce foo %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%w: i32) {
  // expected-error @below {{`minnumf` reduction operation is not compatible with type 'i32'}}
  %r = gpu.subgroup_reduce minnumf %w : (i32) -> i32
  return
}

// -----

func.func @f(%w: i32) {
  // expected-error @below {{'gpu.subgroup_reduce' op cluster size 3 is not a power of two}}
  %r = gpu.subgroup_reduce add %w cluster(size = 3) : (i32) -> i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'gpu.rotate' op offset must be in the range [0, 8)}}
  %r:2 = gpu.rotate %x, 8, 8 : f32
  return
}

// -----

func.func @f(%n: index, %w: i32) {
  // expected-error @below {{'gpu.shuffle' op operand #0 must be Integer or Float or fixed-length vector of Integer or Float values of ranks 1, but got 'index'}}
  %r:2 = gpu.shuffle xor %n, %w, %w : index
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'gpu.subgroup_broadcast' op lane must be specified for `specific_lane` broadcast}}
  %r = gpu.subgroup_broadcast %x, specific_lane : f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'gpu.alloc' op incorrect number of dynamic sizes, has 0, expected 1}}
  %r = gpu.alloc () : memref<?xf32>
  return
}

// -----

func.func @f(%w: i32, %m: memref<4xf32>) {
  // expected-error @below {{'gpu.memset' op failed to verify that all of {dst, value} have same element type}}
  gpu.memset %m, %w : memref<4xf32>, i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'gpu.dynamic_shared_memory' op address space must be address_space<workgroup>}}
  %r = gpu.dynamic_shared_memory : memref<?xi8>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{MMAMatrixType must have exactly two dimensions}}
  %r = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<4xf32, "COp">
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand expected to be one of AOp, BOp or COp}}
  %r = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<4x4xf32, "D">
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{'gpu.warp_execute_on_lane_0' op incompatible distribution dimensions from 'vector<32xf32>' to 'vector<2xf32>' with warp size = 32}}
  %r = gpu.warp_execute_on_lane_0(%n)[32] -> (vector<2xf32>) { %v = vector.broadcast %x : f32 to vector<32xf32>
    gpu.yield %v : vector<32xf32> }
  return
}

// -----

func.func @f() {
  // expected-error @below {{unregistered operation 'gpu.foo' found in dialect ('gpu') that does not allow unknown operations}}
  "gpu.foo"() : () -> ()
  return
}

// -----

// expected-error @below {{unknown gpu type: stream}}
func.func private @f(!gpu.stream)
