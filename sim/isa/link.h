/* A kernel joined with the device functions that it can call, and the addresses of symbols.
 *
 * Code lies in no memory that a kernel can read. Its addresses only have to lead back to it. */
#ifndef WG_ISA_LINK_H
#define WG_ISA_LINK_H

#include "sim/isa/instruction.h"
#include "sim/isa/listing.h"

/* The functions that a driver supplies, and the model runs itself. Those of runtime_calls.h are
 * numbered after them. */
#define WG_SERVICES(X) \
    X(PRINT, "vprintf") X(ASSERT, "__assertfail") X(MALLOC, "malloc") X(FREE, "free")

#define WG_SERVICE_ID(id, name) WG_SERVICE_##id,
typedef enum { WG_SERVICES(WG_SERVICE_ID) WG_SERVICE_COUNT } WgService;
#undef WG_SERVICE_ID

enum { WG_NO_PC = INT32_MAX };

/* A listing whose data has been given a place. */
typedef struct {
    const WgListing *listing;
    const WgAddress *section_addresses;
} WgPlacedListing;

typedef struct {
    const WgKernelListing *function; /* NULL for a service */
    WgAddress address;
    uint32_t first, count; /* of its instructions in the joined code */
} WgSegment;

typedef struct {
    WgKernelListing joined; /* the kernel with all of the lines, its own first, and no labels */
    size_t segment_count;
    WgSegment *segments;
    WgInstruction *instructions; /* one for each line, once decoded */
    uint32_t pooled_registers;   /* the most that setmaxnreg gives a warp; 0 without it */
    bool is_synchronous;         /* it has no asynchronous work, call out or cluster barrier */
    bool may_poll;               /* it reads a clock, or has a volatile or stronger access */
} WgLinkedCode;

static inline uint32_t wg_most_registers(const WgLinkedCode *code) {
    return WG_MAX(code->joined.registers, code->pooled_registers);
}

/* The caller frees the code whatever the status. */
WgStatus wg_link(WgLinkedCode *code, const WgListing *listing, const WgKernelListing *kernel,
                 WgError *error);
void wg_linked_free(WgLinkedCode *code);

/* The address of a variable, function or service; 0 if the module has no such symbol. */
WgAddress wg_symbol_address(WgPlacedListing placed, const char *name, size_t length);

/* The function that starts at a code address, or NULL. */
const WgKernelListing *wg_function_at(const WgListing *listing, WgAddress address);

/* Which service the SERVICE instruction at `pc` stands for, by its place. */
uint32_t wg_linked_service(const WgLinkedCode *code, uint32_t pc);

/* The instruction at a code address, or WG_NO_PC. */
uint32_t wg_linked_pc(const WgLinkedCode *code, WgAddress address);

/* Copies a line of `segment` with its symbols as numbers: a code address follows a backquote. */
WgStatus wg_resolve_symbols(WgPlacedListing placed, const WgSegment *segment, const char *text,
                            char resolved[WG_TEXT_SIZE], WgError *error);

#endif
