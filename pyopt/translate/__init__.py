"""Translation between LLVM IR and SPIR-V.

    spirv/      the instruction stream, and its binary and text formats
    llvm/       LLVM IR on pyopt's core: parser, verifier and printer
    to_spirv/   one direction
    to_llvm/    the other

`api` is the way in.
"""
