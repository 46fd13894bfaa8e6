/* The life of a run's work, as both devices record it. Times count from the run's start. */
#ifndef WG_API_TIMELINE_H
#define WG_API_TIMELINE_H

#include "sim/api/base.h"

/* A run keeps its first operations, up to this many. */
enum { WG_MAX_RECORDED_OPERATIONS = 1 << 18 };

#define WG_NONE UINT32_MAX

// clang-format off
#define WG_OPERATION_KINDS(X) \
    X(KERNEL, "kernel") \
    X(COPY_TO_DEVICE, "copy_to_device") \
    X(COPY_TO_HOST, "copy_to_host") \
    X(COPY_ON_DEVICE, "copy_on_device") \
    X(COPY_TO_PEER, "copy_to_peer") \
    X(FILL, "fill") \
    X(HOST_CALL, "host_call")

/* Why one operation could not start before another. A channel's order is a false dependency. */
#define WG_DEPENDENCY_KINDS(X) \
    X(STREAM, "stream") \
    X(DEFAULT_STREAM, "default_stream") \
    X(EVENT, "event") \
    X(CHANNEL, "channel") \
    X(GRAPH, "graph") \
    X(PROGRAMMATIC, "programmatic") \
    X(TAIL, "tail")
// clang-format on

#define WG_OPERATION_ID(id, name) WG_OPERATION_##id,
typedef enum { WG_OPERATION_KINDS(WG_OPERATION_ID) WG_OPERATION_KIND_COUNT } WgOperationKind;
#undef WG_OPERATION_ID

#define WG_DEPENDENCY_ID(id, name) WG_DEPENDS_##id,
typedef enum { WG_DEPENDENCY_KINDS(WG_DEPENDENCY_ID) WG_DEPENDENCY_KIND_COUNT } WgDependencyKind;
#undef WG_DEPENDENCY_ID

extern const char *const wg_operation_names[], *const wg_dependency_names[];

/* Operations are in the order in which they were asked for, and a graph's in the order of its
 * nodes. So the nth without a parent is the same one on both devices. A card lists those
 * with a parent last. */
typedef struct {
    WgOperationKind kind;
    uint32_t gpu, context, stream;
    uint32_t urgency; /* its stream's priority, negated */
    uint32_t kernel;  /* its place among the record's kernels, or WG_NONE */
    uint32_t graph;   /* 0 outside a graph */
    uint32_t node;    /* in that; for a child, the low bits of its launching thread's number */
    uint32_t parent;  /* the operation whose kernel launched it, or WG_NONE */
    uint64_t bytes;
    uint32_t is_pageable;
    double issued_ns; /* when the call that asked for it began */
    double start_ns, end_ns;
} WgOperation;

typedef struct {
    uint32_t before, after; /* operations */
    WgDependencyKind kind;
} WgDependency;

/* A row of the memory ledger. What was never given back ends with the run. */
typedef struct {
    char holder[32]; /* such as "program", "module", "stacks", "heap" or "backing_store" */
    uint32_t gpu, context;
    uint64_t bytes;
    double start_ns, end_ns;
} WgHolding;

/* A part of the machine with SMs of its own. */
typedef struct {
    char kind[16]; /* "gpu", "die" or "partition" */
    uint32_t number, sm;
} WgRegionMember;

/* A time in which a context had its GPU. Between two lies the switch. */
typedef struct {
    uint32_t gpu, context;
    double start_ns, end_ns;
} WgTimeSlice;

/* Each list, as (member, count, element, table). */
#define WG_TIMELINE_LISTS(X)                                    \
    X(operations, operation_count, WgOperation, operation)      \
    X(dependencies, dependency_count, WgDependency, dependency) \
    X(holdings, holding_count, WgHolding, holding)              \
    X(regions, region_count, WgRegionMember, region)            \
    X(slices, slice_count, WgTimeSlice, slice)

#endif
