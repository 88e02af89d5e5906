// Products and solutions.
#include "sparse.h"

#include <map>

using namespace simulator;

using How = hipsparseOperation_t;

namespace {

constexpr How plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;

Dense after(How how, const Dense &it) { return it.turned(turns(how), how == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE); }

// The other sizes are those of `a` after its operation.
void require_sizes(How how, const Sparse &a, const Dense &in, const Dense &out) {
    if (in.rows < (turns(how) ? a.rows : a.columns) || out.rows < (turns(how) ? a.columns : a.rows) ||
        in.columns != out.columns)
        stop(fault_status, "a sparse matrix and its operands have sizes that don't fit");
    for (const Dense &each : {in, out})
        if (each.rows && each.columns) require_device(each.extent());
}

hipsparseStatus_t times_dense(Handle *handle, How how, How how_b, const void *alpha, Sparse *a, Dense *b,
                              const void *beta, Dense *c, hipDataType type) {
    return run(handle, true, {a, b, c}, {alpha, beta}, [&] {
        Dense right = after(how_b, *b);
        require_sizes(how, *a, right, *c);
        int64_t rows = turns(how) ? a->columns : a->rows;
        std::vector<Number> sums(rows * c->columns);
        for (const Entry &entry : a->entries(how))
            for (int64_t j = 0; j < c->columns; j++) sums[entry.row + j * rows] += entry.value * right(entry.column, j);
        Number own = Numbers{alpha, type}[0], kept = Numbers{beta, type}[0];
        for (int64_t at = 0; at < std::ssize(sums); at++)
            c->set(at % rows, at / rows, own * sums[at] + scaled(kept, *c, at % rows, at / rows));
    });
}

hipsparseStatus_t solve(Handle *handle, How how, How how_b, const void *alpha, Sparse *a, Dense *b, Dense *c,
                        hipDataType type) {
    if (a && (a->format == HIPSPARSE_FORMAT_CSC || how == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE)) return unsupported;
    return run(handle, true, {a, b, c}, {alpha}, [&] {
        Dense right = after(how_b, *b);
        require_sizes(how, *a, right, *c);
        bool is_lower = (a->half == HIPSPARSE_FILL_MODE_LOWER) != turns(how);
        std::vector<Entries> rows(a->rows);
        for (const Entry &entry : a->entries(how)) rows[entry.row].push_back(entry);
        for (int64_t j = 0; j < c->columns; j++)
            for (int64_t step = 0; step < a->rows; step++) {
                int64_t row = is_lower ? step : a->rows - 1 - step;
                Number rest = Numbers{alpha, type}[0] * right(row, j), pivot = 1;
                for (const Entry &entry : rows[row]) {
                    if (entry.column == row && a->diagonal == HIPSPARSE_DIAG_TYPE_NON_UNIT) pivot = entry.value;
                    if (is_lower ? entry.column < row : entry.column > row) rest -= entry.value * (*c)(entry.column, j);
                }
                c->set(row, j, rest / pivot);
            }
    });
}

Entries product(const void *alpha, const Sparse &a, const Sparse &b, hipDataType type) {
    std::vector<Entries> rows(b.rows);
    for (const Entry &entry : b.entries()) rows[entry.row].push_back(entry);
    std::map<std::pair<int64_t, int64_t>, Number> sums;
    for (const Entry &left : a.entries())
        for (const Entry &right : rows.at(left.column)) sums[{left.row, right.column}] += left.value * right.value;
    Entries all;
    for (auto [place, sum] : sums) all.push_back({place.first, place.second, Numbers{alpha, type}[0] * sum, 0});
    return all;
}

hipsparseStatus_t with_vectors(Handle *handle, Sparse *x, Dense *y, const Arrays &factors, auto work) {
    return run(handle, !x || !y || x->columns == y->rows, {x, y}, factors, [&] {
        if (y->rows) require_device(y->extent());
        work(x->entries());
    });
}

template <class T>
hipsparseStatus_t tridiagonal(Handle *handle, int m, const T *below, const T *middle, const T *above, T *all, int count,
                              int64_t gap, int64_t matrix_gap) {
    return run(handle, m > 1 && count >= 0 && gap >= m, {below, middle, above, all}, {}, [&] {
        for (int64_t member = 0; member < count; member++) {
            auto copy = [&](const T *diagonal) {
                return diagonal += member * matrix_gap, require_device({diagonal, m * sizeof(T)}),
                       std::vector<T>(diagonal, diagonal + m);
            };
            int info;
            require_device({all + member * gap, m * sizeof(T)});
            lapack<T>("gtsv", m, 1, copy(below).data() + 1, copy(middle).data(), copy(above).data(), all + member * gap,
                      m, &info);
        }
    });
}

} // namespace

