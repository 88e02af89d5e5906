// The kernels and variables of one fat binary.
#pragma once

#include "../gpu.h"
#include "../machine/grid.h"

#include <map>

namespace simulator {

struct Program {
    std::map<std::string, Kernel> kernels;
    std::map<std::string, std::span<char>> variables;
};

// A fat binary's code for a GPU. Empty if it has none.
std::string_view code_object(const char *fat_binary, const Gpu &gpu);

// Compiles for the host the LLVM code that clang left in a code object.
Program load(std::string_view code_object);

} // namespace simulator
