#include "viz/window/wording.h"

#include <string.h>

WgText wg_say_duration(double ns) {
    const WgText plain = wg_format_time(ns);
    const char *unit = strstr(plain.text, "us");
    return unit == NULL ? plain : wg_format("%.*sµs", (int)(unit - plain.text), plain.text);
}

WgText wg_say_instant(double ns) {
    return wg_format("%.3f µs", ns / 1e3);
}

WgText wg_say_gpc(uint32_t gpc) {
    return gpc == WG_GPC_UNKNOWN ? wg_format("GPC unknown") : wg_format("GPC %u", gpc);
}

WgText wg_say_slots(const WgKernelRecord *kernel, uint32_t block) {
    bool taken[WG_MOST_SLOTS + 1] = {false};
    for (uint32_t i = 0; i < kernel->warps_per_block; i++) {
        const uint32_t slot = wg_block_warps(kernel, block)[i].slot;
        if (slot < WG_MOST_SLOTS) {
            taken[slot] = true;
        }
    }
    WgText list = {""};
    for (uint32_t slot = 0; slot < WG_MOST_SLOTS; slot++) {
        const bool continues = slot > 0 && taken[slot - 1];
        if (taken[slot] && !continues) {
            list = wg_format("%s%s%u", list.text, list.text[0] == '\0' ? "" : ", ", slot);
        } else if (taken[slot] && !taken[slot + 1]) {
            list = wg_format("%s-%u", list.text, slot);
        }
    }
    return list;
}

WgText wg_say_target(const char *workload, const char *settings) {
    return wg_format("%s%s%s", workload, settings[0] == '\0' ? "" : " ", settings);
}
