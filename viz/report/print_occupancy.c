#include "viz/report/layout.h"
#include "viz/report/terminal.h"

static WgText explain_limit(const WgMachine *machine, WgBlockNeeds needs,
                            const WgOccupancy *occupancy, WgLimit limit) {
    switch (limit) {
    case WG_LIMIT_WARPS:
        return wg_format("%u a block, of %u", occupancy->warps_per_block, machine->sm_max_warps);
    case WG_LIMIT_REGISTERS:
        return wg_format("%u rows a warp after rounding, of %u in each sub-core",
                         occupancy->rows_per_warp, machine->registers_rows);
    case WG_LIMIT_SHARED:
        return wg_format("%s B a block with the reserved part and rounding, of %s",
                         wg_format_count(occupancy->shared_bytes_per_block).text,
                         wg_format_count(machine->shared_size).text);
    case WG_LIMIT_BARRIERS:
        return wg_format("%u a block, of %u", needs.barriers, machine->sm_barriers);
    default:
        return wg_format("the most that an SM tracks");
    }
}

void wg_print_occupancy(FILE *stream, const WgMachine *machine, WgBlockNeeds needs,
                        const WgOccupancy *occupancy) {
    const uint32_t warps = occupancy->blocks_per_sm * occupancy->warps_per_block;
    fprintf(stream, "%s of %s each, with %s B of shared memory, on %s%s\n",
            wg_format_plural(needs.threads, "thread").text,
            wg_format_plural(needs.registers, "register").text,
            wg_format_count(needs.shared_bytes).text, machine->chip_name,
            machine->chip_validated != 0 ? "" : ", not validated");
    wg_print_row(stream, "occupancy",
                 "%.0f%%: room for %s, %u of %u warps, on an SM; limited by %s",
                 100 * wg_ratio(warps, machine->sm_max_warps),
                 wg_format_plural(occupancy->blocks_per_sm, "block").text, warps,
                 machine->sm_max_warps, wg_format_words(wg_limit_name(occupancy->limited_by)).text);
    fputs("\nBlocks that each limit alone allows\n", stream);
    for (uint32_t limit = 0; limit < WG_LIMIT_COUNT; limit++) {
        const uint32_t blocks = occupancy->blocks_within[limit];
        if (blocks != UINT32_MAX) {
            fprintf(stream, "  %-14s %4u %c %s\n", wg_format_words(wg_limit_name(limit)).text,
                    blocks, blocks == occupancy->blocks_per_sm ? '<' : ' ',
                    explain_limit(machine, needs, occupancy, limit).text);
        }
    }
}
