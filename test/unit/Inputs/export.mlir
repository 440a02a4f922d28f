// Modules on which the translation to LLVM IR should equal mlir-translate's.

llvm.comdat @table {
  llvm.comdat_selector @once any
}
llvm.mlir.global internal constant @text("a\22b\00") {alignment = 2}
llvm.mlir.global private @grid(dense<[[1.5, -0.0], [0x7FC00001, 3.0]]> : tensor<2x2xf32>) : !llvm.array<2 x array<2 x f32>>
llvm.mlir.global @holes(sparse<[[0, 1], [1, 0]], [7, -8]> : tensor<2x2xi16>) : !llvm.array<2 x array<2 x i16>>
llvm.mlir.global @pairs(dense<(1.0, 2.0)> : tensor<2xcomplex<f64>>) : !llvm.array<2 x struct<(f64, f64)>>
llvm.mlir.global @bits(dense<[true, false]> : vector<2xi1>) : vector<2xi1>
llvm.mlir.global @blob(dense_resource<blob> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.mlir.global @brain(1.5 : bf16) : bf16
llvm.mlir.global @extended(-1.5 : f80) : f80
llvm.mlir.global @quad(0x3FFB999999999999999999999999999A : f128) : f128
llvm.mlir.global linkonce_odr thread_local unnamed_addr @"odd name"(3 : index) comdat(@table::@once) {section = "s"} : i64
llvm.mlir.global external @elsewhere() {addr_space = 2 : i32} : !llvm.struct<"node", packed (i8, ptr)>
llvm.mlir.global internal @unset() : i32
llvm.mlir.global @computed() : !llvm.struct<(ptr, array<2 x i32>, i64)> {
  %all = llvm.mlir.zero : !llvm.struct<(ptr, array<2 x i32>, i64)>
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %one = llvm.mlir.constant(1) : i64
  %second = llvm.getelementptr inbounds|nuw %text[%one] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %pair = llvm.mlir.constant(dense<[5, 6]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %six = llvm.extractvalue %pair[1] : !llvm.array<2 x i32>
  %square = llvm.mul %six, %six : i32
  %wide = llvm.zext %square : i32 to i64
  %0 = llvm.insertvalue %second, %all[0] : !llvm.struct<(ptr, array<2 x i32>, i64)>
  %1 = llvm.insertvalue %square, %0[1, 1] : !llvm.struct<(ptr, array<2 x i32>, i64)>
  %2 = llvm.insertvalue %wide, %1[2] : !llvm.struct<(ptr, array<2 x i32>, i64)>
  llvm.return %2 : !llvm.struct<(ptr, array<2 x i32>, i64)>
}
llvm.mlir.alias internal @other : i32 {
  %0 = llvm.mlir.addressof @unset : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @start() {
  llvm.return
}
llvm.mlir.global_ctors ctors = [@start], priorities = [7 : i32], data = [#llvm.zero]
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>]

{-#
  dialect_resources: { builtin: { blob: "0x040000000100000002000000" } }
#-}

// -----

llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32
llvm.func @personality(...) -> i32
llvm.func internal fastcc @all(%i: i32, %x: f32, %p: !llvm.ptr, %v: vector<4xi32>) -> (i32 {llvm.signext})
    attributes {personality = @personality, passthrough = ["cold", ["key", "value"]]} {
  %0 = llvm.add %i, %i overflow<nsw, nuw> : i32
  %1 = llvm.sdiv exact %0, %i : i32
  %2 = llvm.or disjoint %1, %i : i32
  %3 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %4 = llvm.fcmp "_true" %3, %x : f32
  %5 = llvm.select %4, %2, %i {fastmathFlags = #llvm.fastmath<fast>} : i1, i32
  %6 = llvm.uitofp nneg %5 : i32 to f64
  %7 = llvm.alloca %i x f64 {alignment = 16} : (i32) -> !llvm.ptr
  %8 = llvm.getelementptr nusw|nuw %7[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, f64)>
  llvm.store volatile %6, %8 atomic syncscope("agent") release {alignment = 8} : f64, !llvm.ptr
  %9 = llvm.atomicrmw _xor %p, %i acq_rel : !llvm.ptr, i32
  %10 = llvm.cmpxchg weak %p, %i, %9 seq_cst monotonic : !llvm.ptr, i32
  llvm.fence acquire
  %11 = llvm.shufflevector %v, %v [7, -1] : vector<4xi32>
  %12 = llvm.extractelement %11[%i : i32] : vector<2xi32>
  %13 = llvm.call tail @printf(%p, %6) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  %14 = llvm.inline_asm has_side_effects "bswap $0", "=r,r" %12 : (i32) -> i32
  %15 = llvm.call_intrinsic "llvm.fabs"(%x) : (f32) -> f32
  %true = llvm.mlir.constant(true) : i1
  llvm.intr.assume %true ["align"(%p, %i : !llvm.ptr, i32)] : i1
  llvm.switch %14 : i32, ^call [-1: ^done(%13 : i32)] {branch_weights = array<i32: 1, 9>}
^call:
  llvm.invoke %p() to ^done(%i : i32) unwind ^catch : !llvm.ptr, () -> ()
^catch:
  %16 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %16 : !llvm.struct<(ptr, i32)>
^done(%r: i32):
  llvm.return %r : i32
}

// -----

#ag = #llvm.access_group<id = distinct[0]<>>
#f = #llvm.loop_annotation<disableNonforced = true>
#l = #llvm.loop_annotation<disableNonforced = false, vectorize = <disable = false, predicateEnable = true, scalableEnable = false, width = 16 : i32, followupVectorized = #f, followupEpilogue = #f, followupAll = #f>, interleave = <count = 3 : i64>, unroll = <disable = false, count = 4 : i32, runtimeDisable = true, full = true, followupUnrolled = #f, followupRemainder = #f, followupAll = #f>, unrollAndJam = <disable = true, count = 16 : i32, followupOuter = #f, followupInner = #f, followupRemainderOuter = #f, followupRemainderInner = #f, followupAll = #f>, licm = <disable = true, versioningDisable = true>, distribute = <disable = true, followupCoincident = #f, followupSequential = #f, followupFallback = #f, followupAll = #f>, pipeline = <disable = false, initiationinterval = 1 : i32>, peeled = <count = 8 : i32>, unswitch = <partialDisable = true>, mustProgress = true, isVectorized = false, parallelAccesses = #ag>
#d = #llvm.alias_scope_domain<id = distinct[1]<>, description = "dom">
#s = #llvm.alias_scope<id = distinct[2]<>, domain = #d, description = "s">
#s2 = #llvm.alias_scope<id = "named", domain = #d>
#r = #llvm.tbaa_root<id = "root">
#t = #llvm.tbaa_type_desc<id = "int", members = {<#r, 0>}>
#g = #llvm.tbaa_tag<base_type = #t, access_type = #t, offset = 0, constant = true>
llvm.func @f(%p: !llvm.ptr {llvm.noalias, llvm.align = 4, llvm.nocapture, llvm.dereferenceable = 8}, %m: vector<4xi1>, %ps: vector<4x!llvm.ptr>) attributes {no_infs_fp_math = true, no_nans_fp_math = false, no_signed_zeros_fp_math = true, fp_contract = "fast", denormal_fp_math = "ieee", denormal_fp_math_f32 = "ieee", reciprocal_estimates = "x", prefer_vector_width = "y", instrument_function_entry = "e", instrument_function_exit = "x", arm_streaming, arm_new_za, tune_cpu = "t", function_entry_count = 3, vec_type_hint = #llvm.vec_type_hint<hint = i32, is_signed = true>, reqd_work_group_size = array<i32: 1,2,3>, intel_reqd_sub_group_size = 4 : i32, uwtable_kind = #llvm.uwtableKind<sync>, memory_effects = #llvm.memory_effects<other = read, argMem = write, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
 %0 = llvm.intr.masked.load %p, %m {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
 %1 = llvm.intr.masked.gather %ps, %m {alignment = 1 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
 llvm.intr.masked.store %0, %p, %m {alignment = 1 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
 %2 = llvm.load %p invariant invariant_group dereferenceable<bytes = 4, mayBeNull = true> {nontemporal, access_groups = [#ag], alias_scopes = [#s], noalias_scopes = [#s2], tbaa = [#g], llvm.mmra = #llvm.mmra_tag<"a":"b">} : !llvm.ptr -> !llvm.ptr
 llvm.intr.experimental.noalias.scope.decl #s
 %3 = llvm.intr.experimental.constrained.fptrunc %0 towardzero ignore : vector<4xf32> to vector<4xf16>
 %4 = llvm.mlir.constant(1 : i32) : i64
 llvm.store %4, %p : i64, !llvm.ptr
 %5 = llvm.mlir.constant(true) : i64
 llvm.store %5, %p : i64, !llvm.ptr
 llvm.br ^b
^b:
 llvm.br ^b {loop_annotation = #l}
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.program_memory_space" = 1 : ui64, "dlti.global_memory_space" = 0 : ui64, "dlti.alloca_memory_space" = 3 : ui64, "dlti.stack_alignment" = 128 : i64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>, "dlti.legal_int_widths" = array<i32: 8, 16>, i64 = dense<[64, 128]> : vector<2xi64>, index = 32, f80 = dense<128> : vector<1xi64>, !llvm.ptr = dense<[32, 32, 64]> : vector<3xi64>, !llvm.ptr<5> = dense<[64,64,64,32]> : vector<4xi64>, i32 = dense<32> : vector<2xi64>>,
 dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"a" = 1 : i32>, "GPU" = #dlti.target_device_spec<#dlti.dl_entry<"b", 2>>>, dlti.map = #dlti.map<"x" = #dlti.map<i32 = 4>>, test.e = #dlti.dl_entry<i32, 3>} {}
