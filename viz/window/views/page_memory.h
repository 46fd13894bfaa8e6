/* What the System, GPC, SM and Warp pages remember between frames. A new kernel zeroes it. */
#ifndef WG_WINDOW_PAGE_MEMORY_H
#define WG_WINDOW_PAGE_MEMORY_H

#include <stdint.h>

typedef struct {
    int32_t top_line;
} WgPageMemory;

#endif
