#include "faults.h"

#include "../stop.h"
#include "grid.h"

#include <atomic>
#include <chrono>
#include <sys/mman.h>
#include <thread>

namespace simulator {
namespace {

constexpr uintptr_t granule = 1 << granule_bits;
// An access this near to an allocation is taken for an overrun of it. Allocations have margins that are as wide.
constexpr uintptr_t reach = 64 << 10;
constexpr double usual_seconds = 120;

using Clock = std::chrono::steady_clock;
std::atomic<Clock::time_point> started{Clock::time_point::max()};

std::string shown(Extent at) {
    return "(" + std::to_string(at[0]) + ", " + std::to_string(at[1]) + ", " + std::to_string(at[2]) + ")";
}

std::string whereabouts(uintptr_t address) {
    for (uintptr_t at = address / granule; at > 0 && address - at * granule < reach; at--)
        if (uintptr_t end = at * granule + usable_bytes()[at]; end > at * granule)
            return address < end ? "over the end of an allocation"
                                 : std::to_string(address - end) + " bytes past the end of an allocation";
    for (uintptr_t at = address / granule; at * granule < address + reach && at < 1ul << (address_bits - granule_bits);
         at++)
        if (usable_bytes()[at]) return std::to_string(at * granule - address) + " bytes before an allocation";
    return address < reach ? "through a null pointer" : "in the host's memory, or in memory that was freed";
}

void watch() {
    const char *given = std::getenv("GPUPORT_KERNEL_SECONDS");
    std::chrono::duration<double> limit(given && std::atof(given) > 0 ? std::atof(given) : usual_seconds);
    while (started.load() == Clock::time_point::max() || Clock::now() - started.load() < limit)
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    fault("a kernel hasn't ended after " + std::to_string(int(limit.count())) +
          " s. It may wait for a lane of its own wavefront; if it is only slow, raise GPUPORT_KERNEL_SECONDS");
}

} // namespace

uint16_t *usable_bytes() {
    constexpr size_t size = sizeof(uint16_t) << (address_bits - granule_bits);
    static void *counts =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (counts == MAP_FAILED) stop(unmodelled_status, "the checks need 1 TiB of addresses: lift `ulimit -v`");
    return static_cast<uint16_t *>(counts);
}

void set_usable(std::span<const char> memory, bool is_usable) {
    uintptr_t start = uintptr_t(memory.data()), end = start + memory.size();
    for (uintptr_t at = start / granule; is_checked && at * granule < end; at++) {
        uint16_t &count = usable_bytes()[at], own = std::min(end - at * granule, granule);
        // A granule that is shared with the memory before this stays usable.
        count = is_usable ? std::max(count, own) : at * granule < start || count > own ? count : 0;
    }
}

void check_access(const char *address, uint64_t bytes, bool is_write, bool is_generic) {
    // The thread's variables lie above this frame, and the host's own begin where the launch is.
    auto *frame = static_cast<const char *>(__builtin_frame_address(0));
    const char *top = current.launch->kernel->meets ? current.lane->fiber.top() : current.host_frame;
    bool is_shared = size_t(address - shared_memory().data()) < shared_memory().size();
    if (!bytes || (is_generic && (is_shared || (frame < address && address < top)))) return;
    const auto &sizes = current.launch->kernel->argument_sizes;
    for (size_t index = 0; index < sizes.size(); index++)
        if (size_t(address - static_cast<const char *>(current.launch->arguments[index])) < sizes[index]) return;
    fault((is_write ? "a write of " : "a read of ") + std::to_string(bytes) + " bytes " +
          whereabouts(uintptr_t(address) % (1ul << address_bits)));
}

void fault(const std::string &what) {
    stop(fault_status,
         what + "\n  in the kernel " + current.launch->kernel->name + "\n  in thread " + shown(current.lane->id) +
             " of block " + shown(current.block),
         current.line);
}

Watchdog::Watchdog() {
    [[maybe_unused]] static bool has_thread = is_checked && (std::thread(watch).detach(), true);
    started = Clock::now();
}

Watchdog::~Watchdog() { started = Clock::time_point::max(); }

} // namespace simulator
