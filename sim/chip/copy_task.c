#include "sim/chip/copy_task.h"

#include "sim/api/large_pages.h"
#include "sim/chip/device_memory.h"
#include "sim/chip/host_pages.h"
#include "sim/chip/observation.h"

#include <stdlib.h>
#include <string.h>

/* Both ends of `rows` have their first byte in `host`. A fill has no `from`. */
typedef struct {
    WgCopyTurn turn;
    WgBoxCopy rows;
    uint64_t to_span; /* from the first byte written to the last */
    uint32_t value, element_bytes;
    WgContext *receiver; /* in whose L2 the bytes are left, or NULL */
    uint8_t staged[];
} Transfer;

typedef struct {
    enum { PAGEABLE, PINNED, ON_GPU } kind;
    WgContext *owner;
} Place;

static Place place_of(const WgModelDevice *device, const WgBoxEnd *end) {
    const WgAddress address = end->kind == WG_AT_HOST ? (uintptr_t)end->host : end->address;
    const WgAllocation *allocation = wg_space_nearest(&device->global, address);
    const bool is_held = wg_allocation_holds(allocation, address, 1);
    if (end->kind == WG_AT_HOST) {
        const bool is_shared = is_held && (uintptr_t)allocation->bytes == allocation->base;
        return (Place){is_shared ? PINNED : PAGEABLE, NULL};
    }
    return is_held && allocation->owner.is_pinned
               ? (Place){PINNED, NULL}
               : (Place){ON_GPU, device->contexts[is_held ? allocation->owner.context : 0]};
}

static WgStatus resolve(const WgModelDevice *device, const WgWork *work, Transfer *transfer,
                        WgError *error) {
    WgBoxCopy *rows = &transfer->rows;
    uint64_t from_span;
    if (work->kind == WG_WORK_COPY) {
        *rows = *work->copy;
    } else {
        const WgRowFill *fill = &work->fill;
        const uint32_t size = fill->element_bytes;
        if ((size != 1 && size != 2 && size != 4) || fill->width > UINT64_MAX / size) {
            return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                              "a fill cannot have those elements; use ones of 1, 2 or 4 bytes");
        }
        *rows = (WgBoxCopy){.to = {WG_AT_DEVICE, .address = fill->to, .pitch = fill->pitch},
                            .width_bytes = fill->width * size,
                            .height = fill->height,
                            .depth = 1};
        transfer->value = fill->value;
        transfer->element_bytes = size;
    }
    WG_TRY(wg_model_resolve(device, rows, &rows->to, &transfer->to_span, error));
    return work->kind == WG_WORK_COPY
               ? wg_model_resolve(device, rows, &rows->from, &from_span, error)
               : WG_OK;
}

WgStatus wg_copy_check(const WgModelDevice *device, const WgWork *work, WgError *error) {
    Transfer transfer;
    return resolve(device, work, &transfer, error);
}

static void fill_rows(const Transfer *transfer) {
    const WgBoxCopy *rows = &transfer->rows;
    for (uint64_t y = 0; y < rows->height; y++) {
        uint8_t *row = (uint8_t *)rows->to.host + y * rows->to.pitch;
        if (transfer->element_bytes == 1) {
            memset(row, (uint8_t)transfer->value, rows->width_bytes);
            continue;
        }
        for (uint64_t x = 0; x < rows->width_bytes; x += transfer->element_bytes) {
            memcpy(row + x, &transfer->value, transfer->element_bytes);
        }
    }
}

/* A long copy is shared among the host's threads in pieces of at least this size. */
enum { PIECE_BYTES = 512 << 10, MOST_PIECES = 64 };

typedef struct {
    const Transfer *transfer;
    uint64_t piece_bytes; /* 0 if it is moved as a whole */
    uint32_t l2_parts; /* each has every so many of its shards; 0 if the lines are not left there */
} Move;

