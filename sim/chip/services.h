/* The functions that a driver links into kernels: printf, assert, malloc and free.
 *
 * The chip runs them between epochs, in the order of its mail, so they see all earlier writes. They
 * cost a warp that wait and no more, where a card runs hundreds of instructions. */
#ifndef WG_CHIP_SERVICES_H
#define WG_CHIP_SERVICES_H

#include "sim/chip/sm.h"

#include <stdio.h>

typedef struct {
    FILE *stream; /* NULL while there is no text */
    char *text;
    size_t size;
} WgPendingText;

/* Zeroed, it is ready. It must stay where it is. */
typedef struct {
    WgPendingText printed, assertions;
    WgAddress heap; /* 0 until a kernel needs one */
} WgServices;

/* Runs the call that `mail` stands for. A failed assertion or a bad pointer faults the SM. */
void wg_services_run(WgServices *services, WgSm *sm, const WgMail *mail);

WgKernelText wg_services_take_text(WgServices *services);
void wg_services_free(WgServices *services);

#endif
