// hipFFT runs on KISS FFT, in doubles.
#include "numbers.h"

#include <hipfft/hipfft.h>

#if __has_include(<kissfft/kissfft.hh>)
#include <kissfft/kissfft.hh>
#define HAS_FFT
#endif

using namespace simulator;

#define FUNCTION(name, ...) EXPORTED(hipfftResult, hipfft##name, __VA_ARGS__)

using Sizes = std::vector<int64_t>;

// With no embedding, a layout is the usual one, whose real rows are padded only for a transform in place.
struct Layout {
    Sizes embedding;
    int64_t step, gap;
};

struct hipfftHandle_t {
    Sizes lengths;
    Layout in, out;
    hipfftType type;
    int64_t count;
    hipStream_t stream;
};

namespace {

using Plan = hipfftHandle_t;

// This bit of a type says that it has doubles.
constexpr int of_doubles = 0x40;

bool reads_reals(hipfftType type) { return type == HIPFFT_R2C || type == HIPFFT_D2Z; }
bool writes_reals(hipfftType type) { return type == HIPFFT_C2R || type == HIPFFT_Z2D; }

int64_t product(const Sizes &sizes) {
    int64_t all = 1;
    for (int64_t size : sizes) all *= size;
    return all;
}

Sizes halved(Sizes lengths) {
    int64_t &last = lengths.at(lengths.size() - 1);
    return last = last / 2 + 1, lengths;
}

// This gives the offset of an element in an array of another shape, or that of its mirror image.
int64_t offset_in(const Sizes &shape, const Sizes &lengths, int64_t at, bool mirrors = false) {
    int64_t offset = 0, step = 1;
    for (size_t axis = lengths.size(); axis--; at /= lengths[axis], step *= shape[axis])
        offset += (mirrors ? (lengths[axis] - at % lengths[axis]) % lengths[axis] : at % lengths[axis]) * step;
    return offset;
}

void transform([[maybe_unused]] std::vector<Number> &all, [[maybe_unused]] const Sizes &lengths,
               [[maybe_unused]] int direction) {
#ifdef HAS_FFT
    size_t step = 1;
    for (size_t axis = lengths.size(); axis--; step *= lengths[axis]) {
        size_t length = lengths[axis];
        if (length == 1) continue;
        kissfft<double> along(length, direction == HIPFFT_BACKWARD);
        std::vector<Number> line(length);
        for (size_t outer = 0; outer < all.size(); outer += step * length)
            for (size_t first = outer; first < outer + step; first++) {
                along.transform(&all[first], line.data(), 0, 1, step);
                for (size_t at = 0; at < length; at++) all[first + at * step] = line[at];
            }
    }
#else
    stop(unmodelled_status,
         "hipFFT must run on the CPU: install libkissfft-dev, or name its prefix in GPUPORT_KISSFFT");
#endif
}

hipfftResult execute(const Plan *plan, hipfftType type, const void *from, void *to, int direction) {
    if (!plan || plan->lengths.empty()) return HIPFFT_INVALID_PLAN;
    if (type != plan->type) stop(fault_status, "a transform was run with the plan for another type");
    if (!from || !to || (direction != HIPFFT_FORWARD && direction != HIPFFT_BACKWARD)) return HIPFFT_EXEC_FAILED;
    require_no_capture(plan->stream);
    const Sizes &lengths = plan->lengths;
    bool has_reals = reads_reals(type) || writes_reals(type), has_doubles = type & of_doubles;
    struct Side {
        Numbers values;
        Sizes lengths;
        Layout layout;
        int64_t place(int64_t member, int64_t at) const {
            return member * layout.gap + offset_in(layout.embedding, lengths, at) * layout.step;
        }
    };
    auto side = [&](const void *start, Layout layout, bool is_real) {
        Sizes own = has_reals && !is_real ? halved(lengths) : lengths;
        if (layout.embedding.empty()) {
            layout = {own, 1, 0};
            if (is_real && from == to) layout.embedding.back() = halved(lengths).back() * 2;
            layout.gap = product(layout.embedding);
        }
        Side found{{start, is_real       ? (has_doubles ? HIP_R_64F : HIP_R_32F)
                           : has_doubles ? HIP_C_64F
                                         : HIP_C_32F},
                   own,
                   layout};
        return require_device(found.values.first(found.place(plan->count - 1, product(own) - 1) + 1)), found;
    };
    Side in = side(from, plan->in, reads_reals(type)), out = side(to, plan->out, writes_reals(type));

    // All members are read first, since the output may lie over them.
    std::vector<std::vector<Number>> members(plan->count, std::vector<Number>(product(lengths)));
    for (int64_t member = 0; member < plan->count; member++)
        for (int64_t at = 0, count = product(in.lengths); at < count; at++) {
            Number value = in.values[in.place(member, at)];
            int64_t own = offset_in(lengths, in.lengths, at), last = own % lengths.back();
            members[member][own] = value;
            if (writes_reals(type) && last && 2 * last != lengths.back())
                members[member][offset_in(lengths, lengths, own, true)] = std::conj(value);
        }
    for (int64_t member = 0; member < plan->count; member++) {
        transform(members[member], lengths, direction);
        for (int64_t at = 0, count = product(out.lengths); at < count; at++)
            out.values.set(out.place(member, at), members[member][offset_in(lengths, out.lengths, at)]);
    }
    return HIPFFT_SUCCESS;
}

// A plan here needs no work area.
template <class I>
hipfftResult make(Plan *plan, int rank, const I *lengths, const I *in, I in_step, I in_gap, const I *out, I out_step,
                  I out_gap, hipfftType type, I count, size_t *work) {
    if (!plan) return HIPFFT_INVALID_PLAN;
    if (!in != !out || rank < 0 || in_step < 0 || in_gap < 0 || out_step < 0 || out_gap < 0)
        return HIPFFT_INVALID_VALUE;
    if (rank < 1 || rank > 3 || count <= 0 || *std::min_element(lengths, lengths + rank) <= 0)
        return HIPFFT_INVALID_SIZE;
    auto sizes = [&](const I *all) { return all ? Sizes(all, all + rank) : Sizes(); };
    *plan = {sizes(lengths), {sizes(in), in_step, in_gap}, {sizes(out), out_step, out_gap}, type, count, plan->stream};
    if (work) *work = 0;
    return HIPFFT_SUCCESS;
}

hipfftResult make_usual(Plan *plan, std::vector<int> lengths, hipfftType type, int count, size_t *work) {
    return make<int>(plan, lengths.size(), lengths.data(), nullptr, 1, 0, nullptr, 1, 0, type, count, work);
}

hipfftResult check(const Plan *plan) { return plan ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN; }

} // namespace