static uint64_t piece_bytes(const Transfer *transfer) {
    const WgBoxCopy *rows = &transfer->rows;
    const uintptr_t to = (uintptr_t)rows->to.host, from = (uintptr_t)rows->from.host;
    const bool is_plain = transfer->element_bytes == 0 && rows->height * rows->depth == 1 &&
                          WG_MAX(to, from) - WG_MIN(to, from) >= rows->width_bytes;
    return is_plain && rows->width_bytes > PIECE_BYTES
               ? wg_round_up(wg_divide_up(rows->width_bytes, MOST_PIECES), PIECE_BYTES)
               : 0;
}

static void leave_lines(const Move *move, uint32_t part) {
    const Transfer *transfer = move->transfer;
    uint32_t shards = 0;
    for (uint32_t shard = part; shard < WG_MAX_SHARDS; shard += move->l2_parts) {
        shards |= 1U << shard;
    }
    (transfer->element_bytes != 0 ? wg_l2_receive_fill : wg_l2_receive_copy)(
        &transfer->receiver->chip.l2, transfer->rows.to.address, transfer->to_span, shards);
}

/* The first items leave the lines in L2, and the others move the bytes. */
static void move_part(const void *context, WgPiece piece) {
    const Move *move = context;
    const Transfer *transfer = move->transfer;
    const WgBoxCopy *rows = &transfer->rows;
    if (piece.item < move->l2_parts) {
        leave_lines(move, piece.item);
    } else if (move->piece_bytes != 0) {
        const uint64_t first = (piece.item - move->l2_parts) * move->piece_bytes;
        memcpy((uint8_t *)rows->to.host + first, (const uint8_t *)rows->from.host + first,
               WG_MIN(move->piece_bytes, rows->width_bytes - first));
    } else if (transfer->element_bytes != 0) {
        fill_rows(transfer);
    } else if (rows->width_bytes > 0) {
        wg_copy_rows(rows, &rows->to, &rows->from);
    }
}

static WgStatus finish(WgModelDevice *device, WgTaskId id, WgError *error) {
    (void)error;
    const Transfer *transfer = wg_task(&device->tasks, id)->job;
    const WgBoxCopy *rows = &transfer->rows;
    wg_copy_engine_leave(device, id);
    device->disturbances++;
    wg_observe_transfer(device->tasks.observer, id, rows, WG_LOAD);
    wg_observe_transfer(device->tasks.observer, id, rows, WG_STORE);
    if (transfer->receiver != NULL &&
        rows->width_bytes * rows->height * rows->depth > transfer->to_span / 2) {
        wg_large_expect_use(rows->to.host, transfer->to_span);
    }
    Move move = {transfer, piece_bytes(transfer), 0};
    bool is_long = move.piece_bytes != 0;
    if (transfer->receiver != NULL && !device->model->options.functional) {
        WgChip *chip = &transfer->receiver->chip;
        /* Each part has to look at every line, so there are as few as make the longest shortest. */
        const uint32_t shards = chip->l2.map.shards;
        const uint64_t each = wg_divide_up(shards, is_long ? wg_crew_hands(device->crew) : 1);
        move.l2_parts = (uint32_t)wg_divide_up(shards, each);
        wg_chip_expect_transfer(chip, is_long ? device->crew : NULL, transfer->to_span);
    }
    const uint32_t pieces =
        is_long ? (uint32_t)wg_divide_up(rows->width_bytes, move.piece_bytes) : 1;
    wg_crew_do(is_long ? device->crew : NULL,
               &(WgChore){NULL, move_part, &move, move.l2_parts + pieces, move.l2_parts}, &is_long);
    return WG_OK;
}

static const WgTaskActions actions = {.start = wg_copy_engine_take, .finish = finish};

