#include "sim/chip/crew.h"

#include "sim/api/host.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A shorter chore is not worth moving to other cores. */
#define LONG_SECONDS 50e-6
/* Waking a thread takes long, so it stays awake for this long between chores. */
#define AWAKE_SECONDS 1e-3

/* A hand claims none of its last few items early, so that any other can still take them. */
enum { LEFT_TO_OTHERS = 9 };

/* A helper's last part takes a few microseconds, unless it has lost its core. */
enum { PATIENT_LOOKS = 20000 };

typedef struct {
    WgCrew *crew;
    uint32_t number;
    pthread_t thread;
} Hand;

/* A count that only rises, and that threads can wait on. */
typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint64_t count;
    pthread_mutex_t lock;
    pthread_cond_t has_risen;
} Signal;

/* The set of a hand's own items that are on offer, counted from its first. */
enum { SHARE_WORDS = WG_HOST_LINE_BYTES / sizeof(uint64_t), WORD_BITS = 64 };
_Static_assert(WG_MOST_ITEMS / 2 < SHARE_WORDS * WORD_BITS, "the smallest crew's shares fit");

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint64_t words[SHARE_WORDS];
} Share;

/* A favour that one hand asks. */
enum { IS_OPEN = 1, ONE_HELPER = 2 };

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint32_t state;
    WgFavour favour; /* to be read only by a helper who is counted */
} Plea;

struct WgCrew {
    pid_t process;
    uint32_t hand_count, started_count;
    Hand hands[WG_MOST_HANDS];
    const WgChore *chore; /* to be read only by one who has taken an item of it */
    _Atomic bool is_dismissed;
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint32_t unfinished_count;
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint64_t long_items; /* the set of those on offer */
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint64_t askers;     /* the set of hands that ask */
    Signal calls, ends;
    Share shares[WG_MOST_HANDS];
    Plea pleas[WG_MOST_HANDS];
};

static void raise_signal(Signal *signal) {
    pthread_mutex_lock(&signal->lock);
    signal->count++;
    pthread_cond_broadcast(&signal->has_risen);
    pthread_mutex_unlock(&signal->lock);
}

static void close_plea(WgCrew *crew, uint32_t asker) {
    if ((atomic_fetch_and(&crew->pleas[asker].state, ~(uint32_t)IS_OPEN) & IS_OPEN) != 0) {
        atomic_fetch_and(&crew->askers, ~(UINT64_C(1) << asker));
    }
}

/* Hands spread over the askers by their numbers. Returns whether there was any. */
static bool help(WgCrew *crew, uint32_t hand) {
    uint64_t askers = crew->askers;
    if (askers == 0) {
        return false;
    }
    for (uint32_t skipped = hand % (uint32_t)__builtin_popcountll(askers); skipped > 0; skipped--) {
        askers &= askers - 1;
    }
    const uint32_t asker = (uint32_t)__builtin_ctzll(askers);
    Plea *plea = &crew->pleas[asker];
    const bool is_open = (atomic_fetch_add(&plea->state, ONE_HELPER) & IS_OPEN) != 0;
    if (is_open) {
        plea->favour.work(plea->favour.context);
        close_plea(crew, asker);
    }
    atomic_fetch_sub(&plea->state, ONE_HELPER);
    return is_open;
}

void wg_crew_ask(WgCrew *crew, uint32_t hand, WgFavour favour) {
    if (crew == NULL) {
        favour.work(favour.context);
        return;
    }
    Plea *plea = &crew->pleas[hand];
    plea->favour = favour;
    atomic_fetch_or(&crew->askers, UINT64_C(1) << hand);
    atomic_fetch_or(&plea->state, IS_OPEN);
    favour.work(favour.context);
    close_plea(crew, hand);
    for (uint32_t looks = 0; plea->state != 0; looks++) {
        if (looks > PATIENT_LOOKS) {
            if (crew->process != getpid()) {
                plea->state = 0; /* one that was looking in did not come along into the child */
            }
            sched_yield();
        }
    }
}

/* While awake it helps those who ask, or gives way to whatever else wants its core. */
static void await_signal(WgCrew *crew, uint32_t hand, Signal *signal, uint64_t seen) {
    double bedtime = wg_wall_seconds() + AWAKE_SECONDS;
    while (signal->count == seen) {
        if (help(crew, hand)) {
            bedtime = wg_wall_seconds() + AWAKE_SECONDS;
        } else if (wg_wall_seconds() < bedtime) {
            sched_yield();
        } else {
            break;
        }
    }
    if (signal->count == seen) {
        pthread_mutex_lock(&signal->lock);
        while (signal->count == seen) {
            pthread_cond_wait(&signal->has_risen, &signal->lock);
        }
        pthread_mutex_unlock(&signal->lock);
    }
}

