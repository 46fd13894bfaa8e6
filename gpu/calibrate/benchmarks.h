/* Every benchmark, declared once, in the order that they run. */
#ifndef WG_CALIBRATE_BENCHMARKS_H
#define WG_CALIBRATE_BENCHMARKS_H

#include "gpu/calibrate/bench.h"

/* `host` is first because CUPTI, once started, slows the calls that it measures. */
// clang-format off
#define WG_BENCHMARKS(X) \
    X(host)              \
    X(device)            \
    X(starts)            \
    X(launch)            \
    X(dispatch)          \
    X(gaps)              \
    X(calls)             \
    X(pcie)              \
    X(contexts)          \
    X(nested)            \
    X(pipes)             \
    X(banks)             \
    X(tensor)            \
    X(control)           \
    X(lsu)               \
    X(queues)            \
    X(constant)          \
    X(constant_fills)    \
    X(constant_size)     \
    X(cluster)           \
    X(fence)             \
    X(mbarrier)          \
    X(network)           \
    X(cache_latency)     \
    X(texture)           \
    X(l2_capacity)       \
    X(memory_latency)    \
    X(tlb)               \
    X(crossbar)          \
    X(bulk)              \
    X(l2_bandwidth)      \
    X(dram_bandwidth)    \
    X(gpc_ports)         \
    X(l2_requests)       \
    X(tlb_misses)        \
    X(dram_patterns)     \
    X(code_size)         \
    X(fetch)
// clang-format on

#define WG_DECLARE_BENCHMARK(name) WgStatus wg_benchmark_##name(WgBench *bench, WgError *error);
WG_BENCHMARKS(WG_DECLARE_BENCHMARK)
#undef WG_DECLARE_BENCHMARK

#endif
