// OpenCL 2.0: generic pointers, and atomics with an order and a scope.
global atomic_uint tickets;

void bump(int *counter) { ++*counter; }

kernel void exchange(global atomic_int *shared, global int *out, global atomic_flag *flag) {
  int expected = 0;
  bump(&expected);
  bump(out);
  out[1] = atomic_fetch_add(shared, 1) + atomic_compare_exchange_strong(shared, &expected, 2);
  out[2] = atomic_load_explicit(shared, memory_order_acquire, memory_scope_work_group);
  out[3] = atomic_fetch_min_explicit(&tickets, 9, memory_order_relaxed) + get_global_linear_id();
  atomic_store_explicit(shared, expected, memory_order_release);
  if (atomic_flag_test_and_set(flag))
    atomic_flag_clear(flag);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_device);
}
