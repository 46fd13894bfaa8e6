/* printf for one thread of a kernel. */
#ifndef WG_CHIP_PRINT_H
#define WG_CHIP_PRINT_H

#include "sim/chip/sm.h"

#include <stdio.h>

typedef struct {
    const WgSm *sm;
    const WgResidentWarp *warp;
    uint32_t lane;
} WgThread;

/* At most `longest` characters. The caller frees it. NULL if the thread cannot reach them. */
char *wg_thread_string(WgThread thread, WgAddress address, size_t longest);

/* Returns how many arguments it took, or -1 if it could not reach one. */
int32_t wg_thread_print(FILE *out, WgThread thread, const char *format, WgAddress arguments);

#endif
