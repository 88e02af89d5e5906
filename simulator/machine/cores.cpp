#include "cores.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <sched.h>
#include <thread>

namespace simulator {
namespace {

// A short kernel is faster on one core, and then prints and faults in the order of its blocks.
constexpr std::chrono::microseconds head_start(500);

struct Pool {
    std::mutex mutex;
    std::condition_variable has_work, is_idle;
    const std::function<void()> *work = nullptr;
    uint64_t round = 0;
    unsigned busy = 0;

    void help() {
        std::unique_lock lock(mutex);
        for (uint64_t seen = 0;;) {
            has_work.wait(lock, [&] { return work && round != seen; });
            seen = round;
            lock.unlock(), std::this_thread::sleep_for(head_start), lock.lock();
            if (!work || round != seen) continue;
            const auto &own = *work;
            busy++, lock.unlock(), own(), lock.lock();
            if (!--busy) is_idle.notify_one();
        }
    }

    Pool() {
        for (unsigned core = 1; core < core_count(); core++) std::thread(&Pool::help, this).detach();
    }
};

} // namespace

unsigned core_count() {
    static cpu_set_t allowed;
    static unsigned count = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    return count;
}

void on_all_cores(const std::function<void()> &work) {
    // It outlives the program's own destructors, which may still launch.
    static Pool &pool = *new Pool;
    std::unique_lock lock(pool.mutex);
    pool.work = &work, pool.round++;
    lock.unlock(), pool.has_work.notify_all(), work(), lock.lock();
    pool.work = nullptr;
    pool.is_idle.wait(lock, [] { return !pool.busy; });
}

} // namespace simulator
