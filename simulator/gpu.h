// The GPUs that can be simulated.
#pragma once

#include <cstdlib>
#include <string_view>

namespace simulator {

struct Gpu {
    std::string_view arch, name;
    int major, minor, lanes, compute_units;
    unsigned shared_bytes, elf_machine;
    bool has_images;
};

// A program runs on the one that the run names, or else on the first that it was built for.
constexpr Gpu gpus[] = {
    {"gfx942", "AMD Instinct MI300X", 9, 4, 64, 304, 64 << 10, 0x4c, false},
    {"gfx950", "AMD Instinct MI355X", 9, 5, 64, 256, 160 << 10, 0x4f, false},
    {"gfx90a", "AMD Instinct MI210", 9, 0, 64, 104, 64 << 10, 0x3f, true},
    {"gfx1100", "AMD Radeon RX 7900 XTX", 11, 0, 32, 48, 64 << 10, 0x41, true},
};

constexpr unsigned most_threads_in_block = 1024, most_threads_in_unit = 2048;

inline const Gpu *const named_gpu = []() -> const Gpu * {
    for (const Gpu &each : gpus)
        if (each.arch == (std::getenv("GPUPORT_ARCH") ?: "")) return &each;
    return nullptr;
}();

inline const Gpu *gpu = named_gpu ?: gpus;

} // namespace simulator
