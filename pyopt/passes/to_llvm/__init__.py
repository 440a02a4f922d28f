"""Passes that lower to the llvm dialect."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("whole", "lower_all", "lower-to-llvm"),
    Row("whole", "convert_all", "convert-to-llvm"),
    Row("whole", "reconcile", "reconcile-unrealized-casts"),
    Row("dialects", "convert_arith", "convert-arith-to-llvm"),
    Row("dialects", "convert_cf", "convert-cf-to-llvm"),
    Row("dialects", "convert_complex", "convert-complex-to-llvm"),
    Row("dialects", "convert_func", "convert-func-to-llvm"),
    Row("dialects", "convert_index", "convert-index-to-llvm"),
    Row("dialects", "convert_math", "convert-math-to-llvm"),
    Row("dialects", "convert_ub", "convert-ub-to-llvm"),
    Row("dialects", "finalize_memref", "finalize-memref-to-llvm"),
    Row("dialects", "request_c_wrappers", "llvm-request-c-wrappers"),
    Row("libm", "convert_math", "convert-math-to-libm"),
    Row("vector", "convert_vector", "convert-vector-to-llvm"),
]
