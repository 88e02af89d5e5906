// Where a thread is, and how it waits.
#include "../gpu.h"
#include "../stop.h"
#include "faults.h"
#include "grid.h"
#include "model.h"

#include <chrono>

namespace simulator {
namespace {

// The fields of a dispatch packet and of the hidden arguments that device libraries read.
struct Packet {
    uint16_t header, dimensions, block[3], reserved;
    uint32_t threads[3], private_bytes, shared_bytes;
};

struct HiddenArguments {
    uint32_t blocks[3];
    uint16_t block[3], remainder[3];
    uint64_t reserved[2], offset[3];
    uint16_t dimensions, unused[27];
    uint32_t dynamic_bytes, rest[33];
};

const Packet *packet() {
    static Packet packet;
    const auto &[kernel, arguments, grid, block, dynamic_bytes, is_cooperative] = *current.launch;
    for (int axis : {0, 1, 2}) packet.block[axis] = block[axis], packet.threads[axis] = grid[axis] * block[axis];
    packet.dimensions = 3, packet.shared_bytes = kernel->shared_bytes + dynamic_bytes;
    return &packet;
}

const HiddenArguments *hidden_arguments() {
    static HiddenArguments hidden;
    const Launch &launch = *current.launch;
    for (int axis : {0, 1, 2}) hidden.blocks[axis] = launch.grid[axis], hidden.block[axis] = launch.block[axis];
    hidden.dimensions = 3, hidden.dynamic_bytes = launch.dynamic_bytes;
    return &hidden;
}

template <int axis> void model_axis() {
    alone(std::string("llvm.amdgcn.workitem.id.") + "xyz"[axis], [] { return current.lane->id[axis]; });
    alone(std::string("llvm.amdgcn.workgroup.id.") + "xyz"[axis], [] { return current.block[axis]; });
}

uint64_t nanoseconds() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

} // namespace

void model_control() {
    model_axis<0>(), model_axis<1>(), model_axis<2>();
    alone("llvm.amdgcn.dispatch.ptr", packet);
    alone("llvm.amdgcn.dispatch.id", [] { return current.launch_number; });
    alone("llvm.amdgcn.implicitarg.ptr", hidden_arguments);
    alone("llvm.amdgcn.wavefrontsize", [] { return gpu->lanes; });
    alone("llvm.amdgcn.groupstaticsize", [] { return current.launch->kernel->shared_bytes; });
    alone("llvm.amdgcn.lds.kernel.id", [] { return current.launch->kernel->shared_row; });
    alone("llvm.amdgcn.is.shared",
          [](char *at) { return size_t(at - shared_memory().data()) < shared_memory().size(); });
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

    in_step("llvm.amdgcn.wave.barrier", [] { meet(); });
    in_step("llvm.amdgcn.s.sleep", [] { meet(Then::gives_way); });
    in_step("llvm.amdgcn.s.barrier", [] { meet(Then::waits_for_block); });
    alone("__ockl_grid_is_valid", [] { return int(current.launch->is_cooperative); });
    in_step("__ockl_grid_sync", [] {
        if (!current.launch->is_cooperative) stop(fault_status, "a grid's barrier in a launch that isn't cooperative");
        meet(Then::waits_for_grid);
    });

    // Calls that the translation adds.
    in_step("simulator.meet", [] { meet(); });
    in_step("simulator.poll", [] { meet(Then::gives_way); });
    alone("simulator.enter", [](uint32_t place) { current.lane->calls.push_back(place); });
    alone("simulator.leave", [] { current.lane->calls.pop_back(); });
    alone("simulator.misaligned", [] { fault("a misaligned atomic"); });
    alone("simulator.refused", check_access);
    alone("simulator.unmodelled", [](const char *what) { unmodelled(what); });
}

} // namespace simulator
