/* Graphs on the card. The probe and the event timer each need a launch of its own kind, so under
 * them a graph is built again for every launch. */
#include "gpu/driver/launch.h"
#include "gpu/driver/operations.h"
#include "gpu/driver/transfer.h"

#include <stdlib.h>

typedef struct {
    WgLaunch *launch;
    WgBoxCopy copy;
    WgReadyKernel ready;
    WgCuHandle entry, exit; /* while it is built: the driver's nodes that edges join */
} Node;

struct WgGpuGraph {
    WgGraph shape;
    WgWork *works;
    WgGraphEdge *edges;
    Node *nodes;
};

void wg_gpu_free_graph(WgGpuGraph *graph) {
    if (graph == NULL) {
        return;
    }
    for (uint32_t i = 0; graph->nodes != NULL && i < graph->shape.node_count; i++) {
        free(graph->nodes[i].launch);
    }
    free(graph->works);
    free(graph->edges);
    free(graph->nodes);
    free(graph);
}

static WgStatus keep_node(WgGpuDevice *gpu, WgContextId context, WgWork *work, Node *node,
                          WgError *error) {
    if (work->kind == WG_WORK_COPY) {
        node->copy = *work->copy;
        work->copy = &node->copy;
    } else if (work->kind == WG_WORK_KERNEL) {
        WG_TRY(wg_gpu_ready_kernel(gpu, work->launch, context, &node->ready, error));
        node->launch = malloc(sizeof *node->launch);
        if (node->launch == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        *node->launch = *work->launch;
        node->launch->kernel = node->ready.kernel.about->name;
        work->launch = node->launch;
    }
    return wg_journal_watch(&gpu->journal, work, error);
}

static WgStatus keep(WgGpuDevice *gpu, WgContextId context, const WgGraph *given, WgGpuGraph *graph,
                     WgError *error) {
    graph->works = calloc(given->node_count + 1, sizeof *graph->works);
    graph->nodes = calloc(given->node_count + 1, sizeof *graph->nodes);
    graph->edges = calloc(given->edge_count + 1, sizeof *graph->edges);
    graph->shape = (WgGraph){graph->works, graph->edges, given->node_count, given->edge_count};
    if (graph->works == NULL || graph->nodes == NULL || graph->edges == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < given->edge_count; i++) {
        const WgGraphEdge edge = graph->edges[i] = given->edges[i];
        WG_REQUIRE(edge.from < edge.to && edge.to < given->node_count, error,
                   "an edge cannot lead from node %u to %u; lead it to a higher one of the %u",
                   edge.from, edge.to, given->node_count);
    }
    for (uint32_t i = 0; i < given->node_count; i++) {
        graph->works[i] = given->nodes[i];
        WG_TRY(keep_node(gpu, context, &graph->works[i], &graph->nodes[i], error));
    }
    return WG_OK;
}

typedef struct {
    WgGpuDevice *gpu;
    WgGpuObject *object;
    WgCuHandle graph;
    bool is_for_launch;
    size_t next_kernel, operations; /* of that launch, and how many of those it has so far */
    uint64_t flags;
} Builder;

/* Under the event timer, puts a node of the launch between its lap's events. */
static WgStatus time_node(Builder *builder, WgWorkKind kind, Node *node, WgError *error) {
    const WgCard *card = builder->gpu->card;
    const bool is_timed = kind == WG_WORK_KERNEL || kind == WG_WORK_COPY || kind == WG_WORK_FILL;
    WgLap *lap = NULL;
    if (builder->is_for_launch && is_timed) {
        WG_TRY(wg_gpu_find_lap(builder->gpu, builder->operations, builder->object->context, &lap,
                               error));
    }
    builder->operations += is_timed || kind == WG_WORK_HOST_CALL;
    node->exit = node->entry;
    if (lap == NULL) {
        return WG_OK;
    }
    const WgCuHandle *events = lap->events;
    WgCuHandle graph = builder->graph;
    WgCuHandle middle = node->exit;
    WG_TRY(WG_CUDA(card->cuda, cuGraphAddEventRecordNode(&node->entry, graph, NULL, 0, events[0]),
                   error));
    WG_TRY(
        WG_CUDA(card->cuda, cuGraphAddDependencies(graph, &node->entry, &middle, NULL, 1), error));
    return WG_CUDA(card->cuda, cuGraphAddEventRecordNode(&node->exit, graph, &middle, 1, events[1]),
                   error);
}

static WgStatus add_kernel(Builder *builder, WgWork work, Node *node, WgError *error) {
    WgGpuKernel kernel = node->ready.kernel;
    WgLaunch launch = *node->launch;
    work.launch = &launch;
    builder->flags |= work.has_priority ? WG_CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY : 0;
    if (builder->is_for_launch && builder->gpu->probe != NULL) {
        WG_TRY(
            wg_probe_divert(builder->gpu->probe, builder->next_kernel++, &kernel, &launch, error));
    }
    return wg_launch_add_node(builder->gpu->card, kernel, &work, builder->graph, &node->entry,
                              error);
}

static WgStatus add_other(const Builder *builder, const WgWork *work, WgCuHandle *node,
                          WgError *error) {
    const WgCuda *cuda = builder->gpu->card->cuda;
    WgCuHandle graph = builder->graph;
    WgCuHandle context = wg_gpu_context(builder->gpu, builder->object->context);
    WgGpuObject *event = NULL;
    switch (work->kind) {
    case WG_WORK_NOTHING:
        return WG_CUDA(cuda, cuGraphAddEmptyNode(node, graph, NULL, 0), error);
    case WG_WORK_COPY: {
        const WgCuCopy copy = wg_transfer_describe(work->copy);
        return WG_CUDA(cuda, cuGraphAddMemcpyNode(node, graph, NULL, 0, &copy, context), error);
    }
    case WG_WORK_FILL: {
        const WgRowFill *rows = &work->fill;
        const WgCuFillNode fill = {rows->to,    rows->pitch, rows->value, rows->element_bytes,
                                   rows->width, rows->height};
        return WG_CUDA(cuda, cuGraphAddMemsetNode(node, graph, NULL, 0, &fill, context), error);
    }
    case WG_WORK_HOST_CALL: {
        const WgCuHostNode call = {work->host_call, work->host_context};
        return WG_CUDA(cuda, cuGraphAddHostNode(node, graph, NULL, 0, &call), error);
    }
    case WG_WORK_RECORD_EVENT:
    case WG_WORK_WAIT_EVENT:
        WG_TRY(
            wg_gpu_find_object(builder->gpu, (WgHandle){WG_OF_EVENT, work->event}, &event, error));
        event->is_in_graph = true;
        return work->kind == WG_WORK_WAIT_EVENT
                   ? WG_CUDA(cuda, cuGraphAddEventWaitNode(node, graph, NULL, 0, event->handle),
                             error)
                   : WG_CUDA(cuda, cuGraphAddEventRecordNode(node, graph, NULL, 0, event->handle),
                             error);
    default:
        return WG_FAIL(error, WG_BAD_INPUT, "a graph cannot hold a graph; add its nodes instead");
    }
}

/* The trace numbers nodes in the order that they were added. */
static WgStatus add_all(Builder *builder, WgGpuGraph *graph, WgError *error) {
    for (uint32_t i = 0; i < graph->shape.node_count; i++) {
        Node *node = &graph->nodes[i];
        if (node->launch != NULL) {
            WG_TRY(add_kernel(builder, graph->works[i], node, error));
        } else {
            WG_TRY(add_other(builder, &graph->works[i], &node->entry, error));
        }
        WG_TRY(time_node(builder, graph->works[i].kind, node, error));
    }
    for (uint32_t i = 0; i < graph->shape.edge_count; i++) {
        const Node *from = &graph->nodes[graph->edges[i].from];
        const Node *to = &graph->nodes[graph->edges[i].to];
        WgCuEdge edge = {0};
        if (graph->edges[i].is_programmatic && from->entry == from->exit) {
            edge.from_port = WG_CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
            edge.type = WG_CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
        }
        WG_TRY(WG_CUDA(builder->gpu->card->cuda,
                       cuGraphAddDependencies(builder->graph, &from->exit, &to->entry, &edge, 1),
                       error));
    }
    return WG_OK;
}

/* The driver updates a graph in place only within narrow limits. */
static WgStatus instantiate(const Builder *builder, WgError *error) {
    const WgCuda *cuda = builder->gpu->card->cuda;
    WgCuHandle old = builder->object->handle;
    if (old != NULL) {
        WgCuUpdateResult why;
        const WgCuResult result = cuda->cuGraphExecUpdate(old, builder->graph, &why);
        if (result != WG_CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE) {
            return wg_cuda_check(cuda, result, "cuGraphExecUpdate", error);
        }
    }
    WgCuHandle made = NULL;
    WG_TRY(
        WG_CUDA(cuda, cuGraphInstantiateWithFlags(&made, builder->graph, builder->flags), error));
    builder->object->handle = made;
    return old != NULL ? WG_CUDA(cuda, cuGraphExecDestroy(old), error) : WG_OK;
}

static WgStatus build(Builder *builder, WgGpuGraph *graph, WgError *error) {
    const WgCuda *cuda = builder->gpu->card->cuda;
    WG_TRY(WG_CUDA(cuda, cuGraphCreate(&builder->graph, 0), error));
    WgStatus status = add_all(builder, graph, error);
    const char *call = builder->object->handle == NULL ? "instantiate" : "update";
    const double start = wg_wall_seconds();
    if (status == WG_OK) {
        status = instantiate(builder, error);
    }
    if (status == WG_OK && !builder->is_for_launch) {
        status = wg_gpu_note_call(builder->gpu, "host", call, start, error);
    }
    return WG_CUDA_AFTER(status, cuda, cuGraphDestroy(builder->graph), error);
}

static WgStatus fill_object(WgGpuDevice *gpu, WgGpuObject *object, const WgGraph *given,
                            WgError *error) {
    WgGpuGraph *graph = calloc(1, sizeof *graph);
    if (graph == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WgStatus status = keep(gpu, object->context, given, graph, error);
    if (status == WG_OK) {
        status = build(&(Builder){.gpu = gpu, .object = object}, graph, error);
    }
    const bool is_kept = status == WG_OK || object->graph == NULL;
    wg_gpu_free_graph(is_kept ? object->graph : graph);
    object->graph = is_kept ? graph : object->graph;
    return status;
}

WgStatus wg_gpu_create_graph(WgDevice *device, const WgGraph *graph, WgGraphId *id,
                             WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WgGpuObjects *list = &gpu->pass.objects[WG_OF_GRAPH];
    WgGpuObject *object = NULL;
    if (*id != 0) {
        WG_TRY(wg_gpu_enter_object(gpu, (WgHandle){WG_OF_GRAPH, *id}, &object, error));
        return fill_object(gpu, object, graph, error);
    }
    WG_TRY(wg_gpu_prepare_object(gpu, list, gpu->pass.context, &object, error));
    const WgStatus status = fill_object(gpu, object, graph, error);
    if (status != WG_OK) {
        return wg_gpu_give_back(gpu, (WgHandle){WG_OF_GRAPH, 0}, object, status, error);
    }
    *id = (WgGraphId)++list->count;
    return WG_OK;
}

WgStatus wg_gpu_launch_graph(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                             WgError *error) {
    WgGpuObject *object = NULL;
    WG_TRY(wg_gpu_find_object(gpu, (WgHandle){WG_OF_GRAPH, call->work->graph}, &object, error));
    WgGpuGraph *graph = object->graph;
    for (uint32_t i = 0; i < graph->shape.node_count; i++) {
        const Node *node = &graph->nodes[i];
        if (node->launch != NULL) {
            WG_TRY(wg_gpu_count_kernel(gpu, &node->ready, node->launch, error));
        }
    }
    if (gpu->probe != NULL || wg_timer_uses_events(gpu->timer)) {
        WG_TRY(build(&(Builder){gpu, object, NULL, true, call->first_kernel, 0, 0}, graph, error));
    }
    call->graph = &graph->shape;
    call->start_seconds = wg_wall_seconds();
    return WG_CUDA(gpu->card->cuda, cuGraphLaunch(object->handle, stream->handle), error);
}
