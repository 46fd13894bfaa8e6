#include "sim/chip/mailbox.h"

#include <stdlib.h>
#include <string.h>

static bool grow(WgMailbox *box) {
    if (box->capacity == 0) {
        box->bytes = box->first_bytes;
        box->capacity = sizeof box->first_bytes;
        return true;
    }
    const bool is_first = box->bytes == box->first_bytes;
    uint8_t *grown = realloc(is_first ? NULL : box->bytes, 2 * box->capacity);
    if (grown != NULL) {
        box->bytes = is_first ? memcpy(grown, box->first_bytes, box->used) : grown;
        box->capacity *= 2;
    }
    return grown != NULL;
}

/* Of the latest mail. */
static void cut_short(WgMailbox *box, WgMail *mail, size_t size) {
    mail->size = (uint16_t)wg_round_up(size, _Alignof(WgMail));
    box->used = (size_t)((uint8_t *)mail - box->bytes) + mail->size;
}

WgMail *wg_mailbox_add(WgMailbox *box, WgMailKind kind, uint32_t slot, uint32_t pc,
                       uint64_t cycle) {
    if (box->used + sizeof(WgMail) > box->capacity && !grow(box)) {
        return NULL;
    }
    WgMail *mail = (WgMail *)(box->bytes + box->used);
    const bool is_bare = kind == WG_MAIL_FENCE || kind >= WG_MAIL_LET_GO;
    cut_short(box, mail, is_bare ? offsetof(WgMail, host) : sizeof *mail);
    box->count++;
    box->kinds |= 1U << kind;
    mail->kind = kind;
    mail->slot = slot;
    mail->pc = pc;
    mail->cycle = cycle;
    mail->ticket = WG_NO_TICKET;
    return mail;
}

static void find_extent(const WgAccess *access, uint64_t *lowest, uint64_t *highest) {
    const uint32_t both_ends = 1U | 1U << (WG_LANES - 1);
    uint64_t low = UINT64_MAX, high = 0;
    WG_FOR_BITS_IN(lane,
                   wg_is_dense(access->addresses, access->lanes) ? both_ends : access->lanes) {
        low = WG_MIN(low, access->addresses[lane]);
        high = WG_MAX(high, access->addresses[lane]);
    }
    *lowest = low;
    *highest = high + access->bytes - 1;
}

void wg_mailbox_note_write(WgMailbox *box, WgMail *mail, uint64_t lowest, uint64_t highest) {
    mail->lowest = lowest;
    mail->highest = highest;
    box->lowest = box->highest == 0 ? lowest : WG_MIN(box->lowest, lowest);
    box->highest = WG_MAX(box->highest, highest);
}

void wg_mailbox_enclose(WgMailbox *box, WgMail *mail, const WgAccess *access,
                        uint8_t *const host[WG_LANES]) {
    memcpy(&mail->access, access, wg_access_size(access));
    memcpy(mail->host, host, sizeof mail->host);
    cut_short(box, mail, offsetof(WgMail, access) + wg_access_size(access));
    find_extent(access, &mail->lowest, &mail->highest);
    if (access->kind != WG_LOAD) {
        wg_mailbox_note_write(box, mail, mail->lowest, mail->highest);
    }
}

void wg_mailbox_address_stretch(WgMailbox *box, WgMail *mail, WgAddress address, uint8_t *host,
                                uint32_t size) {
    mail->stretch.host = host;
    cut_short(box, mail, offsetof(WgMail, stretch.bytes) + size);
    wg_mailbox_note_write(box, mail, address, address + size - 1);
}

static bool share_a_byte(const WgAccess *a, const WgAccess *b) {
    /* Both are aligned to their sizes, so they overlap only within one unit of the larger. */
    const uint64_t unit = WG_MAX(a->bytes, b->bytes);
    WG_FOR_BITS_IN(a_lane, a->lanes) {
        WG_FOR_BITS_IN(b_lane, b->lanes) {
            if ((a->addresses[a_lane] ^ b->addresses[b_lane]) < unit) {
                return true;
            }
        }
    }
    return false;
}

static bool reads_stretch(const WgAccess *load, const WgMail *mail) {
    bool reads = false;
    WG_FOR_BITS_IN(lane, load->lanes) {
        const uint64_t address = load->addresses[lane];
        reads |= address <= mail->highest && address + load->bytes > mail->lowest;
    }
    return reads;
}

