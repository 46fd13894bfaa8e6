#include "sim/isa/lanes.h"

WG_INLINE WgSpace space_of(const WgInstruction *in) {
    if (in->opcode == WG_OP_LD || in->opcode == WG_OP_ST) {
        return WG_SPACE_GENERIC;
    }
    return in->pipe == WG_PIPE_GLOBAL ? WG_SPACE_GLOBAL : WG_SPACE_SHARED;
}

WG_INLINE void compute_addresses(const WgWarp *warp, const WgAddressOperand *operand,
                                 WgAccess *access) {
    const bool is_shared = access->space == WG_SPACE_SHARED;
    uint64_t common = (uint64_t)(int64_t)operand->offset;
    if (operand->uniform_base.kind == WG_UNIFORM) {
        const uint32_t *uniform = &warp->uniforms[operand->uniform_base.index];
        common += is_shared ? uniform[0] : (uint64_t)uniform[1] << 32 | uniform[0];
    }
    uint64_t bases[WG_LANES];
    if (operand->wide) {
        wg_read_pair(warp, &operand->lane_base, bases);
    } else {
        WgRow scratch;
        const uint32_t *base = wg_read_word(warp, &operand->lane_base, 0, scratch);
        WG_EACH_LANE {
            bases[lane] = base[lane];
        }
    }
    const uint64_t address_bits = is_shared ? UINT32_MAX : UINT64_MAX;
    WG_EACH_LANE {
        access->addresses[lane] = (bases[lane] + common) & address_bits;
    }
}

WG_INLINE void describe(WgExecution *run, WgAccessKind kind) {
    const WgInstruction *in = run->instruction;
    WgAccess *access = &run->access;
    access->kind = kind;
    access->space = space_of(in);
    access->type = in->modifiers.types[0];
    access->function = in->modifiers.function;
    access->bypasses_l1 = wg_flag(in, WG_FLAG_DEVICE_SCOPE);
    access->lanes = run->lanes;
    access->result =
        in->destination.kind == WG_REGISTER ? &run->warp->registers[in->destination.index] : NULL;
    compute_addresses(run->warp, &in->address, access);
}

WG_INLINE void take_data(WgExecution *run, uint32_t source, uint32_t word, uint32_t row) {
    WgRow scratch;
    memcpy(run->access.data[row],
           wg_read_word(run->warp, &run->instruction->sources[source], word, scratch),
           sizeof(WgRow));
}

WG_HANDLER(load) {
    describe(run, WG_LOAD);
}

WG_HANDLER(store) {
    describe(run, WG_STORE);
    for (uint32_t word = 0; 4 * word < wg_type_bytes(run->access.type); word++) {
        take_data(run, 0, word, word);
    }
}

WG_HANDLER(atomic) {
    describe(run, WG_ATOMIC);
    take_data(run, 0, 0, 0);
    take_data(run, 1, 0, 1);
}

static uint32_t load_narrow(WgType type, const uint8_t *bytes) {
    const uint32_t size = wg_type_bytes(type);
    const uint32_t value = size == 1 ? bytes[0] : (uint32_t)bytes[1] << 8 | bytes[0];
    const uint32_t sign = type == WG_TYPE_S8 || type == WG_TYPE_S16 ? 1U << (8 * size - 1) : 0;
    return (value ^ sign) - sign;
}

static void perform_load(const WgAccess *access, uint8_t *const host[WG_LANES]) {
    const size_t size = wg_type_bytes(access->type);
    if (size < 4) {
        WG_FOR_BITS_IN(lane, access->lanes) {
            access->result[0][lane] = load_narrow(access->type, host[lane]);
        }
    }
    for (size_t word = 0; word < size / 4; word++) {
        uint32_t *row = access->result[word];
        WG_FOR_BITS_IN(lane, access->lanes) {
            memcpy(&row[lane], host[lane] + 4 * word, 4);
        }
    }
}

static void perform_store(const WgAccess *access, uint8_t *const host[WG_LANES]) {
    const size_t size = wg_type_bytes(access->type);
    if (size < 4) {
        WG_FOR_BITS_IN(lane, access->lanes) {
            memcpy(host[lane], &access->data[0][lane], size);
        }
    }
    for (size_t word = 0; word < size / 4; word++) {
        WG_FOR_BITS_IN(lane, access->lanes) {
            memcpy(host[lane] + 4 * word, &access->data[word][lane], 4);
        }
    }
}

static uint32_t atomic_result(const WgAccess *access, uint32_t lane, uint32_t old) {
    const uint32_t operand = access->data[0][lane];
    if (access->function == WG_FUNCTION_COMPARE_SWAP) {
        return old == operand ? access->data[1][lane] : old;
    }
    return access->function == WG_FUNCTION_EXCHANGE
               ? operand
               : wg_combine(access->function, access->type == WG_TYPE_S32, old, operand);
}

static void perform_atomic(const WgAccess *access, uint8_t *const host[WG_LANES]) {
    WG_FOR_BITS_IN(lane, access->lanes) {
        uint32_t old;
        memcpy(&old, host[lane], sizeof old);
        const uint32_t value = atomic_result(access, lane, old);
        memcpy(host[lane], &value, sizeof value);
        if (access->result != NULL) {
            access->result[0][lane] = old;
        }
    }
}

void wg_access_perform(const WgAccess *access, uint8_t *const host[WG_LANES]) {
    if (access->kind == WG_STORE) {
        perform_store(access, host);
    } else if (access->kind == WG_ATOMIC) {
        perform_atomic(access, host);
    } else if (access->result != NULL) {
        perform_load(access, host);
    }
}
