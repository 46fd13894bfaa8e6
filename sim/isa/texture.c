/* Texture and surface instructions: finding their operands, and handing out their results. */
#include "sim/isa/binding.h"
#include "sim/isa/lanes.h"
#include "sim/isa/sampler.h"

enum { MOST_ARGUMENTS = 6 };

/* NULL, with a trap set, unless the handle names a live object of that kind. */
static const WgBoundTexture *look_up(WgExecution *run, uint32_t handle, bool is_surface) {
    const WgEnvironment *environment = run->environment;
    const WgBoundTexture *found =
        handle - 1 < environment->texture_count ? &environment->textures[handle - 1] : NULL;
    if (found == NULL || found->texels == NULL || found->about.is_surface != is_surface) {
        run->trap = WG_TRAP_TEXTURE;
        return NULL;
    }
    return found;
}

static uint32_t lane_word(const WgExecution *run, const WgOperand *operand, uint32_t word,
                          uint32_t lane) {
    return operand->kind == WG_REGISTER ? run->warp->registers[operand->index + word][lane] : 0;
}

/* A handle that is an operand of its own: a register, or the number of a word in a constant bank.
 */
static uint32_t named_handle(const WgExecution *run, uint32_t lane) {
    const WgInstruction *in = run->instruction;
    const WgOperand *handle = &in->sources[WG_TEXTURE_HANDLE];
    if (handle->kind == WG_IMMEDIATE) {
        uint32_t word = 0;
        wg_constant_read(&run->environment->constants, in->address.bank, 4 * in->target, 4, &word);
        return word;
    }
    return handle->kind == WG_UNIFORM ? run->warp->uniforms[handle->index]
                                      : lane_word(run, handle, 0, lane);
}

static bool passes_handle(const WgInstruction *in) {
    return in->sources[WG_TEXTURE_HANDLE].kind == WG_IMMEDIATE && in->target == 0 &&
           in->address.bank == 0;
}

static uint32_t position_words(const WgInstruction *in) {
    const uint32_t shape = in->system.shape;
    return (shape & WG_SHAPE_AXES) + ((shape & WG_SHAPE_LAYERED) != 0 ? 1U : 0U);
}

/* In order: the layer, the coordinates, the handle and the level, as far as it has them. */
static void read_arguments(const WgExecution *run, uint32_t lane,
                           uint32_t arguments[MOST_ARGUMENTS]) {
    const WgInstruction *in = run->instruction;
    const uint32_t count =
        position_words(in) + passes_handle(in) + ((in->system.flags & WG_SYSTEM_LEVEL) != 0);
    const uint32_t in_first = (in->system.flags & WG_SYSTEM_SCATTERED) == 0 ? position_words(in)
                              : count > 2                                   ? 2
                                                                            : 1;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = i < in_first
                           ? lane_word(run, &in->sources[WG_TEXTURE_FIRST], i, lane)
                           : lane_word(run, &in->sources[WG_TEXTURE_SECOND], i - in_first, lane);
    }
}

static WgSample sample_lane(const WgInstruction *in, const WgBoundTexture *texture,
                            const uint32_t *arguments) {
    const uint32_t shape = in->system.shape;
    const uint32_t layer = (shape & WG_SHAPE_LAYERED) != 0 ? *arguments++ & 0xffff : 0;
    float at[3] = {0};
    int64_t texel[3] = {0, 0, layer};
    for (uint32_t axis = 0; axis < (shape & WG_SHAPE_AXES); axis++) {
        memcpy(&at[axis], &arguments[axis], sizeof at[axis]);
        texel[axis] = (int32_t)arguments[axis];
    }
    if (in->opcode == WG_OP_TLD4) {
        const char letter = in->system.letter;
        return wg_gather(texture, at,
                         letter == 'G'   ? 1
                         : letter == 'B' ? 2
                         : letter == 'A' ? 3
                                         : 0);
    }
    return in->opcode == WG_OP_TLD ? wg_fetch(texture, texel)
                                   : wg_sample(texture, shape, at, layer);
}

