// A graph can be updated in two ways. CUDA 12's call returns its findings in one struct, and HIP's in two variables.
#ifndef GPUPORT_GRAPH_H
#define GPUPORT_GRAPH_H

#include "backend.h"

#if GPUPORT_HIP

typedef struct {
    hipGraphExecUpdateResult result;
    hipGraphNode_t errorNode;
    hipGraphNode_t errorFromNode; // HIP doesn't name the other end of a changed edge, so this is null.
} gpuportGraphExecUpdateResultInfo;

static inline hipError_t gpuportGraphExecUpdate(hipGraphExec_t executable, hipGraph_t graph,
                                                gpuportGraphExecUpdateResultInfo *info) {
    info->errorFromNode = 0;
    return hipGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
}

#define gpuportGraphExecUpdateWithNode hipGraphExecUpdate

#else

typedef cudaGraphExecUpdateResultInfo gpuportGraphExecUpdateResultInfo;
#define gpuportGraphExecUpdate cudaGraphExecUpdate

// CUDA has HIP's form only in files that nvcc compiles.
static inline cudaError_t gpuportGraphExecUpdateWithNode(cudaGraphExec_t executable, cudaGraph_t graph,
                                                         cudaGraphNode_t *node,
                                                         enum cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
    if (node) {
        *node = info.errorNode;
    }
    if (result) {
        *result = info.result;
    }
    return status;
}

#endif

#endif
