#include "sim/isa/decode.h"

#include "sim/isa/address.h"
#include "sim/isa/arithmetic_form.h"

#include <ctype.h>
#include <string.h>

enum { MAX_WORDS = 16, CONTROL_SHIFT = 41 };

typedef struct {
    const WgKernelListing *kernel;
    const uint64_t *encoding;
    uint32_t result_count;
    WgInstruction *out;
} Decoder;

static WgControl decode_control(uint64_t high_word) {
    const uint32_t bits = (uint32_t)(high_word >> CONTROL_SHIFT);
    return (WgControl){.stall = bits & 15,
                       .yield = (bits >> 4 & 1) == 0,
                       .write_scoreboard = bits >> 5 & 7,
                       .read_scoreboard = bits >> 8 & 7,
                       .wait_mask = bits >> 11 & 63};
}

static bool lists_word(const char *list, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = strstr(list, word); at != NULL; at = strstr(at + 1, word)) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static WgStatus decode_mnemonic(char *mnemonic, WgInstruction *out, WgError *error) {
    char *rest;
    const char *name = strtok_r(mnemonic, ".", &rest);
    while (out->opcode < WG_OPCODE_COUNT &&
           (name == NULL || strcmp(wg_opcodes[out->opcode].name, name) != 0)) {
        out->opcode++;
    }
    if (out->opcode == WG_OPCODE_COUNT) {
        return WG_FAIL(error, WG_BAD_INPUT, "the model does not know the opcode %s", mnemonic);
    }
    for (const char *word = strtok_r(NULL, ".", &rest); word != NULL;
         word = strtok_r(NULL, ".", &rest)) {
        if (!lists_word(wg_opcodes[out->opcode].modifiers, word) ||
            !wg_apply_modifier(word, &out->modifiers)) {
            return WG_FAIL(error, WG_BAD_INPUT, "the model does not know the modifier .%s of %s",
                           word, name);
        }
    }
    return WG_OK;
}

static bool bind_label(const Decoder *decoder, const char *text) {
    const WgKernelListing *kernel = decoder->kernel;
    for (size_t i = 0; strncmp(text, "`(", 2) == 0 && i < kernel->label_count; i++) {
        const size_t length = strlen(kernel->labels[i].name);
        if (strncmp(text + 2, kernel->labels[i].name, length) == 0 && text[2 + length] == ')') {
            decoder->out->target = kernel->labels[i].target;
            return kernel->labels[i].target < kernel->line_count;
        }
    }
    return false;
}

static bool parse_source(const Decoder *decoder, char kind, const char *text, WgOperand *source) {
    switch (kind) {
    case 's':
        return wg_parse_special(text, source);
    case 'b':
        return wg_parse_convergence_barrier(text, source);
    default:
        return wg_parse_source(kind, text, decoder->encoding, decoder->out->source_count, source);
    }
}

/* Stores the operand if it is of that kind, and otherwise changes nothing. */
static bool bind_operand(Decoder *decoder, char kind, const char *text) {
    WgInstruction *out = decoder->out;
    WgOperand operand;
    WgPredicate predicate;
    switch (kind) {
    case 'd':
        return wg_parse_register(text, &operand) && (out->destination = operand, true);
    case 'p':
        return wg_parse_predicate(text, &predicate) && !predicate.invert &&
               (out->predicate_results[decoder->result_count++] = predicate.index, true);
    case 'c':
        return wg_parse_predicate(text, &predicate) &&
               (out->conditions[out->condition_count++] = predicate, true);
    case 'm':
        return wg_parse_address(text, &out->address);
    case 'k':
        return wg_parse_constant(text, &out->address);
    case 'l':
        return bind_label(decoder, text);
    default:
        return parse_source(decoder, kind, text, &operand) &&
               (out->sources[out->source_count++] = operand, true);
    }
}

static WgStatus bind_operands(Decoder *decoder, char *const *words, size_t count, WgError *error) {
    size_t next = 0;
    bool lacks_one = false;
    for (const char *kind = wg_opcodes[decoder->out->opcode].operands; *kind != '\0' && !lacks_one;
         kind++) {
        if (next < count && bind_operand(decoder, (char)tolower(*kind), words[next])) {
            next++;
        } else {
            lacks_one = islower(*kind);
        }
    }
    if (next < count) {
        return WG_FAIL(error, WG_BAD_INPUT, "the model does not know the operand %s here",
                       words[next]);
    }
    return lacks_one ? WG_FAIL(error, WG_BAD_INPUT, "an operand is missing") : WG_OK;
}

uint32_t wg_result_words(const WgInstruction *in) {
    if (in->effect == WG_EFFECT_ACCESS || in->opcode == WG_OP_LDC || in->opcode == WG_OP_ULDC) {
        return (uint32_t)wg_divide_up(wg_type_bytes(in->modifiers.types[0]), 4);
    }
    if (in->opcode == WG_OP_CS2R) {
        return in->modifiers.types[0] == WG_TYPE_U32 ? 1 : 2;
    }
    return wg_arithmetic_result_words(in);
}

