// The GPU's counters that a profile takes, by NVIDIA's names, which ncu knows too. A card may lack some.
#ifndef SL_TRACERS_GPU_COUNTERS_H
#define SL_TRACERS_GPU_COUNTERS_H

#define SL_OF_PEAK ".avg.pct_of_peak_sustained_elapsed"

// COUNT(key, metric) adds up over launches. PERCENT(key, metric) becomes a share, and their mean by time.
// A second metric stands in on cards that lack the first.
#define SL_EACH_GPU_COUNTER(COUNT, PERCENT)                                                                  \
    COUNT(nanoseconds, "gpu__time_duration.sum")                                                             \
    COUNT(blocks, "sm__ctas_launched.sum")                                                                   \
    COUNT(warps, "sm__warps_launched.sum")                                                                   \
    COUNT(sm_cycles, "sm__cycles_active.sum")                                                                \
    COUNT(cycles_of_an_sm, "sm__cycles_active.avg")                                                          \
    COUNT(read_bytes, "dram__bytes_read.sum", "dram__bytes_op_read.sum")                                     \
    COUNT(written_bytes, "dram__bytes_write.sum", "dram__bytes_op_write.sum")                                \
    COUNT(l2_hits, "lts__t_sectors_lookup_hit.sum")                                                          \
    COUNT(l2_misses, "lts__t_sectors_lookup_miss.sum")                                                       \
    COUNT(l1_hits, "l1tex__t_sectors_lookup_hit.sum")                                                        \
    COUNT(l1_misses, "l1tex__t_sectors_lookup_miss.sum")                                                     \
    COUNT(loads, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum")                                          \
    COUNT(load_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum")                                    \
    COUNT(load_bytes, "smsp__sass_data_bytes_mem_global_op_ld.sum")                                          \
    COUNT(async_load_bytes, "smsp__sass_data_bytes_mem_global_op_ldgsts.sum")                                \
    COUNT(stores, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum")                                         \
    COUNT(store_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum")                                   \
    COUNT(store_bytes, "smsp__sass_data_bytes_mem_global_op_st.sum")                                         \
    COUNT(local_load_sectors, "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum")                               \
    COUNT(local_store_sectors, "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum")                              \
    COUNT(reductions, "lts__t_sectors_op_red.sum")                                                           \
    COUNT(atomics, "lts__t_sectors_op_atom.sum")                                                             \
    COUNT(shared_loads, "smsp__inst_executed_op_shared_ld_pred_on_any.sum")                                  \
    COUNT(shared_stores, "smsp__inst_executed_op_shared_st_pred_on_any.sum")                                 \
    COUNT(shared_traffic, "smsp__sass_data_bytes_mem_shared.sum")                                            \
    COUNT(shared_passes, "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum")                                   \
    COUNT(shared_atomic_passes, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum")                    \
    COUNT(bank_conflicts, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum")                              \
    COUNT(warp_instructions, "smsp__inst_executed.sum")                                                      \
    COUNT(thread_instructions, "smsp__thread_inst_executed.sum")                                             \
    COUNT(warp_accesses, "smsp__inst_executed_pipe_lsu.sum")                                                 \
    COUNT(thread_accesses, "smsp__thread_inst_executed_pipe_lsu_pred_on.sum")                                \
    COUNT(skipped_loads, "smsp__inst_executed_op_global_ld_pred_off_all.sum")                                \
    COUNT(skipped_stores, "smsp__inst_executed_op_global_st_pred_off_all.sum")                               \
    COUNT(skipped_shared_loads, "smsp__inst_executed_op_shared_ld_pred_off_all.sum")                         \
    COUNT(skipped_shared_stores, "smsp__inst_executed_op_shared_st_pred_off_all.sum")                        \
    PERCENT(sms_busy, "sm__cycles_active" SL_OF_PEAK)                                                        \
    PERCENT(occupancy, "sm__warps_active.avg.pct_of_peak_sustained_active")                                  \
    PERCENT(memory_busy, "dram__bytes.sum.pct_of_peak_sustained_elapsed")                                    \
    PERCENT(l2_busy, "lts__t_sectors" SL_OF_PEAK)                                                            \
    PERCENT(l1_busy, "l1tex__data_pipe_lsu_wavefronts" SL_OF_PEAK)                                           \
    PERCENT(issue_busy, "smsp__issue_active" SL_OF_PEAK)                                                     \
    PERCENT(integer_busy, "sm__inst_executed_pipe_alu" SL_OF_PEAK)                                           \
    PERCENT(f64_busy, "sm__inst_executed_pipe_fp64" SL_OF_PEAK)                                              \
    PERCENT(special_busy, "sm__inst_executed_pipe_xu" SL_OF_PEAK)                                            \
    PERCENT(tensor_busy, "sm__pipe_tensor_cycles_active" SL_OF_PEAK)                                         \
    PERCENT(atomics_busy, "lts__d_atomic_input_cycles_active" SL_OF_PEAK)                                    \
    PERCENT(busiest_atomics, "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed")          \
    PERCENT(memory_stalls, "smsp__warp_issue_stalled_long_scoreboard_per_warp_active.pct")                   \
    PERCENT(barrier_stalls, "smsp__warp_issue_stalled_barrier_per_warp_active.pct")

#define SL_GPU_COUNTER_INDEX(key, ...) SL_GPU_##key,
enum { SL_EACH_GPU_COUNTER(SL_GPU_COUNTER_INDEX, SL_GPU_COUNTER_INDEX) SL_GPU_COUNTERS };

#endif
