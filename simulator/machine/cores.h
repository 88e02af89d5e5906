// The host's cores.
#pragma once

#include <functional>

namespace simulator {

// The process may use so many.
unsigned core_count();

// Calls `work` here, and on the other cores too unless it ends at once. It returns when all of those calls have.
void on_all_cores(const std::function<void()> &work);

} // namespace simulator
