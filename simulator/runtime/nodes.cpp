// Adding each kind of node to a graph, and reading and changing its parameters.
#include "../stop.h"
#include "graph.h"

#include <memory>

using namespace simulator;

namespace {

using Call = std::function<hipError_t(hipStream_t)>;

hipError_t add(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count,
               hipGraphNodeType type, const Call &call) {
    auto is_foreign = [&](hipGraphNode_t other) { return !other || other->graph != graph; };
    if (!node || !graph || (count && !before) || std::any_of(before, before + count, is_foreign)) return fail();
    Work work{type};
    hipError_t status = record(work, call);
    return status != hipSuccess ? status : give(node, graph->add(std::move(work), {before, before + count}));
}

hipError_t change(hipGraphNode_t node, hipGraphNodeType type, const Call &call) {
    return node && node->work.type == type ? record(node->work, call) : fail();
}

template <class T> hipError_t read(hipGraphNode_t node, T *result) {
    T *own = node ? std::get_if<T>(&node->work.parameters) : nullptr;
    return own ? give(result, *own) : fail();
}

// The node has a copy of the graph.
hipError_t enqueue_child(hipGraph_t child, hipStream_t stream) {
    if (!child) return fail();
    auto copy = std::make_shared<ihipGraph>();
    copy->copy_from(*child);
    return enqueue(stream, {hipGraphNodeTypeGraph, [copy] { copy->run(); }, copy.get()});
}

hipError_t enqueue_event(hipGraphNodeType type, hipEvent_t event, hipStream_t stream) {
    auto run = [=] { type == hipGraphNodeTypeEventRecord ? (void)hipEventRecord(event, nullptr) : void(); };
    return event ? enqueue(stream, {type, run, event}) : fail();
}

} // namespace

#define PLACE hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count
#define ADD(kind, call) \
    add(node, graph, before, count, hipGraphNodeType##kind, [&](hipStream_t stream) { return call; })
#define CHANGE(node, kind, call) change(node, hipGraphNodeType##kind, [&](hipStream_t stream) { return call; })

// `call` does on a stream what the node would.
#define NODE(name, setter, kind, call, ...) \
    hipError_t hipGraphAdd##name(PLACE, __VA_ARGS__) { return ADD(kind, call); } \
    hipError_t hipGraph##setter(hipGraphNode_t node, __VA_ARGS__) { return CHANGE(node, kind, call); } \
    hipError_t hipGraphExec##setter(hipGraphExec_t graph, hipGraphNode_t node, __VA_ARGS__) { \
        return graph ? CHANGE(graph->copy_of(node), kind, call) : fail(); \
    }

NODE(KernelNode, KernelNodeSetParams, Kernel, how ? enqueue_kernel(*how, stream) : fail(),
     const hipKernelNodeParams *how)
NODE(MemsetNode, MemsetNodeSetParams, Memset, how && how->height ? enqueue_fill(*how, stream) : fail(),
     const hipMemsetParams *how)
NODE(HostNode, HostNodeSetParams, Host, how ? hipLaunchHostFunc(stream, how->fn, how->userData) : fail(),
     const hipHostNodeParams *how)
NODE(MemcpyNode1D, MemcpyNodeSetParams1D, Memcpy, hipMemcpyAsync(to, from, bytes, way, stream), void *to,
     const void *from, size_t bytes, hipMemcpyKind way)
NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, Memcpy,
     hipMemcpyToSymbolAsync(to, from, bytes, offset, way, stream), const void *to, const void *from, size_t bytes,
     size_t offset, hipMemcpyKind way)
NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, Memcpy,
     hipMemcpyFromSymbolAsync(to, from, bytes, offset, way, stream), void *to, const void *from, size_t bytes,
     size_t offset, hipMemcpyKind way)
NODE(EventRecordNode, EventRecordNodeSetEvent, EventRecord, enqueue_event(hipGraphNodeTypeEventRecord, event, stream),
     hipEvent_t event)
