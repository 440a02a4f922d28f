// Written as mlir-opt prints it: test/unit/test_llvm_dialect.py reads and prints each part.
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect -o %t

module {
  func.func @t() {
    %0 = "some.op"() : () -> !llvm.func<void ()>
    %1 = "some.op"() : () -> !llvm.func<i32 (...)>
    %2 = "some.op"() : () -> !llvm.ptr
    %3 = "some.op"() : () -> !llvm.array<10 x array<4 x f32>>
    %4 = "some.op"() : () -> !llvm.array<10 x vector<[4]xf32>>
    %5 = "some.op"() : () -> !llvm.struct<()>
    %6 = "some.op"() : () -> !llvm.struct<packed ()>
    %7 = "some.op"() : () -> !llvm.struct<"", opaque>
    %8 = "some.op"() : () -> !llvm.struct<"empty", ()>
    %9 = "some.op"() : () -> !llvm.struct<"name with spaces and !^$@$#", packed (i32)>
    %10 = "some.op"() : () -> !llvm.struct<"a", (struct<"b", (struct<"a">, ptr)>)>
    %11 = "some.op"() : () -> !llvm.struct<"b", (struct<"a", (struct<"b">)>, ptr)>
    %12 = "some.op"() : () -> !llvm.struct<(index, tuple<>, ptr, memref<4xf32>)>
    %13 = "some.op"() : () -> !llvm.target<"t", i8, !llvm.ptr, 0, 1>
    %14 = "some.op"() : () -> !llvm.target<"t", !llvm.void>
    %15 = "some.op"() : () -> !llvm.target<"t", 0>
    %16 = "some.op"() : () -> !llvm.target<"t">
    %17 = "some.op"() : () -> !llvm.x86_amx
    %18 = "some.op"() : () -> vector<4x!llvm.ppc_fp128>
    %19 = "some.op"() : () -> !llvm.ptr
    %20 = "some.op"() : () -> !llvm.array<4 x ptr<3>>
    return
  }
}

// -----

