/* A decoded instruction: all that executing and timing it need, with no text left to parse. */
#ifndef WG_ISA_INSTRUCTION_H
#define WG_ISA_INSTRUCTION_H

#include "sim/api/base.h"
#include "sim/isa/matrix_form.h"
#include "sim/isa/modifiers.h"
#include "sim/isa/operand.h"
#include "sim/isa/system_modifiers.h"
#include "sim/isa/work.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    WG_SCOREBOARDS = 6,
    WG_NO_SCOREBOARD = 7,
    WG_INSTRUCTION_BYTES = 16,
    WG_CONVERGENCE_BARRIERS = 16,
    WG_WIDEST_OPERAND = 4, /* registers */
    WG_MAX_SOURCES = 5,
    WG_MAX_BANKED_READS = 6,
    WG_HINTED_ROWS = 4,
};

// clang-format off
#define WG_SPECIAL_REGISTERS(X) \
    X(ZERO, "SRZ") \
    X(TID_X, "SR_TID.X") \
    X(TID_Y, "SR_TID.Y") \
    X(TID_Z, "SR_TID.Z") \
    X(CTAID_X, "SR_CTAID.X") \
    X(CTAID_Y, "SR_CTAID.Y") \
    X(CTAID_Z, "SR_CTAID.Z") \
    X(LANE, "SR_LANEID") \
    X(EQ_MASK, "SR_EQMASK") \
    X(LT_MASK, "SR_LTMASK") \
    X(LE_MASK, "SR_LEMASK") \
    X(GT_MASK, "SR_GTMASK") \
    X(GE_MASK, "SR_GEMASK") \
    X(SM, "SR_VIRTUALSMID") \
    X(VIRTUAL_ID, "SR_VIRTID") \
    X(VIRTUAL_LIMITS, "SR_VIRTCFG") \
    X(CLOCK, "SR_CLOCKLO") \
    X(CLOCK_HIGH, "SR_CLOCKHI") \
    X(TIMER, "SR_GLOBALTIMERLO") \
    X(TIMER_HIGH, "SR_GLOBALTIMERHI") \
    X(SHARED_SIZE, "SR_SMEMSZ") \
    X(STACK_BOTTOM, "SR_LMEMHIOFF") \
    X(LAUNCH_VARIANT, "SR_CgaSize") \
    X(CLUSTER_RANK, "SR_CgaCtaId") \
    X(SAVED_PC, "Rpc.LO") \
    X(SAVED_PC_HIGH, "Rpc.HI") \
    X(SHARED_WINDOW, "SR_SWINHI")
// clang-format on

#define WG_SPECIAL_ID(id, name) WG_SPECIAL_##id,
typedef enum { WG_SPECIAL_REGISTERS(WG_SPECIAL_ID) WG_SPECIAL_COUNT } WgSpecial;
#undef WG_SPECIAL_ID

static inline bool wg_differs_by_lane(WgSpecial special) {
    return (special >= WG_SPECIAL_TID_X && special <= WG_SPECIAL_TID_Z) ||
           (special >= WG_SPECIAL_LANE && special <= WG_SPECIAL_GE_MASK);
}

/* A memory or constant address: the sum of its parts. */
typedef struct {
    WgOperand lane_base, uniform_base;
    bool wide, narrow; /* the lane base is written as a register pair, or as one register */
    uint8_t shift;     /* of the lane base */
    uint8_t bank;      /* of a constant */
    int32_t offset;
} WgAddressOperand;

/* Where an instruction issues. MEMORY and GLOBAL share one queue to the load/store unit. */
// clang-format off
#define WG_PIPES(X) \
    X(INT32, "INT32") \
    X(IMAD, "IMAD") \
    X(FP32, "FP32") \
    X(FP64, "FP64") \
    X(SFU, "SFU") \
    X(TENSOR, "tensor") \
    X(UNIFORM, "uniform") \
    X(CONTROL, "control") \
    X(MEMORY, "shared") \
    X(GLOBAL, "global")
// clang-format on

#define WG_PIPE_ID(id, name) WG_PIPE_##id,
typedef enum { WG_PIPES(WG_PIPE_ID) WG_PIPE_COUNT } WgPipe;
#undef WG_PIPE_ID

