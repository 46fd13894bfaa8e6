#include "sim/isa/decode.h"

#include "sim/api/occupancy.h"
#include "sim/isa/arithmetic_form.h"
#include "sim/isa/binding.h"
#include "sim/isa/execution.h"
#include "sim/isa/matrix_decode.h"
#include "sim/isa/quick.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 16, CONTROL_SHIFT = 41 };

/* About as many instructions as a warp issues in an epoch of a full SM. */
enum { COMING_INSTRUCTIONS = 12 };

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

static bool apply_word(const char *word, WgInstruction *out) {
    if (!lists_word(wg_opcodes[out->opcode].modifiers, word)) {
        return wg_apply_matrix_shape(word, out);
    }
    if (wg_is_matrix(out)) {
        return wg_apply_matrix_modifier(word, out);
    }
    return (out->opcode >= WG_OP_S2R && wg_apply_system_modifier(word, &out->system)) ||
           wg_apply_modifier(word, &out->modifiers);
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
        if (!apply_word(word, out)) {
            return WG_FAIL(error, WG_BAD_INPUT, "the model does not know the modifier .%s of %s",
                           word, name);
        }
    }
    return WG_OK;
}

uint32_t wg_result_words(const WgInstruction *in) {
    if (wg_is_matrix(in)) {
        return wg_matrix_result_words(&in->matrix);
    }
    switch (in->opcode) {
    case WG_OP_CS2R:
    case WG_OP_CS2UR:
        return in->modifiers.types[0] == WG_TYPE_U32 ? 1 : 2;
    case WG_OP_LEPC:
        return 2;
    case WG_OP_TEX:
    case WG_OP_TLD:
    case WG_OP_TLD4:
        return WG_MIN(wg_count_lanes(in->sources[WG_TEXTURE_CHANNELS].value), 2);
    default:
        return in->opcode < WG_OP_S2R ? wg_arithmetic_result_words(in)
                                      : (uint32_t)wg_divide_up(in->system.bytes, 4);
    }
}

static bool is_read(const WgInstruction *in, uint32_t index) {
    bool is = false;
    for (uint32_t i = 0; i < in->read_count; i++) {
        is |= in->reads[i].index == index;
    }
    return is;
}

/* Only fixed-latency arithmetic goes through the reuse cache. */
static void list_banked_reads(WgInstruction *in) {
    for (uint32_t i = 0; in->pipe <= WG_PIPE_FP64 && i < WG_BANKED_SOURCES; i++) {
        const WgOperand *source = &in->sources[i];
        const uint8_t position = (uint8_t)(in->pipe == WG_PIPE_FP64 ? WG_BANKED_SOURCES + i : i);
        for (uint32_t word = 0; source->kind == WG_REGISTER && word < wg_source_words(in, i);
             word++) {
            if (!is_read(in, source->index + word)) {
                in->reads[in->read_count++] =
                    (WgBankedRead){(uint8_t)(source->index + word), position, source->reuse};
            }
        }
    }
}

void wg_note_banks(WgInstruction *in) {
    for (const WgBankedRead *read = in->reads; read < in->reads + in->read_count; read++) {
        in->bank_turns[read->index % 2]++;
        in->reuse_places |=
            (uint16_t)(1U << wg_reuse_place(read) | (read->reuse ? WG_KEEPS_OPERAND : 0));
    }
}

static void count_bank_turns(WgInstruction *in, const WgOperand *operand, uint32_t words) {
    for (uint32_t word = 0; operand->kind == WG_REGISTER && word < words; word++) {
        in->bank_turns[(operand->index + word) % 2]++;
    }
}

static void count_reads_of_access(WgInstruction *in) {
    count_bank_turns(in, &in->address.lane_base, in->address.wide ? 2 : 1);
    for (uint32_t i = 0; i < in->source_count; i++) {
        count_bank_turns(in, &in->sources[i], WG_MAX(in->system.bytes / 4U, 1));
    }
}