NODE(EventWaitNode, EventWaitNodeSetEvent, WaitEvent, enqueue_event(hipGraphNodeTypeWaitEvent, event, stream),
     hipEvent_t event)

hipError_t hipGraphAddMemcpyNode(PLACE, const hipMemcpy3DParms *how) {
    return ADD(Memcpy, hipMemcpy3DAsync(how, stream));
}
hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node, const hipMemcpy3DParms *how) {
    return CHANGE(node, Memcpy, hipMemcpy3DAsync(how, stream));
}
hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t graph, hipGraphNode_t node, hipMemcpy3DParms *how) {
    return graph ? hipGraphMemcpyNodeSetParams(graph->copy_of(node), how) : fail();
}
hipError_t hipDrvGraphAddMemcpyNode(PLACE, const HIP_MEMCPY3D *how, hipCtx_t) {
    return ADD(Memcpy, hipDrvMemcpy3DAsync(how, stream));
}

hipError_t hipGraphAddChildGraphNode(PLACE, hipGraph_t child) { return ADD(Graph, enqueue_child(child, stream)); }
hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t graph, hipGraphNode_t node, hipGraph_t child) {
    return graph ? CHANGE(graph->copy_of(node), Graph, enqueue_child(child, stream)) : fail();
}

hipError_t hipGraphAddEmptyNode(PLACE) { return ADD(Empty, enqueue(stream, {hipGraphNodeTypeEmpty})); }
hipError_t hipGraphAddMemAllocNode(PLACE, hipMemAllocNodeParams *how) {
    return ADD(MemAlloc, how && how->bytesize ? hipMallocAsync(&how->dptr, how->bytesize, stream) : fail());
}
hipError_t hipGraphAddMemFreeNode(PLACE, void *pointer) { return ADD(MemFree, hipFreeAsync(pointer, stream)); }

hipError_t hipGraphAddNode(PLACE, hipGraphNodeParams *how) {
    if (!how) return fail();
    switch (how->type) {
    case hipGraphNodeTypeKernel: return hipGraphAddKernelNode(node, graph, before, count, &how->kernel);
    case hipGraphNodeTypeMemcpy: return hipGraphAddMemcpyNode(node, graph, before, count, &how->memcpy.copyParams);
    case hipGraphNodeTypeMemset: return hipGraphAddMemsetNode(node, graph, before, count, &how->memset);
    case hipGraphNodeTypeHost: return hipGraphAddHostNode(node, graph, before, count, &how->host);
    case hipGraphNodeTypeGraph: return hipGraphAddChildGraphNode(node, graph, before, count, how->graph.graph);
    case hipGraphNodeTypeEmpty: return hipGraphAddEmptyNode(node, graph, before, count);
    case hipGraphNodeTypeMemAlloc: return hipGraphAddMemAllocNode(node, graph, before, count, &how->alloc);
    case hipGraphNodeTypeMemFree: return hipGraphAddMemFreeNode(node, graph, before, count, how->free.dptr);
    default: unmodelled("hipGraphAddNode with a node of type " + std::to_string(how->type));
    }
}

hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t node, hipKernelNodeParams *how) { return read(node, how); }
hipError_t hipGraphMemcpyNodeGetParams(hipGraphNode_t node, hipMemcpy3DParms *how) { return read(node, how); }
hipError_t hipGraphMemsetNodeGetParams(hipGraphNode_t node, hipMemsetParams *how) { return read(node, how); }
hipError_t hipGraphHostNodeGetParams(hipGraphNode_t node, hipHostNodeParams *how) { return read(node, how); }
hipError_t hipGraphChildGraphNodeGetGraph(hipGraphNode_t node, hipGraph_t *child) { return read(node, child); }
hipError_t hipGraphEventRecordNodeGetEvent(hipGraphNode_t node, hipEvent_t *event) { return read(node, event); }
hipError_t hipGraphEventWaitNodeGetEvent(hipGraphNode_t node, hipEvent_t *event) { return read(node, event); }
