/* What an SM has done during an epoch that other SMs may see. The chip carries it out at the
 * epoch's end, in a fixed order, so SMs can run one after another and still agree. */
#ifndef WG_CHIP_MAILBOX_H
#define WG_CHIP_MAILBOX_H

#include "sim/chip/tma.h"
#include "sim/isa/access.h"
#include "sim/memory/l1.h"

typedef enum {
    WG_MAIL_GLOBAL,  /* a write, or a load of bytes that an earlier piece of mail writes */
    WG_MAIL_STRETCH, /* a global store of neighbouring bytes, which needs no addresses */
    WG_MAIL_REMOTE,  /* an access to another block's shared memory */
    WG_MAIL_FENCE,   /* it does nothing but come back */
    WG_MAIL_SERVICE, /* a call of printf or the like, by the lanes of its access */
    WG_MAIL_BULK,    /* a piece of a TMA copy */
    WG_MAIL_LET_GO,  /* of the grid's programmatic dependents */
    WG_MAIL_CLUSTER_ARRIVE,
    WG_MAIL_CLUSTER_EXIT,
} WgMailKind;

typedef struct {
    uint8_t *host;
    uint8_t bytes[WG_WIDEST_OPERAND * sizeof(WgRow)];
} WgStretch;

/* In a mailbox it is cut short after the last byte that it uses. */
typedef struct {
    WgMailKind kind;
    uint32_t slot, pc; /* of the warp that sent it */
    uint16_t ticket;   /* that delivery answers, or WG_NO_TICKET */
    uint16_t size;
    uint64_t cycle;
    uint64_t lowest, highest; /* of a global access's addresses */
    union {
        struct {
            uint8_t *host[WG_LANES];
            WgAccess access;
        };
        WgStretch stretch;
        WgTmaParcel parcel;
    };
} WgMail;

typedef struct {
    uint8_t *bytes; /* `first_bytes`, until they are too few */
    size_t used, capacity;
    uint32_t count;
    uint32_t kinds;           /* the set of those in it */
    uint64_t lowest, highest; /* of all global writes in it */
    _Alignas(WgMail) uint8_t first_bytes[16 << 10];
} WgMailbox;

/* Loops over the mail, in the order posted. */
#define WG_FOR_MAIL_IN(mail, box)                                                            \
    for (WgMail * (mail) = (box)->count > 0 ? (WgMail *)(box)->bytes : NULL; (mail) != NULL; \
         (mail) = wg_mail_after((box), (mail)))

static inline WgMail *wg_mail_after(const WgMailbox *box, const WgMail *mail) {
    const size_t next = (size_t)((const uint8_t *)mail - box->bytes) + mail->size;
    return next < box->used ? (WgMail *)(box->bytes + next) : NULL;
}

/* Then its delivery needs nothing of the warp that sent it, but any result's registers. */
static inline bool wg_mail_only_moves_bytes(const WgMail *mail) {
    return mail->kind <= WG_MAIL_STRETCH && mail->ticket == WG_NO_TICKET;
}

/* Appends mail whose access is left unset. NULL if out of memory. */
WgMail *wg_mailbox_add(WgMailbox *box, WgMailKind kind, uint32_t slot, uint32_t pc, uint64_t cycle);

/* Puts a global access into that mail. */
void wg_mailbox_enclose(WgMailbox *box, WgMail *mail, const WgAccess *access,
                        uint8_t *const host[WG_LANES]);

/* Makes that mail a stretch, whose bytes the caller then fills in. */
void wg_mailbox_address_stretch(WgMailbox *box, WgMail *mail, WgAddress address, uint8_t *host,
                                uint32_t size);

/* Says that the mail writes global memory, at most from `lowest` to `highest`. */
void wg_mailbox_note_write(WgMailbox *box, WgMail *mail, uint64_t lowest, uint64_t highest);

/* False if undelivered mail surely writes nothing from `lowest` to `highest`. */
bool wg_mailbox_may_write(const WgMailbox *box, uint64_t lowest, uint64_t highest);

/* Whether undelivered mail writes any byte that this global load reads. */
bool wg_mailbox_writes(const WgMailbox *box, const WgAccess *load);

/* Performs a global load as though the mail had been delivered, if only plain stores stand in its
 * way. Otherwise it returns false, and the load has to go behind them. */
bool wg_mailbox_load(const WgMailbox *box, const WgAccess *load, uint8_t *const host[WG_LANES]);

void wg_mailbox_clear(WgMailbox *box);
void wg_mailbox_free(WgMailbox *box);

#endif
