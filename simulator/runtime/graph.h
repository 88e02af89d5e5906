// The work that streams do and graphs keep.
#pragma once

#include "runtime.h"

#include <list>
#include <variant>

namespace simulator {

struct Work {
    hipGraphNodeType type;
    std::function<void()> run = [] {};
    std::variant<std::monostate, hipKernelNodeParams, hipMemcpy3DParms, hipMemsetParams, hipHostNodeParams, hipGraph_t,
                 hipEvent_t>
        parameters{};
};

// Does a stream's work at once, which is one of the orders that a GPU may choose. A stream that is captured keeps it.
hipError_t enqueue(hipStream_t stream, Work work);

// Has `call` enqueue on a stream that does nothing, and keeps that work. So a node is checked as a stream's work is.
hipError_t record(Work &work, const std::function<hipError_t(hipStream_t)> &call);

hipError_t enqueue_kernel(const hipKernelNodeParams &how, hipStream_t stream, bool is_cooperative = false);
hipError_t enqueue_fill(const hipMemsetParams &how, hipStream_t stream);

} // namespace simulator

struct hipGraphNode {
    hipGraph_t graph;
    simulator::Work work;
    std::vector<hipGraphNode_t> dependencies;
    // This is the node that it is a copy of.
    hipGraphNode_t original = nullptr;
    bool is_enabled = true;
};

struct ihipGraph {
    std::list<hipGraphNode> nodes;

    hipGraphNode_t add(simulator::Work work, std::vector<hipGraphNode_t> dependencies) {
        return &nodes.emplace_back(this, std::move(work), std::move(dependencies));
    }

    // Each node comes after those that it depends on. Those in a cycle are left out.
    std::vector<hipGraphNode_t> in_order();
    void copy_from(ihipGraph &other);
    hipGraphNode_t copy_of(hipGraphNode_t original);
    void run();
};

struct hipGraphExec : ihipGraph {
    unsigned long long flags;
};
