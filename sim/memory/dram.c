#include "sim/memory/dram.h"

#include "sim/memory/cache.h"
#include "sim/memory/coalescer.h"

void wg_dram_init(WgDram *dram, const WgMachine *machine) {
    dram->machine = machine;
    for (uint32_t i = 0; i < machine->dram_channels; i++) {
        dram->channels[i] =
            wg_link_share(machine->dram_bandwidth, machine->chip_clock, machine->dram_channels);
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

static uint64_t transfer(WgDram *dram, uint64_t line, uint8_t sectors, uint64_t now,
                         uint64_t *byte_count) {
    const uint32_t bytes = wg_count_sectors(sectors) * WG_SECTOR_BYTES;
    *byte_count += bytes;
    return wg_link_book(&dram->channels[wg_interleave(line, dram->machine->dram_channels)], now,
                        bytes);
}

uint64_t wg_dram_read(WgDram *dram, uint64_t line, uint8_t sectors, uint64_t now,
                      WgCounters *counters) {
    return transfer(dram, line, sectors, now, &counters->counts[WG_COUNTER_DRAM_READ_BYTES]) +
           dram->machine->dram_latency;
}

uint64_t wg_dram_write(WgDram *dram, uint64_t line, uint8_t sectors, uint64_t now,
                       WgCounters *counters) {
    return transfer(dram, line, sectors, now, &counters->counts[WG_COUNTER_DRAM_WRITE_BYTES]);
}
