// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{'builtin.module' op expects region #0 to have 0 or 1 blocks}}
module {
^a:
^b:
}

// -----

// expected-error @below {{'builtin.module' op region should have no arguments}}
module {
^a(%x: i32):
}

// -----

// expected-error @below {{'builtin.module' op can only contain attributes with dialect-prefixed names, found: 'a'}}
module attributes {a} {}

// -----

// expected-error @below {{'builtin.module' op visibility expected to be one of ["public", "private", "nested"], but got "foo"}}
module @a attributes {sym_visibility = "foo"} {}

// -----

// expected-error @below {{custom op 'builtin.module' 'builtin.module' op attribute 'sym_name' failed to satisfy constraint: string attribute}}
module attributes {sym_name = 1} {}

// -----

// expected-error @below {{'builtin.module' op requires one region}}
"builtin.module"() : () -> ()

// -----

// expected-error @below {{'builtin.module' op region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks}}
"builtin.module"() ({}) : () -> ()

// -----

// expected-error @below {{'builtin.module' op requires zero results}}
%a = "builtin.module"() ({^a:}) : () -> i32