/* Of an instruction whose latency varies. Its result's write is booked along with its reads. */
static void count_late_turns(WgInstruction *in) {
    if (in->effect == WG_EFFECT_ACCESS) {
        count_reads_of_access(in);
        in->registers_sent = (uint8_t)(in->bank_turns[0] + in->bank_turns[1]);
    } else if (in->pipe == WG_PIPE_SFU || in->effect == WG_EFFECT_SHUFFLE) {
        count_bank_turns(in, &in->sources[0], 1);
    } else if (in->effect == WG_EFFECT_CONSTANT) {
        count_bank_turns(in, &in->address.lane_base, 1);
    }
    if (in->pipe == WG_PIPE_SFU || in->pipe >= WG_PIPE_CONTROL) {
        count_bank_turns(in, &in->destination, 1);
    }
}

/* Places that are left over repeat the first. */
static void list_rows(WgInstruction *in) {
    const WgOperand *operands[] = {&in->address.lane_base, &in->sources[0], &in->sources[1],
                                   &in->sources[2], &in->destination};
    uint8_t rows[WG_HINTED_ROWS] = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < WG_COUNT(operands); i++) {
        const uint32_t words = i == 0 && in->address.wide ? 2 : 1;
        for (uint32_t word = 0; operands[i]->kind == WG_REGISTER && word < words; word++) {
            const uint8_t row = (uint8_t)(operands[i]->index + word);
            if (count < WG_HINTED_ROWS && memchr(rows, row, count) == NULL) {
                rows[count++] = row;
            }
        }
    }
    for (uint32_t i = 0; i < WG_HINTED_ROWS; i++) {
        in->rows[i] = (uint16_t)(rows[i < count ? i : 0] * sizeof(WgRow));
    }
}

static WgNeeds needs_of(const WgInstruction *in) {
    if (in->shortcut != WG_SHORTCUT_NONE) {
        return WG_NEEDS_SHORTCUT;
    }
    if (in->opcode < WG_OP_S2R && in->effect == WG_EFFECT_NONE) {
        return WG_NEEDS_LANES;
    }
    if (wg_is_plain_branch(in)) {
        return WG_NEEDS_TARGET;
    }
    return in->effect <= WG_EFFECT_SHUFFLE && !wg_reads_clock(in) ? WG_NEEDS_LAUNCH : WG_NEEDS_ALL;
}

/* What each issue would otherwise work out again. */
static void prepare_for_issue(WgInstruction *in) {
    const bool is_queued = in->pipe == WG_PIPE_MEMORY || in->pipe == WG_PIPE_SFU;
    in->needs = (uint8_t)needs_of(in);
    /* A warp that yields sits out the next cycle, even if no other is ready. */
    in->fixed_stall = (uint8_t)WG_MAX(in->control.stall, in->control.yield ? 2 : 1);
    in->throttle = in->pipe == WG_PIPE_GLOBAL ? WG_STALL_LG_THROTTLE
                   : is_queued                ? WG_STALL_MIO_THROTTLE
                                              : WG_STALL_MATH_PIPE_THROTTLE;
    in->occupies_more = in->is_slow || in->pipe == WG_PIPE_SFU;
    in->work = wg_work_of(in);
    list_banked_reads(in);
    wg_note_banks(in);
    count_late_turns(in);
    list_rows(in);
}

static WgStatus check_bounds(uint32_t registers, const WgInstruction *in, WgError *error) {
    const WgOperand *operands[] = {
        &in->destination, &in->address.lane_base, &in->sources[0], &in->sources[1],
        &in->sources[2],  &in->sources[3],        &in->sources[4], &in->other_address.lane_base};
    for (size_t i = 0; i < WG_COUNT(operands); i++) {
        if (operands[i]->kind == WG_REGISTER && operands[i]->index >= registers) {
            return WG_FAIL(error, WG_BAD_INPUT, "R%u is past the kernel's %u registers",
                           operands[i]->index, registers);
        }
    }
    WG_REQUIRE(!wg_is_matrix(in) || wg_matrix_register_end(in) <= registers, error,
               "R%u is past the kernel's %u registers", wg_matrix_register_end(in) - 1, registers);
    if (in->opcode == WG_OP_BAR && in->sources[0].value >= WG_BLOCK_BARRIERS) {
        return WG_FAIL(error, WG_BAD_INPUT, "a block has only %d barriers", WG_BLOCK_BARRIERS);
    }
    if (in->control.write_scoreboard == WG_SCOREBOARDS ||
        in->control.read_scoreboard == WG_SCOREBOARDS) {
        return WG_FAIL(error, WG_BAD_INPUT, "a warp has only %d scoreboards", WG_SCOREBOARDS);
    }
    return WG_OK;
}

