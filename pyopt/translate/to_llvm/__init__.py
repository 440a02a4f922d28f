"""From SPIR-V to LLVM IR. `module.read_module` runs the steps in order."""
