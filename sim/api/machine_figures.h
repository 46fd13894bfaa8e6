/* Every figure of a machine file, declared once.
 *
 *   TEXT(section, key, help)
 *   WHOLE(section, key, unit, lowest, highest, help)    a uint32_t
 *   REAL(section, key, unit, lowest, highest, help)     a double
 *   CHOICE(section, key, "a|b", help)                   the choice's index, as a uint32_t
 *
 * A latency runs from an instruction's issue to the issue of one that uses its result, on an
 * otherwise idle chip, unless its help says that it is added to another. */
#ifndef WG_API_MACHINE_FIGURES_H
#define WG_API_MACHINE_FIGURES_H

// clang-format off
#define WG_MACHINE_FIGURES(TEXT, WHOLE, REAL, CHOICE) \
    TEXT(chip, name, "The card's name") \
    TEXT(chip, architecture, "The machine code that it runs") \
    CHOICE(chip, validated, "no|yes", "Whether a real card has been compared with this machine") \
    WHOLE(chip, clock, "MHz", 1, 100000, "The SM clock, in which all cycles are counted") \
    WHOLE(chip, memory, "MiB", 1, 16777216, "Device memory") \
    WHOLE(chip, dies, "dies", 1, 2, "With two, each has a partition of L2 and half of DRAM, and the partitions' link joins them") \
    \
    REAL(gsp, context, "us", 0, 1e8, "Creating a context") \
    REAL(gsp, channel, "us", 0, 1e8, "Creating a channel") \
    REAL(gsp, allocate, "us", 0, 1e8, "Allocating and mapping device memory") \
    REAL(gsp, release, "us", 0, 1e8, "Releasing device memory") \
    REAL(gsp, module, "us", 0, 1e8, "Loading a module") \
    REAL(gsp, launch, "us", 0, 1e8, "Relaying a launch, when launch.path is gsp") \
    \
    CHOICE(launch, path, "doorbell|gsp", "How launches reach the front end; gsp is a simplification that no real GPU follows") \
    REAL(launch, pushbuffer, "ns", 0, 1e9, "The host writing a launch into the pushbuffer") \
    REAL(launch, doorbell, "ns", 0, 1e9, "The doorbell write crossing PCIe") \
    REAL(launch, front_end, "ns", 0, 1e9, "The front end fetching and decoding a launch") \
    REAL(launch, overhead, "ns", 0, 1e9, "The duration of an empty one-warp kernel that follows a copy") \
    REAL(launch, handover, "ns", 0, 1e9, "Added when work waits for another engine's") \
    REAL(launch, event, "ns", 0, 1e9, "How long recording an event holds up its stream") \
    REAL(launch, programmatic, "ns", 0, 1e9, "From a kernel's last trigger to the start of its programmatic dependent") \
    WHOLE(launch, channels, "channels", 1, 32, "A context's channels; more busy streams share them") \
    WHOLE(launch, priorities, "levels", 1, 64, "Stream priorities") \
    WHOLE(launch, resident_grids, "grids", 1, 1024, "The most grids that run at once") \
    \
    REAL(host, copy, "ns", 0, 1e9, "The host's time in a call that queues a copy over PCIe, or a host function") \
    REAL(host, event, "ns", 0, 1e9, "The host's time in a call that records an event") \
    REAL(host, wait, "ns", 0, 1e9, "The host's time in a call that queues a wait, or an event without a time") \
    REAL(host, query, "ns", 1, 1e9, "The host's time in a query, or in a wait for what is done already") \
    REAL(host, wake, "ns", 0, 1e9, "From the end of some work to the return of a call that waits for it") \
    REAL(host, callback, "ns", 0, 1e9, "How long an empty host function holds up its stream") \
    \
    REAL(graph, instantiate, "ns", 0, 1e9, "The host's time for each node of a new graph") \
    REAL(graph, update, "ns", 0, 1e9, "The host's time for each node of a graph that it updates") \
    REAL(graph, launch, "ns", 0, 1e9, "The host's time in a graph's launch, without its nodes") \
    REAL(graph, node, "ns", 0, 1e9, "Added to that for each node") \
    REAL(graph, upload, "ns", 0, 1e9, "Added again for each node at a graph's first launch") \
    REAL(graph, start, "ns", 0, 1e9, "From the end of a stream's earlier work to when a graph's first nodes could start") \
    REAL(graph, gap, "ns", 0, 1e9, "From a node's end to the start of a kernel that depends on it") \
    \
    REAL(nested, set_up, "ns", 0, 1e9, "Added to the host's first launch from a module whose kernels launch kernels") \
    REAL(nested, call, "ns", 0, 1e9, "A thread's time in a launch from a kernel") \
    REAL(nested, prepare, "ns", 0, 1e9, "Added while more launches of its kernel are pending than ever before") \
    REAL(nested, interval, "ns", 0, 1e9, "The least time between two such launches, over the whole chip") \
    REAL(nested, start, "ns", 0, 1e9, "From the end of that call to the child's start") \
    REAL(nested, tail, "ns", 0, 1e9, "From a grid's last exit to the start of its tail launch") \
    REAL(nested, report, "ns", 0, 1e9, "From a child's end to its parent's, if that has only been waiting") \
    REAL(nested, backlog, "ns", 0, 1e9, "Added to that while 32 or more such reports are under way") \
    WHOLE(nested, pending, "B", 0, 1048576, "The driver's memory for each launch that may be pending") \
    WHOLE(nested, backing_store, "MB", 0, 1000000, "Reserved for each level at which a CDP1 parent waits") \
    \
    REAL(context, slice, "us", 1, 1e8, "How long a context keeps a GPU that another waits for") \
    REAL(context, switch, "us", 0, 1e8, "From one context's slice to the next one's") \
    \
    WHOLE(mig, slices, "slices", 0, 8, "The slices that partitions are made of; 0 where there are none") \
    WHOLE(mig, slice_sms, "SMs", 2, 512, "The SMs of a slice") \
    WHOLE(mig, memory_slices, "slices", 1, 8, "The equal parts of L2 and DRAM that are dealt to partitions") \
    \
    WHOLE(nvlink, gpus, "GPUs", 1, 16, "The GPUs of the machine, all alike") \
    REAL(nvlink, bandwidth, "GB/s", 0.001, 1e6, "From one GPU to the others, each way") \
    REAL(nvlink, latency, "ns", 0, 1e9, "Added to a copy or an access that reaches another GPU") \
    \
    REAL(copy, latency, "us", 0, 1e8, "A one-byte copy to pageable memory, from its call to its return") \
    REAL(copy, gap, "ns", 0, 1e9, "From when a copy could start to its start") \
    REAL(copy, overhead, "ns", 0, 1e9, "The duration of a one-byte copy") \
    REAL(copy, pinned_to_device, "GB/s", 0.001, 1e6, "Copying pinned memory to the device") \
    REAL(copy, pinned_to_host, "GB/s", 0.001, 1e6, "Copying to pinned memory on the host") \
    REAL(copy, duplex, "", 0.01, 1, "The share of its rate that each direction keeps while both are busy") \
    WHOLE(copy, staged, "B", 0, 1073741824, "The largest pageable copy to the device that the host does not wait for") \
    REAL(copy, to_device, "GB/s", 0.001, 1e6, "Copying pageable memory to the device") \
    REAL(copy, to_host, "GB/s", 0.001, 1e6, "Copying to pageable memory on the host") \
    \
    REAL(gigathread, block_interval, "cycles", 0, 1e4, "The least time between two blocks, over the whole chip") \
    WHOLE(gigathread, refill_latency, "cycles", 8, 1000000, "From a block's last exit to the start of the block that takes its room") \
    REAL(gigathread, warp_release, "cycles", 0, 1e4, "Added to that for each of the block's warps after the first") \
    WHOLE(gigathread, first_gpc, "", 0, 31, "The GPC that is served first, until a launch has more than one wave") \
    WHOLE(gigathread, lone_first_gap, "turns", 1, 1000, "GPC turns between the lone pairs' first and second turn") \
    WHOLE(gigathread, lone_gap, "turns", 1, 1000, "GPC turns between the lone pairs' later turns") \
    \
    WHOLE(cluster, max_blocks, "blocks", 0, 16, "The largest cluster; 0 where there are none") \
    WHOLE(cluster, blocks_per_sm, "blocks", 1, 32, "The most blocks of a launch with clusters that an SM holds") \
    WHOLE(cluster, barrier_latency, "cycles", 8, 1000000, "From the last arrival at a cluster barrier to its release") \
    WHOLE(cluster, remote_latency, "cycles", 8, 1000000, "A load from another SM's shared memory") \
    REAL(cluster, bandwidth, "B/cycle", 0.01, 1e6, "What one SM sends into the SM-to-SM network") \
    REAL(cluster, receive_bandwidth, "B/cycle", 0.01, 1e6, "What one SM takes from it") \
    REAL(cluster, gpc_bandwidth, "B/cycle", 0.01, 1e6, "What it carries within one GPC, requests and answers together") \
    REAL(cluster, switch_bandwidth, "B/cycle", 0.01, 1e6, "What it carries there for requests to the same few offsets") \
    \
    WHOLE(sm, max_warps, "warps", 4, 64, "Resident warps") \
    WHOLE(sm, max_blocks, "blocks", 1, 32, "Resident blocks") \
    WHOLE(sm, max_block_threads, "threads", 32, 1024, "The largest block") \
    WHOLE(sm, barriers, "barriers", 1, 1024, "Block barriers that the resident blocks share") \
    WHOLE(sm, block_start_interval, "cycles", 0, 1000, "Between the starts of two blocks, beyond those of their warps") \
    WHOLE(sm, warp_start_interval, "cycles", 0, 1000, "Between the starts of two warps") \
    WHOLE(sm, warp_upkeep, "turns", 0, 1000, "The address unit's work on starting and retiring a warp") \
    WHOLE(sm, barrier_latency, "cycles", 1, 1000000, "From the last arrival at a block barrier to its release") \
    WHOLE(sm, barrier_interval, "cycles", 0, 1000, "The address unit's time for each warp that arrives at a barrier; a release takes half") \
    WHOLE(sm, branch_latency, "cycles", 0, 1000000, "Added to the stall count of a branch that any lane takes") \
    WHOLE(sm, switch_latency, "cycles", 0, 1000000, "Added to that when a warp turns to other lanes, except at a BSYNC") \
    WHOLE(sm, search_latency, "cycles", 0, 1000000, "Added when those lanes are not the last that a branch left behind") \
    WHOLE(sm, rejoin_latency, "cycles", 0, 1000000, "Added to the stall count of a BSYNC; a sub-core takes one at a time") \
    WHOLE(sm, special_latency, "cycles", 1, 1000000, "Reading a constant, or a special register such as the block's index") \
    WHOLE(sm, uniform_latency, "cycles", 0, 1000000, "Added if that special register goes to a uniform one") \
    \
    WHOLE(fetch, size, "B", 2048, 131072, "An SM's instruction cache") \
    WHOLE(fetch, gpc_size, "B", 2048, 262144, "The instruction cache behind it") \
    WHOLE(fetch, gpc_latency, "cycles", 0, 1000000, "A jump to code that only that one has") \
    WHOLE(fetch, gpc_interval, "cycles", 0, 10000, "Between two lines of straight code from there") \
    WHOLE(fetch, l2_latency, "cycles", 0, 1000000, "A jump to code that neither has") \
    WHOLE(fetch, l2_interval, "cycles", 0, 10000, "Between two lines of such straight code") \
    \
    CHOICE(scheduler, policy, "hardware|oldest|round_robin", "Which ready warp issues; the hardware stays with one warp, then takes the oldest block's in turn") \
    \
    WHOLE(registers, rows, "rows", 32, 4096, "A sub-core's register file, in rows of 32 lanes") \
    WHOLE(registers, granule, "rows", 1, 256, "A warp's rows are rounded up to a multiple of this") \
    WHOLE(registers, banks, "banks", 1, 8, "Banks of a register file, each of which serves one row a cycle") \
    WHOLE(registers, read_window, "cycles", 1, 16, "The time that an instruction has to read its operands") \
    CHOICE(registers, reuse, "off|on", "Whether the reuse cache spares reads") \
    \
    WHOLE(pipes, int32, "cycles", 1, 1000, "Between two instructions on a sub-core's INT32 pipe") \
    WHOLE(pipes, imad, "cycles", 1, 1000, "Between two integer multiplies, which take half of the FP32 pipe") \
    WHOLE(pipes, fp32, "cycles", 1, 1000, "Between two instructions on the FP32 pipe") \
    WHOLE(pipes, fp64, "cycles", 1, 1000, "Between two instructions on the FP64 pipe") \
    WHOLE(pipes, sfu, "cycles", 1, 1000, "Between two instructions on the special-function pipe") \
    WHOLE(pipes, uniform, "cycles", 1, 1000, "Between two instructions on the uniform pipe") \
    WHOLE(pipes, sfu_latency, "cycles", 1, 1000000, "A special function or conversion") \
    WHOLE(pipes, sfu_dispatch, "cycles", 1, 1000, "How long one keeps its sub-core from issuing") \
    \
    WHOLE(tensor, fp16, "FMA/cycle", 4, 1000000, "An SM's rate for fp16 with fp16 sums; twice this for fp8") \
    WHOLE(tensor, fp32, "FMA/cycle", 4, 1000000, "An SM's rate for fp16 and bf16 with fp32 sums; half of this for tf32, twice for fp8") \
    WHOLE(tensor, int8, "FMA/cycle", 4, 1000000, "An SM's rate for int8; twice this for int4, eight times for bits") \
    WHOLE(tensor, fp64, "FMA/cycle", 1, 1000000, "An SM's rate for fp64 matrices") \
    WHOLE(tensor, rows, "rows", 8, 16, "The fewest rows that an mma.sync takes the time of") \
    WHOLE(tensor, gap, "cycles", 0, 1000, "What an mma.sync keeps its pipe beyond its arithmetic, fp64 aside; twice if it is sparse") \
    WHOLE(tensor, dispatch, "cycles", 0, 1000, "How long 16x8 sums of 32 bits keep their sub-core from issuing; half for fp16") \
    REAL(tensor, slowdown, "%", 0, 90, "How far the clock drops for a kernel with matrix instructions, fp64 aside") \
    WHOLE(tensor, fp64_latency, "cycles", 0, 1000000, "Added to the arithmetic of an fp64 mma.sync") \
    WHOLE(tensor, group_latency, "cycles", 0, 1000000, "Added to the arithmetic of a wgmma with A in registers") \
    WHOLE(tensor, fetch_latency, "cycles", 0, 1000000, "Added again if A is in shared memory") \
    WHOLE(tensor, group_interval, "cycles", 0, 1000, "The least time between two wgmmas with A in registers") \
    WHOLE(tensor, group_queue, "instructions", 1, 16, "The wgmmas that an SM holds before their warps stall") \
    \
    WHOLE(lsu, queue, "instructions", 1, 32, "Memory instructions that a sub-core buffers") \
    WHOLE(lsu, common_queue, "instructions", 0, 32, "Memory instructions that an SM holds beyond those in its sub-cores' queues") \
    WHOLE(lsu, subcore_interval, "cycles", 1, 1000, "Between two memory instructions leaving one sub-core") \
    WHOLE(lsu, other_interval, "cycles", 0, 1000, "The same after a special function or an indexed constant load") \
    WHOLE(lsu, barrier_flush, "cycles", 0, 1000, "What a barrier's release takes of the data path, if that was used since the last") \
    WHOLE(lsu, read_latency, "cycles", 1, 1000000, "Until a memory instruction's source registers may be overwritten") \
    WHOLE(lsu, shuffle_latency, "cycles", 1, 1000000, "A shuffle") \
    WHOLE(lsu, shuffle_interval, "cycles", 1, 1000, "Between two shuffles on an SM") \
    WHOLE(lsu, reduce_interval, "cycles", 1, 1000, "Between two warp reductions on an SM, and a match's time for each different value") \
    WHOLE(lsu, fence_interval, "cycles", 1, 1000, "Between two fences on an SM") \
    WHOLE(lsu, block_fence, "cycles", 1, 1000000, "A block-wide fence with nothing to wait for") \
    WHOLE(lsu, device_fence, "cycles", 8, 1000000, "A cluster-wide or device-wide fence with nothing to wait for") \
    WHOLE(lsu, system_fence, "cycles", 8, 1000000, "A system-wide fence with nothing to wait for") \
    \
    WHOLE(fence, round, "cycles", 0, 1000000, "From one of an SM's rounds of device-wide fences to its next") \
    WHOLE(fence, window, "cycles", 0, 1000000, "How long after a round's first fence others can join it") \
    REAL(fence, gpc_interval, "cycles", 0, 1e4, "Between two rounds that leave one GPC") \
    \
    WHOLE(mbarrier, arrive_latency, "cycles", 1, 1000000, "An arrival, until its token") \
    WHOLE(mbarrier, arrive_interval, "cycles", 1, 1000, "Between two warps' arrivals on an SM") \
    WHOLE(mbarrier, check_latency, "cycles", 1, 1000000, "A test_wait, or a try_wait that succeeds at once") \
    WHOLE(mbarrier, check_interval, "cycles", 1, 1000, "Between two of those on an SM") \
    WHOLE(mbarrier, wake_latency, "cycles", 1, 1000000, "From the arrival that ends a phase to the answer of a suspended try_wait") \
    WHOLE(mbarrier, suspension, "cycles", 1, 100000000, "How long a try_wait waits before it fails") \
    \
    WHOLE(shared, size, "B", 1024, 16777216, "The most shared memory that an SM can have") \
    WHOLE(shared, reserved, "B", 0, 65536, "Set aside in each block's shared memory") \
    WHOLE(shared, granule, "B", 4, 65536, "A block's shared memory is rounded up to a multiple of this") \
    WHOLE(shared, carve_step, "B", 1, 16777216, "Between two sizes of the carve-out, counted down from the largest") \
    WHOLE(shared, banks, "banks", 1, 64, "Banks, each 4 bytes wide") \
    WHOLE(shared, latency, "cycles", 1, 1000000, "A shared load without conflicts") \
    \
    WHOLE(constant, size, "B", 256, 1048576, "Each constant cache: an SM has one for loads, and each sub-core one for operands") \
    WHOLE(constant, latency, "cycles", 1, 1000000, "An indexed constant load that hits") \
    REAL(constant, interval, "cycles", 0.01, 1024, "A turn of an SM's address unit; a constant load takes one for each different address") \
    WHOLE(constant, miss_latency, "cycles", 0, 1000000, "Added when a constant load misses the SM's cache") \
    WHOLE(constant, subcore_miss, "cycles", 0, 1000000, "Added when an operand or a uniform load misses its sub-core's cache") \
    WHOLE(constant, l2_latency, "cycles", 0, 1000000, "Added to either for a launch's first use of 256 bytes, other than its parameters") \
    REAL(constant, fill_interval, "cycles", 0.01, 1024, "From one line that an SM's constant caches fetch to the next") \
    REAL(constant, gpc_interval, "cycles", 0.01, 1024, "The same for all of a GPC's SMs together") \
    WHOLE(texture, latency, "cycles", 0, 1000000, "What a texture fetch takes beyond a load") \
    WHOLE(texture, interval, "cycles", 1, 1024, "From one warp's texture fetch to the next on an SM") \
    \
    WHOLE(l1, size, "B", 2048, 33554432, "An SM's L1 and shared memory together") \
    WHOLE(l1, latency, "cycles", 1, 1000000, "A global load that hits in L1") \
    WHOLE(l1, lines_per_cycle, "lines", 1, 32, "128-byte lines that L1 looks up in a cycle") \
    WHOLE(l1, miss_queue, "requests", 1, 4096, "Requests waiting for the crossbar before global accesses stall") \
    WHOLE(l1, write_window, "requests", 0, 64, "Lines last written, to which a write of part of one can be joined") \
    WHOLE(l1, write_idle, "cycles", 0, 1000000, "The pause in the writes after which those lines have left") \
    WHOLE(l1, in_flight, "requests", 1, 4096, "Requests of one SM that may be beyond L1 at once") \
    WHOLE(l1, write_in_flight, "requests", 1, 4096, "Requests in flight at which a write waits; in_flight if that is less") \
    \
    WHOLE(tma, queue, "copies", 1, 16, "Copies that an SM's TMA unit holds before a warp that adds one waits") \
    WHOLE(tma, load_latency, "cycles", 1, 1000000, "What a bulk load takes beyond L2's latency") \
    WHOLE(tma, store_latency, "cycles", 1, 1000000, "Until a bulk store starts to read shared memory") \
    WHOLE(tma, map_latency, "cycles", 0, 1000000, "Added for a tensor map that the unit has not cached") \
    REAL(tma, copy_interval, "cycles", 0, 1e4, "The least time for a copy") \
    REAL(tma, row_interval, "cycles", 0, 1e4, "The least time for a box's row, or for 128 bytes of it") \
    \
    WHOLE(tlb, page, "MiB", 1, 1024, "What one entry of an SM's TLB translates; a power of two") \
    WHOLE(tlb, entries, "entries", 1, 64, "The pages that it holds") \
    WHOLE(tlb, miss_latency, "cycles", 0, 1000000, "Added to a request for another page, once it is full") \
    REAL(tlb, gpc_misses, "misses/cycle", 0.001, 1e4, "How many such requests a GPC serves") \
    \
    REAL(crossbar, read_bandwidth, "B/cycle", 0.01, 1e6, "From L2 into one SM") \
    REAL(crossbar, write_bandwidth, "B/cycle", 0.01, 1e6, "From one SM to L2") \
    REAL(crossbar, gpc_read_bandwidth, "B/cycle", 0.01, 1e6, "From L2 into one GPC") \
    REAL(crossbar, gpc_write_bandwidth, "B/cycle", 0.01, 1e6, "From one GPC to L2") \
    \
    WHOLE(l2, size, "KiB", 64, 4194304, "All of L2") \
    WHOLE(l2, partitions, "partitions", 1, 2, "Halves of L2; an SM reaches the far one through the near one") \
    WHOLE(l2, slices, "slices", 2, 1024, "Slices over all partitions") \
    WHOLE(l2, latency, "cycles", 8, 1000000, "A global load that hits in the near partition") \
    WHOLE(l2, latency_spread, "cycles", 0, 1000, "From the quickest slice to the slowest, around that") \
    WHOLE(l2, sm_spread, "cycles", 0, 1000, "From the SM that is nearest to the slices to the furthest, around that") \
    WHOLE(l2, far_latency, "cycles", 0, 1000000, "Added for a line whose home is the far partition") \
    REAL(l2, bandwidth, "GB/s", 0.01, 1e7, "All slices together, each of which takes a request of up to two sectors at a time") \
    REAL(l2, line_share, "%", 1, 100, "How much of that requests for more than half a line get") \
    REAL(l2, dirty_share, "%", 7, 100, "How much of it may be dirty before the oldest such lines are written back") \
    REAL(l2, link_bandwidth, "GB/s", 0.01, 1e7, "Between the partitions: all pairs of slices, in both directions together") \
    REAL(l2, atomic_interval, "cycles", 0, 1e4, "Between two atomics on one address") \
    REAL(l2, float_atomic_interval, "cycles", 0, 1e4, "The same in floating point") \
    WHOLE(l2, read_after_write, "cycles", 0, 1000000, "For which a read holds its slice if it comes right behind its SM's write to the same line") \
    WHOLE(l2, settling, "cycles", 0, 1000000, "After a write that gives the other partition a copy of a line, or ends that") \
    REAL(l2, contention, "cycles", 0, 1000, "What another such write to the line meanwhile takes of its slice, beyond the usual") \
    WHOLE(l2, merge_window, "cycles", 0, 100000, "How long after its slice has the data a GPC's read can be joined by another") \
    WHOLE(l2, merge_count, "reads", 1, 255, "The most reads of one GPC that share a reply") \
    \
    WHOLE(dram, channels, "channels", 1, 1024, "Independent channels") \
    CHOICE(dram, burst, "32B|64B|128B", "The least that one read fetches, from DRAM or from the far partition of L2") \
    WHOLE(dram, refresh, "cycles", 0, 100000, "For which a channel stops to refresh") \
    REAL(dram, refresh_share, "%", 0, 50, "Of its time that it spends so") \
    WHOLE(dram, latency, "cycles", 0, 1000000, "Added for a line that its home partition lacks") \
    WHOLE(dram, row_miss, "B", 0, 4096, "The least that a read of a closed row takes the time of; a write takes a quarter more") \
    WHOLE(dram, turnaround, "B", 0, 4096, "What a write among reads takes the time of, beyond its own bytes") \
    REAL(dram, bandwidth, "GB/s", 0.01, 1e7, "Streaming reads, over all channels")
// clang-format on

#endif