/* What an offset in the instruction counts from. */
static WgAddress jump_origin(const WgInstruction *in, WgAddress own) {
    if (in->opcode == WG_OP_LEPC) {
        return own;
    }
    const bool is_relative = in->opcode == WG_OP_BRX || in->opcode == WG_OP_BRXU ||
                             (in->system.flags & WG_SYSTEM_RELATIVE) != 0;
    return is_relative ? own + WG_INSTRUCTION_BYTES : 0;
}

static void finish_system(WgInstruction *in) {
    const bool is_local = in->opcode == WG_OP_LDL || in->opcode == WG_OP_STL;
    const bool is_flat = (in->pipe == WG_PIPE_GLOBAL && !is_local) || in->opcode == WG_OP_QSPC;
    /* A global address is a pair even where the text leaves out the .64. */
    in->address.wide |= is_flat && !in->address.narrow;
    if (in->system.bytes == 0) {
        in->system.bytes = (uint8_t)wg_type_bytes(in->modifiers.types[0]);
    }
    if ((in->modifiers.flags & WG_FLAG_IF_DIVERGED) != 0 ||
        (in->system.flags & WG_SYSTEM_IF_CONVERGED) != 0) {
        in->conditions[1] = in->guard;
        in->guard = (WgPredicate){WG_PT, false};
    }
    if (in->opcode == WG_OP_CCTL && (in->system.flags & WG_SYSTEM_INVALIDATE) == 0) {
        in->effect = WG_EFFECT_SHUFFLE;
    }
    if (in->opcode == WG_OP_S2R && wg_differs_by_lane(in->sources[0].value)) {
        in->pipe = WG_PIPE_MEMORY;
    }
}

typedef struct {
    WgLinkedCode *code;
    WgPlacedListing placed;
    WgVectors vectors;
    const WgSegment *segment;
} Decoder;

static WgStatus decode_words(const Decoder *decoder, uint32_t pc, char **words, size_t count,
                             WgError *error) {
    const WgCodeLine *line = &decoder->code->joined.lines[pc];
    WgInstruction *out = &decoder->code->instructions[pc];
    const size_t first = count > 0 && words[0][0] == '@';
    if (first == count || (first == 1 && !wg_parse_predicate(words[0] + 1, &out->guard))) {
        return WG_FAIL(error, WG_BAD_INPUT, "this is not an instruction");
    }
    WG_TRY(decode_mnemonic(words[first], out, error));
    const WgOpcodeInfo *opcode = &wg_opcodes[out->opcode];
    out->pipe =
        (uint8_t)((out->modifiers.flags & WG_FLAG_OTHER_PIPE) != 0 ? WG_PIPE_FP32 : opcode->pipe);
    out->is_slow =
        out->opcode == WG_OP_IMAD && (out->modifiers.flags & (WG_FLAG_WIDE | WG_FLAG_HIGH)) != 0;
    out->effect = (uint8_t)opcode->effect;
    out->handler = opcode->handlers[decoder->vectors];
    out->code_address =
        jump_origin(out, decoder->segment->address +
                             (uint64_t)(pc - decoder->segment->first) * WG_INSTRUCTION_BYTES);

    const WgOperandTexts texts = {decoder->code, line->encoding, words + first + 1,
                                  count - first - 1};
    bool reads_constant = false;
    WG_TRY(wg_bind_operands(&texts, out, &reads_constant, error));
    if (out->opcode < WG_OP_S2R) {
        WG_TRY(wg_arithmetic_finish(out, error));
    } else if (wg_is_matrix(out)) {
        WG_TRY(wg_matrix_finish(out, decoder->vectors, error));
    } else {
        finish_system(out);
    }
    wg_quicken(out, decoder->vectors);
    if (reads_constant) {
        out->shortcut = WG_SHORTCUT_NONE;
        out->with_constant = out->handler;
        out->handler = wg_run_with_constant;
        out->effect = out->effect == WG_EFFECT_NONE ? WG_EFFECT_UNIFORM_CONSTANT : out->effect;
    }
    prepare_for_issue(out);
    return WG_OK;
}