/* The first two channels that it asks for go to one pair of registers, the rest to another. */
static void hand_out(const WgExecution *run, uint32_t lane, const WgSample *sample) {
    const WgInstruction *in = run->instruction;
    uint32_t given = 0;
    WG_FOR_BITS_IN(channel, in->sources[WG_TEXTURE_CHANNELS].value & 0xf) {
        const WgOperand *pair =
            given < 2 ? &in->destination : &in->sources[WG_TEXTURE_UPPER_RESULT];
        if (pair->kind == WG_REGISTER) {
            run->warp->registers[pair->index + given % 2][lane] = sample->channels[channel];
        }
        given++;
    }
}

static void sample_all(WgExecution *run) {
    const WgInstruction *in = run->instruction;
    wg_access_begin(run, WG_LOAD);
    run->access.space = WG_SPACE_GLOBAL;
    memset(run->access.addresses, 0, sizeof run->access.addresses);
    WG_FOR_BITS_IN(lane, run->lanes) {
        uint32_t arguments[MOST_ARGUMENTS] = {0};
        read_arguments(run, lane, arguments);
        const WgBoundTexture *texture = look_up(
            run, passes_handle(in) ? arguments[position_words(in)] : named_handle(run, lane),
            false);
        if (texture == NULL) {
            return;
        }
        const WgSample sample = sample_lane(in, texture, arguments);
        hand_out(run, lane, &sample);
        run->access.addresses[lane] = sample.address;
    }
}

WG_HANDLER(sample) {
    sample_all(run);
}

/* Clamps the lane's position, whose x counts bytes, and says whether it was inside. */
static bool place_on_surface(const WgExecution *run, const WgTexture *surface, uint32_t lane,
                             WgAddress *address) {
    const WgInstruction *in = run->instruction;
    const WgDim3 counts = wg_texel_counts(&surface->texels);
    const int64_t row_bytes = (int64_t)counts.x * wg_texel_bytes(&surface->texels);
    const int64_t last[] = {row_bytes - in->system.bytes, counts.y - 1, counts.z - 1};
    int64_t at[3] = {0};
    bool is_inside = true;
    for (uint32_t word = 0; word < position_words(in); word++) {
        const uint32_t axis = word < (in->system.shape & WG_SHAPE_AXES) ? word : 2;
        const int64_t wanted = (int32_t)lane_word(run, &in->address.lane_base, word, lane);
        at[axis] = WG_MAX(0, WG_MIN(wanted, last[axis]));
        is_inside &= at[axis] == wanted;
    }
    *address =
        surface->address + (uint64_t)(at[2] * counts.y + at[1]) * surface->pitch + (uint64_t)at[0];
    return is_inside;
}

/* A surface is an array in global memory, so its access becomes an ordinary one. */
static void access_surface(WgExecution *run, WgAccessKind kind) {
    WgAccess *access = &run->access;
    const uint32_t flags = run->instruction->system.flags;
    wg_access_begin(run, kind);
    access->space = WG_SPACE_GLOBAL;
    memset(access->addresses, 0, sizeof access->addresses);
    WG_FOR_BITS_IN(lane, run->lanes) {
        const WgBoundTexture *surface = look_up(run, named_handle(run, lane), true);
        if (surface == NULL ||
            place_on_surface(run, &surface->about, lane, &access->addresses[lane])) {
            continue;
        }
        if ((flags & WG_SYSTEM_TRAP) != 0) {
            run->trap = WG_TRAP_SURFACE_BOUNDS;
        } else if ((flags & WG_SYSTEM_IGNORE) != 0) {
            access->lanes &= ~wg_lane_bit[lane];
            for (uint32_t word = 0; access->result != NULL && 4 * word < access->bytes; word++) {
                access->result[word][lane] = 0;
            }
        }
    }
}

WG_HANDLER(load_surface) {
    access_surface(run, WG_LOAD);
}

WG_HANDLER(store_surface) {
    access_surface(run, WG_STORE);
}
