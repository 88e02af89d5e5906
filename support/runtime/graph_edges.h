// CUDA 13 added data for each edge to these graph calls. HIP's and CUDA 12's take none.
#ifndef GPUPORT_GRAPH_EDGES_H
#define GPUPORT_GRAPH_EDGES_H

#include "backend.h"

#if GPUPORT_HIP

#define gpuportGraphAddDependencies hipGraphAddDependencies
#define gpuportGraphRemoveDependencies hipGraphRemoveDependencies
#define gpuportGraphGetEdges hipGraphGetEdges
#define gpuportGraphNodeGetDependencies hipGraphNodeGetDependencies
#define gpuportGraphNodeGetDependentNodes hipGraphNodeGetDependentNodes
#define gpuportGraphAddNode hipGraphAddNode
#define gpuportStreamUpdateCaptureDependencies hipStreamUpdateCaptureDependencies
#define gpuportStreamGetCaptureInfo hipStreamGetCaptureInfo_v2

#else

#if CUDART_VERSION >= 13000
#define GPUPORT_NO_EDGE_DATA 0,
#else
#define GPUPORT_NO_EDGE_DATA
#endif
#ifdef __cplusplus
#define GPUPORT_OR_ZERO = 0
#else
#define GPUPORT_OR_ZERO
#endif

static inline cudaError_t gpuportGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to, size_t count) {
    return cudaGraphAddDependencies(graph, from, to, GPUPORT_NO_EDGE_DATA count);
}

static inline cudaError_t gpuportGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                         const cudaGraphNode_t *to, size_t count) {
    return cudaGraphRemoveDependencies(graph, from, to, GPUPORT_NO_EDGE_DATA count);
}

static inline cudaError_t gpuportGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                               size_t *count) {
    return cudaGraphGetEdges(graph, from, to, GPUPORT_NO_EDGE_DATA count);
}

static inline cudaError_t gpuportGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *others,
                                                          size_t *count) {
    return cudaGraphNodeGetDependencies(node, others, GPUPORT_NO_EDGE_DATA count);
}

static inline cudaError_t gpuportGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *others,
                                                            size_t *count) {
    return cudaGraphNodeGetDependentNodes(node, others, GPUPORT_NO_EDGE_DATA count);
}

static inline cudaError_t gpuportGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *others,
                                              size_t count, struct cudaGraphNodeParams *params) {
    return cudaGraphAddNode(node, graph, others, GPUPORT_NO_EDGE_DATA count, params);
}

static inline cudaError_t gpuportStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *others,
                                                                 size_t count, unsigned flags GPUPORT_OR_ZERO) {
    return cudaStreamUpdateCaptureDependencies(stream, others, GPUPORT_NO_EDGE_DATA count, flags);
}

static inline cudaError_t gpuportStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                                      unsigned long long *id GPUPORT_OR_ZERO,
                                                      cudaGraph_t *graph GPUPORT_OR_ZERO,
                                                      const cudaGraphNode_t **others GPUPORT_OR_ZERO,
                                                      size_t *count GPUPORT_OR_ZERO) {
    return cudaStreamGetCaptureInfo(stream, status, id, graph, others, GPUPORT_NO_EDGE_DATA count);
}

#endif

#endif
