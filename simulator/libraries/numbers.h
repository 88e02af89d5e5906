// Arrays whose type is only known as the program runs.
#pragma once

#include "host.h"

#include <bit>
#include <hip/library_types.h>

namespace simulator {

using Number = std::complex<double>;

struct Bfloat {
    uint16_t bits;
    Bfloat(float value) {
        uint32_t wide = std::bit_cast<uint32_t>(value);
        bits = std::isnan(value) ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    }
    operator float() const { return std::bit_cast<float>(uint32_t(bits) << 16); }
};

struct Numbers {
    const void *start;
    hipDataType type;

    auto visit(auto function) const {
        void *all = const_cast<void *>(start);
        switch (type) {
        case HIP_R_8I: return function(static_cast<int8_t *>(all));
        case HIP_R_32I: return function(static_cast<int32_t *>(all));
        case HIP_R_64I: return function(static_cast<int64_t *>(all));
        case HIP_R_16F: return function(static_cast<_Float16 *>(all));
        case HIP_R_16BF: return function(static_cast<Bfloat *>(all));
        case HIP_R_32F: return function(static_cast<float *>(all));
        case HIP_R_64F: return function(static_cast<double *>(all));
        case HIP_C_32F: return function(static_cast<std::complex<float> *>(all));
        case HIP_C_64F: return function(static_cast<Number *>(all));
        default: unmodelled("a library's data type " + std::to_string(type));
        }
    }

    bool is_complex() const { return type == HIP_C_32F || type == HIP_C_64F; }

    size_t width() const {
        return visit([](auto *all) { return sizeof *all; });
    }

    Number operator[](int64_t at) const {
        return visit([&](auto *all) {
            if constexpr (requires { all->imag(); })
                return Number(all[at]);
            else
                return Number(double(all[at]));
        });
    }

    void set(int64_t at, Number value) const {
        visit([&]<class T>(T *all) {
            if constexpr (requires { all->imag(); })
                all[at] = T(value);
            else
                all[at] = T(value.real());
        });
    }

    Numbers operator+(int64_t count) const { return {static_cast<const char *>(start) + count * width(), type}; }
    Array first(int64_t count) const { return {start, count * width()}; }
};

// A dense matrix, in either order.
struct Matrix {
    Numbers values;
    int64_t rows, columns, row_step, column_step;
    bool is_conjugated = false;

    Matrix turned(bool turns, bool conjugates) const {
        return turns ? Matrix{values, columns, rows, column_step, row_step, conjugates} : *this;
    }

    Number operator()(int64_t row, int64_t column) const {
        Number value = values[row * row_step + column * column_step];
        return is_conjugated ? std::conj(value) : value;
    }

    void set(int64_t row, int64_t column, Number value) const {
        values.set(row * row_step + column * column_step, value);
    }

    void each(auto function) const {
        for (int64_t column = 0; column < columns; column++)
            for (int64_t row = 0; row < rows; row++) function(row, column);
    }

    Array extent() const {
        return values.first(rows && columns ? (rows - 1) * row_step + (columns - 1) * column_step + 1 : 0);
    }
};

// With a factor of zero, a library doesn't read the other operand, which may hold NaN.
inline Number scaled(Number factor, const Matrix &matrix, int64_t row, int64_t column) {
    return factor == 0.0 ? 0 : factor * matrix(row, column);
}

// This gives `use` the row, the column and the value of each element of a product, which is computed in doubles.
template <class T> void multiply_as(const Matrix &left, const Matrix &right, auto use) {
    auto widened = [](const Matrix &matrix) {
        std::vector<T> all;
        matrix.each([&](int64_t row, int64_t column) {
            if constexpr (is_real<T>)
                all.push_back(matrix(row, column).real());
            else
                all.push_back(matrix(row, column));
        });
        return all;
    };
    int m = left.rows, n = right.columns, k = left.columns;
    constexpr int by_columns = 102, as_it_is = 111;
    std::vector<T> a = widened(left), b = widened(right), sums(size_t(m) * n);
    T one = 1, zero = 0;
    auto run = [&](auto alpha, auto beta) {
        cblas(named<T>("gemm"), by_columns, as_it_is, as_it_is, m, n, k, alpha, a.data(), m, b.data(), k, beta,
              sums.data(), m);
    };
    if (m && n && k) is_real<T> ? run(1.0, 0.0) : run(&one, &zero);
    for (size_t at = 0; at < sums.size(); at++) use(at % m, at / m, Number(sums[at]));
}

inline void multiply(const Matrix &left, const Matrix &right, auto use) {
    left.values.is_complex() ? multiply_as<Number>(left, right, use) : multiply_as<double>(left, right, use);
}

} // namespace simulator
