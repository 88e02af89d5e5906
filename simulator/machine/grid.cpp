#include "grid.h"

#include "../gpu.h"
#include "../stop.h"
#include "faults.h"

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstring>
#include <list>
#include <memory>
#include <sys/mman.h>

namespace simulator {
namespace {

// Beyond a kernel's own frame: room for the host's spills, and for its printf.
constexpr size_t stack_slack = 96 << 10;
// How long a wavefront may poll before the others run, and all blocks before one more starts.
constexpr int polls_in_turn = 8, idle_turns = 16;
constexpr size_t shared_margin = 256 << 10;

struct Wave {
    Lane *lanes;
    uint64_t ready, waiting;
    Then state;
    bool is_done() const { return !(ready | waiting); }
};

struct Block {
    Extent id;
    std::unique_ptr<Lane[]> lanes{new Lane[most_threads_in_block]};
    std::vector<Wave> waves;
    // Its shared memory, while another block runs.
    std::vector<char> saved;
};

uint64_t volume(Extent size) { return uint64_t(size[0]) * size[1] * size[2]; }

Extent position(uint64_t index, Extent size) {
    return {uint32_t(index % size[0]), uint32_t(index / size[0] % size[1]), uint32_t(index / size[0] / size[1])};
}

void run_lane() {
    current.launch->kernel->entry(current.launch->arguments);
    current.lane->is_done = true;
    current.lane->fiber.suspend();
}

std::strong_ordering compare_places(const Lane &left, const Lane &right) {
    for (size_t depth = 0;; depth++) {
        auto place = [&](const Lane &lane) { return depth < lane.calls.size() ? lane.calls[depth] : lane.place; };
        if (place(left) != place(right) || depth == left.calls.size()) return place(left) <=> place(right);
    }
}

uint64_t earliest_lanes(const Wave &wave) {
    uint64_t group = 0;
    for (uint64_t rest = wave.waiting; rest; rest &= rest - 1) {
        int lane = std::countr_zero(rest);
        auto order = group ? compare_places(wave.lanes[lane], wave.lanes[std::countr_zero(group)]) : 0 <=> 0;
        if (order <= 0) group = (order == 0 ? group : 0) | 1ull << lane;
    }
    return group;
}

// Until the wavefront ends, reaches a barrier or has polled for a while.
void run_wave(Wave &wave) {
    for (int polls = 0; !wave.is_done();) {
        for (; wave.ready; wave.ready &= wave.ready - 1) {
            int lane = std::countr_zero(wave.ready);
            (current.lane = &wave.lanes[lane])->fiber.resume();
            wave.waiting |= uint64_t(!current.lane->is_done) << lane;
        }
        if (!wave.waiting) return;
        wave.waiting ^= wave.ready = earliest_lanes(wave);
        const Lane &first = wave.lanes[std::countr_zero(wave.ready)];
        if (first.operation) first.operation(wave.lanes, wave.ready);
        if (first.then == Then::goes_on || (first.then == Then::gives_way && ++polls < polls_in_turn)) continue;
        wave.state = first.then == Then::gives_way ? Then::goes_on : first.then;
        return;
    }
}

// A wavefront that has ended no longer counts at a barrier.
bool all_wait(const Block &block, Then state) {
    return std::ranges::all_of(block.waves, [&](const Wave &wave) { return wave.is_done() || wave.state == state; });
}

void release(Block &block) {
    for (Wave &wave : block.waves) wave.state = Then::goes_on;
}

bool is_done(const Block &block) { return std::ranges::all_of(block.waves, &Wave::is_done); }

void run_block(Block &block) {
    current.block = block.id;
    while (!is_done(block)) {
        for (Wave &wave : block.waves)
            if (wave.state == Then::goes_on) run_wave(wave);
        if (!all_wait(block, Then::waits_for_block)) return;
        release(block);
    }
}

// The blocks that have started and not ended. There is more than one only where blocks wait for each other.
class Residents {
    const Launch &launch;
    std::list<Block> blocks;
    Block *in_shared_memory = nullptr;
    static inline auto &spare = *new std::list<Block>;

    void copy_shared(Block &block, bool saves) const {
        auto memory = shared_memory().first(launch.kernel->shared_bytes + launch.dynamic_bytes);
        block.saved.resize(memory.size());
        std::memcpy(saves ? block.saved.data() : memory.data(), saves ? memory.data() : block.saved.data(),
                    memory.size());
    }

