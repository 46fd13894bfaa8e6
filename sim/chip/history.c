#include "sim/chip/history.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 8192, MOST_SNAPSHOTS = 64, FEWEST_SNAPSHOTS = 3 };

struct WgPage {
    size_t users;
    uint8_t bytes[];
};

WgStatus wg_history_cover(WgHistory *history, void *bytes, size_t size, WgError *error) {
    for (size_t offset = 0; offset < size; offset += PAGE_BYTES) {
        WgPageRange *ranges = wg_grow(history->ranges, history->range_count, sizeof *ranges);
        if (ranges == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        history->ranges = ranges;
        ranges[history->range_count++] =
            (WgPageRange){(uint8_t *)bytes + offset, WG_MIN(size - offset, PAGE_BYTES)};
    }
    return WG_OK;
}

static const uint8_t *contents(const WgPage *page) {
    static const uint8_t zeros[PAGE_BYTES];
    return page != NULL ? page->bytes : zeros;
}

static void free_pages(WgHistory *history, WgPage **pages) {
    for (size_t i = 0; i < history->range_count; i++) {
        if (pages[i] != NULL && --pages[i]->users == 0) {
            history->used_bytes -= history->ranges[i].size;
            free(pages[i]);
        }
    }
    free((void *)pages);
}

static WgPage **copy_pages(WgHistory *history, const WgSnapshot *earlier) {
    WgPage **pages = (WgPage **)calloc(history->range_count, sizeof(WgPage *));
    for (size_t i = 0; pages != NULL && i < history->range_count; i++) {
        const WgPageRange *range = &history->ranges[i];
        WgPage *page = earlier != NULL ? earlier->pages[i] : NULL;
        if (memcmp(range->bytes, contents(page), range->size) != 0) {
            page = malloc(sizeof *page + range->size);
            if (page == NULL) {
                free_pages(history, pages);
                return NULL;
            }
            page->users = 0;
            memcpy(page->bytes, range->bytes, range->size);
            history->used_bytes += range->size;
        }
        if (page != NULL) {
            page->users++;
        }
        pages[i] = page;
    }
    return pages;
}

/* Drops the snapshot that leaves the smallest gap for its distance from `cycle`. */
static void thin_out(WgHistory *history, uint64_t cycle) {
    WgSnapshot *all = history->snapshots;
    const size_t count = history->snapshot_count;
    size_t dropped = 0;
    double least_loss = 0;
    for (size_t i = 1; i < count; i++) {
        const uint64_t distance = WG_MAX(all[i].cycle, cycle) - WG_MIN(all[i].cycle, cycle);
        const uint64_t gap = all[WG_MIN(i + 1, count - 1)].cycle - all[i - 1].cycle;
        if (distance > 0 && (dropped == 0 || (double)gap / (double)distance < least_loss)) {
            dropped = i;
            least_loss = (double)gap / (double)distance;
        }
    }
    free_pages(history, all[dropped].pages);
    memmove(&all[dropped], &all[dropped + 1], (count - dropped - 1) * sizeof *all);
    history->snapshot_count--;
}

const WgSnapshot *wg_history_before(const WgHistory *history, uint64_t cycle) {
    const WgSnapshot *found = NULL;
    for (size_t i = 0; i < history->snapshot_count && history->snapshots[i].cycle <= cycle; i++) {
        found = &history->snapshots[i];
    }
    return found;
}

WgStatus wg_history_save(WgHistory *history, uint64_t cycle, WgError *error) {
    WgSnapshot *all = wg_grow(history->snapshots, history->snapshot_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    history->snapshots = all;
    const WgSnapshot *earlier = wg_history_before(history, cycle);
    if (earlier != NULL && earlier->cycle == cycle) {
        return WG_OK;
    }
    WgPage **pages = copy_pages(history, earlier);
    if (pages == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const size_t index = earlier != NULL ? (size_t)(earlier - all) + 1 : 0;
    memmove(&all[index + 1], &all[index], (history->snapshot_count++ - index) * sizeof *all);
    all[index] = (WgSnapshot){cycle, pages};
    while (history->snapshot_count > MOST_SNAPSHOTS ||
           (history->used_bytes > history->budget_bytes &&
            history->snapshot_count > FEWEST_SNAPSHOTS)) {
        thin_out(history, cycle);
    }
    return WG_OK;
}

void wg_history_restore(const WgHistory *history, const WgSnapshot *snapshot) {
    for (size_t i = 0; i < history->range_count; i++) {
        const WgPageRange *range = &history->ranges[i];
        const uint8_t *saved = contents(snapshot->pages[i]);
        /* Comparing first leaves memory that was never touched unmapped. */
        if (memcmp(range->bytes, saved, range->size) != 0) {
            memcpy(range->bytes, saved, range->size);
        }
    }
}

void wg_history_free(WgHistory *history) {
    for (size_t i = 0; i < history->snapshot_count; i++) {
        free_pages(history, history->snapshots[i].pages);
    }
    free(history->snapshots);
    free(history->ranges);
    *history = (WgHistory){0};
}
