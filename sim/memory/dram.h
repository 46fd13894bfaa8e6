/* DRAM: channels of equal bandwidth behind one latency. A short access to a row that is not open
 * takes as long as a longer one, a write a quarter more, and a write among reads pays for turning
 * the bus. Each channel stops now and then to refresh, which holds up more reads the busier it is.
 */
#ifndef WG_MEMORY_DRAM_H
#define WG_MEMORY_DRAM_H

#include "sim/api/host.h"
#include "sim/memory/address_map.h"
#include "sim/memory/link.h"

enum { WG_MAX_CHANNELS = 1024, WG_CHANNEL_BANKS = 52 };

/* The sectors that one request has moved. */
typedef struct {
    uint8_t l2_reads, l2_hits, link, dram_reads, dram_writes;
} WgTraffic;

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgLink bus;
    uint8_t writes_among_reads;           /* how many more count as such */
    uint16_t open_rows[WG_CHANNEL_BANKS]; /* a short tag for each */
} WgChannel;

typedef struct {
    const WgMachine *machine;
    uint64_t refresh_period; /* in cycles; 0 for none */
    WgChannel channels[WG_MAX_CHANNELS];
} WgDram;

void wg_dram_init(WgDram *dram, const WgMachine *machine);

/* Keeps its bandwidth in bytes a second, when cycles change their length. */
void wg_dram_set_clock(WgDram *dram, uint32_t clock_mhz);

/* All the sectors of the bursts that hold `sectors`. */
uint8_t wg_dram_bursts(const WgDram *dram, uint8_t sectors);

/* Returns the cycle at which the sectors reach L2. */
uint64_t wg_dram_read(WgDram *dram, WgDramPlace place, uint8_t sectors, uint64_t now,
                      WgTraffic *traffic);

/* Returns the cycle at which the channel takes them. The `partial` ones are read first, too
 * long before for a row to stay open. */
uint64_t wg_dram_write(WgDram *dram, WgDramPlace place, uint8_t sectors, uint8_t partial,
                       uint64_t now, WgTraffic *traffic);

#endif
