// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{expected location instance}}
"test.op"() : () -> () loc()

// -----

// expected-error @below {{expected integer line number in FileLineColRange}}
"test.op"() : () -> () loc("a":)

// -----

// expected-error @below {{expected integer column number in FileLineColRange}}
"test.op"() : () -> () loc("a":1:)

// -----

// expected-error @below {{expected either integer or `:` post `to` in FileLineColRange}}
"test.op"() : () -> () loc("a":1:2 to)

// -----

// expected-error @below {{expected ')' in location}}
"test.op"() : () -> () loc("a"("b")

// -----

// expected-error @below {{expected '(' in callsite location}}
"test.op"() : () -> () loc(callsite "a")

// -----

// expected-error @below {{expected 'at' in callsite location}}
"test.op"() : () -> () loc(callsite("a" "b"))

// -----

// expected-error @below {{expected '[' in fused location}}
"test.op"() : () -> () loc(fused)

// -----

// expected-error @below {{expected attribute value}}
"test.op"() : () -> () loc(fused<)

// -----

// expected-error @below {{expected '>' after fused location metadata}}
"test.op"() : () -> () loc(fused<1)

// -----

// expected-error @below {{expected ']' in fused location}}
"test.op"() : () -> () loc(fused["a" "b"])

// -----

// expected-error @below {{operation location alias was never defined}}
"test.op"() : () -> () loc(#undefined)

// -----

// expected-error @below {{expected location attribute, but got#foo.bar}}
"test.op"() : () -> () loc(#foo.bar)

// -----

// expected-error @below {{undefined symbol alias id 'b'}}
"test.op"() : () -> () loc("a"(#b))
