#include "sim/chip/claims.h"

#include "sim/api/large_pages.h"

#include <stdatomic.h>

enum { STAMPS = 1 << 19 };

struct WgClaims {
    _Atomic uint32_t stamps[STAMPS]; /* the epoch and SM of a line's latest claim */
    uint32_t epoch;                  /* in steps of WG_MAX_SMS */
    _Atomic bool clash;
};

_Static_assert((WG_MAX_SMS & (WG_MAX_SMS - 1)) == 0, "epochs wrap round to a whole step");

WgClaims *wg_claims_create(void) {
    return wg_large_map(sizeof(WgClaims));
}

void wg_claims_free(WgClaims *claims) {
    wg_host_unmap(claims, sizeof *claims);
}

void wg_claims_begin(WgClaims *claims) {
    if (claims != NULL) {
        claims->epoch += WG_MAX_SMS;
        claims->clash = false;
    }
}

static uintptr_t line_of(const uint8_t *host) {
    return (uintptr_t)host / WG_LINE_BYTES;
}

static bool claim(WgClaims *claims, uint32_t sm, uintptr_t line) {
    const uint32_t before = atomic_exchange_explicit(&claims->stamps[line % STAMPS],
                                                     claims->epoch + sm, memory_order_relaxed);
    return before - claims->epoch >= WG_MAX_SMS || before == claims->epoch + sm;
}

/* `last` spares claiming one line many times in a row. */
static bool claim_bytes(WgClaims *claims, uint32_t sm, const uint8_t *host, uint64_t size,
                        uintptr_t *last) {
    bool is_own = true;
    for (uintptr_t line = line_of(host); line <= line_of(host + size - 1); *last = line++) {
        is_own &= line == *last || claim(claims, sm, line);
    }
    return is_own;
}

static bool claim_mail(WgClaims *claims, uint32_t sm, const WgMail *mail, uintptr_t *last) {
    if (mail->kind == WG_MAIL_STRETCH) {
        return claim_bytes(claims, sm, mail->stretch.host, mail->highest + 1 - mail->lowest, last);
    }
    bool is_own = true;
    WG_FOR_BITS_IN(lane, mail->kind == WG_MAIL_GLOBAL ? mail->access.lanes : 0) {
        is_own &= claim_bytes(claims, sm, mail->host[lane], mail->access.bytes, last);
    }
    return is_own;
}

void wg_claims_stake(WgClaims *claims, uint32_t sm, const WgMailbox *box) {
    uintptr_t last = 0;
    WG_FOR_MAIL_IN(mail, box) {
        if (wg_claims_clash(claims)) {
            return;
        }
        if (!claim_mail(claims, sm, mail, &last)) {
            claims->clash = true;
        }
    }
}

bool wg_claims_clash(const WgClaims *claims) {
    return claims == NULL || claims->clash;
}
