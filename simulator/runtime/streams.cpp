// Streams, events, and graphs that are captured from streams.
#include "runtime.h"

#include <chrono>
#include <memory>

using namespace simulator;
using Clock = std::chrono::steady_clock;

struct ihipGraph {
    std::vector<std::function<void()>> work;
    bool is_open = true;
};

struct hipGraphExec : ihipGraph {};

struct ihipStream_t {
    unsigned flags;
    int priority;
    std::shared_ptr<ihipGraph> capture;
};

struct ihipEvent_t {
    unsigned flags;
    std::optional<Clock::time_point> time;
    // A stream that waits for the event joins this.
    std::shared_ptr<ihipGraph> capture;
};

namespace {

ihipStream_t &resolve(hipStream_t stream) {
    thread_local ihipStream_t usual;
    return !stream || stream == hipStreamLegacy || stream == hipStreamPerThread ? usual : *stream;
}

std::shared_ptr<ihipGraph> capture_of(hipStream_t stream) {
    auto &capture = resolve(stream).capture;
    return capture && capture->is_open ? capture : nullptr;
}

hipError_t check(hipEvent_t event) { return event ? hipSuccess : fail(hipErrorInvalidHandle); }

} // namespace

hipError_t simulator::enqueue(hipStream_t stream, std::function<void()> work) {
    Lock lock(device_mutex);
    auto capture = capture_of(stream);
    capture ? capture->work.push_back(std::move(work)) : work();
    return hipSuccess;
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
int hipGetStreamDeviceId(hipStream_t) { return 0; }
hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) { return *least = 1, give(greatest, -1); }
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data) {
    return enqueue(stream, [=] { function(data); });
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data, unsigned flags) {
    return flags ? fail() : enqueue(stream, [=] { callback(stream, hipSuccess, data); });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned) {
    if (event && event->capture && event->capture->is_open) resolve(stream).capture = event->capture;
    return check(event);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    return give(event, new ihipEvent_t{flags, {}, {}});
}
hipError_t hipEventCreate(hipEvent_t *event) { return hipEventCreateWithFlags(event, hipEventDefault); }
hipError_t hipEventDestroy(hipEvent_t event) { return event ? (delete event, hipSuccess) : check(event); }
hipError_t hipEventQuery(hipEvent_t event) { return check(event); }
hipError_t hipEventSynchronize(hipEvent_t event) { return check(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    if (event && !(event->capture = capture_of(stream))) event->time = Clock::now();
    return check(event);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end) {
    if (!start || !end || !start->time || !end->time || (start->flags | end->flags) & hipEventDisableTiming)
        return fail(hipErrorInvalidHandle);
    return give(milliseconds, std::chrono::duration<float, std::milli>(*end->time - *start->time).count());
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode) {
    if (!stream || stream == hipStreamLegacy) return fail(hipErrorStreamCaptureUnsupported);
    if (capture_of(stream)) return fail(hipErrorIllegalState);
    resolve(stream).capture = std::make_shared<ihipGraph>();
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    auto capture = capture_of(stream);
    if (!capture) return fail(hipErrorIllegalState);
    capture->is_open = false;
    return give(graph, new ihipGraph(*capture));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    return give(status, capture_of(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *result, hipGraph_t graph, unsigned long long) {
    return graph ? give(result, new hipGraphExec{*graph}) : fail();
}

hipError_t hipGraphInstantiate(hipGraphExec_t *result, hipGraph_t graph, hipGraphNode_t *, char *, size_t) {
    return hipGraphInstantiateWithFlags(result, graph, 0);
}

hipError_t hipGraphLaunch(hipGraphExec_t graph, hipStream_t stream) {
    return enqueue(stream, [all = graph->work] {
        for (auto &work : all) work();
    });
}

hipError_t hipGraphDestroy(hipGraph_t graph) { return graph ? (delete graph, hipSuccess) : fail(); }
hipError_t hipGraphExecDestroy(hipGraphExec_t graph) { return graph ? (delete graph, hipSuccess) : fail(); }
