#include "sim/chip/gsp.h"

const char *wg_gsp_call_name(WgGspCall call) {
#define NAME(id, name) #name,
    static const char *const names[] = {WG_GSP_CALLS(NAME)};
    return names[call];
}

WgInterval wg_gsp_submit(WgGsp *gsp, WgGspCall call, double now_ns) {
#define COST(id, name) gsp->machine->gsp_##name,
    const double costs_us[] = {WG_GSP_CALLS(COST)};
    const double start = WG_MAX(now_ns, gsp->free_at_ns);
    gsp->free_at_ns = start + 1000.0 * costs_us[call];
    return (WgInterval){start, gsp->free_at_ns};
}