static void route_over_pcie(WgContext *context, Place to, Place from, WgTask *task,
                            WgCopyFacts *facts, WgCopyTurn *turn) {
    const WgMachine *machine = context->machine;
    const bool is_outward = to.kind != ON_GPU;
    WgGpu *gpu = (is_outward ? (from.kind == ON_GPU ? from.owner : context) : to.owner)->gpu;
    const bool is_slow = facts->is_pageable && facts->staging_ns == 0;
    const double rate = is_outward
                            ? (is_slow ? machine->copy_to_host : machine->copy_pinned_to_host)
                            : (is_slow ? machine->copy_to_device : machine->copy_pinned_to_device);
    task->venue = is_outward ? WG_ON_COPY_TO_HOST : WG_ON_COPY_TO_DEVICE;
    facts->kind = is_outward ? WG_OPERATION_COPY_TO_HOST : WG_OPERATION_COPY_TO_DEVICE;
    *turn = (WgCopyTurn){is_outward ? &gpu->to_host : &gpu->to_device,
                         machine->copy_overhead + (double)facts->bytes / rate};
}

/* Within a GPU, the work is a kernel of the driver's: it is bound by DRAM, and needs no handover.
 */
static void route(WgContext *context, Place to, Place from, WgTask *task, WgCopyFacts *facts,
                  WgCopyTurn *turn) {
    const WgMachine *machine = context->machine;
    const double bytes = (double)facts->bytes;
    const bool is_fill = task->kind == WG_WORK_FILL;
    if (!is_fill && (to.kind != ON_GPU || from.kind != ON_GPU)) {
        route_over_pcie(context, to, from, task, facts, turn);
    } else if (!is_fill && to.owner->gpu != from.owner->gpu) {
        task->venue = WG_ON_COPY_TO_PEER;
        facts->kind = WG_OPERATION_COPY_TO_PEER;
        *turn = (WgCopyTurn){&from.owner->gpu->to_peer, machine->copy_overhead +
                                                            machine->nvlink_latency +
                                                            bytes / machine->nvlink_bandwidth};
    } else {
        task->venue = WG_ON_COMPUTE;
        facts->kind = is_fill ? WG_OPERATION_FILL : WG_OPERATION_COPY_ON_DEVICE;
        *turn = (WgCopyTurn){&context->local_engine,
                             machine->launch_overhead +
                                 (is_fill ? 1 : 2) * bytes / machine->dram_bandwidth};
    }
    if (task->venue != WG_ON_COMPUTE) {
        task->gap_ns = machine->copy_gap;
    }
}

static void stage(Transfer *transfer) {
    WgBoxCopy *rows = &transfer->rows;
    const WgBoxEnd packed = {
        .host = transfer->staged, .pitch = rows->width_bytes, .rows = rows->height};
    wg_copy_rows(rows, &packed, &rows->from);
    rows->from = packed;
}

WgStatus wg_copy_task_add(WgModelDevice *device, WgTask task, const WgWork *work, bool may_stage,
                          WgCopyFacts *facts, WgTaskId *id, WgError *error) {
    WgContext *context = device->contexts[task.context];
    Transfer planned = {0};
    WG_TRY(resolve(device, work, &planned, error));
    const WgBoxCopy *rows = &planned.rows;
    const Place to = place_of(device, &rows->to);
    const Place from = work->kind == WG_WORK_COPY ? place_of(device, &rows->from) : to;
    *facts = (WgCopyFacts){.bytes = rows->width_bytes * rows->height * rows->depth,
                           .is_pageable = to.kind == PAGEABLE || from.kind == PAGEABLE};
    const bool is_staged = may_stage && from.kind == PAGEABLE && to.kind == ON_GPU &&
                           facts->bytes - 1 < context->machine->copy_staged;
    facts->staging_ns = is_staged ? (double)facts->bytes / context->machine->copy_to_device : 0;
    task.kind = work->kind;
    route(context, to, from, &task, facts, &planned.turn);
    if (to.kind == ON_GPU) {
        planned.receiver = to.owner->gpu == context->gpu ? context : to.owner;
    }
    Transfer *transfer = malloc(sizeof *transfer + (is_staged ? facts->bytes : 0));
    if (transfer == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *transfer = planned;
    if (is_staged) {
        stage(transfer);
    }
    task.actions = &actions;
    task.job = transfer;
    return wg_task_add(&device->tasks, &task, id, error);
}
