#include "sim/check/shadow.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

static bool is_whole(const WgShadow *shadow, uint32_t first, uint32_t end) {
    return first == 0 && end == shadow->words * WG_WORD_BYTES;
}

bool wg_shadow_mark(WgShadow *shadow, uint32_t first, uint32_t end, uint8_t state) {
    if (is_whole(shadow, first, end)) {
        free(shadow->states);
        shadow->states = NULL;
        shadow->common_state = state;
    }
    if (shadow->states == NULL) {
        if (shadow->common_state == state) {
            return true;
        }
        if ((shadow->states = malloc(shadow->words)) == NULL) {
            return false;
        }
        memset(shadow->states, shadow->common_state, shadow->words);
    }
    for (uint32_t word = first / WG_WORD_BYTES; word * WG_WORD_BYTES < end; word++) {
        const uint32_t bytes = wg_bytes_within(word, first, end), both = bytes << 4 | bytes;
        shadow->states[word] = (uint8_t)((shadow->states[word] & ~both) | (state & both));
    }
    return true;
}

static void free_runs(WgShadow *shadow) {
    free(shadow->runs);
    shadow->runs = NULL;
    shadow->run_count = 0;
}

static void free_stamps(WgShadow *shadow) {
    if (shadow->pool != NULL) {
        wg_table_pool_return(shadow->pool, shadow->writes);
    } else {
        free(shadow->writes);
    }
    free(shadow->reads[0]);
    free(shadow->reads[1]);
    shadow->writes = NULL;
    shadow->reads[0] = shadow->reads[1] = NULL;
    free_runs(shadow);
}

bool wg_shadow_table_writes(WgShadow *shadow) {
    _Static_assert(WG_PAGE_BYTES / WG_WORD_BYTES * sizeof(WgWrite) == WG_POOLED_TABLE_BYTES,
                   "a page's writes fill a table");
    if (shadow->writes == NULL) {
        shadow->writes = shadow->pool != NULL ? wg_table_pool_take(shadow->pool)
                                              : calloc(shadow->words, sizeof *shadow->writes);
    }
    return shadow->writes != NULL;
}

static bool enter_run(WgShadow *shadow, const WgReadRun *run) {
    for (uint32_t i = 0; i < (uint32_t)run->lanes * run->lane_words; i++) {
        const uint32_t word = run->first_word + i;
        WgStamp *latest = &shadow->reads[0][word];
        if (latest->tick != 0 && (latest->thread ^ run->stamp.thread) >= WG_LANES) {
            if (shadow->reads[1] == NULL &&
                (shadow->reads[1] = calloc(shadow->words, sizeof(WgStamp))) == NULL) {
                return false;
            }
            shadow->reads[1][word] = *latest;
        }
        *latest = run->stamp;
        latest->thread += i / run->lane_words;
    }
    return true;
}

bool wg_shadow_table_reads(WgShadow *shadow) {
    if (shadow->reads[0] != NULL) {
        return true;
    }
    bool has_room = (shadow->reads[0] = calloc(shadow->words, sizeof(WgStamp))) != NULL;
    for (uint32_t i = 0; has_room && i < shadow->run_count; i++) {
        has_room = enter_run(shadow, &shadow->runs[i]);
    }
    free_runs(shadow);
    return has_room;
}

void wg_shadow_forget(WgShadow *shadow, uint32_t first, uint32_t end) {
    const size_t word = first / WG_WORD_BYTES, count = wg_divide_up(end, WG_WORD_BYTES) - word;
    if (is_whole(shadow, first, end)) {
        free_stamps(shadow);
    }
    if (shadow->run_count > 0) {
        wg_shadow_table_reads(shadow);
    }
    if (shadow->writes != NULL) {
        memset(&shadow->writes[word], 0, count * sizeof(WgWrite));
    }
    for (size_t i = 0; i < WG_COUNT(shadow->reads) && shadow->reads[i] != NULL; i++) {
        memset(&shadow->reads[i][word], 0, count * sizeof(WgStamp));
    }
}

void wg_shadow_free(WgShadow *shadow) {
    free(shadow->states);
    free_stamps(shadow);
}

static WgPage **slot_for(const WgPages *pages, uint64_t number) {
    size_t at = (size_t)(number * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (pages->capacity - 1);
    while (pages->slots[at] != NULL && pages->slots[at]->number != number) {
        at = (at + 1) & (pages->capacity - 1);
    }
    return &pages->slots[at];
}

static bool grow(WgPages *pages) {
    WgPages larger = *pages;
    larger.capacity = WG_MAX(2 * pages->capacity, FIRST_CAPACITY);
    if ((larger.slots = (WgPage **)calloc(larger.capacity, sizeof(WgPage *))) == NULL) {
        return false;
    }
    for (size_t i = 0; i < pages->capacity; i++) {
        if (pages->slots[i] != NULL) {
            *slot_for(&larger, pages->slots[i]->number) = pages->slots[i];
        }
    }
    free((void *)pages->slots);
    *pages = larger;
    return true;
}

WgPage *wg_page_at(WgPages *pages, WgAddress address) {
    const uint64_t number = address / WG_PAGE_BYTES;
    if (pages->latest != NULL && pages->latest->number == number) {
        return pages->latest;
    }
    if (2 * pages->count >= pages->capacity && !grow(pages)) {
        return NULL;
    }
    WgPage **slot = slot_for(pages, number);
    if (*slot == NULL && (*slot = malloc(sizeof **slot)) != NULL) {
        **slot = (WgPage){.number = number,
                          .shadow = {.words = WG_PAGE_BYTES / WG_WORD_BYTES, .pool = &pages->pool}};
        pages->count++;
    }
    return pages->latest = *slot;
}

void wg_pages_free(WgPages *pages) {
    for (size_t i = 0; i < pages->capacity; i++) {
        if (pages->slots[i] != NULL) {
            wg_shadow_free(&pages->slots[i]->shadow);
            free(pages->slots[i]);
        }
    }
    free((void *)pages->slots);
    wg_table_pool_free(&pages->pool);
}
