// Converting and sorting matrices.
#include "sparse.h"

#include <numeric>

using namespace simulator;

namespace {

Sparse of_integers(hipsparseFormat_t format, int rows, int columns, int count, const int *outer, const int *inner,
                   hipsparseIndexBase_t base, Numbers values = {}) {
    return {format, rows, columns, count, {outer, HIP_R_32I}, {inner, HIP_R_32I}, values, base};
}

Entries nonzero(const Dense &matrix) {
    Entries all;
    if (matrix.rows && matrix.columns) require_device(matrix.extent());
    matrix.each([&](int64_t i, int64_t j) {
        if (matrix(i, j) != 0.0) all.push_back({i, j, matrix(i, j), 0});
    });
    return all;
}

// The permutation is moved as the values would be.
hipsparseStatus_t sort_listed(Handle *handle, int count, int *first, int *second, int *permutation) {
    return run(handle, count >= 0 && (!count || (first && second)), {}, {}, [&] {
        Sparse all =
            of_integers(HIPSPARSE_FORMAT_COO, INT32_MAX, INT32_MAX, count, first, second, {}, {permutation, HIP_R_32I});
        all.store(all.entries());
    });
}

} // namespace

FUNCTION(SparseToDense_bufferSize, Handle *handle, Sparse *, Dense *, int, size_t *bytes) {
    return give_size(handle, bytes);
}
FUNCTION(SparseToDense, Handle *handle, Sparse *from, Dense *to) {
    return run(handle, !from || !to || (from->rows == to->rows && from->columns == to->columns), {from, to}, {}, [&] {
        require_device(to->extent());
        to->each([&](int64_t i, int64_t j) { to->set(i, j, 0); });
        for (const Entry &entry : from->entries()) to->set(entry.row, entry.column, entry.value);
    });
}

FUNCTION(DenseToSparse_bufferSize, Handle *handle, Dense *, Sparse *, int, size_t *bytes) {
    return give_size(handle, bytes);
}
FUNCTION(DenseToSparse_analysis, Handle *handle, Dense *from, Sparse *to) {
    return run(handle, true, {from, to}, {}, [&] { to->count = nonzero(*from).size(); });
}
FUNCTION(DenseToSparse_convert, Handle *handle, Dense *from, Sparse *to) {
    return run(handle, true, {from, to}, {}, [&] { to->store(nonzero(*from)); });
}

FUNCTION(Csr2cscEx2_bufferSize, Handle *handle, int, int, int, void *, int *, int *, void *, int *, int *, int, int,
         int, int, size_t *bytes) {
    return give_size(handle, bytes);
}
FUNCTION(Csr2cscEx2, Handle *handle, int m, int n, int count, void *values, int *offsets, int *columns, void *to_values,
         int *to_offsets, int *to_rows, hipDataType type, hipsparseAction_t action, hipsparseIndexBase_t base) {
    if (action == HIPSPARSE_ACTION_SYMBOLIC) values = to_values = nullptr;
    return run(handle, m >= 0 && n >= 0 && count >= 0, {}, {}, [&] {
        of_integers(HIPSPARSE_FORMAT_CSC, m, n, count, to_offsets, to_rows, base, {to_values, type})
            .store(of_integers(HIPSPARSE_FORMAT_CSR, m, n, count, offsets, columns, base, {values, type}).entries());
    });
}

FUNCTION(Xcoo2csr, Handle *handle, const int *rows, int count, int m, int *offsets, hipsparseIndexBase_t base) {
    return run(handle, m >= 0 && count >= 0, {}, {}, [&] {
        of_integers(HIPSPARSE_FORMAT_CSR, m, m, count, offsets, nullptr, base)
            .store(of_integers(HIPSPARSE_FORMAT_COO, m, m, count, rows, rows, base).entries());
    });
}

FUNCTION(Xcsr2coo, Handle *handle, const int *offsets, int count, int m, int *rows, hipsparseIndexBase_t base) {
    return run(handle, m >= 0 && count >= 0, {}, {}, [&] {
        if (!m || !count) return;
        require_device({offsets, (m + 1) * sizeof(int)}), require_device({rows, (offsets[m] - base) * sizeof(int)});
        for (int row = 0; row < m; row++)
            std::fill(rows + offsets[row] - base, rows + offsets[row + 1] - base, row + base);
    });
}

FUNCTION(CreateIdentityPermutation, Handle *handle, int count, int *all) {
    return run(handle, count >= 0, {}, {}, [&] {
        if (count) require_device({all, count * sizeof *all}), std::iota(all, all + count, 0);
    });
}

FUNCTION(Xcoosort_bufferSizeExt, Handle *handle, int, int, int, int *, int *, size_t *bytes) {
    return give_size(handle, bytes);
}
FUNCTION(XcoosortByRow, Handle *handle, int, int, int count, int *rows, int *columns, int *permutation) {
    return sort_listed(handle, count, rows, columns, permutation);
}
FUNCTION(XcoosortByColumn, Handle *handle, int, int, int count, int *rows, int *columns, int *permutation) {
    return sort_listed(handle, count, columns, rows, permutation);
}

FUNCTION(Xcsrsort_bufferSizeExt, Handle *handle, int, int, int, int *, int *, size_t *bytes) {
    return give_size(handle, bytes);
}
FUNCTION(Xcsrsort, Handle *handle, int m, int n, int count, Description *it, int *offsets, int *columns,
         int *permutation) {
    return run(handle, m >= 0 && n >= 0 && count >= 0, {it}, {}, [&] {
        Sparse all =
            of_integers(HIPSPARSE_FORMAT_CSR, m, n, count, offsets, columns, it->base, {permutation, HIP_R_32I});
        all.store(all.entries());
    });
}
