// What the real compiler and linker made for the GPU.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace simulator {

struct CodeObject {
    // How a kernel's descriptor starts.
    struct Segments {
        uint32_t shared_bytes, private_bytes;
    };

    explicit CodeObject(std::string_view elf);

    // One module of LLVM's code for each translation unit.
    std::vector<std::string_view> modules;
    std::map<std::string, Segments> kernels;
};

} // namespace simulator