FUNCTION(Create, Plan **plan) { return *plan = new Plan{}, HIPFFT_SUCCESS; }
FUNCTION(Destroy, Plan *plan) { return delete plan, HIPFFT_SUCCESS; }
FUNCTION(SetStream, Plan *plan, hipStream_t stream) { return plan ? plan->stream = stream, check(plan) : check(plan); }
FUNCTION(SetAutoAllocation, Plan *plan, int) { return check(plan); }
FUNCTION(SetWorkArea, Plan *plan, void *) { return check(plan); }
FUNCTION(GetSize, Plan *plan, size_t *work) { return *work = 0, check(plan); }

// Each shape has four functions. `call` makes `plan`, and gives the size of its area in `work`.
#define SHAPE(name, call, ...) \
    FUNCTION(MakePlan##name, Plan *plan, __VA_ARGS__, size_t *work) { return call; } \
    FUNCTION(Plan##name, Plan **result, __VA_ARGS__) { \
        auto [plan, work] = std::pair<Plan *, size_t *>(*result = new Plan{}, nullptr); \
        return call; \
    } \
    FUNCTION(Estimate##name, __VA_ARGS__, size_t *work) { \
        Plan own{}, *plan = &own; \
        return call; \
    } \
    FUNCTION(GetSize##name, Plan *, __VA_ARGS__, size_t *work) { \
        Plan own{}, *plan = &own; \
        return call; \
    }
#define MANY(name, I) \
    SHAPE(name, make(plan, rank, lengths, in, in_step, in_gap, out, out_step, out_gap, type, count, work), int rank, \
          const I *lengths, const I *in, I in_step, I in_gap, const I *out, I out_step, I out_gap, hipfftType type, \
          I count)
SHAPE(1d, make_usual(plan, {x}, type, count, work), int x, hipfftType type, int count)
SHAPE(2d, make_usual(plan, {x, y}, type, 1, work), int x, int y, hipfftType type)
SHAPE(3d, make_usual(plan, {x, y, z}, type, 1, work), int x, int y, int z, hipfftType type)
MANY(Many, int)
MANY(Many64, int64_t)

FUNCTION(XtMakePlanMany, Plan *plan, int rank, const int64_t *lengths, const int64_t *in, int64_t in_step,
         int64_t in_gap, hipDataType in_type, const int64_t *out, int64_t out_step, int64_t out_gap,
         hipDataType out_type, int64_t count, size_t *work) {
    auto has = [&](hipDataType type) { return in_type == type || out_type == type; };
    if (!has(HIP_C_32F) && !has(HIP_C_64F)) unmodelled("a transform of halves");
    int type = in_type == out_type ? HIPFFT_C2C : Numbers{nullptr, in_type}.is_complex() ? HIPFFT_C2R : HIPFFT_R2C;
    return make(plan, rank, lengths, in, in_step, in_gap, out, out_step, out_gap,
                hipfftType(type | has(HIP_C_64F) * of_doubles), count, work);
}

FUNCTION(XtExec, Plan *plan, void *from, void *to, int direction) {
    if (!plan) return check(plan);
    return execute(plan, plan->type, from, to,
                   reads_reals(plan->type)    ? HIPFFT_FORWARD
                   : writes_reals(plan->type) ? HIPFFT_BACKWARD
                                              : direction);
}

FUNCTION(ExecC2C, Plan *plan, void *from, void *to, int way) { return execute(plan, HIPFFT_C2C, from, to, way); }
FUNCTION(ExecZ2Z, Plan *plan, void *from, void *to, int way) { return execute(plan, HIPFFT_Z2Z, from, to, way); }
FUNCTION(ExecR2C, Plan *plan, void *from, void *to) { return execute(plan, HIPFFT_R2C, from, to, HIPFFT_FORWARD); }
FUNCTION(ExecD2Z, Plan *plan, void *from, void *to) { return execute(plan, HIPFFT_D2Z, from, to, HIPFFT_FORWARD); }
FUNCTION(ExecC2R, Plan *plan, void *from, void *to) { return execute(plan, HIPFFT_C2R, from, to, HIPFFT_BACKWARD); }
FUNCTION(ExecZ2D, Plan *plan, void *from, void *to) { return execute(plan, HIPFFT_Z2D, from, to, HIPFFT_BACKWARD); }
