/* The visible part of an axis that runs from 0 to `limit`. It never leaves the axis. */
#ifndef WG_WINDOW_RANGE_H
#define WG_WINDOW_RANGE_H

#include <stdint.h>

typedef struct {
    double from, length;
    double limit, shortest;
} WgRange;

WgRange wg_range_whole(double limit, double shortest);
void wg_range_show(WgRange *range, double from, double length);

/* Positive steps zoom in. `anchor` stays where it is on the screen. */
void wg_range_zoom(WgRange *range, double anchor, int32_t steps);
void wg_range_pan(WgRange *range, int32_t steps);

/* Pans only if the value is out of sight. */
void wg_range_reveal(WgRange *range, double value);

/* Between values and pixels, counted from the start of an axis `pixels` long. Values out of sight
 * give the nearer end. */
int32_t wg_range_pixel(const WgRange *range, double value, int32_t pixels);
double wg_range_value(const WgRange *range, double pixel, int32_t pixels);

#endif
