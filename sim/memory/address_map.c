#include "sim/memory/address_map.h"

#include "sim/memory/cache.h"

/* The lines of a run with one home lie in a few slices. Each KiB has two, which take pairs in turn.
 * What one slice takes of a KiB is a piece, and lies in one channel. */
enum { RUN_SLICES = 8, KIB_LINES = 8, KIB_SLICES = 2, PAIR_LINES = 2, PIECE_LINES = 4 };

enum { ROW_PIECES = 4 };

WgAddressMap wg_address_map(const WgMachine *machine, uint32_t sets) {
    const uint32_t slices = machine->l2_slices / machine->l2_partitions;
    const uint32_t channels = machine->dram_channels / machine->chip_dies;
    uint32_t shards = WG_MAX_SHARDS;
    while (shards > 1 && (slices % (shards * WG_LINK_SLICES) != 0 || sets % shards != 0 ||
                          channels % shards != 0)) {
        shards--;
    }
    return (WgAddressMap){.partitions = machine->l2_partitions,
                          .slices = slices,
                          .shards = shards,
                          .shard_slices = slices / shards,
                          .shard_sets = sets / shards,
                          .dies = machine->chip_dies,
                          .shard_channels = channels / shards};
}

typedef struct {
    uint32_t slice, shard;
    uint32_t piece; /* its number among its shard's, which leave no gaps */
} Piece;

_Static_assert(WG_LINK_SLICES == 2, "slices are dealt in two rounds");

/* Neighbours in the order of dealing have different links. */
WG_INLINE uint32_t slice_in_place(const WgAddressMap *map, uint32_t place) {
    const uint32_t links = (map->slices + 1) / WG_LINK_SLICES;
    return place < links ? place * WG_LINK_SLICES : (place - links) * WG_LINK_SLICES + 1;
}

/* Only the bits that a tag keeps count, so that a line is written back to where it came from. */
WG_INLINE Piece piece_of(const WgAddressMap *map, uint64_t line) {
    const uint32_t kept = wg_tagged_bits(line), run = kept / WG_HOME_RUN_LINES;
    const uint32_t within = kept / KIB_LINES * KIB_SLICES + kept / PAIR_LINES % KIB_SLICES;
    const uint32_t turn = run / map->partitions * RUN_SLICES + within % RUN_SLICES;
    const uint32_t slice = slice_in_place(map, wg_interleave(turn, map->slices));
    const uint32_t own_turn = turn / map->slices * map->shard_slices + slice % map->shard_slices;
    return (Piece){slice, slice / map->shard_slices,
                   own_turn * map->partitions + run % map->partitions};
}

_Static_assert(WG_HOME_RUN_LINES == RUN_SLICES * PIECE_LINES, "a run has a piece in each slice");

uint32_t wg_run_lines_in(const WgAddressMap *map, uint64_t first_line, uint32_t shards) {
    const uint32_t pair = (1U << PAIR_LINES) - 1;
    const uint32_t first_piece = pair | pair << KIB_SLICES * PAIR_LINES;
    uint32_t lines = 0;
    for (uint32_t i = 0; i < RUN_SLICES; i++) {
        const uint32_t start = i / KIB_SLICES * KIB_LINES + i % KIB_SLICES * PAIR_LINES;
        lines |= (shards >> piece_of(map, first_line + start).shard & 1) * first_piece << start;
    }
    return lines;
}

WgL2Place wg_l2_place(const WgAddressMap *map, uint64_t line) {
    const Piece piece = piece_of(map, line);
    const uint64_t within = line % KIB_LINES / PIECE_LINES * PAIR_LINES + line % PAIR_LINES;
    const uint32_t set =
        wg_interleave((uint64_t)piece.piece * PIECE_LINES + within, map->shard_sets);
    return (WgL2Place){piece.shard * map->shard_sets + set, (uint16_t)piece.slice,
                       (uint8_t)piece.shard, (uint8_t)wg_home_among(line, map->partitions)};
}

/* Each die has channels of its own, for the lines whose home it is. */
WgDramPlace wg_dram_place(const WgAddressMap *map, uint64_t line) {
    const Piece piece = piece_of(map, line);
    const uint32_t die = wg_home_among(line, map->dies);
    const uint32_t own = piece.piece / map->dies;
    return (WgDramPlace){(piece.shard * map->dies + die) * map->shard_channels +
                             wg_interleave(own, map->shard_channels),
                         own / map->shard_channels / ROW_PIECES};
}
