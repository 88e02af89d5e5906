// Streams, events, and capturing graphs from them.
#include "../stop.h"
#include "graph.h"

#include <chrono>
#include <memory>

using namespace simulator;
using Clock = std::chrono::steady_clock;

// A place in a graph that is being captured.
struct Capture {
    // The graph is null once the capture has ended.
    std::shared_ptr<hipGraph_t> shared;
    // The next node will depend on these.
    std::vector<hipGraphNode_t> last;

    hipGraph_t graph() const { return shared ? *shared : nullptr; }
};

struct ihipStream_t {
    unsigned flags;
    int priority;
    Capture capture;
};

struct ihipEvent_t {
    unsigned flags;
    std::optional<Clock::time_point> time;
    // A stream that waits for the event joins this.
    Capture capture;
};

namespace {

ihipStream_t &resolve(hipStream_t stream) {
    thread_local ihipStream_t usual;
    return !stream || stream == hipStreamLegacy || stream == hipStreamPerThread ? usual : *stream;
}

hipGraph_t capture_of(hipStream_t stream) { return resolve(stream).capture.graph(); }

hipError_t check(hipEvent_t event) { return event ? hipSuccess : fail(hipErrorInvalidHandle); }

} // namespace

hipError_t simulator::enqueue(hipStream_t stream, Work work) {
    Lock lock(device_mutex);
    Capture &capture = resolve(stream).capture;
    capture.graph() ? void(capture.last = {capture.graph()->add(std::move(work), capture.last)}) : work.run();
    return hipSuccess;
}

hipError_t simulator::record(Work &work, const std::function<hipError_t(hipStream_t)> &call) {
    ihipGraph graph;
    ihipStream_t stream{0, 0, {std::make_shared<hipGraph_t>(&graph), {}}};
    hipError_t status = call(&stream);
    if (status == hipSuccess) work = graph.nodes.empty() ? Work{work.type} : graph.nodes.front().work;
    return status;
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
    return flags > hipStreamNonBlocking ? fail()
                                        : give(stream, new ihipStream_t{flags, std::clamp(priority, -1, 1), {}});
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
    return hipStreamCreateWithPriority(stream, flags, 0);
}
hipError_t hipStreamCreate(hipStream_t *stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }
hipError_t hipStreamDestroy(hipStream_t stream) {
    return &resolve(stream) == stream ? (delete stream, hipSuccess) : fail(hipErrorInvalidHandle);
}
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags) { return give(flags, resolve(stream).flags); }
hipError_t hipStreamGetPriority(hipStream_t stream, int *priority) { return give(priority, resolve(stream).priority); }
hipError_t hipStreamSynchronize(hipStream_t stream) {
    return capture_of(stream) ? fail(hipErrorStreamCaptureUnsupported) : hipSuccess;
}
hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }
hipError_t hipStreamGetDevice(hipStream_t, hipDevice_t *device) { return give(device, 0); }
int hipGetStreamDeviceId(hipStream_t) { return 0; }
hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 1;
    return greatest ? give(greatest, -1) : hipSuccess;
}
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data) {
    return function
               ? enqueue(stream, {hipGraphNodeTypeHost, [=] { function(data); }, hipHostNodeParams{function, data}})
               : fail();
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data, unsigned flags) {
    return flags ? fail() : enqueue(stream, {hipGraphNodeTypeHost, [=] { callback(stream, hipSuccess, data); }});
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned) {
    if (!event || !event->capture.graph()) return check(event);
    Capture &own = resolve(stream).capture;
    if (own.graph() != event->capture.graph()) own = event->capture;
    for (hipGraphNode_t node : event->capture.last)
        if (!std::ranges::count(own.last, node)) own.last.push_back(node);
    return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    return give(event, new ihipEvent_t{flags, {}, {}});
}
hipError_t hipEventCreate(hipEvent_t *event) { return hipEventCreateWithFlags(event, hipEventDefault); }
hipError_t hipEventDestroy(hipEvent_t event) { return event ? (delete event, hipSuccess) : check(event); }
hipError_t hipEventQuery(hipEvent_t event) { return check(event); }
hipError_t hipEventSynchronize(hipEvent_t event) { return check(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    if (event && !(event->capture = resolve(stream).capture).graph()) event->time = Clock::now();
    return check(event);
}

hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream, unsigned flags) {
    if (flags && capture_of(stream)) unmodelled("an event that a graph records for others");
    return hipEventRecord(event, stream);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end) {
    if (!start || !end || !start->time || !end->time || (start->flags | end->flags) & hipEventDisableTiming)
        return fail(hipErrorInvalidHandle);
    return give(milliseconds, std::chrono::duration<float, std::milli>(*end->time - *start->time).count());
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode) {
    if (!stream || stream == hipStreamLegacy) return fail(hipErrorStreamCaptureUnsupported);
    if (capture_of(stream)) return fail(hipErrorIllegalState);
    resolve(stream).capture = {std::make_shared<hipGraph_t>(new ihipGraph), {}};
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    if (!capture_of(stream)) return fail(hipErrorIllegalState);
    return give(graph, std::exchange(*resolve(stream).capture.shared, nullptr));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    return give(status, capture_of(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone);
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id,
                                      hipGraph_t *graph, const hipGraphNode_t **last, size_t *count) {
    if (const Capture &capture = resolve(stream).capture; capture.graph()) {
        if (id) *id = uintptr_t(capture.graph());
        if (graph) *graph = capture.graph();
        if (last) *last = capture.last.data();
        if (count) *count = capture.last.size();
    }
    return hipStreamIsCapturing(stream, status);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id) {
    return hipStreamGetCaptureInfo_v2(stream, status, id);
}

hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *nodes, size_t count, unsigned flags) {
    Capture &capture = resolve(stream).capture;
    if (!capture.graph()) return fail(hipErrorIllegalState);
    if (flags == hipStreamSetCaptureDependencies) capture.last.clear();
    return capture.last.insert(capture.last.end(), nodes, nodes + count), hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    thread_local hipStreamCaptureMode own = hipStreamCaptureModeGlobal;
    return mode ? (std::swap(*mode, own), hipSuccess) : fail();
}
