// Graphs, their edges, and running them.
#include "graph.h"

#include <map>
#include <memory>

using namespace simulator;

namespace {

using Nodes = std::vector<hipGraphNode_t>;

// With no array, a caller asks how many there are.
hipError_t give_all(const Nodes &all, hipGraphNode_t *array, size_t *count) {
    if (!count) return fail();
    for (size_t at = 0; array && at < *count; at++) array[at] = at < all.size() ? all[at] : nullptr;
    return give(count, array ? std::min(*count, all.size()) : all.size());
}

Nodes those_of(hipGraph_t graph, auto is_chosen) {
    Nodes chosen;
    for (hipGraphNode &node : graph->nodes)
        if (is_chosen(node)) chosen.push_back(&node);
    return chosen;
}

hipError_t change_edges(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count,
                        bool adds) {
    if (!graph || (count && (!from || !to))) return fail();
    for (size_t at = 0; at < count; at++) {
        if (!from[at] || !to[at] || from[at] == to[at] || from[at]->graph != graph || to[at]->graph != graph)
            return fail();
        Nodes &before = to[at]->dependencies;
        if (bool(std::ranges::count(before, from[at])) == adds) return fail();
        adds ? before.push_back(from[at]) : void(std::erase(before, from[at]));
    }
    return hipSuccess;
}

hipGraphExecUpdateResult compare(const hipGraphNode &old, const hipGraphNode &wanted) {
    if (old.work.type != wanted.work.type) return hipGraphExecUpdateErrorNodeTypeChanged;
    auto *before = std::get_if<hipMemcpy3DParms>(&old.work.parameters);
    auto *after = std::get_if<hipMemcpy3DParms>(&wanted.work.parameters);
    if (before && after && before->kind != after->kind) return hipGraphExecUpdateErrorParametersChanged;
    return old.dependencies.size() == wanted.dependencies.size() ? hipGraphExecUpdateSuccess
                                                                 : hipGraphExecUpdateErrorTopologyChanged;
}

} // namespace

Nodes ihipGraph::in_order() {
    std::map<hipGraphNode_t, Nodes> followers;
    std::map<hipGraphNode_t, size_t> met;
    for (hipGraphNode &node : nodes)
        for (hipGraphNode_t before : node.dependencies) followers[before].push_back(&node);
    Nodes order = those_of(this, [](auto &node) { return node.dependencies.empty(); });
    for (size_t at = 0; at < order.size(); at++)
        for (hipGraphNode_t next : followers[order[at]])
            if (++met[next] == next->dependencies.size()) order.push_back(next);
    return order;
}

void ihipGraph::copy_from(ihipGraph &other) {
    std::map<hipGraphNode_t, hipGraphNode_t> copies;
    for (hipGraphNode &node : other.nodes) (copies[&node] = add(node.work, node.dependencies))->original = &node;
    for (hipGraphNode &node : nodes)
        for (hipGraphNode_t &before : node.dependencies) before = copies[before];
}

hipGraphNode_t ihipGraph::copy_of(hipGraphNode_t original) {
    auto found = std::ranges::find(nodes, original, &hipGraphNode::original);
    return original && found != nodes.end() ? &*found : nullptr;
}

void ihipGraph::run() {
    for (hipGraphNode_t node : in_order())
        if (node->is_enabled) node->work.run();
}

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned flags) { return flags ? fail() : give(graph, new ihipGraph); }
hipError_t hipGraphDestroy(hipGraph_t graph) { return graph ? (delete graph, hipSuccess) : fail(); }

hipError_t hipGraphClone(hipGraph_t *copy, hipGraph_t graph) {
    return copy && graph ? ((*copy = new ihipGraph)->copy_from(*graph), hipSuccess) : fail();
}

hipError_t hipGraphNodeFindInClone(hipGraphNode_t *copy, hipGraphNode_t node, hipGraph_t graph) {
    return graph && graph->copy_of(node) ? give(copy, graph->copy_of(node)) : fail();
}

hipError_t hipGraphDestroyNode(hipGraphNode_t node) {
    if (!node) return fail();
    for (hipGraphNode &other : node->graph->nodes) std::erase(other.dependencies, node);
    return node->graph->nodes.remove_if([&](auto &other) { return &other == node; }), hipSuccess;
}

hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to,
                                   size_t count) {
    return change_edges(graph, from, to, count, true);
}

hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to,
                                      size_t count) {
    return change_edges(graph, from, to, count, false);
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count) {
    return graph ? give_all(graph->in_order(), nodes, count) : fail();
}

hipError_t hipGraphGetRootNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count) {
    return graph ? give_all(those_of(graph, [](auto &node) { return node.dependencies.empty(); }), nodes, count)
                 : fail();
}

hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to, size_t *count) {
    if (!graph || !count || !from != !to) return fail();
    Nodes starts, ends;
    for (hipGraphNode &node : graph->nodes)
        for (hipGraphNode_t before : node.dependencies) starts.push_back(before), ends.push_back(&node);
    size_t room = *count;
    return (void)give_all(starts, from, &room), give_all(ends, to, count);
}

hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count) {
    return node ? give_all(node->dependencies, nodes, count) : fail();
}

hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count) {
    auto follows = [&](auto &other) { return std::ranges::count(other.dependencies, node); };
    return node ? give_all(those_of(node->graph, follows), nodes, count) : fail();
}

hipError_t hipGraphNodeGetType(hipGraphNode_t node, hipGraphNodeType *type) {
    return node ? give(type, node->work.type) : fail();
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *result, hipGraph_t graph, unsigned long long flags) {
    if (!result || !graph || graph->in_order().size() < graph->nodes.size()) return fail();
    return (*result = new hipGraphExec{{}, flags})->copy_from(*graph), hipSuccess;
}

hipError_t hipGraphInstantiate(hipGraphExec_t *result, hipGraph_t graph, hipGraphNode_t *, char *, size_t) {
    return hipGraphInstantiateWithFlags(result, graph, 0);
}

hipError_t hipGraphInstantiateWithParams(hipGraphExec_t *result, hipGraph_t graph, hipGraphInstantiateParams *how) {
    if (!how) return fail();
    hipError_t status = hipGraphInstantiateWithFlags(result, graph, how->flags);
    return how->result_out = status == hipSuccess ? hipGraphInstantiateSuccess : hipGraphInstantiateError, status;
}

hipError_t hipGraphExecGetFlags(hipGraphExec_t graph, unsigned long long *flags) {
    return graph ? give(flags, graph->flags) : fail();
}

hipError_t hipGraphExecDestroy(hipGraphExec_t graph) { return graph ? (delete graph, hipSuccess) : fail(); }
hipError_t hipGraphUpload(hipGraphExec_t graph, hipStream_t) { return graph ? hipSuccess : fail(); }

hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
    if (!graph) return fail();
    auto copy = std::make_shared<ihipGraph>();
    for (hipGraphNode_t node : graph->in_order())
        if (node->is_enabled) copy->add(node->work, {});
    return enqueue(stream, {hipGraphNodeTypeGraph, [copy] { copy->run(); }});
}

hipError_t hipGraphExecUpdate(hipGraphExec_t graph, hipGraph_t model, hipGraphNode_t *culprit,
                              hipGraphExecUpdateResult *result) {
    if (!graph || !model || !culprit || !result) return fail();
    Nodes old = graph->in_order(), wanted = model->in_order();
    *culprit = nullptr;
    *result = old.size() == wanted.size() ? hipGraphExecUpdateSuccess : hipGraphExecUpdateErrorTopologyChanged;
    for (size_t at = 0; at < old.size() && !*result; at++)
        (*result = compare(*old[at], *wanted[at])) ? void(*culprit = wanted[at])
                                                   : void(old[at]->work = wanted[at]->work);
    return *result ? fail(hipErrorGraphExecUpdateFailure) : hipSuccess;
}

hipError_t hipGraphNodeSetEnabled(hipGraphExec_t graph, hipGraphNode_t node, unsigned is_enabled) {
    hipGraphNode_t own = graph ? graph->copy_of(node) : nullptr;
    return own && own->work.type <= hipGraphNodeTypeMemset ? give(&own->is_enabled, is_enabled) : fail();
}

hipError_t hipGraphNodeGetEnabled(hipGraphExec_t graph, hipGraphNode_t node, unsigned *is_enabled) {
    hipGraphNode_t own = graph ? graph->copy_of(node) : nullptr;
    return own && own->work.type <= hipGraphNodeTypeMemset ? give(is_enabled, own->is_enabled) : fail();
}
