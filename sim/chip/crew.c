#include "sim/chip/crew.h"

#include "sim/api/host.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* A shorter chore is not worth moving to other cores. */
#define LONG_SECONDS 50e-6
/* Waking a thread takes long, so it stays awake for this long between chores. */
#define AWAKE_SECONDS 1e-3

/* A hand claims none of its last few items early, so that any other can still take them. */
enum { LEFT_TO_OTHERS = 9 };

typedef struct {
    WgCrew *crew;
    uint32_t number;
    pthread_t thread;
} Hand;

/* A count that only rises, and that threads can wait on. */
typedef struct {
    _Atomic uint64_t count;
    pthread_mutex_t lock;
    pthread_cond_t has_risen;
} Signal;

struct WgCrew {
    pid_t process;
    uint32_t hand_count, started_count;
    Hand hands[WG_MOST_HANDS];
    const WgChore *chore; /* to be read only by one who has taken an item of it */
    _Atomic uint32_t item_count, unfinished_count;
    _Atomic bool is_dismissed;
    Signal calls, ends;
    struct {
        _Atomic bool is_offered;
        uint8_t rest_of_line[WG_HOST_LINE_BYTES - 1];
    } items[WG_MOST_ITEMS];
};

static void raise_signal(Signal *signal) {
    pthread_mutex_lock(&signal->lock);
    signal->count++;
    pthread_cond_broadcast(&signal->has_risen);
    pthread_mutex_unlock(&signal->lock);
}

/* While awake it gives way to whatever else wants its core. */
static void await_signal(Signal *signal, uint64_t seen) {
    const double bedtime = wg_wall_seconds() + AWAKE_SECONDS;
    while (signal->count == seen && wg_wall_seconds() < bedtime) {
        sched_yield();
    }
    if (signal->count == seen) {
        pthread_mutex_lock(&signal->lock);
        while (signal->count == seen) {
            pthread_cond_wait(&signal->has_risen, &signal->lock);
        }
        pthread_mutex_unlock(&signal->lock);
    }
}

static bool claim(WgCrew *crew, uint32_t item) {
    _Atomic bool *is_offered = &crew->items[item].is_offered;
    return *is_offered && atomic_exchange(is_offered, false);
}

/* Takes its own items from the front, and then others' from the back. Returns how many. */
static uint32_t take_items(WgCrew *crew, uint32_t hand) {
    const uint32_t count = crew->item_count;
    const uint32_t first = hand * count / crew->hand_count;
    const uint32_t own = (hand + 1) * count / crew->hand_count - first;
    uint32_t taken = 0;
    bool is_claimed = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t item = (first + (i < own ? i : count - 1 - (i - own))) % count;
        const bool was_next = is_claimed;
        if (was_next || claim(crew, item)) {
            is_claimed = i + LEFT_TO_OTHERS < own && claim(crew, item + 1);
            crew->chore->work(crew->chore->context,
                              (WgPiece){item, hand, is_claimed ? item + 1 : WG_NO_ITEM, was_next});
            taken++;
            if (--crew->unfinished_count == 0) {
                raise_signal(&crew->ends);
            }
        }
    }
    return taken;
}

static void *serve(void *argument) {
    const Hand *hand = argument;
    WgCrew *crew = hand->crew;
    for (uint64_t seen = crew->calls.count; !crew->is_dismissed; seen = crew->calls.count) {
        take_items(crew, hand->number);
        await_signal(&crew->calls, seen);
    }
    return NULL;
}

/* Signals stay with the program's own threads. The rest do the work of any that cannot start. */
static void start_hands(WgCrew *crew) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (crew->started_count = 1; crew->started_count < crew->hand_count; crew->started_count++) {
        Hand *hand = &crew->hands[crew->started_count];
        *hand = (Hand){.crew = crew, .number = crew->started_count};
        if (pthread_create(&hand->thread, NULL, serve, hand) != 0) {
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

WgCrew *wg_crew_create(uint32_t hands) {
    WgCrew *crew = hands > 1 ? calloc(1, sizeof *crew) : NULL;
    if (crew != NULL) {
        crew->process = getpid();
        crew->hand_count = WG_MIN(hands, WG_MOST_HANDS);
        crew->calls = crew->ends = (Signal){0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    }
    return crew;
}

void wg_crew_free(WgCrew *crew) {
    if (crew != NULL && crew->process == getpid()) {
        crew->is_dismissed = true;
        raise_signal(&crew->calls);
        for (uint32_t i = 1; i < crew->started_count; i++) {
            pthread_join(crew->hands[i].thread, NULL);
        }
    }
    free(crew);
}

uint32_t wg_crew_hands(const WgCrew *crew) {
    return crew != NULL ? crew->hand_count : 1;
}

uint32_t wg_crew_started_threads(const WgCrew *crew) {
    return crew != NULL && crew->started_count > 0 ? crew->started_count - 1 : 0;
}

/* Returns how many of the items fell to the caller. */
static uint32_t share_out(WgCrew *crew, const WgChore *chore, const uint16_t *items,
                          uint32_t count) {
    const uint64_t ends = crew->ends.count;
    crew->chore = chore;
    crew->item_count = chore->item_count;
    crew->unfinished_count = count;
    for (uint32_t i = 0; i < count; i++) {
        atomic_store_explicit(&crew->items[items[i]].is_offered, true, memory_order_release);
    }
    raise_signal(&crew->calls);
    if (crew->started_count == 0) {
        start_hands(crew);
    }
    const uint32_t taken = take_items(crew, 0);
    await_signal(&crew->ends, ends);
    return taken;
}

void wg_crew_do(WgCrew *crew, const WgChore *chore, bool *was_long) {
    uint16_t items[WG_MOST_ITEMS] = {0};
    uint32_t count = 0, done = 0;
    for (uint32_t item = 0; item < chore->item_count; item++) {
        items[count] = (uint16_t)item;
        count += chore->is_needed == NULL || chore->is_needed(chore->context, item);
    }
    const bool is_alone = crew == NULL || count < 2;
    const double start = is_alone ? 0 : wg_wall_seconds();
    for (; done < count; done++) {
        if (!is_alone && done + 1 < count &&
            (*was_long || wg_wall_seconds() - start > LONG_SECONDS) && crew->process == getpid()) {
            done += share_out(crew, chore, items + done, count - done);
            break;
        }
        const uint32_t next = done + 1 < count ? items[done + 1] : WG_NO_ITEM;
        chore->work(chore->context, (WgPiece){items[done], 0, next, done > 0});
    }
    if (!is_alone) {
        *was_long = (wg_wall_seconds() - start) * count > LONG_SECONDS * WG_MAX(done, 1);
    }
}
