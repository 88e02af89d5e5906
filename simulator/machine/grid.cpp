#include "grid.h"

#include "../gpu.h"
#include "block.h"
#include "cores.h"
#include "faults.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <thread>

namespace simulator {
namespace {

// How long all blocks may poll before one more starts.
constexpr int idle_turns = 16;
// A core takes about so many threads at a time, if they can't wait for each other.
constexpr uint64_t threads_in_share = 16384;

// These keep their stacks and their shared memory for the next blocks.
class Spares {
    std::mutex mutex;
    std::list<Block> blocks;

  public:
    void lend(std::list<Block> &to) {
        std::lock_guard lock(mutex);
        blocks.empty() ? void(to.emplace_back()) : to.splice(to.end(), blocks, blocks.begin());
    }

    void take_back(std::list<Block> &from) {
        std::lock_guard lock(mutex);
        blocks.splice(blocks.begin(), from);
    }
};

Spares &spares = *new Spares;

// What the cores share of a launch.
class Grid {
    const Launch &launch;
    const uint64_t count = volume(launch.grid);
    std::atomic<uint64_t> started = 0;
    std::atomic<unsigned> cores = 0, stalled_cores = 0;

    std::mutex barrier_mutex;
    std::atomic<uint64_t> ended = 0, barriers_passed = 0;
    uint64_t arrived = 0;

    // A block that has ended no longer counts at the grid's barrier.
    void leave_or_arrive(bool is_done) {
        std::lock_guard lock(barrier_mutex);
        is_done ? ended++ : arrived++;
        if (arrived && arrived + ended == count) arrived = 0, barriers_passed++;
    }

    // Returns whether the block has ended or passed the grid's barrier.
    bool take_turn(Block &block) {
        bool has_arrived = block.arrivals > barriers_passed;
        if (has_arrived) return false;
        bool passes = block.arrivals && block.all_wait(Then::waits_for_grid);
        if (passes) block.release();
        block.take_turn();
        if (block.is_done())
            leave_or_arrive(true);
        else if (block.all_wait(Then::waits_for_grid))
            block.arrivals++, leave_or_arrive(false);
        return passes || block.is_done();
    }

    bool has_room() const {
        return started < count &&
               started - ended < uint64_t(gpu->compute_units) * (most_threads_in_unit / volume(launch.block));
    }

  public:
    explicit Grid(const Launch &launch) : launch(launch) {}

    void run_in_turn() {
        std::list<Block> own;
        spares.lend(own);
        uint64_t share = std::clamp(count / 16 / core_count(), 1ul, threads_in_share / volume(launch.block));
        for (uint64_t first; (first = started.fetch_add(share)) < count;)
            for (uint64_t index = first; index < std::min(first + share, count); index++)
                own.front().run_in_turn(index);
        spares.take_back(own);
    }

    // A core has more than one block only where blocks wait for each other.
    void run_meeting() {
        std::list<Block> residents, done;
        cores++;
        for (int idle = 0; started < count || !residents.empty();) {
            bool is_stalled = idle >= idle_turns;
            bool waits_for_grid = !residents.empty() && residents.back().arrivals > barriers_passed;
            if (residents.empty() || ((waits_for_grid || (is_stalled && stalled_cores == cores)) && has_room())) {
                uint64_t index = started++;
                if (index >= count) continue;
                done.empty() ? spares.lend(residents) : residents.splice(residents.end(), done, done.begin());
                residents.back().start(index), idle = 0;
            }
            bool has_moved = false;
            for (auto next = residents.begin(); next != residents.end();) {
                auto block = next++;
                has_moved |= take_turn(*block);
                if (block->is_done()) done.splice(done.begin(), residents, block);
            }
            idle = has_moved ? 0 : std::min(idle + 1, idle_turns);
            if (is_stalled != (idle >= idle_turns)) is_stalled ? stalled_cores-- : stalled_cores++;
            if (is_stalled) std::this_thread::yield();
        }
        cores--, spares.take_back(done);
    }
};

} // namespace

void run(const Launch &launch) {
    static uint64_t launch_count;
    Packet packet{};
    HiddenArguments hidden{};
    for (int axis : {0, 1, 2}) {
        packet.block[axis] = hidden.block[axis] = launch.block[axis];
        packet.threads[axis] = (hidden.blocks[axis] = launch.grid[axis]) * launch.block[axis];
    }
    packet.dimensions = hidden.dimensions = 3, hidden.dynamic_bytes = launch.dynamic_bytes;
    packet.shared_bytes = launch.kernel->shared_bytes + launch.dynamic_bytes;

    Grid grid(launch);
    auto work = [&, number = ++launch_count] {
        Lane scheduler{};
        current = {}, current.self = &current, current.scheduler = &scheduler, current.arguments = launch.arguments;
        current.launch = &launch, current.packet = &packet, current.hidden = &hidden;
        current.launch_number = number, current.host_frame = static_cast<char *>(__builtin_frame_address(0));
        Watched watched;
        launch.kernel->meets ? grid.run_meeting() : grid.run_in_turn();
    };
    volume(launch.grid) > 1 ? on_all_cores(work) : work();
    std::fflush(stdout);
}

} // namespace simulator
