// Ends a run that the simulator can't carry on truthfully.
#pragma once

#include <cstdio>
#include <string>
#include <unistd.h>

namespace simulator {

constexpr int unmodelled_status = 86, fault_status = 87;

[[noreturn]] inline void stop(int status, const std::string &message, const char *line = nullptr) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: error: %s\n", line ? line : "simulator", message.c_str());
    _exit(status);
}

[[noreturn]] inline void unmodelled(const std::string &what) { stop(unmodelled_status, what + " is not modelled"); }

} // namespace simulator