static WgStatus decode_line(const Decoder *decoder, uint32_t pc, WgError *error) {
    const WgCodeLine *line = &decoder->code->joined.lines[pc];
    const WgPredicate never = {WG_PT, true};
    WgInstruction *out = &decoder->code->instructions[pc];
    *out = (WgInstruction){.control = decode_control(line->encoding[1]),
                           .guard = {WG_PT, false},
                           .predicate_results = {WG_PT, WG_PT}};
    for (size_t i = 0; i < WG_COUNT(out->conditions); i++) {
        out->conditions[i] = never;
    }
    char text[WG_TEXT_SIZE], *words[MAX_WORDS], *rest;
    size_t count = 0;
    WG_TRY(wg_resolve_symbols(decoder->placed, decoder->segment, line->text, text, error));
    for (char *word = strtok_r(text, ", \t", &rest); word != NULL && count < MAX_WORDS;
         word = strtok_r(NULL, ", \t", &rest)) {
        words[count++] = word;
    }
    WG_TRY(decode_words(decoder, pc, words, count, error));
    WG_REQUIRE(out->opcode != WG_OP_SERVICE || decoder->segment->function == NULL, error,
               "the model does not know the opcode SERVICE");
    const WgStatus status = check_bounds(wg_most_registers(decoder->code), out, error);
    if (status != WG_OK && decoder->segment->first > 0 && decoder->segment->function != NULL) {
        /* The linker gave the kernel enough registers for every function that it may call. */
        *out = (WgInstruction){.handler = wg_opcodes[WG_OP_BPT].handlers[decoder->vectors],
                               .opcode = WG_OP_BPT,
                               .pipe = WG_PIPE_CONTROL,
                               .control = out->control,
                               .guard = {WG_PT, false}};
        prepare_for_issue(out);
        return WG_OK;
    }
    return status;
}

static bool never_falls_through(const WgInstruction *in) {
    const bool leaves = in->opcode == WG_OP_EXIT || in->opcode == WG_OP_BRA ||
                        in->opcode == WG_OP_RET || in->opcode == WG_OP_BPT;
    return leaves && in->guard.index == WG_PT && !in->guard.invert && in->condition_count == 0 &&
           in->modifiers.flags == 0 && (in->system.flags & WG_SYSTEM_IF_CONVERGED) == 0;
}

/* Only padding may follow a function's last jump, and nothing may lead into it. */
static WgStatus close_segment(WgLinkedCode *code, WgSegment *segment, WgError *error) {
    const WgInstruction *first = &code->instructions[segment->first];
    const uint32_t padded_end = segment->first + segment->count;
    while (segment->count > 0 && first[segment->count - 1].opcode == WG_OP_NOP) {
        segment->count--;
    }
    bool closed = segment->count > 0 && never_falls_through(&first[segment->count - 1]);
    for (const WgInstruction *in = first; in < first + segment->count; in++) {
        const bool jumps = in->opcode == WG_OP_BRA || in->opcode == WG_OP_CALL;
        closed &=
            !jumps || in->target < segment->first + segment->count || in->target >= padded_end;
    }
    WG_REQUIRE(closed, error,
               "kernel %s can run off the end of its code; is the listing cut short?",
               code->joined.name);
    return WG_OK;
}

/* Adds a line's failure to the list, unless the list has that cause already. */
static void list_failure(const WgKernelListing *kernel, uint32_t pc, const WgError *failure,
                         WgError *list) {
    const WgError earlier = *list;
    if (strstr(earlier.message, failure->message) != NULL) {
        return;
    }
    char place[WG_TEXT_SIZE];
    wg_describe_line(kernel, pc, place, sizeof place);
    wg_error_set(list, "%s%s%s: %s", earlier.message, earlier.message[0] != '\0' ? "; " : "", place,
                 failure->message);
}

/* A listing gives the registers that a warp starts with, and code may come before its USETMAXREG.
 */
static uint32_t pooled_registers(const WgKernelListing *kernel) {
    static const char mark[] = "TRY_ALLOC.CTAPOOL";
    uint64_t most = 0;
    for (size_t pc = 0; pc < kernel->line_count; pc++) {
        const char *found = strstr(kernel->lines[pc].text, mark);
        const char *count = found != NULL ? strchr(found, ',') : NULL;
        most = WG_MAX(most, count != NULL ? strtoull(count + 1, NULL, 0) : 0);
    }
    return (uint32_t)WG_MIN(most, WG_MAX_THREAD_REGISTERS);
}

