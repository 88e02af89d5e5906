#include "faults.h"

#include "../stop.h"
#include "current.h"

#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

namespace simulator {
namespace {

constexpr uintptr_t granule = 1 << granule_bits;
// An access this near to an allocation is taken for an overrun of it. Allocations have margins that are as wide.
constexpr uintptr_t reach = 64 << 10;
constexpr double usual_seconds = 120;

using Clock = std::chrono::steady_clock;
std::mutex mutex;
// The cores that run a kernel, and since when.
auto &running = *new std::vector<const Current *>;
Clock::time_point started;
struct sigaction programs_own;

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
    std::unique_lock lock(mutex);
    while (running.empty() || Clock::now() - started < limit)
        lock.unlock(), std::this_thread::sleep_for(std::chrono::milliseconds(100)), lock.lock();
    current = *running.front();
    if (current.lane == current.scheduler && current.wave) current.lane = current.wave;
    fault("a kernel hasn't ended after " + std::to_string(int(limit.count())) +
          " s. It may wait for a lane of its own wavefront; if it is only slow, raise GPUPORT_KERNEL_SECONDS");
}

} // namespace

uint16_t *usable_bytes() {
    static char *counts = map_lazily(sizeof(uint16_t) << (address_bits - granule_bits));
    return reinterpret_cast<uint16_t *>(counts);
}

void set_usable(std::span<const char> memory, bool is_usable) {
    std::lock_guard lock(mutex);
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
    if (!bytes || (is_generic && (current.is_shared(address) || (frame < address && address < top)))) return;
    const auto &sizes = current.launch->kernel->argument_sizes;
    for (size_t index = 0; index < sizes.size(); index++)
        if (size_t(address - static_cast<const char *>(current.launch->arguments[index])) < sizes[index]) return;
    fault((is_write ? "a write of " : "a read of ") + std::to_string(bytes) + " bytes " +
          whereabouts(uintptr_t(address) % (1ul << address_bits)));
}

bool is_row_usable(uint64_t length, uint64_t bytes, uint64_t first, uint64_t second, uint64_t last) {
    uintptr_t start = std::min(first, last), end = std::max(first, last) + bytes - 1;
    // An index that wraps round doesn't end where its step leads.
    if (last - first != (second - first) * (length - 1) || end - start > reach || end >> address_bits) return false;
    const uint16_t *counts = usable_bytes();
    for (uintptr_t at = start / granule; at < end / granule; at++)
        if (counts[at] < granule) return false;
    return end % granule < counts[end / granule];
}

void fault(const std::string &what) {
    stop(fault_status,
         what + "\n  in the kernel " + current.launch->kernel->name + "\n  in thread " + shown(current.lane->id) +
             " of block " + shown(current.block),
         current.line);
}

Watched::Watched() {
    [[maybe_unused]] static bool has_thread = is_checked && (std::thread(watch).detach(), true);
    std::lock_guard lock(mutex);
    running.push_back(&current);
    if (running.size() > 1) return;
    struct sigaction report{};
    report.sa_handler = [](int number) {
        // A fault in one of the host's own threads is the program's.
        if (current.launch) current.line = nullptr, fault("a memory fault");
        sigaction(number, &programs_own, nullptr);
    };
    started = Clock::now(), sigaction(SIGSEGV, &report, &programs_own);
}

Watched::~Watched() {
    std::lock_guard lock(mutex);
    std::erase(running, &current), current.launch = nullptr;
    if (running.empty()) sigaction(SIGSEGV, &programs_own, nullptr);
}

} // namespace simulator
