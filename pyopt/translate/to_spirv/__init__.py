"""From LLVM IR to SPIR-V. `module.write_module` runs the steps in order."""
