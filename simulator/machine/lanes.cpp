// The instructions that work across a wavefront, after AMD's guides to the CDNA 3 and RDNA 3 instruction sets.
#include "../gpu.h"
#include "../stop.h"
#include "model.h"
#include "together.h"

namespace simulator {
namespace {

using Value = uint64_t;

struct Read {
    Value offered;
    // No lane, if it is negative.
    int source;
    Value otherwise;
};

// Gives `otherwise` where the source is not active.
Value read_lane(Value offered, int source, Value otherwise = 0) {
    return together(Read{offered, source, otherwise}, [](const Offers<Read> &offers, int lane) {
        const Read &own = offers.of[lane];
        return own.source >= 0 && offers.has(own.source) ? offers.of[own.source].offered : own.otherwise;
    });
}

// The lane that a data-parallel control reads, or -1 beyond its row or wavefront.
int dpp_source(int lane, int control) {
    int row = lane & ~15, column = lane & 15, step = control & 15;
    if (control < 0x100) return (lane & ~3) | (control >> (lane & 3) * 2 & 3);
    switch (control & ~15) {
    case 0x100: return column + step < 16 ? lane + step : -1;
    case 0x110: return column >= step ? lane - step : -1;
    case 0x120: return row | ((column - step) & 15);
    case 0x150: return row | step;
    case 0x160: return lane ^ step;
    }
    switch (control) {
    case 0x130: return lane < 63 ? lane + 1 : -1;
    case 0x134: return (lane + 1) & 63;
    case 0x138: return lane - 1;
    case 0x13c: return (lane - 1) & 63;
    case 0x140: return lane ^ 15;
    case 0x141: return lane ^ 7;
    case 0x142: return row - 1;
    case 0x143: return lane >= 32 ? 31 : -1;
    }
    unmodelled("the DPP control " + std::to_string(control));
}

Value update_dpp(Value old, Value offered, int control, int rows, int banks, bool zeroes) {
    int lane = current.lane->index;
    bool is_written = rows >> lane / 16 & banks >> lane / 4 % 4 & 1;
    return read_lane(offered, is_written ? dpp_source(lane, control) : -1, is_written && zeroes ? 0 : old);
}

Value swizzle(Value offered, int pattern) {
    int lane = current.lane->index;
    if (pattern >= 0xc000) unmodelled("a swizzle that rotates");
    if (pattern >= 0x8000) return read_lane(offered, dpp_source(lane, pattern & 0xff));
    return read_lane(offered, (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31));
}

// Each lane sends to another. Of several senders the highest wins.
Value permute(int address, Value offered) {
    return together(Read{offered, address / 4 & (gpu->lanes - 1), 0}, [](const Offers<Read> &offers, int lane) {
        for (int sender = 64; sender--;)
            if (offers.has(sender) && offers.of[sender].source == lane) return offers.of[sender].offered;
        return Value(0);
    });
}

Value first_lane(Value offered) {
    return together(offered,
                    [](const Offers<Value> &offers, int) { return offers.of[std::countr_zero(offers.active)]; });
}

// The predicates are LLVM's, from `eq` to `sle`.
uint64_t compare(uint32_t left, uint32_t right, int predicate) {
    auto order = predicate < 38 ? left <=> right : int32_t(left) <=> int32_t(right);
    bool results[] = {order > 0, order >= 0, order < 0, order <= 0};
    return ballot(predicate < 34 ? (order == 0) == (predicate == 32) : results[(predicate - 34) % 4]);
}

} // namespace

void model_lanes() {
    alone("llvm.amdgcn.inverse.ballot", [](uint64_t mask) { return mask >> current.lane->index & 1; });
    in_step<ballot>("llvm.amdgcn.ballot");
    for (auto name : {"llvm.amdgcn.icmp.i64.i32", "llvm.amdgcn.icmp.i32.i32"}) in_step<compare>(name);
    in_step<first_lane>("llvm.amdgcn.readfirstlane");
    in_step("llvm.amdgcn.readlane",
            [](Value offered, int lane) { return read_lane(offered, lane & (gpu->lanes - 1)); });
    in_step("llvm.amdgcn.ds.bpermute",
            [](int at, Value offered) { return read_lane(offered, at >> 2 & (gpu->lanes - 1)); });
    in_step<permute>("llvm.amdgcn.ds.permute");
    in_step<swizzle>("llvm.amdgcn.ds.swizzle");
    in_step("llvm.amdgcn.permlanex16", [](Value old, Value offered, uint32_t low, uint32_t high, bool, bool zeroes) {
        int lane = current.lane->index, column = (uint64_t(high) << 32 | low) >> lane % 16 * 4 & 15;
        return read_lane(offered, ((lane & ~15) ^ 16) | column, zeroes ? 0 : old);
    });
    in_step<update_dpp>("llvm.amdgcn.update.dpp");
    in_step("llvm.amdgcn.mov.dpp", [](Value offered, int control, int rows, int banks, bool zeroes) {
        return update_dpp(offered, offered, control, rows, banks, zeroes);
    });
}

} // namespace simulator
