// An operation in which each lane's result depends on what the others offer.
#pragma once

#include "grid.h"

#include <bit>

namespace simulator {

template <class In> struct Offers {
    // Zero for a lane that is not active.
    In of[64]{};
    uint64_t active;
    bool has(int lane) const { return active >> lane & 1; }
};

// `Function` takes the offers and a lane's number, and captures nothing.
template <class In, class Function> auto together(In offer, Function) {
    struct Operands {
        In offer;
        std::invoke_result_t<Function, const Offers<In> &, int> result;
    } own{offer, {}};
    auto operation = [](Lane *wave, uint64_t active) {
        Offers<In> offers{.active = active};
        auto operands = [&](uint64_t lanes) { return static_cast<Operands *>(wave[std::countr_zero(lanes)].operands); };
        for (uint64_t rest = active; rest; rest &= rest - 1) offers.of[std::countr_zero(rest)] = operands(rest)->offer;
        for (uint64_t rest = active; rest; rest &= rest - 1)
            operands(rest)->result = Function{}(offers, std::countr_zero(rest));
    };
    meet(Then::goes_on, operation, &own);
    return own.result;
}

} // namespace simulator
