#include "sim/chip/host_pages.h"

#include "sim/api/large_pages.h"

#include <string.h>

/* From these sizes on, small pages would cost the host more than clearing large ones does. */
enum { MANY_WARPS_PER_SM = 8, LARGE_TRANSFER_BYTES = 256 << 10 };

/* No host's pages are smaller. */
enum { SMALL_PAGE_BYTES = 4096 };

/* Some small pages, or the first byte of a large one. */
typedef struct {
    uint8_t *start;
    size_t size;
} Stretch;

typedef struct {
    uint32_t count;
    bool are_new; /* many of them, for sure */
    Stretch stretches[WG_MOST_ITEMS];
} Pages;

static void list_stretch(Pages *pages, void *bytes, size_t size) {
    if (size > 0 && pages->count < WG_MOST_ITEMS) {
        pages->stretches[pages->count++] = (Stretch){bytes, size};
    }
}

/* `bytes` starts a large page. */
static void list(Pages *pages, void *bytes, size_t size) {
    for (size_t at = 0; at + WG_LARGE_PAGE_BYTES <= size; at += WG_LARGE_PAGE_BYTES) {
        list_stretch(pages, (uint8_t *)bytes + at, 1);
    }
}

static void list_once(Pages *pages, bool was_listed, void *bytes, size_t size) {
    const size_t rest = size % WG_LARGE_PAGE_BYTES;
    if (!was_listed) {
        wg_large_expect_use(bytes, size);
        list(pages, bytes, size);
        list_stretch(pages, (uint8_t *)bytes + size - rest, rest);
        pages->are_new = true;
    }
}

static void list_l2(Pages *pages, WgChip *chip) {
    for (uint32_t i = 0; i < chip->machine->l2_partitions; i++) {
        const WgCache *tags = &chip->l2.partitions[i].tags;
        list_once(pages, chip->has_l2_pages, tags->sets,
                  wg_cache_bytes((uint64_t)tags->most_sets * WG_CACHE_WAYS));
    }
    chip->has_l2_pages = true;
}

static void list_arguments(Pages *pages, const WgSpaceMap *global, const WgLaunch *launch) {
    for (size_t at = 0; at + sizeof(WgAddress) <= launch->argument_bytes; at += sizeof(WgAddress)) {
        WgAddress address;
        memcpy(&address, launch->arguments + at, sizeof address);
        const WgAllocation *allocation = wg_space_nearest(global, address);
        if (allocation != NULL && allocation->base == address && allocation->is_eager) {
            list(pages, allocation->bytes, allocation->size);
        }
    }
}

/* It must be a write, and a page may be listed twice. */
static void touch(const void *context, WgPiece piece) {
    const Stretch stretch = ((const Pages *)context)->stretches[piece.item];
    for (size_t at = 0; at < stretch.size; at += SMALL_PAGE_BYTES) {
        __atomic_fetch_add(stretch.start + at, 0, __ATOMIC_RELAXED);
    }
}

static void clear_ahead(WgCrew *crew, Pages *pages) {
    if (crew != NULL) {
        wg_crew_do(crew, &(WgChore){NULL, touch, pages, pages->count, 0}, &pages->are_new);
    }
}

void wg_chip_expect_sms(WgChip *chip, size_t bytes) {
    Pages pages = {0};
    list_once(&pages, false, chip->sms, bytes);
    clear_ahead(chip->crew, &pages);
}

void wg_chip_expect_grid(WgChip *chip, const WgGrid *grid, const WgLaunch *launch, bool is_timed,
                         bool is_alone) {
    if (wg_most_resident(grid, chip->sm_count) * grid->demand.warps <
        MANY_WARPS_PER_SM * chip->sm_count) {
        return;
    }
    Pages pages = {0};
    list_once(&pages, chip->has_room_pages || !is_alone, chip->rooms,
              chip->sm_count * wg_sm_room_bytes(chip->machine));
    if (!chip->has_room_pages) {
        list_stretch(&pages, chip->crossbar.gpcs, chip->crossbar.gpc_count * sizeof(WgGpcPort));
    }
    chip->has_room_pages = true;
    list_l2(&pages, chip);
    if (is_timed) {
        list_arguments(&pages, chip->global, launch);
        clear_ahead(chip->crew, &pages);
    }
}

void wg_chip_expect_transfer(WgChip *chip, WgCrew *crew, uint64_t bytes) {
    if (bytes >= LARGE_TRANSFER_BYTES) {
        Pages pages = {0};
        list_l2(&pages, chip);
        clear_ahead(crew, &pages);
    }
}

void wg_chip_vacate(WgChip *chip) {
    if (chip->was_vacated || chip->cycle == 0) {
        return;
    }
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        if (sm->resident_blocks != 0 || sm->l1.length != 0) {
            return;
        }
    }
    chip->was_vacated = true;
    chip->has_room_pages = false;
    wg_host_wipe(chip->rooms, chip->sm_count * wg_sm_room_bytes(chip->machine));
    wg_host_wipe(chip->annexes, chip->sm_count * wg_sm_annex_bytes(chip->machine));
    for (WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        sm->agenda.ever_used = sm->agenda.first_free = 0; /* its list lay in the annex */
    }
}
