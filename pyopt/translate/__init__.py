"""Translation between LLVM IR and SPIR-V.

    spirv/      the instruction stream, and its binary and text formats
    llvm/       LLVM IR on pyopt's core: parser, verifier and printer
    legalize/   rewrites of LLVM IR that remove what SPIR-V lacks
    to_spirv/   one direction
    to_llvm/    the other

`api` is the way in.
"""
