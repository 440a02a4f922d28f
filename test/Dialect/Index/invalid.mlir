// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @index_to_index(%x: index) {
  // expected-error@+1 {{operand type 'index' and result type 'index' are cast incompatible}}
  %0 = index.casts %x : index to index
  return
}

// -----

func.func @integer_operand(%x: i64) {
  // expected-error@+1 {{operand #0 must be index, but got 'i64'}}
  %0 = "index.add"(%x, %x) : (i64, i64) -> index
  return
}

// -----

func.func @predicate(%x: index) {
  // expected-error @below {{failed to parse IndexCmpPredicateAttr parameter}}
  // expected-error@+1 {{expected ::mlir::index::IndexCmpPredicate to be one of}}
  %0 = index.cmp below(%x, %x)
  return
}
