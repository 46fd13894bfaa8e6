/* Whether the mail of two SMs can be delivered in any order. */
#include "sim/chip/claims.h"
#include "tests/support/suite.h"

static _Alignas(WG_LINE_BYTES) uint8_t memory[4 * WG_LINE_BYTES];
static WgMailbox boxes[2];
static WgClaims *claims;

static void begin(void) {
    claims = wg_claims_create();
    wg_claims_begin(claims);
}

static void end(void) {
    wg_claims_free(claims);
}

static WgMail *post(uint32_t sm, WgMailKind kind) {
    return wg_mailbox_add(&boxes[sm], kind, 0, 0, 0);
}

static void post_stretch(uint32_t sm, uint32_t offset, uint32_t size) {
    wg_mailbox_address_stretch(&boxes[sm], post(sm, WG_MAIL_STRETCH), 4096 + offset,
                               memory + offset, size);
}

/* Its last lane alone takes part. */
static void post_access(uint32_t sm, WgAccessKind kind, uint32_t offset) {
    WgMail *mail = post(sm, WG_MAIL_GLOBAL);
    mail->access = (WgAccess){.kind = kind, .lanes = 1U << 31, .bytes = 4};
    mail->host[31] = memory + offset;
}

static bool clash(void) {
    for (uint32_t sm = 0; sm < 2; sm++) {
        wg_claims_stake(claims, sm, &boxes[sm]);
        wg_mailbox_clear(&boxes[sm]);
    }
    const bool found = wg_claims_clash(claims);
    wg_claims_begin(claims);
    return found;
}

START_TEST(two_sms_clash_on_any_line_that_both_reach) {
    static const WgAccessKind kinds[] = {WG_LOAD, WG_STORE, WG_ATOMIC};
    for (uint32_t line = 0; line < 4; line++) {
        post_stretch(0, 2 * WG_LINE_BYTES - 32, 64);
        post_access(1, kinds[_i], line * WG_LINE_BYTES + 64);
        ck_assert_int_eq(clash(), line == 1 || line == 2);
    }
}

START_TEST(an_sm_clashes_neither_with_itself_nor_with_an_earlier_epoch) {
    for (uint32_t sm = 0; sm < 2; sm++) {
        post_stretch(sm, 0, 2 * WG_LINE_BYTES);
        post_access(sm, WG_ATOMIC, 0);
        post(1 - sm, WG_MAIL_CLUSTER_ARRIVE);
        ck_assert(!clash());
    }
}

START_TEST(without_a_table_all_mail_clashes) {
    wg_claims_stake(NULL, 0, &boxes[0]);
    ck_assert(wg_claims_clash(NULL));
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, two_sms_clash_on_any_line_that_both_reach, 0, 3);
    tcase_add_test(tests, an_sm_clashes_neither_with_itself_nor_with_an_earlier_epoch);
    tcase_add_test(tests, without_a_table_all_mail_clashes);
}