  public:
    explicit Residents(const Launch &launch) : launch(launch) {}
    size_t size() const { return blocks.size(); }

    void admit(uint64_t index) {
        if (spare.empty()) spare.emplace_back();
        blocks.splice(blocks.end(), spare, spare.begin());
        Block &block = blocks.back();
        block.id = position(index, launch.grid), block.waves.clear();
        for (unsigned thread = 0; thread < volume(launch.block); thread++) {
            Lane &lane = block.lanes[thread];
            lane.id = position(thread, launch.block), lane.index = thread % gpu->lanes, lane.is_done = false;
            lane.fiber.start(run_lane, stack_slack + launch.kernel->private_bytes * 2 + stack_limit * 4);
            if (lane.index == 0) block.waves.push_back({&lane, 0, 0, Then::goes_on});
            block.waves.back().ready |= 1ull << lane.index;
        }
    }

    // Gives each block a turn, and returns whether any has ended.
    bool take_turns() {
        size_t before = blocks.size();
        for (auto next = blocks.begin(); next != blocks.end();) {
            auto block = next++;
            if (in_shared_memory != &*block && before > 1) {
                if (in_shared_memory) copy_shared(*in_shared_memory, true);
                copy_shared(*block, false);
            } else if (!in_shared_memory && !block->saved.empty()) {
                copy_shared(*block, false);
            }
            run_block(*(in_shared_memory = &*block));
            if (!is_done(*block)) continue;
            in_shared_memory = nullptr, block->saved.clear();
            spare.splice(spare.begin(), blocks, block);
        }
        for (Block &block : blocks)
            if (!all_wait(block, Then::waits_for_grid)) return blocks.size() < before;
        std::ranges::for_each(blocks, release);
        return true;
    }
};

void run_meeting(const Launch &launch) {
    Residents residents(launch);
    uint64_t started = 0, count = volume(launch.grid);
    uint64_t most = uint64_t(gpu->compute_units) * (most_threads_in_unit / volume(launch.block));
    for (int idle = 0; started < count || residents.size();) {
        while (started < count && residents.size() < most &&
               (launch.is_cooperative || !residents.size() || idle >= idle_turns))
            residents.admit(started++), idle = 0;
        idle = residents.take_turns() ? 0 : idle + 1;
    }
}

void run_in_turn(const Launch &launch) {
    Lane &lane = *current.lane;
    for (uint64_t block = 0; block < volume(launch.grid); block++) {
        current.block = position(block, launch.grid), lane.index = 0;
        for (lane.id[2] = 0; lane.id[2] < launch.block[2]; lane.id[2]++)
            for (lane.id[1] = 0; lane.id[1] < launch.block[1]; lane.id[1]++)
                for (lane.id[0] = 0; lane.id[0] < launch.block[0]; lane.id[0]++)
                    launch.kernel->entry(launch.arguments), lane.index = (lane.index + 1) & (gpu->lanes - 1);
    }
}

} // namespace

void meet(Then then, Operation operation, void *operands) {
    Lane &lane = *current.lane;
    lane.place = current.place, lane.then = then, lane.operation = operation, lane.operands = operands;
    lane.fiber.suspend();
}

void run(const Launch &launch) {
    static Lane only;
    current = {&launch, {}, &only, 0, current.launch_number + 1, static_cast<char *>(__builtin_frame_address(0)),
               nullptr};
    Watchdog watchdog;
    auto report = [](int) { current.line = nullptr, fault("a memory fault"); };
    auto previous = std::signal(SIGSEGV, report);
    launch.kernel->meets ? run_meeting(launch) : run_in_turn(launch);
    std::signal(SIGSEGV, previous);
    std::fflush(stdout);
}

// The hardware doesn't fault just outside a block's shared memory, so there are margins.
std::span<char> shared_memory() {
    constexpr size_t size = 4 * shared_margin;
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_32BIT;
    static auto start = static_cast<char *>(mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, -1, 0));
    if (start == MAP_FAILED) stop(unmodelled_status, "the host has no low addresses for shared memory");
    return {start + shared_margin, size - 2 * shared_margin};
}

} // namespace simulator
