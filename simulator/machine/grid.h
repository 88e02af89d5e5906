// Runs a kernel's blocks, wavefronts and lanes.
//
// A lane runs alone until it must meet others. Of a wavefront's waiting lanes, those at the earliest place in the code
// go next, together. That is how the hardware takes branches in turn and rejoins them.
#pragma once

#include "fiber.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace simulator {

using Extent = std::array<uint32_t, 3>;

struct Kernel {
    std::string name;
    void (*entry)(void **arguments);
    std::vector<size_t> argument_sizes;
    uint32_t shared_bytes, private_bytes, most_threads;
    // Its row in the compiler's table of the shared variables that called functions use.
    uint32_t shared_row;
    // Whether its lanes ever meet. If not, each runs to its end in turn.
    bool meets;
};

struct Launch {
    const Kernel *kernel;
    void **arguments;
    Extent grid, block;
    uint32_t dynamic_bytes;
    bool is_cooperative;
};

struct Lane;
// What the lanes that meet do together. It gets the wavefront's first lane.
using Operation = void (*)(Lane *wave, uint64_t active);

// What the wavefront does after a meeting.
enum class Then { goes_on, gives_way, waits_for_block, waits_for_grid };

struct Lane {
    Fiber fiber;
    Extent id;
    unsigned index;
    bool is_done;
    // Where it waits, and the places of the calls that led there.
    uint32_t place;
    std::vector<uint32_t> calls;
    Operation operation;
    void *operands;
    Then then;
};

// What is running.
struct Current {
    const Launch *launch;
    Extent block;
    Lane *lane;
    // Compiled code sets this before a meeting.
    uint32_t place;
    uint64_t launch_number;
    // The stack of the host's code starts here.
    const char *host_frame;
    // In a checked run, compiled code sets this before what may end the run.
    const char *line;
};

inline Current current;
inline size_t stack_limit = 1024;

void run(const Launch &launch);
void meet(Then then = Then::goes_on, Operation operation = nullptr, void *operands = nullptr);

// Shared memory has addresses of 32 bits. A kernel's static variables come first, and then the dynamic part.
std::span<char> shared_memory();

} // namespace simulator
