/* An SM's L1: a write-through cache, and the queue of requests that it has for the crossbar.
 *
 * When a request will be answered is unknown until the crossbar settles. The last request of an
 * instruction carries that instruction's ticket, which comes back with the time of its slowest. */
#ifndef WG_MEMORY_L1_H
#define WG_MEMORY_L1_H

#include "sim/api/counters.h"
#include "sim/api/machine.h"
#include "sim/memory/cache.h"
#include "sim/memory/coalescer.h"
#include "sim/memory/l2.h"
#include "sim/memory/write_buffer.h"

enum { WG_NO_TICKET = UINT16_MAX, WG_L1_INSTRUCTIONS = 256 };

/* The queue counts as full once it holds this many tickets. */
enum { WG_L1_TICKETS = 384 };

/* How many of a queue's requests the host is fetching tags for. */
enum { WG_L1_LOOK_AHEAD = 4 };

typedef enum {
    WG_REQUEST_FILL,     /* a read whose sectors L1 keeps */
    WG_REQUEST_READ,     /* one that bypasses L1 */
    WG_REQUEST_FOLLOW,   /* sends nothing: waits for a fill that is ahead of it in the queue */
    WG_REQUEST_PREFETCH, /* a read that goes no further than L2 */
    WG_REQUEST_WRITE,
    WG_REQUEST_ATOMIC,
    WG_REQUEST_FENCE, /* waits for the SM's earlier writes */
    WG_REQUEST_SYSTEM_FENCE,
} WgRequestKind;

/* What one grid has done on one SM. */
typedef struct {
    uint32_t unsent;       /* requests that are still in the queue */
    uint64_t writes_taken; /* when L2 has all its writes so far */
    WgCounters counters;
} WgAccount;

typedef enum { WG_WAY_NONE, WG_WAY_L2, WG_WAY_FENCE, WG_WAY_NVLINK } WgWay;

/* It fills a line of the host's cache, since several threads take it up in turn. */
typedef struct WgRequest {
    WgAccount *account; /* which the queue fills in */
    uint64_t cycle;     /* when it may leave, then when it does, and at last when it is answered */
    union {
        struct WgRequest
            *next; /* in a list of its shard's, from when it leaves until it is served */
        uint64_t served;
    };
    uint64_t line;
    WgL2Place place; /* this and `way` are known once it leaves */
    union {
        WgWriteForm form; /* of a write or an atomic */
        uint8_t passes;   /* that a read's instruction takes of the data path once it is answered */
    };
    uint8_t kind, way; /* a WgRequestKind and a WgWay */
    uint8_t sectors;
    bool is_last;
    uint16_t ticket;
    uint16_t flight; /* how many before it go to L2, modulo 2^16 */
    bool misses_tlb;
    bool is_volatile;   /* a read at the system's scope, which shares no reply */
    bool follows_write; /* a read of a line that is in the write buffer */
    union {
        struct {
            uint8_t gpc, partition, tick;
        } origin;          /* for as long as `next` */
        WgTraffic traffic; /* from then on */
    };
} WgRequest;

typedef struct {
    const WgMachine *machine;
    WgAccount *account; /* of the requests that come next */
    WgCache tags;
    WgRequest *queue; /* a ring */
    uint32_t capacity, head, length, tickets;
    uint32_t early_limit;     /* a shorter queue cannot be full */
    uint32_t pushed, flights; /* requests so far, and those of them that go to L2 */
    /* A ring: when the last l1.in_flight of those are answered. Each makes room for another. */
    uint64_t *answer_times;
    uint32_t oldest_answer;
    uint32_t write_limit;
    uint32_t waiting_room, instructions; /* in the load/store unit, and so far */
    WgWriteBuffer writes;
    uint32_t first_requests[WG_L1_INSTRUCTIONS]; /* a ring: of each instruction, by number */
} WgL1;

size_t wg_l1_table_bytes(const WgMachine *machine);
size_t wg_l1_queue_bytes(const WgMachine *machine);

/* It borrows zeroed memory of those sizes. Most kernels touch only the start of the queue. */
void wg_l1_init(WgL1 *l1, const WgMachine *machine, void *tables, void *queue);