// The analysis of an operation has nothing to do.
#define STEPS(name, analysis, ...) \
    FUNCTION(name##_bufferSize, Handle *handle, __VA_ARGS__, size_t *bytes) { return give_size(handle, bytes); } \
    FUNCTION(name##_##analysis, Handle *handle) { return handle ? success : invalid; }
#define FACTORS_AND_THREE const void *, const void *, const void *, const void *, const void *, hipDataType, int

STEPS(SpMV, preprocess, How, FACTORS_AND_THREE)
FUNCTION(SpMV, Handle *handle, How how, const void *alpha, Sparse *a, Dense *x, const void *beta, Dense *y,
         hipDataType type) {
    return times_dense(handle, how, plain, alpha, a, x, beta, y, type);
}

STEPS(SpMM, preprocess, How, How, FACTORS_AND_THREE)
FUNCTION(SpMM, Handle *handle, How how, How how_b, const void *alpha, Sparse *a, Dense *b, const void *beta, Dense *c,
         hipDataType type) {
    return times_dense(handle, how, how_b, alpha, a, b, beta, c, type);
}

STEPS(SpSV, analysis, How, const void *, Sparse *, Dense *, Dense *, hipDataType, int, void *)
FUNCTION(SpSV_solve, Handle *handle, How how, const void *alpha, Sparse *a, Dense *x, Dense *y, hipDataType type) {
    return solve(handle, how, plain, alpha, a, x, y, type);
}

STEPS(SpSM, analysis, How, How, const void *, Sparse *, Dense *, Dense *, hipDataType, int, void *)
FUNCTION(SpSM_solve, Handle *handle, How how, How how_b, const void *alpha, Sparse *a, Dense *b, Dense *c,
         hipDataType type) {
    return solve(handle, how, how_b, alpha, a, b, c, type);
}

STEPS(SDDMM, preprocess, How, How, FACTORS_AND_THREE)
FUNCTION(SDDMM, Handle *handle, How how_a, How how_b, const void *alpha, Dense *a, Dense *b, const void *beta,
         Sparse *c, hipDataType type) {
    return run(handle, true, {a, b, c}, {alpha, beta}, [&] {
        Dense left = after(how_a, *a), right = after(how_b, *b);
        require_device(left.extent()), require_device(right.extent());
        for (const Entry &entry : c->entries()) {
            Number sum = 0, kept = Numbers{beta, type}[0];
            for (int64_t k = 0; k < left.columns; k++) sum += left(entry.row, k) * right(k, entry.column);
            c->values.set(entry.at, Numbers{alpha, type}[0] * sum + (kept == 0.0 ? 0 : kept * entry.value));
        }
    });
}

#define SPARSE_PRODUCT \
    Handle *handle, How how_a, How how_b, const void *alpha, Sparse *a, Sparse *b, const void *beta, Sparse *c, \
        hipDataType type, int, void *

FUNCTION(SpGEMM_workEstimation, Handle *handle, How, How, FACTORS_AND_THREE, void *, size_t *bytes) {
    return give_size(handle, bytes);
}

// With a buffer it finds how many entries the product has, and the caller then makes room for them.
FUNCTION(SpGEMM_compute, SPARSE_PRODUCT, size_t *bytes, void *buffer) {
    if (turns(how_a) || turns(how_b)) return unsupported;
    if (!buffer) return give_size(handle, bytes);
    return run(handle, true, {a, b, c}, {alpha, beta}, [&] { c->count = product(alpha, *a, *b, type).size(); });
}

FUNCTION(SpGEMM_copy, SPARSE_PRODUCT) {
    if (turns(how_a) || turns(how_b)) return unsupported;
    return run(handle, true, {a, b, c}, {alpha, beta}, [&] {
        if (Numbers{beta, type}[0] != 0.0) unmodelled("a product of sparse matrices that is added to another");
        c->store(product(alpha, *a, *b, type));
    });
}

FUNCTION(Gather, Handle *handle, Dense *y, Sparse *x) {
    return with_vectors(handle, x, y, {}, [&](Entries all) {
        for (const Entry &entry : all) x->values.set(entry.at, (*y)(entry.column, 0));
    });
}

FUNCTION(Scatter, Handle *handle, Sparse *x, Dense *y) {
    return with_vectors(handle, x, y, {}, [&](Entries all) {
        for (const Entry &entry : all) y->set(entry.column, 0, entry.value);
    });
}

FUNCTION(Axpby, Handle *handle, const void *alpha, Sparse *x, const void *beta, Dense *y) {
    return with_vectors(handle, x, y, {alpha, beta}, [&](Entries all) {
        y->each([&](int64_t i, int64_t) { y->set(i, 0, scaled(Numbers{beta, y->values.type}[0], *y, i, 0)); });
        for (const Entry &entry : all)
            y->set(entry.column, 0, (*y)(entry.column, 0) + Numbers{alpha, y->values.type}[0] * entry.value);
    });
}

FUNCTION(SpVV_bufferSize, Handle *handle, How, Sparse *, Dense *, void *, hipDataType, size_t *bytes) {
    return give_size(handle, bytes);
}
FUNCTION(SpVV, Handle *handle, How how, Sparse *x, Dense *y, void *result, hipDataType type) {
    return with_vectors(handle, x, y, {result}, [&](Entries all) {
        Number sum = 0;
        for (const Entry &entry : all)
            sum += (turns(how) ? std::conj(entry.value) : entry.value) * (*y)(entry.column, 0);
        Numbers{result, type}.set(0, sum);
    });
}

#define DIAGONALS(T) const T *below, const T *middle, const T *above, T *all
#define TRIDIAGONAL(name, T) \
    FUNCTION(name##_bufferSizeExt, Handle *handle, int, int, const T *, const T *, const T *, T *, int, \
             size_t *bytes) { \
        return give_size(handle, bytes); \
    } \
    FUNCTION(name, Handle *handle, int m, int n, DIAGONALS(T), int stride) { \
        return tridiagonal(handle, m, below, middle, above, all, n, stride, 0); \
    }
#define FOR_TYPE(X, T) \
    TRIDIAGONAL(X##gtsv2, T) \
    TRIDIAGONAL(X##gtsv2_nopivot, T) \
    FUNCTION(X##gtsv2StridedBatch_bufferSizeExt, Handle *handle, int, const T *, const T *, const T *, T *, int, int, \
             size_t *bytes) { \
        return give_size(handle, bytes); \
    } \
    FUNCTION(X##gtsv2StridedBatch, Handle *handle, int m, DIAGONALS(T), int count, int gap) { \
        return tridiagonal(handle, m, below, middle, above, all, count, gap, gap); \
    }
FOR_TYPE(S, float)
FOR_TYPE(D, double)
FOR_TYPE(C, std::complex<float>)
FOR_TYPE(Z, std::complex<double>)
