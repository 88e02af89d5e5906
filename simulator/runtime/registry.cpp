// The fat binaries, kernels and variables that a program registers as it starts. Each binary loads on its first use.
#include "../stop.h"
#include "../translate/program.h"
#include "runtime.h"

#include <cstring>
#include <list>

using namespace simulator;

namespace {

struct Wrapper {
    uint32_t magic, version;
    const char *fat_binary;
};

struct Binary {
    const char *fat_binary;
    std::optional<Program> program;
    // The device has a pointer for each managed variable.
    std::map<std::string, void *> managed;

    Program &loaded() {
        if (program) return *program;
        std::string_view code = code_object(fat_binary, *gpu);
        if (code.empty()) unmodelled("a compressed binary, or one with no code for " + std::string(gpu->arch) + ",");
        program = load(code);
        for (auto &[name, memory] : program->variables) add_allocation({memory, hipMemoryTypeDevice, 0, false});
        for (auto &[name, memory] : managed) std::memcpy(program->variables.at(name).data(), &memory, sizeof memory);
        return *program;
    }
};

struct Registered {
    Binary *binary;
    std::string name;
};

// These outlive the program's own destructors, which may still launch.
auto &registered = *new std::map<const void *, Registered>;

template <class T> T *find(const void *address, std::map<std::string, T> Program::*list) {
    Lock lock(device_mutex);
    auto entry = registered.find(address);
    if (entry == registered.end()) return nullptr;
    auto &all = entry->second.binary->loaded().*list;
    auto found = all.find(entry->second.name);
    if (found == all.end()) stop(fault_status, "the device's code has no symbol " + entry->second.name);
    return &found->second;
}

} // namespace

const Kernel *simulator::find_kernel(const void *function) { return find(function, &Program::kernels); }

std::span<char> simulator::find_symbol(const void *symbol) {
    auto *variable = find(symbol, &Program::variables);
    if (variable) return *variable;
    auto managed = allocation_at(symbol);
    return managed && managed->type == hipMemoryTypeManaged ? managed->memory : std::span<char>();
}

extern "C" {

// The program's own binary comes after those of its libraries, and decides the GPU.
Binary *__hipRegisterFatBinary(const Wrapper *wrapper) {
    for (const Gpu &each : gpus)
        if (!code_object(wrapper->fat_binary, each).empty()) {
            gpu = &each;
            break;
        }
    return new Binary{wrapper->fat_binary, {}, {}};
}

void __hipUnregisterFatBinary(Binary *) {}

void __hipRegisterFunction(Binary *binary, const void *function, const char *, const char *name) {
    registered.try_emplace(function, binary, name);
}

void __hipRegisterVar(Binary *binary, const void *variable, const char *, const char *name) {
    registered.try_emplace(variable, binary, name);
}

void __hipRegisterManagedVar(Binary *binary, void **pointer, const void *start, const char *name, size_t bytes) {
    if (allocate(pointer, bytes, hipMemoryTypeManaged) == hipSuccess)
        binary->managed[name] = std::memcpy(*pointer, start, bytes);
}

} // extern "C"
