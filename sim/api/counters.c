#include "sim/api/counters.h"

#define INFO(id, name, help) {name, help},
const WgCounterInfo wg_counter_info[WG_COUNTER_COUNT] = {WG_COUNTERS(INFO)};
const WgCounterInfo wg_stall_info[WG_STALL_COUNT] = {WG_STALLS(INFO)};
