/* What is remembered about each word of memory. Each table is made when it is first needed. */
#ifndef WG_CHECK_SHADOW_H
#define WG_CHECK_SHADOW_H

#include "sim/check/table_pool.h"
#include "sim/isa/observer.h"

typedef uint32_t WgTick; /* counts from 1 */

enum { WG_WORD_BYTES = 4, WG_WHOLE_WORD = 0xf, WG_PAGE_BYTES = 16 << 10 };
enum { WG_STAMP_PC_MASK = (1 << 20) - 1 };

/* From WG_BY_COPY on, the access lasts until something has waited for it. */
typedef enum {
    WG_PLAIN,
    WG_STRONG,          /* atomic or volatile */
    WG_STRONG_IN_BLOCK, /* the same, with a block's scope */
    WG_BY_COPY,         /* the write of a cp.async */
    WG_BY_BULK_READ,
    WG_BY_PRODUCT,         /* the read of a wgmma */
    WG_BY_SIGNALLED_WRITE, /* that an mbarrier tells of */
} WgManner;

/* One thread's access to one word. Without a tick there was none. */
typedef struct {
    uint32_t thread; /* its warp's serial, then its lane */
    WgTick tick;
    uint32_t pc : 20;
    uint32_t bytes : 4; /* a set */
    uint32_t manner : 3;
    uint32_t writes : 1;
    uint32_t has_value : 1;
    uint32_t is_repeated : 1; /* another thread wrote the same value, in no order with this */
    uint32_t releases : 2;    /* a WgScope */
} WgStamp;

typedef struct {
    WgStamp stamp;
    uint32_t value; /* of a signalled write: its mbarrier's entry in a clock */
} WgWrite;

/* A word's state is two sets of its bytes: those without a value, and those that no one may touch.
 * These are the states of words whose bytes are all alike. */
enum { WG_WRITTEN = 0, WG_UNWRITTEN = 0x0f, WG_OUTSIDE = 0xf0, WG_FREED = 0xff };

/* Reads by lanes that follow each other, from the stamp's on, of words that do so too. */
typedef struct {
    WgStamp stamp;
    uint16_t first_word;
    uint8_t lanes, lane_words;
} WgReadRun;

enum { WG_MOST_READ_RUNS = 512 };

typedef struct {
    uint32_t words;
    uint8_t common_state; /* of every word, while there are no `states` */
    uint8_t *states;
    WgWrite *writes;   /* the latest */
    WgTablePool *pool; /* that a page takes those from */
    WgStamp *reads[2]; /* the latest, and the latest by another warp */

    /* Most pages that are read are never written, so at first their reads are only listed. */
    WgReadRun *runs;
    uint32_t run_count;
} WgShadow;

/* Work that uses memory is dealt into chains, in each of which one piece comes after another. */
typedef struct {
    WgTick begun; /* 0 until it has */
    uint32_t chain;
    WgStreamId stream;
    WgWorkId id; /* of nested work, that of the host's launch */
} WgWorkMark;

/* The latest copy or fill to read, or to write, some bytes of a page. */
typedef struct {
    WgWorkMark work;
    uint32_t first, end;
} WgTransfer;

typedef struct {
    uint64_t number;
    WgShadow shadow;
    WgTransfer transfers[2];             /* by WG_LOAD and WG_STORE */
    WgWorkId pooled_after, pooled_until; /* the work that was queued while a pool held it free */
} WgPage;

/* Global memory, as a hash table. Zeroed, it is empty. */
typedef struct {
    WgPage **slots, *latest;
    size_t capacity, count;
    WgTablePool pool;
} WgPages;

static inline bool wg_is_pooled_for(const WgPage *page, WgWorkMark work) {
    return work.id > page->pooled_after && work.id <= page->pooled_until;
}

/* Gives a state to the bytes from `first` to before `end`. False if memory ran out. */
bool wg_shadow_mark(WgShadow *shadow, uint32_t first, uint32_t end, uint8_t state);

/* Makes the table of latest writes. False if memory ran out. */
bool wg_shadow_table_writes(WgShadow *shadow);

/* Makes the table of latest reads, and enters those that were listed. False if memory ran out. */
bool wg_shadow_table_reads(WgShadow *shadow);

/* Forgets who accessed the words that hold those bytes. */
void wg_shadow_forget(WgShadow *shadow, uint32_t first, uint32_t end);

void wg_shadow_free(WgShadow *shadow);

/* The page that holds the address; NULL if memory ran out. */
WgPage *wg_page_at(WgPages *pages, WgAddress address);
void wg_pages_free(WgPages *pages);

/* Which bytes of a word lie from `first` to before `end`. */
static inline uint32_t wg_bytes_within(uint32_t word, uint32_t first, uint32_t end) {
    const uint32_t start = word * WG_WORD_BYTES;
    const uint32_t below = first > start ? first - start : 0;
    return ((1U << WG_MIN(end - start, WG_WORD_BYTES)) - 1) >> below << below;
}

/* A volatile load or store, which a copy may be meant to set or to poll while its kernel runs. */
static inline bool wg_may_be_flag(WgStamp stamp) {
    return stamp.manner == WG_STRONG && (!stamp.writes || stamp.has_value);
}

static inline uint32_t wg_state_of(const WgShadow *shadow, uint32_t word) {
    return shadow->states != NULL ? shadow->states[word] : shadow->common_state;
}

static inline bool wg_is_freed(const WgShadow *shadow, uint32_t byte) {
    const uint32_t state = wg_state_of(shadow, byte / WG_WORD_BYTES);
    return ((state & state >> 4) >> byte % WG_WORD_BYTES & 1) != 0;
}

#endif
