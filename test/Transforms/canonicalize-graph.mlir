// RUN: pyopt %s --allow-unregistered-dialect --canonicalize | FileCheck %s

// The body of a module is a graph. What a cycle feeds stays, and the rest is simplified.
// CHECK-DAG: %[[ONE:.*]] = arith.constant 1 : i8
// CHECK-DAG: %[[TWO:.*]] = arith.constant 2 : i8
// CHECK:     %[[A:.*]] = arith.addi %[[B:.*]], %[[ONE]]
// CHECK:     %[[B]] = arith.addi %[[A]], %[[ONE]]
// CHECK:     %[[C:.*]] = arith.addi %[[B]], %[[ONE]]
// CHECK:     "graph.use"(%[[C]], %[[TWO]])
%one = arith.constant 1 : i8
%a = arith.addi %b, %one : i8
%b = arith.addi %a, %one : i8
%c = arith.addi %b, %one : i8
"graph.use"(%c, %two) : (i8, i8) -> ()
%two = arith.addi %one, %one : i8
