/* Host threads that share out a chore's items, which must not depend on each other.
 *
 * The caller is hand 0 and works too. It calls the others only to a chore that proves long. Each
 * hand begins with the same items every time, which keeps them in its core's cache, and then takes
 * what others have left. The caller never waits for a hand to turn up, only for work that one has
 * begun. In a forked child it works alone. */
#ifndef WG_CHIP_CREW_H
#define WG_CHIP_CREW_H

#include "sim/api/machine.h"

enum {
    WG_MOST_HANDS = 64,
    WG_MOST_LONG_ITEMS = 64,
    WG_MOST_ITEMS = WG_MAX_SMS + WG_MOST_LONG_ITEMS
};

typedef struct WgCrew WgCrew;

enum { WG_NO_ITEM = WG_MOST_ITEMS };

typedef struct {
    uint32_t item, hand;
    uint32_t next; /* the item that this hand will do next, and may read now; or WG_NO_ITEM */
    bool was_next; /* of its previous piece */
} WgPiece;

typedef struct {
    bool (*is_needed)(const void *context, uint32_t item); /* NULL if every item is */
    void (*work)(const void *context, WgPiece piece);
    const void *context;
    uint32_t item_count;
    uint32_t long_count; /* the first so many, which the hands look for before any other */
} WgChore;

/* NULL, which serves as a crew of one, if one hand is all that is wanted or can be had. */
WgCrew *wg_crew_create(uint32_t hands);
void wg_crew_free(WgCrew *crew);

uint32_t wg_crew_hands(const WgCrew *crew);
uint32_t wg_crew_started_threads(const WgCrew *crew);

/* Returns when every item is done. *was_long remembers, from one such chore to the next, whether
 * to call the others at once. */
void wg_crew_do(WgCrew *crew, const WgChore *chore, bool *was_long);

/* Work within an item that any number of hands may join in. It returns when it has no part left to
 * give. */
typedef struct {
    void (*work)(void *context);
    void *context;
} WgFavour;

/* For a hand at an item. Hands that have run out of items join in, and it returns when all are
 * done.
 */
void wg_crew_ask(WgCrew *crew, uint32_t hand, WgFavour favour);

#endif
