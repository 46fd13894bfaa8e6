/* Phrases that several views use. They come back by value, to be used within one expression. */
#ifndef WG_WINDOW_WORDING_H
#define WG_WINDOW_WORDING_H

#include "viz/report/format.h"
#include "viz/window/scene.h"

/* As the terminal report gives it, with a real micro sign. */
WgText wg_say_duration(double ns);

/* To the nanosecond. */
WgText wg_say_instant(double ns);

/* "GPC 3" or "GPC unknown". */
WgText wg_say_gpc(uint32_t gpc);

/* A placed block's warp slots, such as "0-3, 8". */
WgText wg_say_slots(const WgKernelRecord *kernel, uint32_t block);

/* As on the command line: the workload, then its settings if there are any. */
WgText wg_say_target(const char *workload, const char *settings);

#endif
