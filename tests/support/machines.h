/* Machines for tests. */
#ifndef WG_TESTS_MACHINES_H
#define WG_TESTS_MACHINES_H

#include "sim/api/machine.h"

/* The shipped H100 with "section.key=value" settings, separated by spaces. Each call overwrites
 * the machine that the last one returned. */
const WgMachine *h100_with(const char *settings);

/* With these, code is always at hand and all slices are equally far. */
#define EVEN_LATENCIES \
    "l2.latency_spread=0 l2.sm_spread=0 dram.refresh=0 fetch.gpc_latency=0 fetch.l2_latency=0"

#endif