module {
  llvm.func @c() {
    %0 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf8E4M3FN>) : vector<4xi8>
    %1 = llvm.mlir.constant(dense<1.000000e+00> : vector<2x2xf32>) : !llvm.array<2 x vector<2xf32>>
    %2 = llvm.mlir.constant([1.000000e+00 : f32, 2 : i32]) : !llvm.struct<(f32, i32)>
    %3 = llvm.mlir.constant(dense<1> : vector<[4]xi32>) : vector<[4]xi32>
    %4 = llvm.mlir.constant(dense<1> : vector<4xindex>) : vector<4xi64>
    %5 = llvm.mlir.constant(1 : ui32) : i32
    %6 = llvm.mlir.constant(dense<(1.000000e+00,2.000000e+00)> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32, f32)>>
    %7 = llvm.mlir.constant([[1 : i32, 2.000000e+00 : f32], #llvm.zero, #llvm.undef]) : !llvm.array<3 x struct<(i32, f32)>>
    %8 = llvm.mlir.constant(1.000000e+00 : f80) : f80
    llvm.return
  }
}

// -----

module {
  llvm.func @__gxx(...) -> i32
  llvm.func @foo(i32) -> i32
  llvm.func @v(i32, ...)
  llvm.mlir.global external constant @ti() {addr_space = 0 : i32} : !llvm.ptr
  llvm.func @inv(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {personality = @__gxx} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.mlir.addressof @ti : !llvm.ptr
    %2 = llvm.mlir.constant("\01") : !llvm.array<1 x i8>
    %3 = llvm.invoke fastcc @foo(%arg0) to ^bb2(%arg0 : i32) unwind ^bb1 ["x"(%arg0 : i32)] {branch_weights = array<i32: 1, 2>} : (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
  ^bb1:  // pred: ^bb0
    %4 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) (catch %1 : !llvm.ptr) (filter %2 : !llvm.array<1 x i8>) : !llvm.struct<(ptr, i32)>
    llvm.resume %4 : !llvm.struct<(ptr, i32)>
  ^bb2(%5: i32):  // pred: ^bb0
    llvm.invoke %arg1(%arg0, %arg0) to ^bb4 unwind ^bb3 vararg(!llvm.func<void (i32, ...)>) : !llvm.ptr, (i32, i32) -> ()
  ^bb3:  // pred: ^bb2
    %6 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    llvm.unreachable
  ^bb4:  // pred: ^bb2
    llvm.call musttail @v(%arg0) vararg(!llvm.func<void (i32, ...)>) {fastmathFlags = #llvm.fastmath<fast>, no_unwind} : (i32) -> ()
    llvm.call cc_10 notail %arg1() : !llvm.ptr, () -> ()
    llvm.return %5 : i32
  }
}

// -----

module {
  llvm.func @i(%arg0: i32, %arg1: !llvm.ptr, %arg2: i1, %arg3: f32) {
    llvm.intr.assume %arg2 ["align"(%arg1, %arg0 : !llvm.ptr, i32), "x"()] : i1
    llvm.intr.assume %arg2 : i1 {a}
    llvm.intr.assume %arg2 : i1
    llvm.intr.ubsantrap <{failureKind = 1 : i8}>
    %0 = llvm.intr.expect.with.probability %arg0, %arg0, 5.000000e-01 : i32
    %1 = llvm.call_intrinsic "llvm.x"(%arg3) ["a"(%arg0 : i32)] {fastmathFlags = #llvm.fastmath<reassoc>} : (f32 {llvm.noundef}) -> f32
    llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel operand_attrs = [{elementtype = i32}] "a", "b" %arg1 : (!llvm.ptr) -> ()
    llvm.inline_asm asm_dialect = att "a", ""  : () -> ()
    %2 = llvm.alloca inalloca %arg0 x f64 : (i32) -> !llvm.ptr<3>
    %3 = llvm.inttoptr %arg0 dereferenceable<bytes = 4, mayBeNull = true> : i32 to !llvm.ptr
    %4 = llvm.trunc %arg0 overflow<nuw> : i32 to i8
    %5 = llvm.add %arg0, %arg0 : i32
    %6 = llvm.getelementptr nusw|nuw %arg1[0] : (!llvm.ptr) -> !llvm.ptr, i32
    %7 = llvm.getelementptr inbounds %arg1[-1] {a} : (!llvm.ptr) -> !llvm.ptr, i32
    %8 = llvm.fcmp "_true" %arg3, %arg3 : f32
    %9 = llvm.fadd %arg3, %arg3 {fastmathFlags = #llvm.fastmath<fast>} : f32
    %10 = llvm.load volatile %arg1 atomic syncscope("a") monotonic {alignment = 4 : i64} : !llvm.ptr -> f32
    %11 = llvm.intr.invariant.start 16, %arg1 : !llvm.ptr
    llvm.intr.invariant.end %11, 16, %arg1 : !llvm.ptr
    llvm.intr.vacopy %arg1 to %arg1 : !llvm.ptr, !llvm.ptr
    %12 = llvm.mlir.none : !llvm.token
    %13 = llvm.intr.coro.suspend %12, %arg2 : i8
    %14 = llvm.select %arg2, %arg3, %arg3 {fastmathFlags = #llvm.fastmath<nnan>} : i1, f32
    %15 = llvm.intr.experimental.constrained.fptrunc %arg3 dynamic strict : f32 to f16
    %16 = llvm.va_arg %arg1 : (!llvm.ptr) -> i32
    "llvm.intr.memcpy.inline"(%arg1, %arg1) <{isVolatile = true, len = 10 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
    llvm.fence syncscope("agent") seq_cst
    llvm.return
  }
}

// -----

module {
  llvm.func @s(%arg0: i1, %arg1: i64, %arg2: !llvm.ptr, %arg3: i128) {
    llvm.switch %arg0 : i1, ^bb1 [
      -1: ^bb1
    ] {branch_weights = array<i32: 1, 2>}
  ^bb1:  // 5 preds: ^bb0, ^bb0, ^bb1, ^bb2, ^bb4
    llvm.switch %arg1 : i64, ^bb1 [
      4294967296: ^bb2,
      -1: ^bb2
    ]
  ^bb2:  // 3 preds: ^bb1, ^bb1, ^bb4
    llvm.indirectbr %arg2 : !llvm.ptr, [
    ^bb1,
    ^bb3(%arg0 : i1)
    ]
  ^bb3(%0: i1):  // pred: ^bb2
    llvm.indirectbr %arg2 : !llvm.ptr, []
  ^bb4:  // no predecessors
    llvm.cond_br %arg0 weights([0, 1]), ^bb1, ^bb2
  }
}

// -----

module {
  llvm.comdat @c {
    llvm.comdat_selector @a any
    llvm.comdat_selector @b samesize
  }
  llvm.func weak hidden local_unnamed_addr fastcc @f(%arg0: i32 {llvm.range = #llvm.constant_range<i32, -1, -1>}, ...) vscale_range(1, 2) comdat(@c::@a) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, sym_visibility = "private", target_features = #llvm.target_features<[]>} {
    llvm.return
  }
  llvm.func @g()
  llvm.func @h()
  llvm.func @"a b"(i32 {a.b}, ...)
  llvm.func @gen()
  llvm.mlir.global private @gg() {addr_space = 0 : i32} : i32
  llvm.mlir.global private @p(1 : i32) comdat(@c::@b) {addr_space = 3 : i32, sym_visibility = "private"} : i32
  llvm.mlir.global external @s("") {addr_space = 0 : i32}
  llvm.mlir.global common @z(dense<0.000000e+00> : tensor<2xf32>) {addr_space = 0 : i32} : !llvm.array<2 x f32>
  llvm.mlir.alias private thread_local unnamed_addr @al {dso_local} : i32 {
    %0 = llvm.mlir.addressof @gg : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @r() -> !llvm.ptr {
    %0 = llvm.mlir.addressof @f : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc internal hidden unnamed_addr @if : !llvm.func<void ()>, !llvm.ptr @r {dso_local}
  llvm.mlir.ifunc external @if2 : !llvm.func<void ()>, !llvm.ptr @r
  llvm.linker_options ["a", "b"]
  llvm.mlir.global_dtors dtors = [@f], priorities = [0 : i32], data = [@gg]
}

// -----

module {
  llvm.func @ext(i32, ...) -> i32
  llvm.mlir.global internal constant @g("abc") {addr_space = 0 : i32}
  llvm.mlir.global external @h(1 : i32) {addr_space = 0 : i32} : i32
  llvm.func @f(%arg0: i32, %arg1: !llvm.ptr, %arg2: f32) -> i32 {
    %0 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
    %1 = llvm.add %arg0, %arg0 : i32
    %2 = llvm.getelementptr inbounds|nuw %arg1[%arg0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
    %3 = llvm.getelementptr %arg1[%arg0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
    %4 = llvm.fadd %arg2, %arg2 {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
    %5 = llvm.fcmp "oeq" %arg2, %arg2 : f32
    %6 = llvm.load %arg1 : !llvm.ptr -> i32
    %7 = llvm.call @ext(%arg0) vararg(!llvm.func<i32 (i32, ...)>) : (i32) -> i32
    %8 = llvm.call @f(%arg0, %arg1, %arg2) ["a"(%arg0 : i32), "b"()] : (i32, !llvm.ptr, f32) -> i32
    %9 = llvm.alloca %arg0 x i32 : (i32) -> !llvm.ptr
    %10 = llvm.intr.sqrt(%arg2) : (f32) -> f32
    %11 = llvm.mlir.zero : vector<2xi32>
    llvm.switch %arg0 : i32, ^bb1 [
      1: ^bb1,
      -2: ^bb2(%arg0 : i32)
    ]
  ^bb1:  // 3 preds: ^bb0, ^bb0, ^bb1
    llvm.switch %arg0 : i32, ^bb1 [
    ]
  ^bb2(%12: i32):  // pred: ^bb0
    llvm.return %12 : i32
  }
}

// -----

#access_group = #llvm.access_group<id = distinct[0]<>>
#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>, description = "dom">
#loop_annotation = #llvm.loop_annotation<disableNonforced = true>
#loop_interleave = #llvm.loop_interleave<count = 3 : i64>
#loop_licm = #llvm.loop_licm<disable = true, versioningDisable = true>
#loop_peeled = #llvm.loop_peeled<count = 8 : i32>
#loop_pipeline = #llvm.loop_pipeline<disable = false, initiationinterval = 1 : i32>
#loop_unswitch = #llvm.loop_unswitch<partialDisable = true>
#mmra_tag = #llvm.mmra_tag<"a":"b">
#tbaa_root = #llvm.tbaa_root<id = "root">
#alias_scope = #llvm.alias_scope<id = distinct[2]<>, domain = #alias_scope_domain, description = "s">
#alias_scope1 = #llvm.alias_scope<id = "named", domain = #alias_scope_domain>
#loop_distribute = #llvm.loop_distribute<disable = true, followupCoincident = #loop_annotation, followupSequential = #loop_annotation, followupFallback = #loop_annotation, followupAll = #loop_annotation>
#loop_unroll = #llvm.loop_unroll<disable = false, count = 4 : i32, runtimeDisable = true, full = true, followupUnrolled = #loop_annotation, followupRemainder = #loop_annotation, followupAll = #loop_annotation>
#loop_unroll_and_jam = #llvm.loop_unroll_and_jam<disable = true, count = 16 : i32, followupOuter = #loop_annotation, followupInner = #loop_annotation, followupRemainderOuter = #loop_annotation, followupRemainderInner = #loop_annotation, followupAll = #loop_annotation>
#loop_vectorize = #llvm.loop_vectorize<disable = false, predicateEnable = true, scalableEnable = false, width = 16 : i32, followupVectorized = #loop_annotation, followupEpilogue = #loop_annotation, followupAll = #loop_annotation>
#loop_annotation1 = #llvm.loop_annotation<disableNonforced = false, vectorize = #loop_vectorize, interleave = #loop_interleave, unroll = #loop_unroll, unrollAndJam = #loop_unroll_and_jam, licm = #loop_licm, distribute = #loop_distribute, pipeline = #loop_pipeline, peeled = #loop_peeled, unswitch = #loop_unswitch, mustProgress = true, isVectorized = false, parallelAccesses = #access_group>
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0, constant = true>
module {
  llvm.func @f(%arg0: !llvm.ptr {llvm.align = 4 : i64, llvm.dereferenceable = 8 : i64, llvm.noalias, llvm.nocapture}, %arg1: vector<4xi1>, %arg2: vector<4x!llvm.ptr>) attributes {arm_new_za, arm_streaming, denormal_fp_math = "ieee", denormal_fp_math_f32 = "ieee", fp_contract = "fast", function_entry_count = 3 : i64, instrument_function_entry = "e", instrument_function_exit = "x", intel_reqd_sub_group_size = 4 : i32, memory_effects = #llvm.memory_effects<other = read, argMem = write, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>, no_infs_fp_math = true, no_nans_fp_math = false, no_signed_zeros_fp_math = true, prefer_vector_width = "y", reciprocal_estimates = "x", reqd_work_group_size = array<i32: 1, 2, 3>, tune_cpu = "t", uwtable_kind = #llvm.uwtableKind<sync>, vec_type_hint = #llvm.vec_type_hint<hint = i32, is_signed = true>} {
    %0 = llvm.intr.masked.load %arg0, %arg1 {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
    %1 = llvm.intr.masked.gather %arg2, %arg1 {alignment = 1 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
    llvm.intr.masked.store %0, %arg0, %arg1 {alignment = 1 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
    %2 = llvm.load %arg0 invariant invariant_group dereferenceable<bytes = 4, mayBeNull = true> {access_groups = [#access_group], alias_scopes = [#alias_scope], llvm.mmra = #mmra_tag, noalias_scopes = [#alias_scope1], nontemporal, tbaa = [#tbaa_tag]} : !llvm.ptr -> !llvm.ptr
    llvm.intr.experimental.noalias.scope.decl #alias_scope
    %3 = llvm.intr.experimental.constrained.fptrunc %0 towardzero ignore : vector<4xf32> to vector<4xf16>
    %4 = llvm.mlir.constant(1 : i32) : i64
    llvm.store %4, %arg0 : i64, !llvm.ptr
    %5 = llvm.mlir.constant(true) : i64
    llvm.store %5, %arg0 : i64, !llvm.ptr
    llvm.br ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb1
    llvm.br ^bb1 {loop_annotation = #loop_annotation1}
  }
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.program_memory_space" = 1 : ui64, "dlti.global_memory_space" = 0 : ui64, "dlti.alloca_memory_space" = 3 : ui64, "dlti.stack_alignment" = 128 : i64, "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>, "dlti.legal_int_widths" = array<i32: 8, 16>, i64 = dense<[64, 128]> : vector<2xi64>, index = 32 : i64, f80 = dense<128> : vector<1xi64>, !llvm.ptr = dense<[32, 32, 64]> : vector<3xi64>, !llvm.ptr<5> = dense<[64, 64, 64, 32]> : vector<4xi64>, i32 = dense<32> : vector<2xi64>>, dlti.map = #dlti.map<"x" = #dlti.map<i32 = 4 : i64>>, dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"a" = 1 : i32>, "GPU" = #dlti.target_device_spec<"b" = 2 : i64>>, test.e = #dlti.dl_entry<i32, 3 : i64>} {
}
