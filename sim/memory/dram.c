#include "sim/memory/dram.h"

#include "sim/memory/cache.h"
#include "sim/memory/coalescer.h"

void wg_dram_init(WgDram *dram, const WgMachine *machine) {
    dram->machine = machine;
    wg_dram_set_clock(dram, machine->chip_clock);
}

void wg_dram_set_clock(WgDram *dram, uint32_t clock_mhz) {
    const uint32_t count = dram->machine->dram_channels;
    const double refreshing =
        dram->machine->dram_refresh > 0 ? dram->machine->dram_refresh_share / 100 : 0;
    /* dram.bandwidth is what refreshing leaves. */
    const WgLink channel =
        wg_link_share(dram->machine->dram_bandwidth / (1 - refreshing), clock_mhz, count);
    dram->refresh_period =
        refreshing > 0 ? (uint64_t)(dram->machine->dram_refresh / refreshing) : 0;
    for (uint32_t i = 0; i < count; i++) {
        dram->channels[i].bus.cycles_per_unit = channel.cycles_per_unit;
    }
}

uint8_t wg_dram_bursts(const WgDram *dram, uint8_t sectors) {
    const uint32_t size = 1U << dram->machine->dram_burst;
    uint32_t fetched = 0;
    for (uint32_t burst = (1U << size) - 1; burst <= WG_WHOLE_LINE; burst <<= size) {
        fetched |= (sectors & burst) != 0 ? burst : 0;
    }
    return (uint8_t)fetched;
}

/* After a read, this many writes pay for turning the bus. */
enum { WRITES_AMONG_READS = 16 };

/* The first cycle from `cycle` on in which the channel does not refresh. The channels' phases are
 * scattered: in their own order, a walk through memory would keep step with them. */
static uint64_t after_refresh(const WgDram *dram, uint32_t channel, uint64_t cycle) {
    const uint64_t period = dram->refresh_period, length = dram->machine->dram_refresh;
    const uint64_t phase = period > 0 ? (cycle + wg_scatter(channel)) % period : length;
    return cycle + (length - WG_MIN(phase, length));
}

typedef struct {
    uint32_t channel;
    bool is_closed;
} Row;

static Row open_row(WgDram *dram, WgDramPlace place) {
    const uint32_t row = wg_scatter(place.row * dram->machine->dram_channels + place.channel);
    uint16_t *open = &dram->channels[place.channel].open_rows[row % WG_CHANNEL_BANKS];
    const bool was_closed = *open != row >> 16;
    *open = (uint16_t)(row >> 16);
    return (Row){place.channel, was_closed};
}

static uint64_t transfer(WgDram *dram, Row row, uint8_t sectors, bool is_write, uint64_t now,
                         WgTraffic *traffic) {
    const WgMachine *machine = dram->machine;
    const uint32_t bytes = wg_count_sectors(sectors) * WG_SECTOR_BYTES;
    const uint32_t recovery = is_write ? machine->dram_row_miss / 4 : 0;
    const uint32_t least = row.is_closed ? machine->dram_row_miss + recovery : 0;
    uint8_t *among_reads = &dram->channels[row.channel].writes_among_reads;
    const bool turns = is_write && *among_reads > 0;
    const uint32_t turn = turns ? machine->dram_turnaround : 0;
    *among_reads = (uint8_t)(is_write ? *among_reads - turns : WRITES_AMONG_READS);
    *(is_write ? &traffic->dram_writes : &traffic->dram_reads) +=
        (uint8_t)wg_count_sectors(sectors);
    WgLink *link = &dram->channels[row.channel].bus;
    const uint64_t turn_at = WG_MAX(now, (uint64_t)link->free_at),
                   open_at = after_refresh(dram, row.channel, turn_at);
    return wg_link_book(link, open_at > turn_at ? open_at : now, WG_MAX(bytes, least) + turn);
}

uint64_t wg_dram_read(WgDram *dram, WgDramPlace place, uint8_t sectors, uint64_t now,
                      WgTraffic *traffic) {
    return transfer(dram, open_row(dram, place), sectors, false, now, traffic) +
           dram->machine->dram_latency;
}

uint64_t wg_dram_write(WgDram *dram, WgDramPlace place, uint8_t sectors, uint8_t partial,
                       uint64_t now, WgTraffic *traffic) {
    const Row row = open_row(dram, place);
    if (partial != 0) {
        transfer(dram, row, partial, false, now, traffic);
    }
    return transfer(dram, row, sectors, true, now, traffic);
}
