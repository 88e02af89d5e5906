#include "fiber.h"

#include "../stop.h"

#include <sys/mman.h>

namespace simulator {

char *map_lazily(size_t bytes) {
    void *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) stop(unmodelled_status, "the host has no more addresses to give: lift `ulimit -v`");
    // A huge page would make the untouched part real too.
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return static_cast<char *>(start);
}

void Fiber::start(void (*function)(), size_t stack_bytes) {
    if (size < stack_bytes) {
        if (stack) munmap(stack, size);
        // Stacks that end at one offset of a page would fight over the same cache lines.
        thread_local size_t count;
        stack = map_lazily(size = stack_bytes + count++ * 7 % 64 * 64);
    }
    // A function expects a return address on its stack.
    paused[0] = stack + size / 16 * 16 - sizeof(void *), paused[3] = reinterpret_cast<void *>(function);
}

} // namespace simulator
