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
        dram->channels[i].cycles_per_unit = channel.cycles_per_unit;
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

/* A row holds this many of its channel's lines, which come in runs. */
enum { ROW_LINES = 16, RUN_LINES = 4 };

/* Each die has channels of its own, for the lines whose home it is. */
static uint32_t channel_of(const WgMachine *machine, uint64_t line) {
    if (machine->chip_dies == 1) {
        return wg_interleave(line / RUN_LINES, machine->dram_channels);
    }
    const uint32_t each = machine->dram_channels / machine->chip_dies;
    return wg_home_among(line, machine->chip_dies) * each + wg_interleave(line / RUN_LINES, each);
}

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

static Row open_row(WgDram *dram, uint64_t line) {
    const uint32_t channel = channel_of(dram->machine, line);
    const uint32_t channels = dram->machine->dram_channels;
    const uint32_t row = wg_scatter((uint32_t)line / (channels * ROW_LINES) * channels + channel);
    uint16_t *open = &dram->open_rows[row % WG_OPEN_ROWS];
    const bool was_closed = *open != row >> 16;
    *open = (uint16_t)(row >> 16);
    return (Row){channel, was_closed};
}

static uint64_t transfer(WgDram *dram, Row row, uint8_t sectors, bool is_write, uint64_t now,
                         WgCounters *counters) {
    const WgMachine *machine = dram->machine;
    const uint32_t bytes = wg_count_sectors(sectors) * WG_SECTOR_BYTES;
    const uint32_t recovery = is_write ? machine->dram_row_miss / 4 : 0;
    const uint32_t least = row.is_closed ? machine->dram_row_miss + recovery : 0;
    uint8_t *among_reads = &dram->writes_among_reads[row.channel];
    const bool turns = is_write && *among_reads > 0;
    const uint32_t turn = turns ? machine->dram_turnaround : 0;
    *among_reads = (uint8_t)(is_write ? *among_reads - turns : ROW_LINES);
    counters->counts[is_write ? WG_COUNTER_DRAM_WRITE_BYTES : WG_COUNTER_DRAM_READ_BYTES] += bytes;
    WgLink *link = &dram->channels[row.channel];
    const uint64_t turn_at = WG_MAX(now, (uint64_t)link->free_at),
                   open_at = after_refresh(dram, row.channel, turn_at);
    return wg_link_book(link, open_at > turn_at ? open_at : now, WG_MAX(bytes, least) + turn);
}

uint64_t wg_dram_read(WgDram *dram, uint64_t line, uint8_t sectors, uint64_t now,
                      WgCounters *counters) {
    return transfer(dram, open_row(dram, line), sectors, false, now, counters) +
           dram->machine->dram_latency;
}

uint64_t wg_dram_write(WgDram *dram, uint64_t line, uint8_t sectors, uint8_t partial, uint64_t now,
                       WgCounters *counters) {
    const Row row = open_row(dram, line);
    if (partial != 0) {
        transfer(dram, row, partial, false, now, counters);
    }
    return transfer(dram, row, sectors, true, now, counters);
}
