#include "sim/api/ordering.h"

#include <stdlib.h>

typedef struct {
    uint32_t operation;
    uint32_t call; /* the first operation of the call that asked for it */
    WgDependencyKind kind;
} Predecessor;

/* What the next operation at some place must wait for. */
struct WgFrontier {
    Predecessor *items;
    size_t count;
};

struct WgOrderedStream {
    WgFrontier frontier;
    WgStreamSetup setup;
    bool is_ahead, is_behind; /* it has work that the default stream has not met, or the reverse */
};

/* In place of a kind: each predecessor keeps its own. */
#define SAME_KIND WG_DEPENDENCY_KIND_COUNT

bool wg_work_is_operation(WgWorkKind kind) {
    return kind == WG_WORK_KERNEL || kind == WG_WORK_COPY || kind == WG_WORK_FILL ||
           kind == WG_WORK_HOST_CALL;
}

static bool implies(const WgRecord *record, Predecessor later, Predecessor earlier) {
    const WgOperation *a = &record->operations[later.operation];
    const WgOperation *b = &record->operations[earlier.operation];
    return later.operation == earlier.operation ||
           (a->context == b->context && a->stream == b->stream && later.call > earlier.call);
}

static WgStatus add(const WgRecord *record, WgFrontier *frontier, Predecessor added,
                    WgError *error) {
    for (size_t i = frontier->count; i-- > 0;) {
        if (implies(record, frontier->items[i], added)) {
            return WG_OK;
        }
        if (implies(record, added, frontier->items[i])) {
            frontier->items[i] = frontier->items[--frontier->count];
        }
    }
    Predecessor *items = wg_grow(frontier->items, frontier->count, sizeof *items);
    if (items == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    frontier->items = items;
    items[frontier->count++] = added;
    return WG_OK;
}

static WgStatus merge(const WgRecord *record, WgFrontier *to, const WgFrontier *from,
                      WgDependencyKind kind, WgError *error) {
    for (size_t i = 0; i < from->count; i++) {
        Predecessor item = from->items[i];
        item.kind = kind == SAME_KIND ? item.kind : kind;
        WG_TRY(add(record, to, item, error));
    }
    return WG_OK;
}

/* Makes an array long enough for element `index`. NULL if out of memory. */
static void *reach(void **items, size_t *count, size_t index, size_t item_size) {
    for (; *count <= index; ++*count) {
        void *grown = wg_grow(*items, *count, item_size);
        if (grown == NULL) {
            return NULL;
        }
        *items = grown;
    }
    return (char *)*items + index * item_size;
}
#define REACH(items, count, index) reach((void **)&(items), &(count), (index), sizeof *(items))

WgStatus wg_ordering_add_stream(WgOrdering *ordering, const WgStreamSetup *setup, WgError *error) {
    const size_t index = ordering->stream_count;
    WgOrderedStream *stream = REACH(ordering->streams, ordering->stream_count, index);
    if (stream == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *stream = (WgOrderedStream){.setup = *setup, .is_behind = !setup->non_blocking};
    return WG_OK;
}

static WgStatus enter_default_stream(WgOrdering *ordering, WgContextId context,
                                     WgFrontier *frontier, WgError *error) {
    for (size_t i = 0; i < ordering->stream_count; i++) {
        WgOrderedStream *other = &ordering->streams[i];
        if (other->setup.non_blocking || other->setup.context != context) {
            continue;
        }
        if (other->is_ahead) {
            WG_TRY(merge(ordering->record, frontier, &other->frontier, WG_DEPENDS_DEFAULT_STREAM,
                         error));
        }
        other->is_ahead = false;
        other->is_behind = true;
    }
    return WG_OK;
}

/* Gives the stream's frontier, with the default stream's implicit waits. */
static WgStatus enter_stream(WgOrdering *ordering, const WgOrderedWork *call, WgFrontier **frontier,
                             WgError *error) {
    WgOrderedStream *stream = call->stream != 0 ? &ordering->streams[call->stream - 1] : NULL;
    const WgContextId context = stream != NULL ? stream->setup.context : call->context;
    WgOrderedStream *legacy = REACH(ordering->default_streams, ordering->context_count, context);
    if (legacy == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *frontier = stream != NULL ? &stream->frontier : &legacy->frontier;
    if (stream == NULL) {
        return enter_default_stream(ordering, context, *frontier, error);
    }
    const bool was_behind = stream->is_behind;
    stream->is_ahead = true;
    stream->is_behind = false;
    return was_behind ? merge(ordering->record, *frontier, &legacy->frontier,
                              WG_DEPENDS_DEFAULT_STREAM, error)
                      : WG_OK;
}

static WgStatus add_operation(WgRecord *record, WgFrontier *frontier, const WgWork *work,
                              Predecessor self, WgError *error) {
    for (size_t i = 0; i < frontier->count; i++) {
        const Predecessor *before = &frontier->items[i];
        const bool is_early = work->may_start_early && before->kind == WG_DEPENDS_STREAM &&
                              record->operations[before->operation].kind == WG_OPERATION_KERNEL;
        const WgDependency dependency = {before->operation, self.operation,
                                         is_early ? WG_DEPENDS_PROGRAMMATIC : before->kind};
        WG_TRY(wg_record_note_dependency(record, dependency, error));
    }
    frontier->count = 0;
    return add(record, frontier, self, error);
}

/* Moves a frontier past a stream's work or a graph's node. `next` is the next operation. */
static WgStatus pass(WgOrdering *ordering, WgFrontier *frontier, const WgWork *work,
                     Predecessor *next, WgError *error) {
    WgRecord *record = ordering->record;
    if (wg_work_is_operation(work->kind) && next->operation < record->operation_count) {
        const Predecessor self = *next;
        next->operation++;
        return add_operation(record, frontier, work, self, error);
    }
    if (work->kind != WG_WORK_RECORD_EVENT && work->kind != WG_WORK_WAIT_EVENT) {
        return WG_OK;
    }
    WgFrontier *event = REACH(ordering->events, ordering->event_count, work->event);
    if (event == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (work->kind == WG_WORK_WAIT_EVENT) {
        return merge(record, frontier, event, WG_DEPENDS_EVENT, error);
    }
    event->count = 0;
    return merge(record, event, frontier, SAME_KIND, error);
}

typedef struct {
    WgFrontier frontier;
    uint32_t last_edge; /* that leads here, counted from 1 */
    bool has_successor;
} Node;

/* `earlier_edges` chains the edges that lead to one node. */
static WgStatus pass_nodes(WgOrdering *ordering, const WgOrderedWork *call, const WgFrontier *start,
                           Node *nodes, uint32_t *earlier_edges, WgError *error) {
    const WgGraph *graph = call->graph;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        earlier_edges[i] = nodes[graph->edges[i].to].last_edge;
        nodes[graph->edges[i].to].last_edge = i + 1;
        nodes[graph->edges[i].from].has_successor = true;
    }
    const uint32_t first = (uint32_t)call->first_operation;
    Predecessor next = {first, first, WG_DEPENDS_GRAPH};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        WgFrontier *frontier = &nodes[i].frontier;
        if (nodes[i].last_edge == 0) {
            WG_TRY(merge(ordering->record, frontier, start, SAME_KIND, error));
        }
        for (uint32_t at = nodes[i].last_edge; at != 0; at = earlier_edges[at - 1]) {
            const WgGraphEdge *edge = &graph->edges[at - 1];
            WG_TRY(merge(ordering->record, frontier, &nodes[edge->from].frontier,
                         edge->is_programmatic ? WG_DEPENDS_PROGRAMMATIC : SAME_KIND, error));
        }
        WG_TRY(pass(ordering, frontier, &graph->nodes[i], &next, error));
    }
    return WG_OK;
}

/* A graph's launch also waits for its previous one, in whatever stream that was. */
static WgStatus pass_graph(WgOrdering *ordering, const WgOrderedWork *call, WgFrontier *frontier,
                           Node *nodes, uint32_t *earlier_edges, WgError *error) {
    const WgRecord *record = ordering->record;
    WgFrontier *previous = REACH(ordering->graphs, ordering->graph_count, call->work->graph);
    if (previous == NULL || nodes == NULL || earlier_edges == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WG_TRY(merge(record, frontier, previous, WG_DEPENDS_GRAPH, error));
    WG_TRY(pass_nodes(ordering, call, frontier, nodes, earlier_edges, error));
    previous->count = 0;
    for (uint32_t i = 0; i < call->graph->node_count; i++) {
        if (!nodes[i].has_successor) {
            WG_TRY(merge(record, previous, &nodes[i].frontier, SAME_KIND, error));
        }
    }
    frontier->count = 0;
    for (size_t i = 0; i < previous->count; i++) {
        Predecessor last = previous->items[i];
        last.kind = last.operation >= call->first_operation ? WG_DEPENDS_STREAM : last.kind;
        WG_TRY(add(record, frontier, last, error));
    }
    return WG_OK;
}

WgStatus wg_ordering_add_work(WgOrdering *ordering, const WgOrderedWork *call, WgError *error) {
    if (call->first_operation >= WG_MAX_RECORDED_OPERATIONS) {
        return WG_OK;
    }
    WgFrontier *frontier = NULL;
    WG_TRY(enter_stream(ordering, call, &frontier, error));
    if (call->work->kind != WG_WORK_GRAPH) {
        const uint32_t first = (uint32_t)call->first_operation;
        Predecessor next = {first, first, WG_DEPENDS_STREAM};
        return pass(ordering, frontier, call->work, &next, error);
    }
    const WgGraph *graph = call->graph;
    if (graph->node_count == 0) {
        return WG_OK;
    }
    Node *nodes = calloc(graph->node_count, sizeof *nodes);
    uint32_t *earlier_edges = calloc(graph->edge_count + 1, sizeof *earlier_edges);
    const WgStatus status = pass_graph(ordering, call, frontier, nodes, earlier_edges, error);
    for (uint32_t i = 0; nodes != NULL && i < graph->node_count; i++) {
        free(nodes[i].frontier.items);
    }
    free(nodes);
    free(earlier_edges);
    return status;
}

static void free_streams(WgOrderedStream *streams, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(streams[i].frontier.items);
    }
    free(streams);
}

static void free_frontiers(WgFrontier *frontiers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(frontiers[i].items);
    }
    free(frontiers);
}

void wg_ordering_free(WgOrdering *ordering) {
    free_streams(ordering->streams, ordering->stream_count);
    free_streams(ordering->default_streams, ordering->context_count);
    free_frontiers(ordering->events, ordering->event_count);
    free_frontiers(ordering->graphs, ordering->graph_count);
    *ordering = (WgOrdering){.record = ordering->record};
}
