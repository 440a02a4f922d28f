// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error@+1 {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{mapping must produce one value}}
  %0 = "affine.apply"(%n) <{map = affine_map<(d0) -> (d0, d0)>}> : (index) -> index
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error@+1 {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%i]
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{operand count and affine map dimension and symbol count must match}}
  %0 = affine.max affine_map<(d0, d1) -> (d0, d1)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{affine map expect at least one result}}
  %0 = affine.min affine_map<()[s0] -> ()>()[%n]
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{should return an index for each basis element and up to one extra index}}
  %0:4 = affine.delinearize_index %n into (3, 5) : index, index, index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %n into (0) : index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{should be passed a basis element for each index except possibly the first}}
  %0 = affine.linearize_index [%n, %n, %n] by (4) : index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{upper loop bound affine map with multiple results requires 'min' prefix}}
  affine.for %i = 0 to affine_map<(d0) -> (d0, 4)>(%n) {}
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{dim operand count and affine map dim count must match}}
  affine.for %i = 0 to affine_map<(d0) -> (d0)>() {}
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected lower bound map to have at least one result}}
  affine.for %i = affine_map<() -> ()>() to 4 {}
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected valid affine map representation for loop bounds}}
  affine.for %i = 0 to "four" {}
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected step to be representable as a positive signed integer}}
  affine.for %i = 0 to 4 step -2 {}
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error@+1 {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @f(%n: index) {
  affine.for %i = 0 to 4 {
    // expected-error@+1 {{parent of yield must have same number of results as the yield operands}}
    affine.yield %n : index
  }
  return
}

// -----

func.func @f(%n: index, %v: f32) {
  %0 = affine.for %i = 0 to 4 iter_args(%x = %n) -> index {
    // expected-error@+1 {{types mismatch between yield op and its parent}}
    affine.yield %v : f32
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
    // expected-error@+1 {{only terminates affine.if/for/parallel regions}}
    affine.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{symbol operand count and integer set symbol count must match}}
  affine.if affine_set<(d0) : (d0 >= 0)>(%n)[%n] {}
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{the number of region arguments (1) and the number of map groups for lower (2)}}
  affine.parallel (%i) = (0, 0) to (4) {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error@+1 {{steps must be constant integers}}
  affine.parallel (%i) = (0) to (4) step (%n) {}
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error@+1 {{invalid reduction value: "sum"}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("sum") -> f32 { affine.yield %v : f32 }
  return
}

// -----

func.func @f(%v: f32) {
  // expected-error@+1 {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 { affine.yield %v : f32 }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf32>) {
  // expected-error@+1 {{affine map num results must equal memref rank}}
  %0 = affine.load %a[%n, %n] : memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf32>) {
  // expected-error@+1 {{invalid kind of type specified}}
  %0 = affine.load %a[%n] : tensor<?xf32>
  return
}

// -----

func.func @f(%n: index, %v: f32, %a: memref<?xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error@+1 {{operand cannot be used as a dimension id}}
    affine.store %v, %a[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %q = arith.divsi %n, %n : index
    // expected-error@+1 {{operand cannot be used as a symbol}}
    %0 = affine.load %a[symbol(%q)] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%a: memref<?xf32>) {
  // expected-error@+1 {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %a[0] : memref<?xf32>, vector<2xi8>
  return
}

// -----

func.func @f(%a: memref<?xf32>) {
  // expected-error@+1 {{rw specifier has to be 'read' or 'write'}}
  affine.prefetch %a[0], modify, locality<1>, data : memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf32>) {
  // expected-error@+1 {{expected two stride related operands}}
  affine.dma_start %a[0], %a[1], %a[2], %n, %n : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %v: f32, %a: memref<?xf32>) {
  // expected-error@+1 {{expected DMA destination to be of memref type}}
  affine.dma_start %a[0], %v[1], %a[2], %n : memref<?xf32>, f32, memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error@+1 {{index must be a valid dimension or symbol identifier}}
    affine.dma_wait %a[%i], %n : memref<?xf32>
  }
  return
}
