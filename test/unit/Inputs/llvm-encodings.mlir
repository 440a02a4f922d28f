// Each attribute of the llvm dialect that has a binary form.
#file = #llvm.di_file<"k.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = GNU>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, name = "next", baseType = #self, sizeInBits = 64, alignInBits = 8, offsetInBits = 16, dwarfAddressSpace = 0>
#node = #llvm.di_composite_type<recId = distinct[1]<>, tag = DW_TAG_structure_type, name = "node", file = #file, line = 3, scope = #unit, flags = "Public|Vector", sizeInBits = 128, rank = <[DW_OP_lit7]>, elements = #pointer, #llvm.di_subrange<count = 4 : i64>>
#space = #llvm.di_namespace<name = "n", scope = #file, exportSymbols = true>
#import = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #file, entity = #space, line = 2>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #node>
#function = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "f", linkageName = "_f", file = #file, line = 5, scopeLine = 6, subprogramFlags = "Definition|Optimized", type = #signature, retainedNodes = #import>
#block = #llvm.di_lexical_block<scope = #function, file = #file, line = 7, column = 8>
#part = #llvm.di_lexical_block_file<scope = #block, discriminator = 2>
#local = #llvm.di_local_variable<scope = #part, name = "x", file = #file, line = 9, arg = 1, alignInBits = 32, type = #int, flags = Artificial>
#global = #llvm.di_global_variable<scope = #unit, name = "g", file = #file, line = 1, type = #int, isDefined = true>
#group = #llvm.access_group<id = distinct[3]<>>

"a.debug"() {
  local = #local,
  label = #llvm.di_label<scope = #block, name = "again", line = 10>,
  global = #llvm.di_global_variable_expression<var = #global, expr = <>>,
  expression = #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 8)]>,
  group = #group,
  loop = #llvm.loop_annotation<unroll = <count = 4 : i32>, mustProgress = true, startLoc = loc(fused<#block>["k.c":7:8]), parallelAccesses = #group>
} : () -> () loc(fused<#function>["k.c":5:1])
