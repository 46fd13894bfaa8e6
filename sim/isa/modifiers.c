#include "sim/isa/modifiers.h"

#include "sim/api/base.h"

#include <string.h>

bool wg_apply_modifier(const char *word, WgModifiers *modifiers) {
#define FLAG(name, flag) {name, {.flags = WG_FLAG_##flag}},
#define TYPE(name, type) {name, {.types = {WG_TYPE_##type}}},
#define COMPARISON(name, outcomes) {name, {.comparison = (outcomes)}},
#define ROUNDING(name, mode) {name, {.rounding = WG_ROUND_##mode}},
#define FUNCTION(name, which) {name, {.function = WG_FUNCTION_##which}},
#define NUMBER(name, value) {name, {.number = (value)}},
#define PLAIN(name) {name, {0}},
    static const struct {
        const char *word;
        WgModifiers sets;
    } table[] = {WG_MODIFIERS(FLAG, TYPE, COMPARISON, ROUNDING, FUNCTION, NUMBER, PLAIN)};

    for (size_t i = 0; i < WG_COUNT(table); i++) {
        if (strcmp(table[i].word, word) == 0) {
            const WgModifiers *sets = &table[i].sets;
            modifiers->flags |= sets->flags;
            modifiers->types[modifiers->types[0] != WG_TYPE_DEFAULT] |= sets->types[0];
            modifiers->comparison |= sets->comparison;
            modifiers->rounding |= sets->rounding;
            if (sets->function != WG_FUNCTION_NONE) {
                modifiers->first_function = modifiers->function;
                modifiers->function = sets->function;
            }
            if (sets->number != 0) {
                modifiers->number = sets->number;
            }
            return true;
        }
    }
    return false;
}