/* What the chip must do once an instruction's handler has run. */
typedef enum {
    WG_EFFECT_NONE,
    WG_EFFECT_SPECIAL,          /* a special register was read */
    WG_EFFECT_CONSTANT,         /* the constant cache was read, behind a scoreboard */
    WG_EFFECT_UNIFORM_CONSTANT, /* the same without one, so a miss holds the warp */
    WG_EFFECT_SHUFFLE,
    WG_EFFECT_ACCESS,  /* the handler described a memory access */
    WG_EFFECT_TEXTURE, /* the handler sampled a texture, and left its texels' addresses */
    WG_EFFECT_MATRIX,
    WG_EFFECT_MATRIX_ACCESS, /* an access in which each lane names a row of a tile */
    WG_EFFECT_GROUP_MATRIX,  /* to be run once all of the warpgroup has reached it */
    WG_EFFECT_GROUP_WAIT,
    WG_EFFECT_FLOW, /* the handler chose the next PC itself */
    WG_EFFECT_SLEEP,
    WG_EFFECT_SERVICE, /* a call of a function that the driver supplies */
    WG_EFFECT_BARRIER,
    WG_EFFECT_CLUSTER_ARRIVE,
    WG_EFFECT_CLUSTER_WAIT,
    WG_EFFECT_LET_GO,      /* the grid's programmatic dependents may start */
    WG_EFFECT_AWAIT_GRIDS, /* those that its own is such a dependent of */
    WG_EFFECT_FENCE,
    WG_EFFECT_AWAIT_GROUPS, /* of copies: its sources are a scoreboard, and how many may be left */
    WG_EFFECT_COPY,         /* cp.async, or something that follows its copies */
    WG_EFFECT_MBARRIER,     /* the handler described an access that checks or signals one */
    WG_EFFECT_INVALIDATE_L1,
    WG_EFFECT_BULK_COPY,
    WG_EFFECT_BULK_CONTROL, /* a commit, or a word to the cache of tensor maps */
    WG_EFFECT_REGISTER_POOL,
} WgEffect;

/* What running an instruction takes, from the least. */
typedef enum {
    WG_NEEDS_LANES,    /* it computes from registers into registers */
    WG_NEEDS_SHORTCUT, /* or else all */
    WG_NEEDS_LAUNCH,   /* it also reads the warp's place or a constant, and may trap */
    WG_NEEDS_TARGET,   /* a plain branch, which needs no more if the active lanes agree */
    WG_NEEDS_ALL,
} WgNeeds;

/* A plain load or store of whole words, which the chip may perform without its handler. */
typedef enum {
    WG_SHORTCUT_NONE,
    WG_SHORTCUT_SHARED_LOAD,
    WG_SHORTCUT_SHARED_STORE,
    WG_SHORTCUT_GLOBAL_LOAD,
    WG_SHORTCUT_GLOBAL_STORE,
} WgShortcut;

typedef struct {
    uint8_t stall;
    bool yield;
    uint8_t write_scoreboard, read_scoreboard;
    uint8_t wait_mask;
} WgControl;

/* One register that an instruction reads through the register file's banks. */
typedef struct {
    uint8_t index;
    uint8_t position; /* FP64 has a set of its own, after the other pipes' */
    bool reuse;
} WgBankedRead;

/* Where the reuse cache would keep it, if there are two banks. The last place is no real one. */
enum {
    WG_BANKED_SOURCES = 3,
    WG_OPERAND_POSITIONS = 2 * WG_BANKED_SOURCES,
    WG_KEEPS_OPERAND = 1 << 2 * WG_OPERAND_POSITIONS
};

WG_INLINE uint32_t wg_reuse_place(const WgBankedRead *read) {
    return 2U * read->position + read->index % 2U;
}

typedef struct WgExecution WgExecution;
typedef void (*WgHandler)(WgExecution *execution);

/* What each issue uses comes first. */
struct WgInstruction {
    WgHandler handler;
    WgPackedWork work;
    uint8_t opcode;     /* a WgOpcode */
    uint8_t pipe;       /* a WgPipe */
    uint8_t effect;     /* a WgEffect */
    uint8_t shortcut;   /* a WgShortcut */
    uint8_t needs;      /* a WgNeeds */
    bool is_slow;       /* it takes two turns of its pipe, and the dispatcher for about as long */
    bool occupies_more; /* than its pipe and the banks, as it issues */
    WgControl control;
    uint16_t rows[WG_HINTED_ROWS]; /* the offsets of registers that it uses, to fetch ahead */
    WgPredicate guard;
    uint8_t fixed_stall;    /* from its issue to the warp's next */
    uint8_t throttle;       /* the WgStall that a wait for its pipe is */
    uint8_t bank_turns[2];  /* for even and odd registers: its reads, and a late result's write */
    uint8_t registers_sent; /* to the load/store unit */
    uint16_t reuse_places;  /* a set of those that it reads */
    bool is_unobserved; /* each lane computes by itself, and it waits for no asynchronous work */
    uint8_t read_count;
    WgBankedRead reads[WG_MAX_BANKED_READS];

    uint64_t coming_rows; /* the set of low registers that it and the next few use */
    WgModifiers modifiers;
    WgOperand destination;
    uint8_t predicate_results[2]; /* WG_PT where there is none */
    WgOperand sources[WG_MAX_SOURCES];
    WgPredicate conditions[3];
    uint8_t source_count, condition_count;
    WgAddressOperand address;
    uint32_t target; /* a label, as an instruction's index */

    WgSystemModifiers system;
    WgMatrixForm matrix;

    /* Sums over the instructions before it, whose differences are those of any straight run. */
    uint64_t common_before, rare_before, clock_before;

    WgAddress code_address;         /* that a computed jump adds its register to */
    WgAddressOperand other_address; /* where a copy goes */
    WgHandler
        with_constant; /* the opcode's own handler, where `handler` first fetches a constant */
};

/* What it adds to its warp's clock in a functional run. */
WG_INLINE uint32_t wg_untimed_cycles(const WgInstruction *in) {
    return in->control.stall + 1U;
}

#endif
