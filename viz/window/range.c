#include "viz/window/range.h"

#include "viz/window/geometry.h"

#include <math.h>

static const double zoom_step = 1.4;
static const double pan_step = 0.2;

WgRange wg_range_whole(double limit, double shortest) {
    return (WgRange){.length = limit, .limit = limit, .shortest = fmin(shortest, limit)};
}

void wg_range_show(WgRange *range, double from, double length) {
    range->length = WG_CLAMP(length, range->shortest, range->limit);
    range->from = WG_CLAMP(from, 0, range->limit - range->length);
}

void wg_range_zoom(WgRange *range, double anchor, int32_t steps) {
    const double wanted = range->length / pow(zoom_step, steps);
    const double length = WG_CLAMP(wanted, range->shortest, range->limit);
    wg_range_show(range, anchor - (anchor - range->from) * length / range->length, length);
}

void wg_range_pan(WgRange *range, int32_t steps) {
    wg_range_show(range, range->from + steps * pan_step * range->length, range->length);
}

void wg_range_reveal(WgRange *range, double value) {
    if (value < range->from) {
        wg_range_show(range, value - (1 - pan_step) * range->length, range->length);
    } else if (value > range->from + range->length) {
        wg_range_show(range, value - pan_step * range->length, range->length);
    }
}

int32_t wg_range_pixel(const WgRange *range, double value, int32_t pixels) {
    const double nearest = (value - range->from) / range->length * pixels + 0.5;
    return (int32_t)WG_CLAMP(nearest, 0, pixels);
}

double wg_range_value(const WgRange *range, double pixel, int32_t pixels) {
    return range->from + pixel / WG_MAX(pixels, 1) * range->length;
}
