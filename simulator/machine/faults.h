// What NVIDIA's GPUs forgive and AMD's don't ends a checked run, with the kernel, the line and the thread.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

namespace simulator {

// `gpuport run --simulate` asks for the checks.
inline const bool is_checked = std::getenv("GPUPORT_SIMULATOR");

// Nothing clears a GPU's memory. With all bits set, a float is NaN.
constexpr int fresh_byte = 0xff;

// Each granule of the address space has a count of the bytes at its start that kernels may use.
constexpr unsigned granule_bits = 8, address_bits = 47;
uint16_t *usable_bytes();
void set_usable(std::span<const char> memory, bool is_usable);

// Compiled code calls this where the count refuses an access. It returns if the memory is the thread's own or its
// block's.
void check_access(const char *address, uint64_t bytes, bool is_write, bool is_generic);

// Whether the threads of a row access only usable memory, given the addresses of the first two and of the last.
bool is_row_usable(uint64_t length, uint64_t bytes, uint64_t first, uint64_t second, uint64_t last);

[[noreturn]] void fault(const std::string &what);

// While a core has one of these, a memory fault or a kernel that runs for too long ends the program.
struct Watched {
    Watched();
    ~Watched();
};

} // namespace simulator
