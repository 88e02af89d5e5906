// An operation in which each lane's result depends on what the others offer.
//
// The scheduler runs its model twice for each lane that has met: first to collect the offers, and then for the results.
// So such a model must have no other effect.
#pragma once

#include "current.h"
#include "model.h"

namespace simulator {

struct Meeting {
    uint64_t active, votes = 0;
    bool is_collecting = true;
    alignas(64) char offers[64 * 64];
};

template <class In> struct Offers {
    // Only those of the active lanes have a value.
    In *of;
    uint64_t active;
    bool has(int lane) const { return active >> lane & 1; }
};

// `result` takes the offers and a lane's number.
template <class In> auto together(In offer, auto result) {
    static_assert(sizeof offer * 64 <= sizeof Meeting::offers);
    Offers<In> offers{reinterpret_cast<In *>(current.meeting->offers), current.meeting->active};
    if (!current.meeting->is_collecting) return result(offers, current.lane->index);
    return offers.of[current.lane->index] = offer, decltype(result(offers, 0)){};
}

inline uint64_t ballot(bool vote) { return current.meeting->votes |= uint64_t(vote) << current.lane->index; }

template <class Function, class R, class... A> [[gnu::flatten]] void run_together(Lane *wave, uint64_t active) {
    Meeting meeting;
    meeting.active = active, current.meeting = &meeting;
    for (uint64_t rest = active; rest; rest &= rest - 1)
        apply_to<Function, A...>((current.lane = wave + std::countr_zero(rest))->operands);
    meeting.is_collecting = false;
    for (uint64_t rest = active; rest; rest &= rest - 1)
        call_with<Function, R, A...>((current.lane = wave + std::countr_zero(rest))->operands);
    current.meeting = nullptr;
}

template <class Function, class R, class... A> void add_operation(const std::string &name, R (*)(A...)) {
    models[name] = {.meets = true, .operation = run_together<Function, R, A...>};
}

template <class Function> void in_step(const std::string &name, Function model) {
    add_operation<Function>(name, +model);
}
template <auto function> void in_step(const std::string &name) { add_operation<Calling<function>>(name, function); }

} // namespace simulator
