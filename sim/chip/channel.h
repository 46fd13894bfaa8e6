/* The one channel from the host to the chip, and the clock of the work that goes through it.
 *
 * A launch is written into the pushbuffer, announced by a doorbell, and decoded by the front end
 * once the work before it is done. The host does not wait for it. Set-up calls and copies block
 * the host. Every step is added to the record as an activity. */
#ifndef WG_CHIP_CHANNEL_H
#define WG_CHIP_CHANNEL_H

#include "sim/api/record.h"
#include "sim/chip/gsp.h"

typedef struct {
    WgGsp gsp;
    WgRecord *record;
    double host_ns; /* when the host makes its next call */
    double idle_ns; /* when the chip has finished all that it was sent */
} WgChannel;

/* Creates the context and the channel. */
WgStatus wg_channel_open(WgChannel *channel, const WgMachine *machine, WgRecord *record,
                         WgError *error);

WgStatus wg_channel_set_up(WgChannel *channel, WgGspCall call, WgError *error);
WgStatus wg_channel_copy(WgChannel *channel, uint64_t bytes, bool to_device, WgError *error);
/* A fill or a copy within the device, which moves `traffic` bytes through DRAM. */
WgStatus wg_channel_move(WgChannel *channel, const char *name, uint64_t traffic, WgError *error);
WgStatus wg_channel_launch(WgChannel *channel, double kernel_ns, WgError *error);
void wg_channel_synchronize(WgChannel *channel);

#endif
