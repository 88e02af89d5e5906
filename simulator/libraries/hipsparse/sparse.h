// The common part of hipSPARSE, as plain loops that leave their buffers alone.
#pragma once

#include "../numbers.h"

#include <functional>
#include <hipsparse/hipsparse.h>

#define FUNCTION(name, ...) EXPORTED(hipsparseStatus_t, hipsparse##name, __VA_ARGS__)

namespace simulator {

constexpr hipsparseStatus_t success = HIPSPARSE_STATUS_SUCCESS, invalid = HIPSPARSE_STATUS_INVALID_VALUE,
                            unsupported = HIPSPARSE_STATUS_NOT_SUPPORTED;

struct Handle {
    hipStream_t stream;
    hipsparsePointerMode_t pointer_mode;
};

// The older functions take this.
struct Description {
    hipsparseMatrixType_t kind;
    hipsparseFillMode_t half;
    hipsparseDiagType_t diagonal;
    hipsparseIndexBase_t base;
};

struct Entry {
    int64_t row, column;
    Number value;
    // This is its place in the matrix's values.
    int64_t at;
};

using Entries = std::vector<Entry>;

// A sparse vector is a matrix of one row. A compressed matrix has offsets in place of its rows or its columns.
struct Sparse {
    hipsparseFormat_t format;
    int64_t rows, columns, count;
    Numbers outer, inner, values;
    hipsparseIndexBase_t base;
    hipsparseFillMode_t half = HIPSPARSE_FILL_MODE_LOWER;
    hipsparseDiagType_t diagonal = HIPSPARSE_DIAG_TYPE_NON_UNIT;

    // The indices start at zero. One that is out of range ends the run, as it may on a GPU.
    Entries entries(hipsparseOperation_t how = HIPSPARSE_OPERATION_NON_TRANSPOSE) const;
    // This sorts the entries, and writes each of the arrays that the matrix has been given.
    void store(Entries entries);
};

// A dense vector is a matrix of one column.
using Dense = Matrix;

inline int64_t integer(Numbers all, int64_t at) { return all[at].real(); }
inline bool turns(hipsparseOperation_t how) { return how != HIPSPARSE_OPERATION_NON_TRANSPOSE; }

// `given` must not be null. `factors` follow the pointer mode.
hipsparseStatus_t run(Handle *handle, bool is_valid, const Arrays &given, const Arrays &factors,
                      const std::function<void()> &work);

inline hipsparseStatus_t give_size(Handle *handle, size_t *bytes) {
    return handle && bytes ? (*bytes = 256, success) : invalid;
}

} // namespace simulator
