module {
  gpu.module @m1 [#nvvm.target] {
  }
  gpu.module @m2<#gpu.select_object<1 : i64>> [#nvvm.target, #rocdl.target<chip = "gfx90a">] attributes {a.b} {
    gpu.func @k(%arg0: f32 {x.y = 1 : i64}, %arg1: memref<4xf32>) workgroup(%arg2 : memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}, %arg3 : memref<1xf32>) private(%arg4 : memref<1xf32, 5> {t.t}) kernel attributes {known_block_size = array<i32: 1, 2, 3>, sym_visibility = "private"} {
      %0 = gpu.lane_id upper_bound 32
      %1 = gpu.lane_id
      %2 = gpu.subgroup_id : index
      %3 = gpu.num_subgroups upper_bound 4 : index
      %4 = gpu.subgroup_size {k} : index
      %5 = gpu.all_reduce  add %arg0 uniform {
      } : (f32) -> f32
      %6 = gpu.all_reduce  %arg0 {
      ^bb0(%arg5: f32, %arg6: f32):
        %14 = arith.addf %arg5, %arg6 : f32
        gpu.yield %14 : f32
      } : (f32) -> f32
      %7 = vector.broadcast %arg0 : f32 to vector<4xf32>
      %8 = gpu.subgroup_reduce  maxnumf %7 : (vector<4xf32>) -> vector<4xf32>
      %9 = gpu.subgroup_reduce  add %arg0 uniform cluster(size = 4, stride = 2) : (f32) -> f32
      %10 = gpu.subgroup_reduce  add %arg0 cluster(size = 4) : (f32) -> f32
      %c3_i32 = arith.constant 3 : i32
      %shuffleResult, %valid = gpu.shuffle  xor %arg0, %c3_i32, %c3_i32 : f32
      %shuffleResult_0, %valid_1 = gpu.shuffle  down %7, %c3_i32, %c3_i32 : vector<4xf32>
      %rotateResult, %valid_2 = gpu.rotate %arg0, 3, 16 : f32
      %11 = gpu.subgroup_broadcast %arg0,  first_active_lane : f32
      %12 = gpu.subgroup_broadcast %arg0,  specific_lane %c3_i32 : f32
      %13 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.printf "a\0A" {x}, %arg0, %0 : f32, index
      gpu.barrier
      gpu.return
    }
    gpu.func @dev(%arg0: f32) -> (f32 {a.b}) {
      gpu.return %arg0 : f32
    }
  }
}

