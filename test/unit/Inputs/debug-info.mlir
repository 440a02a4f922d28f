#file = #llvm.di_file<"a.c" in "/d">
#cu = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, producer = "p", isOptimized = true, emissionKind = Full, nameTableKind = None, splitDebugFilename = "x.dwo">
#null = #llvm.di_null_type
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#ptr = #llvm.di_derived_type<tag = DW_TAG_pointer_type, name = "p", baseType = #self, sizeInBits = 64, alignInBits = 32, offsetInBits = 4, dwarfAddressSpace = 0, extraData = #int>
#comp = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "s", file = #file, line = 3, scope = #file, flags = "Public|TypePassByReference|NonTrivial|SingleInheritance", sizeInBits = 64, alignInBits = 8, elements = #ptr, #ptr>
#arr = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, dataLocation = <[DW_OP_push_object_address, DW_OP_deref]>, rank = <[DW_OP_plus_uconst(3)]>, allocated = <[DW_OP_lit0]>, associated = <>, elements = #llvm.di_subrange<count = 4 : i64, lowerBound = #llvm.di_expression<[DW_OP_deref]>>, #llvm.di_generic_subrange<count = #llvm.di_expression<[DW_OP_deref]>, lowerBound = #llvm.di_expression<[DW_OP_deref]>, stride = #llvm.di_expression<[DW_OP_deref]>>>
#str = #llvm.di_string_type<tag = DW_TAG_string_type, name = "c", sizeInBits = 8, alignInBits = 8, stringLengthExp = <[DW_OP_deref]>, stringLocationExp = <[DW_OP_deref]>, encoding = DW_ATE_ASCII>
#ty = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #null, #int, #comp, #arr, #str>
#ns = #llvm.di_namespace<name = "n", scope = #file, exportSymbols = false>
#mod = #llvm.di_module<file = #file, scope = #file, name = "m", configMacros = "c", includePath = "i", apinotes = "a", line = 2, isDecl = true>
#spself = #llvm.di_subprogram<recId = distinct[3]<>, isRecSelf = true>
#sp = #llvm.di_subprogram<recId = distinct[3]<>, id = distinct[2]<>, compileUnit = #cu, scope = #ns, name = "f", linkageName = "ff", file = #file, line = 1, scopeLine = 2, subprogramFlags = "Definition|Optimized|Pure", type = #ty, retainedNodes = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #spself, entity = #mod, file = #file, line = 1, name = "x">>
#lb = #llvm.di_lexical_block<scope = #sp, file = #file, line = 2, column = 3>
#lbf = #llvm.di_lexical_block_file<scope = #lb, file = #file, discriminator = 0>
#var = #llvm.di_local_variable<scope = #lbf, name = "v", file = #file, line = 6, arg = 1, alignInBits = 32, type = #int, flags = "Artificial|Private">
#lab = #llvm.di_label<scope = #sp, name = "l", file = #file, line = 4>
#cb = #llvm.di_common_block<scope = #sp, name = "b", file = #file, line = 3>
#gv = #llvm.di_global_variable<scope = #cu, name = "g", linkageName = "g", file = #file, line = 1, type = #int, isLocalToUnit = true, isDefined = true, alignInBits = 8>
#gv2 = #llvm.di_global_variable<scope = #cb, name = "g", file = #file, line = 1, type = #int>
llvm.mlir.global @g() {dbg_exprs = [#llvm.di_global_variable_expression<var = #gv, expr = <[DW_OP_LLVM_fragment(0, 16)]>>, #llvm.di_global_variable_expression<var = #gv2>]} : i32
#decl = #llvm.di_subprogram<scope = #file, name = "d", file = #file, subprogramFlags = Optimized, type = #ty>
llvm.func @d() loc(fused<#decl>["a":1:1])
#sp2 = #llvm.di_subprogram<id = distinct[5]<>, compileUnit = #cu, scope = #file, name = "inl",  file = #file, subprogramFlags = Definition, type = #ty, annotations = #llvm.di_annotation<name = "a", value = "b">>
llvm.func @f(%a: i32, %p: !llvm.ptr) {
  llvm.intr.dbg.value #var = %a : i32 loc(fused<#lbf>["a":2:2])
  llvm.intr.dbg.declare #var #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_convert(16, DW_ATE_signed)]> = %p : !llvm.ptr loc("a":3:3)
  llvm.intr.dbg.label #lab loc("a":4:4)
  llvm.call @d() : () -> () loc(callsite(fused<#sp2>["b":7:7] at "a":5:5))
  llvm.call @d() : () -> () loc(callsite("b":7:7 at "a":5:6))
  llvm.call @d() : () -> () loc(fused["b":8:7, "a":9:6])
  llvm.call @d() : () -> () loc("name"("a":10:1))
  llvm.return loc(unknown)
} loc(fused<#sp>["a":1:1])
