// What a thread asks about its launch, and how it waits.
#include "../gpu.h"
#include "../stop.h"
#include "current.h"
#include "faults.h"
#include "model.h"

#include <chrono>

namespace simulator {
namespace {

uint64_t nanoseconds() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

} // namespace

void model_control() {
    alone("llvm.amdgcn.wavefrontsize", [] { return gpu->lanes; });
    alone("llvm.amdgcn.groupstaticsize", [] { return current.launch->kernel->shared_bytes; });
    alone("llvm.amdgcn.lds.kernel.id", [] { return current.launch->kernel->shared_row; });
    alone("llvm.amdgcn.is.shared", [](char *at) { return current.is_shared(at); });
    // A lane's variables lie just above this frame.
    alone("llvm.amdgcn.is.private", [](char *at) {
        return size_t(at - static_cast<char *>(__builtin_frame_address(0))) <
               current.launch->kernel->private_bytes + 16384;
    });
    for (auto name : {"llvm.amdgcn.s.memtime", "llvm.readcyclecounter"}) alone(name, [] { return nanoseconds() * 2; });
    for (auto name : {"llvm.amdgcn.s.memrealtime", "llvm.readsteadycounter"})
        alone(name, [] { return nanoseconds() / 10; });
    for (auto name : {"s.waitcnt", "s.nop", "s.setprio", "sched.barrier", "sched.group.barrier", "iglp.opt"})
        alone(std::string("llvm.amdgcn.") + name, [] {});
    alone("llvm.trap", [] { fault("a trap"); });

    meeting("llvm.amdgcn.wave.barrier");
    meeting("llvm.amdgcn.s.sleep", Then::gives_way);
    meeting("llvm.amdgcn.s.barrier", Then::waits_for_block);
    alone("__ockl_grid_is_valid", [] { return int(current.launch->is_cooperative); });
    meeting("__ockl_grid_sync", Then::waits_for_grid);

    // Calls that the translation adds.
    meeting("simulator.meet");
    meeting("simulator.poll", Then::gives_way);
    alone("simulator.enter", [](uint32_t place) { current.lane->calls.push_back(place), current.lane->depth++; });
    alone("simulator.leave", [] { current.lane->calls.pop_back(), current.lane->depth--; });
    alone("simulator.misaligned", [] { fault("a misaligned atomic"); });
    alone<check_access>("simulator.refused");
    alone<is_row_usable>("simulator.is_row_usable");
    alone("simulator.unmodelled", [](const char *what) { unmodelled(what); });
}

} // namespace simulator
