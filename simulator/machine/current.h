// What a core is running.
//
// A lane runs alone until it must meet others. Of a wavefront's waiting lanes, those at the earliest place in the code
// go next, together. That is how the hardware takes branches in turn and rejoins them.
#pragma once

#include "fiber.h"
#include "grid.h"
#include "model.h"

#include <bit>

namespace simulator {

struct Meeting;

struct alignas(64) Lane {
    Fiber fiber;
    Extent id;
    uint32_t index;
    // Compiled code sets these before a meeting: where it is, what it is, and the buffer with its operands.
    uint32_t place, depth;
    const Model *model;
    char *operands;
    // The places of the calls that led there. There are `depth` of them.
    std::vector<uint32_t> calls;
};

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

// A shared pointer counts from the start of its block's window. The hardware doesn't fault just outside the variables,
// so they start at a margin, which also keeps them from null.
constexpr uint32_t shared_margin = 256 << 10, shared_window = 4 * shared_margin;

struct Current {
    // These are the lane that runs, the first of its wavefront, and those that have yet to run before the next meeting.
    Lane *lane, *wave;
    uint64_t ready;
    Lane *scheduler;
    Current *self;
    Meeting *meeting;
    void **arguments;
    const Launch *launch;
    const Packet *packet;
    const HiddenArguments *hidden;
    uint64_t launch_number;
    Extent block;
    char *shared;

    // The stack of the host's code starts here.
    const char *host_frame;
    // In a checked run, compiled code sets this before what may end the run.
    const char *line;

    bool is_shared(const char *address) const { return size_t(address - shared) < shared_window; }
};

// Compiled code counts on this model, in which every thread has it at one offset.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Current current{};

// This passes the core to the next lane that is ready, or else to the scheduler. It takes `current` in rdx, and keeps
// no register but rsp, rbp and rbx. Compiled code has it inline, since the CPU mispredicts returns to another stack.
#define PASS_ON \
    "mov (%rdx), %rdi; lea 1f(%rip), %rax; mov %rsp, (%rdi); mov %rbp, 8(%rdi); mov %rbx, 16(%rdi); mov %rax, " \
    "24(%rdi);" \
    "mov 24(%rdx), %rsi; mov 16(%rdx), %rcx; test %rcx, %rcx; jz 2f;" \
    "tzcnt %rcx, %rax; lea (,%rax,8), %rax; add %rax, %rax; mov 8(%rdx), %rsi; lea (%rsi,%rax,8), %rsi;" \
    "lea -1(%rcx), %rax; and %rax, %rcx; mov %rcx, 16(%rdx);" \
    "2: mov %rsi, (%rdx); mov (%rsi), %rsp; mov 8(%rsi), %rbp; mov 16(%rsi), %rbx; jmp *24(%rsi); 1:"
static_assert(sizeof(Lane) == 128 && offsetof(Current, scheduler) == 24);

// This is the place of a lane that has ended.
constexpr uint32_t ended = UINT32_MAX;

} // namespace simulator
