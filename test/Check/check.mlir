// What `pyopt-check` prints, and its exit status.

// RUN: pyopt %s --peel-loops -o %t.peeled
// RUN: pyopt-check %s %t.peeled --iterations=3 --timeout=60 | FileCheck %s --check-prefix=RIGHT
// RIGHT:      @sum: proved{{$}}
// RIGHT-NEXT: @larger: proved (unchanged)

// RUN: sed 's/arith.maxsi/arith.maxui/' %s > %t.wrong
// RUN: sh -c 'pyopt-check %s %t.wrong > %t.report; test $? = 1'
// RUN: FileCheck %s --check-prefix=WRONG < %t.report
// WRONG:      @larger: counterexample
// WRONG-NEXT:   arguments:  -1
// WRONG-NEXT:   difference: result #0
// WRONG-NEXT:   before:     0 : i8
// WRONG-NEXT:   after:      -1 : i8
// WRONG-NEXT:   reproduce:  pyopt-run {{.*}}check.mlir --entry=larger -1
// WRONG-NEXT:               pyopt-run {{.*}}wrong --entry=larger --rewritten -1

// RUN: grep -o 'pyopt-run .*' %t.report | sh | FileCheck %s --check-prefix=REPLAY
// REPLAY:      0 : i8
// REPLAY-NEXT: -1 : i8

// RUN: not pyopt-check %s %t.wrong --json | FileCheck %s --check-prefix=JSON
// JSON:      "function": "larger",
// JSON-NEXT: "verdict": "counterexample",
// JSON:      "difference": "result #0",

// RUN: sed 's/@larger(/@renamed(/' %s > %t.renamed
// RUN: sh -c 'pyopt-check %s %t.renamed > %t.report; test $? = 2'
// RUN: FileCheck %s --check-prefix=GONE < %t.report
// GONE: @larger: undecided: AFTER does not define it

// RUN: echo 'func.func @f(' | sh -c 'pyopt-check %s - 2> %t.report; test $? = 2'
// RUN: FileCheck %s --check-prefix=BROKEN < %t.report
// BROKEN: <stdin>:1:{{[0-9]+}}: error:

// RUN: echo | sh -c 'pyopt-check %s - 2> %t.report; test $? = 2'
// RUN: FileCheck %s --check-prefix=EMPTY < %t.report
// EMPTY: pyopt-check: error: the files have no function with a body in common

func.func @sum(%lb: index, %ub: index) -> index {
  %c4 = arith.constant 4 : index
  %sum = scf.for %i = %lb to %ub step %c4 iter_args(%s = %c4) -> index {
    %next = arith.addi %s, %i : index
    scf.yield %next : index
  }
  return %sum : index
}

func.func @larger(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %larger = arith.maxsi %x, %zero : i8
  return %larger : i8
}
