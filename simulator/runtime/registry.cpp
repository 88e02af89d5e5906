// The fat binaries that a program registers as it starts, each of which loads on its first use, and the modules that it
// loads.
#include "../stop.h"
#include "../translate/program.h"
#include "runtime.h"

#include <cstring>
#include <fstream>
#include <sstream>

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
        if (code.empty()) stop(fault_status, "a kernel wasn't compiled for " + std::string(gpu->arch));
        program.emplace(code);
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

// The program's own binary comes after those of its libraries, and decides the GPU.
void choose_gpu(const char *image) {
    auto found = std::ranges::find_if(gpus, [&](const Gpu &each) { return !code_object(image, each).empty(); });
    if (found != std::end(gpus) && (!named_gpu || code_object(image, *named_gpu).empty())) gpu = found;
}

template <class T> T *require(T *found, const std::string &name) {
    return found ? found : (stop(fault_status, "the device's code has no symbol " + name), nullptr);
}

std::span<char> *variable_in(Binary &binary, const std::string &name) {
    auto found = binary.loaded().variables.find(name);
    return found == binary.loaded().variables.end() ? nullptr : &found->second;
}

} // namespace

struct ihipModule_t : Binary {};

const Kernel *simulator::find_kernel(const void *function) {
    Lock lock(device_mutex);
    auto entry = registered.find(function);
    if (entry == registered.end()) return nullptr;
    return require(entry->second.binary->loaded().kernel(entry->second.name), entry->second.name);
}

std::span<char> simulator::find_symbol(const void *symbol) {
    Lock lock(device_mutex);
    if (auto entry = registered.find(symbol); entry != registered.end())
        return *require(variable_in(*entry->second.binary, entry->second.name), entry->second.name);
    auto managed = allocation_at(symbol);
    return managed && managed->type == hipMemoryTypeManaged ? managed->memory : std::span<char>();
}

extern "C" {

Binary *__hipRegisterFatBinary(const Wrapper *wrapper) {
    choose_gpu(wrapper->fat_binary);
    return new Binary{wrapper->fat_binary, {}, {}};
}

void __hipUnregisterFatBinary(Binary *) {}

void __hipRegisterFunction(Binary *binary, const void *function, const char *, const char *name) {
    Lock lock(device_mutex);
    registered.try_emplace(function, binary, name);
}

void __hipRegisterVar(Binary *binary, const void *variable, const char *, const char *name) {
    Lock lock(device_mutex);
    registered.try_emplace(variable, binary, name);
}

void __hipRegisterManagedVar(Binary *binary, void **pointer, const void *start, const char *name, size_t bytes) {
    if (allocate(pointer, bytes, hipMemoryTypeManaged) == hipSuccess)
        binary->managed[name] = std::memcpy(*pointer, start, bytes);
}

} // extern "C"

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    if (!module || !image) return fail();
    const char *bytes = static_cast<const char *>(image);
    if (code_object(bytes, *gpu).empty()) {
        bool is_for_another =
            std::ranges::any_of(gpus, [&](const Gpu &each) { return !code_object(bytes, each).empty(); });
        return fail(is_for_another ? hipErrorNoBinaryForGpu : hipErrorInvalidImage);
    }
    Lock lock(device_mutex);
    return (*module = new ihipModule_t{{bytes, {}, {}}})->loaded(), hipSuccess;
}

hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned, hipJitOption *, void **) {
    return hipModuleLoadData(module, image);
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path) {
    if (!path) return fail();
    std::ifstream file(path, std::ios::binary);
    return file ? hipModuleLoadData(module, (std::ostringstream() << file.rdbuf()).str().c_str())
                : fail(hipErrorFileNotFound);
}

// Its code stays, since a graph may hold its kernels.
hipError_t hipModuleUnload(hipModule_t module) { return module ? hipSuccess : fail(hipErrorInvalidResourceHandle); }

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
    if (!function || !name || !module) return fail(module ? hipErrorInvalidValue : hipErrorInvalidResourceHandle);
    Lock lock(device_mutex);
    const Kernel *kernel = module->loaded().kernel(name);
    if (!kernel) return fail(hipErrorNotFound);
    registered.try_emplace(kernel, module, name);
    return give(function, reinterpret_cast<hipFunction_t>(const_cast<Kernel *>(kernel)));
}

hipError_t hipModuleGetGlobal(void **pointer, size_t *bytes, hipModule_t module, const char *name) {
    if ((!pointer && !bytes) || !name || !module)
        return fail(module ? hipErrorInvalidValue : hipErrorInvalidResourceHandle);
    Lock lock(device_mutex);
    auto *variable = variable_in(*module, name);
    if (!variable) return fail(hipErrorNotFound);
    if (pointer) *pointer = variable->data();
    return bytes ? give(bytes, variable->size()) : hipSuccess;
}

hipError_t hipGetFuncBySymbol(hipFunction_t *function, const void *stub) {
    return find_kernel(stub) ? give(function, hipFunction_t(stub)) : fail(hipErrorInvalidDeviceFunction);
}
