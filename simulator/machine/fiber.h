// A stack of its own for each lane. swapcontext would make a system call at every switch.
#pragma once

#include <cstddef>

namespace simulator {

// Memory that is only real where it has been touched.
char *map_lazily(size_t bytes);

struct Fiber {
    // The function must never return.
    void start(void (*function)(), size_t stack_bytes);
    const char *top() const { return stack + size; }

    // While it waits, these are its stack pointer, rbp, rbx and where it goes on.
    const void *paused[4];
    char *stack;
    size_t size;
};

} // namespace simulator
