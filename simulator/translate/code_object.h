// What the real compiler and linker made for the GPU.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace simulator {

struct CodeObject {
    // These come from a kernel's descriptor.
    struct Segments {
        uint32_t shared_bytes, private_bytes, registers;
    };

    explicit CodeObject(std::string_view elf);

    // One module of LLVM's code for each translation unit.
    std::vector<std::string_view> modules;
    std::map<std::string, Segments> kernels;
};

} // namespace simulator
