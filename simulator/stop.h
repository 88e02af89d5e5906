// Ends a run that the simulator can't carry on truthfully.
#pragma once

#include <cstdio>
#include <dlfcn.h>
#include <string>
#include <unistd.h>

namespace simulator {

constexpr int unmodelled_status = 86, fault_status = 87;

[[noreturn]] inline void stop(int status, const std::string &message, const char *line = nullptr) {
    std::fflush(stdout);
    // Of several cores that fault, one reports.
    flockfile(stderr);
    std::fprintf(stderr, "%s: error: %s\n", line ? line : "simulator", message.c_str());
    _exit(status);
}

[[noreturn]] inline void unmodelled(const std::string &what) { stop(unmodelled_status, what + " is not modelled"); }

// A function of one of ROCm's own libraries, for what needs no GPU.
inline void *real_function(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL), *found = library ? dlsym(library, name) : nullptr;
    return found ? found : (stop(unmodelled_status, dlerror()), nullptr);
}

} // namespace simulator