static bool writes_within(const WgMail *mail, uint64_t lowest, uint64_t highest) {
    const bool writes = mail->kind == WG_MAIL_BULK ? mail->parcel.piece.copy.route == WG_BULK_STORE
                        : mail->kind == WG_MAIL_GLOBAL ? mail->access.kind != WG_LOAD
                                                       : mail->kind == WG_MAIL_STRETCH;
    return writes && highest >= mail->lowest && lowest <= mail->highest;
}

bool wg_mailbox_may_write(const WgMailbox *box, uint64_t lowest, uint64_t highest) {
    if (highest < box->lowest || lowest > box->highest) {
        return false;
    }
    WG_FOR_MAIL_IN(mail, box) {
        if (writes_within(mail, lowest, highest)) {
            return true;
        }
    }
    return false;
}

bool wg_mailbox_writes(const WgMailbox *box, const WgAccess *load) {
    if (box->highest == 0) {
        return false;
    }
    uint64_t lowest, highest;
    find_extent(load, &lowest, &highest);
    if (highest < box->lowest || lowest > box->highest) {
        return false;
    }
    WG_FOR_MAIL_IN(mail, box) {
        if (writes_within(mail, lowest, highest) &&
            (mail->kind == WG_MAIL_BULK ||
             (mail->kind == WG_MAIL_STRETCH ? reads_stretch(load, mail)
                                            : share_a_byte(load, &mail->access)))) {
            return true;
        }
    }
    return false;
}

typedef uint8_t LaneBytes[WG_WIDEST_OPERAND * sizeof(uint32_t)];

static void overlay(LaneBytes *bytes, const WgAccess *load, const WgAccess *store) {
    const uint64_t unit = WG_MAX(load->bytes, store->bytes);
    WG_FOR_BITS_IN(lane, load->lanes) {
        const uint64_t address = load->addresses[lane];
        WG_FOR_BITS_IN(writer, store->lanes) {
            const uint64_t first = WG_MAX(address, store->addresses[writer]);
            const uint64_t count =
                (address ^ store->addresses[writer]) < unit ? WG_MIN(load->bytes, store->bytes) : 0;
            for (uint64_t at = first; at < first + count; at++) {
                const uint64_t offset = at - store->addresses[writer];
                bytes[lane][at - address] =
                    (uint8_t)(store->data[offset / 4][writer] >> offset % 4 * 8);
            }
        }
    }
}

static void overlay_stretch(LaneBytes *bytes, const WgAccess *load, const WgMail *mail) {
    WG_FOR_BITS_IN(lane, load->lanes) {
        const uint64_t address = load->addresses[lane], first = WG_MAX(address, mail->lowest);
        const uint64_t end = WG_MIN(address + load->bytes, mail->highest + 1);
        if (first < end) {
            memcpy(&bytes[lane][first - address], &mail->stretch.bytes[first - mail->lowest],
                   end - first);
        }
    }
}

bool wg_mailbox_load(const WgMailbox *box, const WgAccess *load, uint8_t *const host[WG_LANES]) {
    if (!wg_mailbox_writes(box, load)) {
        wg_access_perform(load, host);
        return true;
    }
    LaneBytes bytes[WG_LANES];
    uint8_t *copies[WG_LANES];
    uint64_t lowest, highest;
    find_extent(load, &lowest, &highest);
    WG_FOR_BITS_IN(lane, load->lanes) {
        copies[lane] = memcpy(bytes[lane], host[lane], load->bytes);
    }
    WG_FOR_MAIL_IN(mail, box) {
        if (!writes_within(mail, lowest, highest)) {
            continue;
        }
        const bool is_store = mail->kind == WG_MAIL_GLOBAL && mail->access.kind == WG_STORE;
        if (load->bypasses_l1 || (!is_store && mail->kind != WG_MAIL_STRETCH)) {
            return false;
        }
        if (is_store) {
            overlay(bytes, load, &mail->access);
        } else {
            overlay_stretch(bytes, load, mail);
        }
    }
    wg_access_perform(load, copies);
    return true;
}

void wg_mailbox_clear(WgMailbox *box) {
    box->used = box->count = box->kinds = 0;
    box->lowest = box->highest = 0;
}

void wg_mailbox_free(WgMailbox *box) {
    free(box->bytes != box->first_bytes ? box->bytes : NULL);
    box->bytes = NULL;
    box->capacity = 0;
    wg_mailbox_clear(box);
}
