// Runs a kernel that hipcc compiled for an AMD GPU on the host, as one block of 128 threads, and prints its words.
//
// Each lane is a coroutine that runs until an operation between lanes. Of a wavefront's waiting lanes, those at the
// earliest place in the code go next, together, which is how the hardware takes branches in turn and rejoins them.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <ucontext.h>

namespace {

constexpr int thread_count = 128;
enum class State { ready, exchanging, at_barrier, done };

struct Thread {
    ucontext_t context;
    State state = State::ready;
    uintptr_t place = 0;
    unsigned offered = 0;
    // After an exchange: the lanes that took part, and what each offered.
    uint64_t active = 0;
    unsigned values[64] = {};
    alignas(16) char stack[1 << 18];
};

Thread threads[thread_count];
ucontext_t scheduler;
int width, current;
void (*probe)(unsigned *out);
unsigned words[thread_count];

const Thread &wait_as(State state, void *place, unsigned offered = 0) {
    Thread &self = threads[current];
    self.state = state, self.place = uintptr_t(place), self.offered = offered;
    swapcontext(&self.context, &scheduler);
    return self;
}

#define EXCHANGE(value) wait_as(State::exchanging, __builtin_return_address(0), value)

uint64_t votes(const Thread &self) {
    uint64_t mask = 0;
    for (int lane = 0; lane < width; lane++) mask |= uint64_t(self.values[lane] != 0) << lane;
    return mask;
}

// Returns false if no lane of the wavefront is waiting to exchange.
bool exchange(Thread *wave) {
    uintptr_t earliest = UINTPTR_MAX;
    for (int lane = 0; lane < width; lane++)
        if (wave[lane].state == State::exchanging) earliest = std::min(earliest, wave[lane].place);
    uint64_t active = 0;
    for (int lane = 0; lane < width; lane++) active |= uint64_t(wave[lane].state == State::exchanging && wave[lane].place == earliest) << lane;
    for (int lane = 0; lane < width; lane++) {
        if (!(active >> lane & 1)) continue;
        wave[lane].state = State::ready, wave[lane].active = active;
        for (int other = 0; other < width; other++) wave[lane].values[other] = active >> other & 1 ? wave[other].offered : 0;
    }
    return active != 0;
}

} // namespace

// The test renames each llvm.amdgcn.a.b to amdgcn_a_b.
extern "C" {
int amdgcn_workitem_id_x() { return current; }
int amdgcn_workitem_id_y() { return 0; }
int amdgcn_workitem_id_z() { return 0; }
int amdgcn_workgroup_id_x() { return 0; }
int amdgcn_workgroup_id_y() { return 0; }
int amdgcn_workgroup_id_z() { return 0; }
int amdgcn_wavefrontsize() { return width; }
const void *amdgcn_implicitarg_ptr() {
    static struct { unsigned blocks[3] = {1, 1, 1}; uint16_t size[3] = {thread_count, 1, 1}, rest[120] = {}; } arguments;
    return &arguments;
}
unsigned amdgcn_mbcnt_lo(unsigned mask, unsigned base) { return base + __builtin_popcount(mask & ((1ull << current % width) - 1)); }
unsigned amdgcn_mbcnt_hi(unsigned mask, unsigned base) { return base + __builtin_popcount(mask & ((1ull << current % width) - 1) >> 32); }
unsigned amdgcn_ds_bpermute(unsigned address, unsigned value) { return EXCHANGE(value).values[address / 4 % width]; }
uint64_t amdgcn_ballot_i64(unsigned vote) { return votes(EXCHANGE(vote & 1)); }
unsigned amdgcn_ballot_i32(unsigned vote) { return votes(EXCHANGE(vote & 1)); }
void amdgcn_wave_barrier() { EXCHANGE(0); }
void amdgcn_s_barrier() { wait_as(State::at_barrier, nullptr); }
void amdgcn_s_sleep(int) {}
float amdgcn_rcp_f32(float x) { return 1 / x; }
float amdgcn_rsq_f32(float x) { return 1 / std::sqrt(x); }
float amdgcn_sqrt_f32(float x) { return std::sqrt(x); }
float amdgcn_exp2_f32(float x) { return std::exp2(x); }
float amdgcn_log_f32(float x) { return std::log2(x); }
}

// Takes the number of lanes and the kernel's name.
int main(int, char **arguments) {
    probe = reinterpret_cast<decltype(probe)>(dlsym(RTLD_DEFAULT, arguments[2]));
    width = atoi(arguments[1]);
    for (Thread &thread : threads) {
        getcontext(&thread.context);
        thread.context.uc_stack.ss_sp = thread.stack, thread.context.uc_stack.ss_size = sizeof thread.stack;
        makecontext(&thread.context, [] { probe(words), wait_as(State::done, nullptr); }, 0);
    }
    for (bool is_running = true; is_running;) {
        for (current = 0; current < thread_count; current++)
            if (threads[current].state == State::ready) swapcontext(&scheduler, &threads[current].context);
        is_running = false;
        for (int first = 0; first < thread_count; first += width) is_running |= exchange(threads + first);
        if (is_running) continue;
        for (Thread &thread : threads)
            if (thread.state == State::at_barrier) thread.state = State::ready, is_running = true;
    }
    for (int i = 0; i < thread_count; i++) printf("%08x%c", words[i], i + 1 < thread_count ? ' ' : '\n');
}
