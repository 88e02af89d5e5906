// The matrix cores. Where each element is follows AMD's matrix instruction calculator.
#include "../gpu.h"
#include "../stop.h"
#include "faults.h"
#include "model.h"
#include "together.h"

#include <cmath>

namespace simulator {
namespace {

struct Half {
    _Float16 value;
    operator float() const {
        bool is_flushed = gpu->arch == "gfx90a" && std::abs(float(value)) < 0x1p-14f;
        return is_flushed ? 0 : float(value);
    }
};

struct Bfloat {
    uint16_t bits;
    operator float() const { return std::bit_cast<float>(uint32_t(bits) << 16); }
};

template <class T, int count, class Sum> struct Factors {
    std::array<T, count> a, b;
    std::array<Sum, 4> c;
};

// Sums of integers wrap.
template <class Sum> using Exact = std::conditional_t<std::is_integral_v<Sum>, int64_t, double>;

template <class Sum> Exact<Sum> dot(const auto &a, const auto &b) {
    Exact<Sum> sum = 0;
    for (size_t k = 0; k < a.size(); k++) sum += Exact<Sum>(Sum(a[k])) * Sum(b[k]);
    return sum;
}

// They would overwrite the registers of the lanes that are not active.
void require_all(uint64_t active) {
    if (~active) fault("a matrix instruction in a part of a wavefront");
}

// 16 by 16: lane 16q + i has the q-th quarter of row i of A, and of column i of B.
template <class T, int count, class Sum> void model_square(const std::string &name) {
    using Own = Factors<T, count, Sum>;
    in_step("llvm.amdgcn.mfma." + name,
            [](decltype(Own::a) a, decltype(Own::b) b, decltype(Own::c) c, int cbsz, int abid, int blgp) {
                if (cbsz | abid | blgp) unmodelled("a broadcast in a matrix instruction of one block");
                return together(Own{a, b, c}, [](const Offers<Own> &offers, int lane) {
                    require_all(offers.active);
                    auto d = offers.of[lane].c;
                    for (int r = 0; r < 4; r++) {
                        int row = sizeof(Sum) == 8 ? 4 * r + lane / 16 : lane / 16 * 4 + r;
                        Exact<Sum> sum = d[r];
                        for (int first = 0; first < 64; first += 16)
                            sum += dot<Sum>(offers.of[first + row].a, offers.of[first + lane % 16].b);
                        d[r] = Sum(sum);
                    }
                    return d;
                });
            });
}

// 16 blocks of 4 by 4, one to a quad. Of each 2 ** cbsz blocks, all take the A of the one at abid.
template <class T, int count, class Sum> void model_blocks(const std::string &name) {
    struct Own : Factors<T, count, Sum> {
        int first_of_a;
    };
    in_step("llvm.amdgcn.mfma." + name,
            [](decltype(Own::a) a, decltype(Own::b) b, decltype(Own::c) c, int cbsz, int abid, int blgp) {
                if (blgp) unmodelled("a matrix instruction that moves B between lanes");
                int block = current.lane->index / 4 >> cbsz << cbsz | abid;
                return together(Own{{a, b, c}, 4 * block}, [](const Offers<Own> &offers, int lane) {
                    require_all(offers.active);
                    const Own &own = offers.of[lane];
                    auto d = own.c;
                    for (int r = 0; r < 4; r++) d[r] = Sum(d[r] + dot<Sum>(offers.of[own.first_of_a + r].a, own.b));
                    return d;
                });
            });
}

} // namespace

void model_matrices() {
    model_square<Half, 4, float>("f32.16x16x16f16");
    model_square<Bfloat, 4, float>("f32.16x16x16bf16.1k");
    model_square<float, 1, float>("f32.16x16x4f32");
    model_square<double, 1, double>("f64.16x16x4f64");
    model_square<int8_t, 4, int>("i32.16x16x16i8");
    model_square<int8_t, 8, int>("i32.16x16x32.i8");
    model_blocks<Half, 4, float>("f32.4x4x4f16");
    model_blocks<Bfloat, 4, float>("f32.4x4x4bf16.1k");
    model_blocks<float, 1, float>("f32.4x4x1f32");
    model_blocks<int8_t, 4, int>("i32.4x4x4i8");
}

} // namespace simulator
