// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @below {{failed to parse GPU_DimensionAttr parameter}}
// expected-error@+1 {{to be one of: x, y, z}}
%t = gpu.thread_id w {}

// -----

// expected-error@+1 {{result #0 must be index, but got 'i32'}}
%t = "gpu.block_id"() <{dimension = #gpu<dim x>}> : () -> i32
