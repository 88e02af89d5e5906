#include "fiber.h"

#include "../stop.h"

#include <sys/mman.h>

extern "C" void switch_stack(void **from, void *to);

// Saves the registers that a callee must keep on x86-64. A jump is predicted better than a return to another stack.
asm(R"(
.text
.hidden switch_stack
switch_stack:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    pop %rax
    jmp *%rax
)");

namespace simulator {

void Fiber::start(void (*function)(), size_t stack_bytes) {
    if (size < stack_bytes) {
        if (stack) munmap(stack, size);
        // Stacks that end at one offset of a page would fight over the same cache lines.
        static size_t count;
        size = stack_bytes + count++ % 64 * 64;
        constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
        stack = static_cast<char *>(mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, -1, 0));
        if (stack == MAP_FAILED) stop(unmodelled_status, "the host has no memory for more threads");
    }
    auto top = reinterpret_cast<void **>(stack + size / 16 * 16);
    top[-2] = reinterpret_cast<void *>(function);
    own = top - 8;
}

void Fiber::resume() { switch_stack(&caller, own); }
void Fiber::suspend() { switch_stack(&own, caller); }

Fiber::~Fiber() {
    if (stack) munmap(stack, size);
}

} // namespace simulator
