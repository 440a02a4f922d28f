"""From the llvm dialect to LLVM IR text, as `mlir-translate --mlir-to-llvmir` writes it.

The dialect mirrors LLVM IR, so each op is printed as it stands. The module of `translate.llvm`
cannot serve in between: it holds only what SPIR-V has, with a pointee for every pointer.
"""

from pyopt.translate.export.module import to_llvm_ir

__all__ = ["to_llvm_ir"]
