#include "block.h"

#include "../gpu.h"
#include "faults.h"

#include <algorithm>
#include <cstring>

extern "C" void run_ready_lanes(simulator::Current *current);
asm(".text; .hidden run_ready_lanes; run_ready_lanes: push %r12; push %r13; push %r14; push %r15; mov %rdi, "
    "%rdx;" PASS_ON "pop %r15; pop %r14; pop %r13; pop %r12; ret");

namespace simulator {
namespace {

// Beyond a kernel's own frame: room for the host's spills, and for its printf.
constexpr size_t stack_slack = 96 << 10;
// How long a wavefront may poll before the others run.
constexpr int polls_in_turn = 8;

std::strong_ordering compare_places(const Lane &left, const Lane &right) {
    for (size_t depth = 0;; depth++) {
        auto place = [&](const Lane &lane) { return depth < lane.depth ? lane.calls[depth] : lane.place; };
        if (place(left) != place(right) || depth == left.depth) return place(left) <=> place(right);
    }
}

} // namespace

uint64_t Block::Wave::earliest_lanes() const {
    uint64_t group = 0;
    for (uint64_t rest = waiting; rest; rest &= rest - 1) {
        int lane = std::countr_zero(rest);
        auto order = group ? compare_places(lanes[lane], lanes[std::countr_zero(group)]) : 0 <=> 0;
        if (order <= 0) group = (order == 0 ? group : 0) | 1ull << lane;
    }
    return group;
}

void Block::Wave::run() {
    current.wave = lanes;
    for (int polls = 0; ready;) {
        current.ready = ready, current.lane = current.scheduler, run_ready_lanes(&current);
        // Most often all lanes are at one place, and need no sorting.
        uint32_t place = lanes[std::countr_zero(ready)].place, apart = waiting != 0;
        for (uint64_t rest = ready; rest; rest &= rest - 1)
            apart |= (lanes[std::countr_zero(rest)].place ^ place) | lanes[std::countr_zero(rest)].depth;
        if (apart || place == ended) {
            for (; ready; ready &= ready - 1)
                if (lanes[std::countr_zero(ready)].place != ended) waiting |= ready & -ready;
            if (!waiting) return;
            waiting ^= ready = earliest_lanes();
        }
        const Model &first = *(current.lane = &lanes[std::countr_zero(ready)])->model;
        if (first.then == Then::waits_for_grid && !current.launch->is_cooperative)
            fault("a grid's barrier in a launch that isn't cooperative");
        if (first.operation) first.operation(lanes, ready);
        if (first.then == Then::goes_on || (first.then == Then::gives_way && ++polls < polls_in_turn)) continue;
        state = first.then == Then::gives_way ? Then::goes_on : first.then;
        return;
    }
}

void Block::prepare(uint64_t index) {
    const Extent &grid = current.launch->grid;
    id = {uint32_t(index % grid[0]), uint32_t(index / grid[0] % grid[1]), uint32_t(index / grid[0] / grid[1])};
    if (is_checked) std::memset(shared + shared_margin, fresh_byte, current.packet->shared_bytes);
}

void Block::run_in_turn(uint64_t index) {
    const Launch &launch = *current.launch;
    prepare(index);
    Lane &lane = lanes[0];
    current.block = id, current.shared = shared, current.lane = &lane;
    uint32_t first = 0;
    for (lane.id[2] = 0; lane.id[2] < launch.block[2]; lane.id[2]++)
        for (lane.id[1] = 0; lane.id[1] < launch.block[1]; lane.id[1]++, first += launch.block[0])
            lane.index = first, launch.kernel->entry();
}

void Block::start(uint64_t index) {
    const Launch &launch = *current.launch;
    prepare(index), waves.clear(), arrivals = 0;
    lanes.resize(std::max(lanes.size(), volume(launch.block)));
    size_t stack_bytes = stack_slack + launch.kernel->private_bytes * 2 + stack_limit * 4;
    uint32_t count = 0;
    for (uint32_t z = 0; z < launch.block[2]; z++)
        for (uint32_t y = 0; y < launch.block[1]; y++)
            for (uint32_t x = 0; x < launch.block[0]; x++) {
                Lane &lane = lanes[count];
                lane.id = {x, y, z}, lane.index = count++ & (gpu->lanes - 1);
                lane.fiber.start(launch.kernel->entry, stack_bytes);
                if (lane.index == 0) waves.push_back({&lane, 0, 0, Then::goes_on});
                waves.back().ready |= 1ull << lane.index;
            }
}

void Block::take_turn() {
    current.block = id, current.shared = shared;
    while (!is_done()) {
        for (Wave &wave : waves)
            if (wave.state == Then::goes_on) wave.run();
        if (!all_wait(Then::waits_for_block)) return;
        release();
    }
}

bool Block::is_done() const { return std::ranges::all_of(waves, &Wave::is_done); }

// A wavefront that has ended no longer counts at a barrier.
bool Block::all_wait(Then state) const {
    return std::ranges::all_of(waves, [&](const Wave &wave) { return wave.is_done() || wave.state == state; });
}

void Block::release() {
    for (Wave &wave : waves) wave.state = Then::goes_on;
}

} // namespace simulator
