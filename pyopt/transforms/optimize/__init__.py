"""Schedules loop nests anew for one core's caches and vector registers, with identical results.

| Module | Job |
|---|---|
| `nests` | finds each nest, and puts the new one behind a test at run time |
| `prepare`, `scalars` | turn a copy of it into loops, loads and stores, and expand its scalars |
| `statements` | what is scheduled, and the dependences |
| `scheduler`, `bands`, `strides` | choose loops, as a `plan`, with `loop_builder` |
| `register_tiles`, `micro_kernel`, `packing`, `innermost` | unroll and vectorize the innermost |
| `emit`, `instances`, `emit_index` | write the plan out as `scf` and `vector` ops |

A *member* is one dimension of a band, as in isl. A *piece* is some instances of one statement, and
a *group* is the pieces that run at one place of the plan. A *run* is one instance, or one vector of
instances, in the plan.
"""
