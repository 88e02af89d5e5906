// Kernels, and running the blocks of their grids on the host's cores.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace simulator {

using Extent = std::array<uint32_t, 3>;

inline uint64_t volume(Extent size) { return uint64_t(size[0]) * size[1] * size[2]; }

struct Kernel {
    std::string name;
    // If its lanes meet, this is a fiber for one thread. If not, it runs each thread of a row of the block to its end.
    void (*entry)();
    bool meets;
    std::vector<size_t> argument_sizes, argument_offsets;
    uint32_t shared_bytes, private_bytes, most_threads, registers;
    // Its row in the compiler's table of the shared variables that called functions use.
    uint32_t shared_row;
};

struct Launch {
    const Kernel *kernel;
    void **arguments;
    Extent grid, block;
    uint32_t dynamic_bytes;
    bool is_cooperative;
};

inline size_t stack_limit = 1024;

void run(const Launch &launch);

} // namespace simulator