/* Empties the cache, and gives it what `shared_bytes` of shared memory leave over. */
void wg_l1_reset(WgL1 *l1, uint64_t shared_bytes);

/* Forgets every line that is not waiting for a fill to be sent. */
void wg_l1_invalidate(WgL1 *l1);

/* It leaves only while fewer than this many are in flight. */
static inline uint32_t wg_l1_flight_limit(const WgL1 *l1, const WgRequest *request) {
    return request->kind == WG_REQUEST_WRITE ? l1->write_limit : l1->machine->l1_in_flight;
}

/* While it is, nothing may be loaded or sent. Beyond l1.miss_queue, the queue keeps the requests
 * that leave before they are next served, and those of the instructions that wait in the load/store
 * unit. */
static inline bool wg_l1_is_full(const WgL1 *l1) {
    if (l1->length < l1->early_limit) {
        return false;
    }
    const uint32_t places =
        l1->machine->l1_miss_queue + wg_l1_flight_limit(l1, &l1->queue[l1->head]);
    const uint32_t waiting =
        l1->pushed - l1->first_requests[(l1->instructions - l1->waiting_room) % WG_L1_INSTRUCTIONS];
    return l1->tickets >= WG_L1_TICKETS || l1->length >= places + waiting;
}

typedef struct {
    uint32_t late_lines;  /* whose sectors are not all there yet */
    uint64_t expected_at; /* the last of those whose time is known; 0 for none */
    WgRequest *queued;    /* for the last of the others, which has the ticket; NULL for none */
} WgLookup;

/* A cached load that reaches L1's tags at `cycle`. */
WgLookup wg_l1_load(WgL1 *l1, const WgFootprint *footprint, uint64_t cycle, uint16_t ticket,
                    WgCounters *counters);

/* Queues a copy of `request` for each line. */
void wg_l1_send(WgL1 *l1, const WgFootprint *footprint, WgRequest request);

/* The same with a form for each line. */
void wg_l1_send_writes(WgL1 *l1, const WgFootprint *footprint, WgRequest request,
                       const WgWriteForm *forms);

/* The same for a warp's store, which goes through the write buffer. Returns when L1 can take its
 * next access. */
uint64_t wg_l1_store(WgL1 *l1, WgWriter writer, const WgFootprint *footprint, uint64_t cycle,
                     const WgWriteForm *forms);

/* Keeps sectors that a store wrote. One that it wrote some words of counts as whole. A store of
 * less than words gives its forms as `narrow`, and its partial sectors are not kept. */
void wg_l1_keep(WgL1 *l1, const WgFootprint *footprint, const WgWriteForm *narrow);

/* The request with `earlier` ones ahead of it in the queue, or NULL. */
static inline WgRequest *wg_l1_queued(const WgL1 *l1, uint32_t earlier) {
    const uint32_t at = l1->head + earlier;
    return earlier >= l1->length ? NULL : &l1->queue[at < l1->capacity ? at : at - l1->capacity];
}

/* No sooner than this may a request leave that has `ahead` unanswered flights before it. */
static inline uint64_t wg_l1_flight_room_at(const WgL1 *l1, const WgRequest *request,
                                            uint32_t ahead) {
    const uint32_t limit = wg_l1_flight_limit(l1, request), ring = l1->machine->l1_in_flight;
    const uint32_t at = l1->oldest_answer + ring - limit + WG_MIN(ahead, limit - 1);
    return l1->answer_times[at < ring ? at : at - ring];
}

/* No sooner than this does the queue have room for another request. */
static inline uint64_t wg_l1_room_at(const WgL1 *l1) {
    if (l1->length < l1->machine->l1_miss_queue) {
        return 0;
    }
    const WgRequest *leaver = wg_l1_queued(l1, l1->length - l1->machine->l1_miss_queue);
    return wg_l1_flight_room_at(l1, leaver,
                                (uint16_t)(leaver->flight - l1->queue[l1->head].flight));
}

/* Removes the oldest request, which has been sent. Returns when it is complete. */
uint64_t wg_l1_retire(WgL1 *l1);

#endif
