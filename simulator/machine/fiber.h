// A stack of its own for each lane. swapcontext would make a system call at every switch.
#pragma once

#include <cstddef>

namespace simulator {

class Fiber {
  public:
    // The function must never return.
    void start(void (*function)(), size_t stack_bytes);
    void resume();
    void suspend();
    const char *top() const { return stack + size; }
    ~Fiber();

  private:
    char *stack = nullptr;
    size_t size = 0;
    void *own = nullptr, *caller = nullptr;
};

} // namespace simulator
