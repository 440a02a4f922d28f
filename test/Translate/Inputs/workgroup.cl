// Work items, local memory, barriers and OpenCL 1.2's atomics.
kernel void clear(global int *data) { data[get_global_id(0) - get_global_offset(0)] = 0; }

__attribute__((reqd_work_group_size(8, 8, 1))) __attribute__((vec_type_hint(float4)))
kernel void transpose(global const float *restrict in, global float *restrict out,
                      global int *counts, global uint *least, global long *total) {
  local float tile[8][8];
  local int arrived;
  size_t x = get_local_id(0), y = get_local_id(1);
  clear(counts);
  tile[y][x] = in[get_group_id(0) * get_local_size(0) + x + get_global_size(0) * y];
  atomic_inc(&arrived);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_num_groups(get_work_dim() - 1) + x] = tile[x][y];
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  counts[1] = atomic_cmpxchg(counts, arrived, 2) + atomic_max(counts, 3) + atomic_min(least, 4u);
  out[0] = atomic_xchg(out, 1.0f) + atom_add(total, 5);
}