static uint64_t low_rows(uint32_t first, uint32_t count) {
    return first < 64 ? ((UINT64_C(1) << WG_MIN(count, WG_WIDEST_OPERAND)) - 1) << first : 0;
}

static void list_coming_rows(WgInstruction *instructions, size_t count) {
    for (size_t pc = 0; pc < count; pc++) {
        const WgInstruction *in = &instructions[pc];
        uint64_t rows = in->destination.kind == WG_REGISTER
                            ? low_rows(in->destination.index, wg_result_words(in))
                            : 0;
        for (uint32_t i = 0; i < WG_HINTED_ROWS; i++) {
            rows |= low_rows(in->rows[i] / sizeof(WgRow), in->rows[i] != 0); /* 0 is also none */
        }
        for (size_t back = 0; back < COMING_INSTRUCTIONS && back <= pc; back++) {
            instructions[pc - back].coming_rows |= rows;
        }
    }
}

static void sum_up(WgInstruction *instructions, size_t count) {
    for (WgInstruction *in = instructions; in + 1 < instructions + count; in++) {
        in[1].common_before = in->common_before + in->work.common;
        in[1].rare_before = in->rare_before + in->work.rare;
        in[1].clock_before = in->clock_before + wg_untimed_cycles(in);
    }
}

static bool may_poll(const WgLinkedCode *code) {
    bool polls = false;
    for (size_t pc = 0; pc < code->joined.line_count; pc++) {
        const WgInstruction *in = &code->instructions[pc];
        polls |= wg_reads_clock(in) || (in->system.flags & WG_SYSTEM_STRONG) != 0;
    }
    return polls;
}

static bool is_synchronous(const WgLinkedCode *code) {
    const uint32_t simple = ((1U << (WG_EFFECT_MATRIX_ACCESS + 1)) - 1) | 1U << WG_EFFECT_FLOW |
                            1U << WG_EFFECT_SLEEP | 1U << WG_EFFECT_BARRIER |
                            1U << WG_EFFECT_FENCE | 1U << WG_EFFECT_INVALIDATE_L1;
    uint32_t effects = 0;
    for (size_t pc = 0; pc < code->joined.line_count; pc++) {
        effects |= 1U << code->instructions[pc].effect;
    }
    return (effects & ~simple) == 0;
}

WgStatus wg_decode(WgLinkedCode *code, WgPlacedListing placed, WgVectors vectors, WgError *error) {
    /* The one past the end holds only sums. */
    code->instructions = calloc(code->joined.line_count + 1, sizeof *code->instructions);
    if (code->instructions == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    code->pooled_registers = pooled_registers(&code->joined);
    WgError list = {0}, failure;
    for (size_t i = 0; i < code->segment_count; i++) {
        const Decoder decoder = {code, placed, vectors, &code->segments[i]};
        for (uint32_t line = 0; line < decoder.segment->count; line++) {
            if (decode_line(&decoder, decoder.segment->first + line, &failure) != WG_OK) {
                list_failure(&code->joined, decoder.segment->first + line, &failure, &list);
            }
        }
    }
    if (list.message[0] != '\0') {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_UNSUPPORTED, "kernel %.200s, %s",
                          code->joined.name, list.message);
    }
    for (size_t i = 0; i < code->segment_count; i++) {
        WG_TRY(close_segment(code, &code->segments[i], error));
    }
    list_coming_rows(code->instructions, code->joined.line_count);
    sum_up(code->instructions, code->joined.line_count + 1);
    code->is_synchronous = is_synchronous(code);
    code->may_poll = may_poll(code);
    for (WgInstruction *in = code->instructions; in < code->instructions + code->joined.line_count;
         in++) {
        in->is_unobserved = in->needs == WG_NEEDS_LANES && in->opcode != WG_OP_VOTE &&
                            in->opcode != WG_OP_VOTEU &&
                            (code->is_synchronous || in->control.wait_mask == 0);
    }
    return WG_OK;
}
