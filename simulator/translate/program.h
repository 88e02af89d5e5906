// The kernels and variables of one code object.
#pragma once

#include "../gpu.h"
#include "../machine/grid.h"

#include <map>
#include <span>

namespace simulator {

// A fat binary's code for a GPU, or all of an image that is one code object. Empty if it has none.
std::string_view code_object(const char *image, const Gpu &gpu);

// Compiles for the host the LLVM code that clang left in a code object.
class Program {
  public:
    explicit Program(std::string_view code_object);

    // A kernel is compiled when it is first asked for, since a library has many that a test never runs.
    const Kernel *kernel(const std::string &name);

    std::map<std::string, std::span<char>> variables;

  private:
    struct Source;
    Source *source;
};

} // namespace simulator
