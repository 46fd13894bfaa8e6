/* The [topology] section's lists of SM ids, such as "0 1 16 17" or "0-15". */
#include "sim/api/machine_entry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t,"

static bool read_id(const char **cursor, uint32_t *id) {
    if (!isdigit((unsigned char)**cursor)) {
        return false;
    }
    char *end = NULL;
    const uint64_t number = strtoull(*cursor, &end, 10);
    *cursor = end;
    *id = (uint32_t)number;
    return number < WG_MAX_SMS;
}

static WgStatus read_range(const char **cursor, uint32_t *first, uint32_t *last, WgError *error) {
    const char *word = *cursor;
    const size_t length = strcspn(word, SEPARATORS);
    bool is_sound = read_id(cursor, first);
    *last = *first;
    if (is_sound && **cursor == '-') {
        ++*cursor;
        is_sound = read_id(cursor, last) && *last >= *first;
    }
    if (!is_sound || *cursor != word + length) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "\"%.*s\" is no SM id; list ids from 0 to %d, or ranges such as 0-15",
                       (int)length, word, WG_MAX_SMS - 1);
    }
    return WG_OK;
}

/* Derives the counts from which SMs are listed, and clears what lies past them. */
static void recount(WgTopology *topology) {
    topology->sm_count = 0;
    topology->gpc_count = 0;
    for (uint32_t sm = 0; sm < WG_MAX_SMS; sm++) {
        const uint32_t gpc = topology->gpc_of_sm[sm];
        if (gpc != WG_GPC_UNLISTED) {
            topology->sm_count = sm + 1;
        }
        if (gpc < WG_MAX_GPCS) {
            topology->gpc_count = WG_MAX(topology->gpc_count, gpc + 1);
        }
    }
    memset(topology->gpc_of_sm + topology->sm_count, 0, WG_MAX_SMS - topology->sm_count);
}

WgStatus wg_topology_parse(WgTopology *topology, uint8_t gpc, const char *list, bool may_move,
                           WgError *error) {
    WgTopology changed = *topology;
    for (uint32_t sm = 0; sm < WG_MAX_SMS; sm++) {
        if (sm >= changed.sm_count || changed.gpc_of_sm[sm] == gpc) {
            changed.gpc_of_sm[sm] = WG_GPC_UNLISTED;
        }
    }
    for (list += strspn(list, SEPARATORS); *list != '\0'; list += strspn(list, SEPARATORS)) {
        uint32_t first = 0;
        uint32_t last = 0;
        WG_TRY(read_range(&list, &first, &last, error));
        for (uint32_t sm = first; sm <= last; sm++) {
            const uint8_t owner = changed.gpc_of_sm[sm];
            if (owner == gpc || (owner != WG_GPC_UNLISTED && !may_move)) {
                return WG_FAIL(error, WG_BAD_INPUT, "SM %u is listed twice; list each SM once", sm);
            }
            changed.gpc_of_sm[sm] = gpc;
        }
    }
    recount(&changed);
    *topology = changed;
    return WG_OK;
}