/* Only fixed-latency arithmetic competes for the banks; other units read when a port is idle. */
static void list_banked_reads(WgInstruction *in) {
    for (uint8_t position = 0; in->pipe <= WG_PIPE_FP64 && position < 3; position++) {
        const WgOperand *source = &in->sources[position];
        for (uint32_t word = 0; source->kind == WG_REGISTER && word < wg_source_words(in, position);
             word++) {
            in->reads[in->read_count++] =
                (WgBankedRead){(uint8_t)(source->index + word), position, source->reuse};
        }
    }
}

static WgStatus check_bounds(const WgKernelListing *kernel, const WgInstruction *in,
                             WgError *error) {
    const WgOperand *operands[] = {&in->destination, &in->address.lane_base, &in->sources[0],
                                   &in->sources[1],  &in->sources[2],        &in->sources[3]};
    for (size_t i = 0; i < WG_COUNT(operands); i++) {
        if (operands[i]->kind == WG_REGISTER && operands[i]->index >= kernel->registers) {
            return WG_FAIL(error, WG_BAD_INPUT, "R%u is past the kernel's %u registers",
                           operands[i]->index, kernel->registers);
        }
    }
    if (in->opcode == WG_OP_BAR && in->sources[0].value >= WG_BLOCK_BARRIERS) {
        return WG_FAIL(error, WG_BAD_INPUT, "a block has only %d barriers", WG_BLOCK_BARRIERS);
    }
    if (in->control.write_scoreboard == WG_SCOREBOARDS ||
        in->control.read_scoreboard == WG_SCOREBOARDS) {
        return WG_FAIL(error, WG_BAD_INPUT, "a warp has only %d scoreboards", WG_SCOREBOARDS);
    }
    return WG_OK;
}

static WgStatus decode_line(const WgKernelListing *kernel, const WgCodeLine *line,
                            WgInstruction *out, WgError *error) {
    const WgPredicate never = {WG_PT, true};
    *out = (WgInstruction){.control = decode_control(line->encoding[1]),
                           .guard = {WG_PT, false},
                           .predicate_results = {WG_PT, WG_PT},
                           .conditions = {never, never, never}};
    char text[WG_TEXT_SIZE], *words[MAX_WORDS], *rest;
    size_t count = 0;
    wg_copy_text(text, sizeof text, line->text);
    for (char *word = strtok_r(text, ", \t", &rest); word != NULL && count < MAX_WORDS;
         word = strtok_r(NULL, ", \t", &rest)) {
        words[count++] = word;
    }
    const size_t first = count > 0 && words[0][0] == '@';
    if (first == count || (first == 1 && !wg_parse_predicate(words[0] + 1, &out->guard))) {
        return WG_FAIL(error, WG_BAD_INPUT, "this is not an instruction");
    }
    WG_TRY(decode_mnemonic(words[first], out, error));
    out->pipe = (uint8_t)wg_opcodes[out->opcode].pipe;
    out->effect = (uint8_t)wg_opcodes[out->opcode].effect;

    Decoder decoder = {kernel, line->encoding, 0, out};
    WG_TRY(bind_operands(&decoder, words + first + 1, count - first - 1, error));
    WG_TRY(wg_arithmetic_finish(out, error));
    /* A global address is a pair even where the text leaves out the .64. */
    out->address.wide |= out->pipe == WG_PIPE_GLOBAL;
    list_banked_reads(out);
    return check_bounds(kernel, out, error);
}

static bool never_falls_through(const WgInstruction *in) {
    return (in->opcode == WG_OP_EXIT || in->opcode == WG_OP_BRA) && in->guard.index == WG_PT &&
           !in->guard.invert && in->condition_count == 0 && in->modifiers.flags == 0;
}

/* Only padding may follow the last EXIT or BRA, and no branch may lead into it. */
static WgStatus check_end(const WgKernelListing *kernel, const WgInstruction *code,
                          WgError *error) {
    size_t end = kernel->line_count;
    while (end > 0 && code[end - 1].opcode == WG_OP_NOP) {
        end--;
    }
    bool closed = end > 0 && never_falls_through(&code[end - 1]);
    for (size_t i = 0; i < end; i++) {
        closed = closed && code[i].target < end;
    }
    return closed ? WG_OK
                  : WG_FAIL(error, WG_BAD_INPUT,
                            "kernel %s can run off the end of its code; is the listing cut short?",
                            kernel->name);
}

WgStatus wg_decode(const WgKernelListing *kernel, WgVectors vectors, WgInstruction *code,
                   WgError *error) {
    for (uint32_t i = 0; i < kernel->line_count; i++) {
        if (decode_line(kernel, &kernel->lines[i], &code[i], error) != WG_OK) {
            char place[WG_TEXT_SIZE];
            wg_describe_line(kernel, i, place, sizeof place);
            wg_error_prefix(error, "kernel %s, %s", kernel->name, place);
            return WG_BAD_INPUT;
        }
        code[i].handler = wg_opcodes[code[i].opcode].handlers[vectors];
    }
    return check_end(kernel, code, error);
}