static uint32_t first_item(const WgCrew *crew, uint32_t hand) {
    const WgChore *chore = crew->chore;
    return chore->long_count + hand * (chore->item_count - chore->long_count) / crew->hand_count;
}

static uint32_t last_member(uint64_t set) {
    return WORD_BITS - 1 - (uint32_t)__builtin_clzll(set);
}

/* Long items are dealt to the hands in turn. Takes its own first, or else the last of any. */
static uint32_t claim_long(WgCrew *crew, uint32_t hand) {
    for (uint64_t offered = crew->long_items; offered != 0;) {
        uint32_t own = hand;
        while (own < WG_MOST_LONG_ITEMS && (offered >> own & 1) == 0) {
            own += crew->hand_count;
        }
        const uint32_t item = own < WG_MOST_LONG_ITEMS ? own : last_member(offered);
        const uint64_t bit = UINT64_C(1) << item;
        offered = atomic_fetch_and(&crew->long_items, ~bit);
        if ((offered & bit) != 0) {
            return item;
        }
    }
    return WG_NO_ITEM;
}

/* Takes the first or the last item on offer in a hand's share; WG_NO_ITEM if there is none. */
static uint32_t claim(WgCrew *crew, uint32_t owner, bool is_last) {
    for (uint32_t i = 0; i < SHARE_WORDS; i++) {
        const uint32_t index = is_last ? SHARE_WORDS - 1 - i : i;
        _Atomic uint64_t *word = &crew->shares[owner].words[index];
        for (uint64_t offered = *word; offered != 0;) {
            const uint32_t bit =
                is_last ? last_member(offered) : (uint32_t)__builtin_ctzll(offered);
            if (atomic_compare_exchange_weak(word, &offered, offered & ~(UINT64_C(1) << bit))) {
                return first_item(crew, owner) + index * WORD_BITS + bit;
            }
        }
    }
    return WG_NO_ITEM;
}

/* Takes long items, its own from the front, and then others' from the back. Returns how many. */
static uint32_t take_items(WgCrew *crew, uint32_t hand) {
    uint32_t taken = 0;
    for (uint32_t item; (item = claim_long(crew, hand)) != WG_NO_ITEM; taken++) {
        crew->chore->work(crew->chore->context, (WgPiece){item, hand, WG_NO_ITEM, false});
    }
    for (uint32_t back = 0; back < crew->hand_count; back++) {
        const uint32_t owner = (hand + crew->hand_count - back) % crew->hand_count;
        WgPiece piece = {claim(crew, owner, back > 0), hand, WG_NO_ITEM, false};
        for (; piece.item != WG_NO_ITEM; taken++) {
            const bool is_early =
                back == 0 && piece.item + LEFT_TO_OTHERS < first_item(crew, hand + 1);
            piece.next = is_early ? claim(crew, hand, false) : WG_NO_ITEM;
            crew->chore->work(crew->chore->context, piece);
            piece.was_next = piece.next != WG_NO_ITEM;
            piece.item = piece.was_next ? piece.next : claim(crew, owner, back > 0);
        }
    }
    if (taken > 0 && atomic_fetch_sub(&crew->unfinished_count, taken) == taken) {
        raise_signal(&crew->ends);
    }
    return taken;
}

static void *serve(void *argument) {
    const Hand *hand = argument;
    WgCrew *crew = hand->crew;
    for (uint64_t seen = crew->calls.count; !crew->is_dismissed; seen = crew->calls.count) {
        take_items(crew, hand->number);
        await_signal(crew, hand->number, &crew->calls, seen);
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
    WgCrew *crew = hands > 1 ? wg_host_map(sizeof *crew) : NULL;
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
    wg_host_unmap(crew, sizeof *crew);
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
    crew->unfinished_count = count;
    uint64_t long_items = 0;
    uint32_t i = 0;
    for (; i < count && items[i] < chore->long_count; i++) {
        long_items |= UINT64_C(1) << items[i];
    }
    atomic_store_explicit(&crew->long_items, long_items, memory_order_release);
    for (uint32_t hand = 0; hand < crew->hand_count; hand++) {
        const uint32_t first = first_item(crew, hand), end = first_item(crew, hand + 1);
        uint64_t words[SHARE_WORDS] = {0};
        for (; i < count && items[i] < end; i++) {
            words[(items[i] - first) / WORD_BITS] |= UINT64_C(1) << (items[i] - first) % WORD_BITS;
        }
        for (uint32_t word = 0; word * WORD_BITS < end - first; word++) {
            atomic_store_explicit(&crew->shares[hand].words[word], words[word],
                                  memory_order_release);
        }
    }
    raise_signal(&crew->calls);
    if (crew->started_count == 0) {
        start_hands(crew);
    }
    const uint32_t taken = take_items(crew, 0);
    await_signal(crew, 0, &crew->ends, ends);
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