// -----
module {
  gpu.binary @b1  [#gpu.object<#nvvm.target, "">]
  gpu.binary @b2 <#gpu.select_object<#nvvm.target<chip = "sm_90">>> {a} [#gpu.object<#nvvm.target, properties = {O = 3 : i32}, offload = "x\01">, #gpu.object<#rocdl.target, bin = "">, #gpu.object<#nvvm.target, "">]
  gpu.binary @b3  [#gpu.object<#nvvm.target, kernels = <[#gpu.kernel_metadata<"a", () -> ()>, #gpu.kernel_metadata<"z", (i32) -> (), arg_attrs = [{}], metadata = {a = 1 : i64}>]>, assembly = "">, #gpu.object<#nvvm.target, kernels = <>, "">]
}

// -----
#map = affine_map<(d0)[s0] -> (d0 + s0)>
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%arg0: f32) kernel {
      gpu.return
    }
    gpu.func @e() kernel {
      gpu.return
    }
  }
  func.func @f(%arg0: index, %arg1: f32, %arg2: i32, %arg3: i64, %arg4: !foo.stream, %arg5: memref<*xf32>) {
    gpu.launch_func  @m::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  args(%arg1 : f32)
    %0 = gpu.launch_func async @m::@e clusters in (%arg0, %arg0, %arg0) blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)  dynamic_shared_memory_size %arg2  {x}
    %1 = gpu.launch_func async [%0] @m::@k blocks in (%arg3, %arg3, %arg3) threads in (%arg3, %arg3, %arg3) : i64 dynamic_shared_memory_size %arg2 args(%arg1 : f32)
    gpu.launch_func <%arg4 : !foo.stream> @m::@e clusters in (%arg2, %arg2, %arg2) blocks in (%arg2, %arg2, %arg2) threads in (%arg2, %arg2, %arg2) : i32 
    gpu.launch clusters(%arg18, %arg19, %arg20) in (%arg21 = %arg0, %arg22 = %arg0, %arg23 = %arg0) blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg0, %arg16 = %arg0, %arg17 = %arg0) dynamic_shared_memory_size %arg2 function(@g) workgroup(%arg24 : memref<1xf32>) private(%arg25 : memref<2xf32>) {
      "use"(%arg18, %arg22, %arg8, %arg12, %arg10, %arg17, %arg24, %arg25) : (index, index, index, index, index, index, memref<1xf32>, memref<2xf32>) -> ()
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      gpu.terminator
    } {foo}
    gpu.host_register %arg5 : memref<*xf32>
    gpu.host_unregister %arg5 : memref<*xf32>
    gpu.set_default_device %arg2
    %memref, %asyncToken = gpu.alloc async [%0, %1] host_shared (%arg0)[%arg0] : memref<?xf32, #map>
    scf.forall (%arg6) in (4) {
    } {mapping = [#gpu.thread<linear_dim_0>, #gpu.mask<51>]}
    "a"() {a = [#gpu.block<y>, #gpu.warp<x>, #gpu.warpgroup<z>, #gpu.lane<linear_dim_1>, #gpu.memory_space<workgroup>, #gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0)[s0] -> (d0 + s0)>]} : () -> ()
    return
  }
}

// -----
module {
  func.func @f(%arg0: memref<32x32xf16>, %arg1: index, %arg2: f16, %arg3: vector<4xi32>) {
    %0 = gpu.subgroup_mma_load_matrix %arg0[%arg1, %arg1] {leadDimension = 32 : index, transpose} : memref<32x32xf16> -> !gpu.mma_matrix<16x8xf16, "AOp">
    %1 = gpu.subgroup_mma_constant_matrix %arg2 : !gpu.mma_matrix<8x16xf16, "BOp">
    %2 = gpu.subgroup_mma_constant_matrix %arg2 : !gpu.mma_matrix<16x16xf16, "COp">
    %3 = gpu.subgroup_mma_compute %0, %1, %2 {a_transpose} : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<8x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    %4 = gpu.subgroup_mma_elementwise  addf %3, %3 : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    %5 = gpu.subgroup_mma_extract_thread_local %4[%arg1] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
    %6 = gpu.subgroup_mma_insert_thread_local %5, %4[%arg1] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.subgroup_mma_store_matrix %6, %arg0[%arg1, %arg1] {leadDimension = 32 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<32x32xf16>
    gpu.warp_execute_on_lane_0(%arg1)[32] {
    }
    %7:2 = gpu.warp_execute_on_lane_0(%arg1)[32] args(%arg3 : vector<4xi32>) -> (vector<4xi32>, index) {
    ^bb0(%arg4: vector<128xi32>):
      gpu.yield %arg4, %arg1 : vector<128xi32>, index
    } {k}
    return
  }
}

// -----
module {
  func.func @f(%arg0: index, %arg1: memref<?xf64>, %arg2: memref<?xindex>) {
    %0 = gpu.wait async
    %spmat, %asyncToken = gpu.create_csc async [%0] %arg0, %arg0, %arg0, %arg2, %arg2, %arg1 : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %spmat_0 = gpu.create_coo_aos  %arg0, %arg0, %arg0, %arg2, %arg1 : memref<?xindex>, memref<?xf64>
    %spmat_1 = gpu.create_bsr [%0] %arg0, %arg0, %arg0, %arg0, %arg0, %arg2, %arg2, %arg1 : memref<?xindex>, memref<?xindex>, memref<?xf64>
    %spMat, %asyncToken_2 = gpu.create_2to4_spmat async{ PRUNE_ONLY} %arg0, %arg0, %arg1 : memref<?xf64>
    %spMat_3 = gpu.create_2to4_spmat { PRUNE_AND_CHECK} %arg0, %arg0, %arg1 : memref<?xf64>
    %dnTensor = gpu.create_dn_tensor  %arg1, %arg0 : index into memref<?xf64>
    %bufferSzs:3, %asyncToken_4 = gpu.spmm_buffer_size async %spmat{ TRANSPOSE}, %dnTensor{ CONJUGATE_TRANSPOSE}, %dnTensor : index, index, index into f64
    %bufferSzs_5 = gpu.spmm_buffer_size  %spmat, %dnTensor, %dnTensor : index into f64
    %bufferSz = gpu.spmv_buffer_size  %spmat{ TRANSPOSE}, %dnTensor, %dnTensor into f64
    gpu.spmm  %spmat, %dnTensor, %dnTensor, %arg1, %arg2 : memref<?xf64>, memref<?xindex> into f32
    %desc, %asyncToken_6 = gpu.spgemm_create_descr async [%0]
    %bufferSzNew, %asyncToken_7 = gpu.spgemm_work_estimation_or_compute async [%asyncToken_6]{ COMPUTE} %spmat, %spmat_0{ TRANSPOSE}, %spmat_1, %desc, %arg0, %arg1 : f32 into memref<?xf64>
    gpu.spgemm_copy  %spmat, %spmat_0, %spmat_1, %desc : f32
    %rows, %cols, %nnz, %asyncToken_8 = gpu.spmat_get_size async %spmat_1
    %rows_9, %cols_10, %nnz_11 = gpu.spmat_get_size  %spmat_1
    gpu.set_csr_pointers  %spmat_1, %arg2, %arg2, %arg1 : memref<?xindex>, memref<?xindex>, memref<?xf64>
    gpu.spgemm_destroy_descr  %desc
    return
  }
}

// -----
module {
  async.func private @ext(f32) -> !async.token
  async.func @g(%arg0: f32) -> (!async.token, !async.value<f32>) attributes {k} {
    return %arg0 : f32
  }
  func.func @f(%arg0: f32, %arg1: index) {
    %token = async.execute {
      async.yield
    }
    %token_0, %bodyResults = async.execute [%token] -> !async.value<f32> {
      async.yield %arg0 : f32
    }
    %token_1, %bodyResults_2:2 = async.execute [%token, %token_0] (%bodyResults as %arg2: !async.value<f32>) -> (!async.value<f32>, !async.value<index>) attributes {k} {
      async.yield %arg2, %arg1 : f32, index
    }
    async.await %token : !async.token
    %0 = async.await %bodyResults : !async.value<f32> {k}
    %1:2 = async.call @g(%0) : (f32) -> (!async.token, !async.value<f32>)
    %2 = async.create_group %arg1 : !async.group
    %3 = async.add_to_group %token, %2 : !async.token
    async.await_all %2
    %4 = async.coro.id
    %5 = async.coro.begin %4
    %6 = async.coro.save %5
    %7 = async.runtime.create : !async.value<f32>
    %8 = async.runtime.create_group %arg1 : !async.group
    %9 = async.runtime.add_to_group %7, %8 : !async.value<f32>
    async.runtime.store %arg0, %7 : <f32>
    %10 = async.runtime.load %7 : <f32>
    async.runtime.set_available %token : !async.token
    async.runtime.set_error %7 : !async.value<f32>
    %11 = async.runtime.is_error %2 : !async.group
    async.runtime.await %7 : !async.value<f32>
    async.runtime.resume %5
    async.runtime.await_and_resume %token, %5 : !async.token
    async.runtime.add_ref %token {count = 1 : i64} : !async.token
    async.runtime.drop_ref %2 {count = 2 : i64} : !async.group
    %12 = async.runtime.num_worker_threads : index
    async.coro.suspend %6, ^bb1, ^bb2, ^bb3
  ^bb1:  // pred: ^bb0
    async.coro.end %5
    return
  ^bb2:  // pred: ^bb0
    return
  ^bb3:  // pred: ^bb0
    async.coro.free %4, %5
    return
  }
}

// -----
module {
  func.func @f(%arg0: f32, %arg1: i32) attributes {m = #complex.number<:f32 1.000000e-01, 2.500000e+00> : complex<f32>, n = #complex.number<:f64 1.000000e+00, -5.000000e-01> : complex<f64>} {
    %0 = complex.create %arg0, %arg0 : complex<f32>
    %cst = complex.constant [1.000000e+00 : f32, 2.000000e+00 : f32] : complex<f32>
    %1 = complex.re %0 : complex<f32>
    %2 = complex.im %0 fastmath<nnan> : complex<f32>
    %3 = complex.abs %0 : complex<f32>
    %4 = complex.angle %0 : complex<f32>
    %5 = complex.add %0, %cst fastmath<fast> {x} : complex<f32>
    %6 = complex.powi %0, %arg1 : complex<f32>, i32
    %7 = complex.powi %0, %arg1 fastmath<none> : complex<f32>, i32
    %8 = complex.eq %0, %cst : complex<f32>
    %9 = complex.tanh %0 : complex<f32>
    %10 = complex.bitcast %0 : complex<f32> to i64
    return
  }
}

