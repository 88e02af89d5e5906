// Handles, and the descriptors of vectors and matrices.
#include "sparse.h"

using namespace simulator;

namespace {

Numbers indices(const void *start, hipsparseIndexType_t type) {
    if (type == HIPSPARSE_INDEX_16U) unmodelled("a sparse index of 16 bits");
    return {start, type == HIPSPARSE_INDEX_32I ? HIP_R_32I : HIP_R_64I};
}

template <class T> hipsparseStatus_t give(T *result, std::type_identity_t<T> value) {
    return result ? (*result = value, success) : invalid;
}

hipsparseStatus_t create(Sparse **result, Sparse it) {
    bool lacks_arrays = it.count > 0 && (!it.outer.start || !it.inner.start || !it.values.start);
    bool is_valid = it.rows >= 0 && it.columns >= 0 && it.count >= 0 && it.count <= double(it.rows) * it.columns;
    return is_valid && !lacks_arrays ? give(result, new Sparse(it)) : invalid;
}

hipsparseStatus_t create(Dense **result, int64_t rows, int64_t columns, int64_t stride, Numbers values,
                         bool is_by_rows) {
    if (rows < 0 || columns < 0 || stride < (is_by_rows ? columns : rows) || (rows && columns && !values.start))
        return invalid;
    return give(result, new Dense{values, rows, columns, is_by_rows ? stride : 1, is_by_rows ? 1 : stride});
}

} // namespace

hipsparseStatus_t simulator::run(Handle *handle, bool is_valid, const Arrays &given, const Arrays &factors,
                                 const std::function<void()> &work) {
    if (!handle || !is_valid || has_null(given) || has_null(factors)) return invalid;
    require_no_capture(handle->stream);
    if (handle->pointer_mode == HIPSPARSE_POINTER_MODE_DEVICE) std::ranges::for_each(factors, require_device);
    return work(), success;
}

Entries Sparse::entries(hipsparseOperation_t how) const {
    bool is_listed = format == HIPSPARSE_FORMAT_COO, is_by_columns = format == HIPSPARSE_FORMAT_CSC;
    int64_t lines = is_by_columns ? columns : rows, length = is_by_columns ? rows : columns;
    Entries all;
    if (!count) return all;
    if (outer.start) require_device(outer.first(is_listed ? count : lines + 1));
    if (values.start) require_device(values.first(count));
    require_device(inner.first(count));
    for (int64_t at = 0, line = 0; at < count; at++) {
        if (is_listed) line = outer.start ? integer(outer, at) - base : 0;
        while (!is_listed && line < lines && integer(outer, line + 1) - base <= at) line++;
        int64_t place = integer(inner, at) - base;
        if (line < 0 || line >= lines || place < 0 || place >= length)
            stop(fault_status, "a sparse matrix has an index outside its sizes");
        Number value = values.start ? values[at] : 0;
        if (how == HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE) value = std::conj(value);
        all.push_back(is_by_columns != turns(how) ? Entry{place, line, value, at} : Entry{line, place, value, at});
    }
    return all;
}

void Sparse::store(Entries all) {
    bool is_listed = format == HIPSPARSE_FORMAT_COO, is_by_columns = format == HIPSPARSE_FORMAT_CSC;
    int64_t lines = is_by_columns ? columns : rows;
    for (Entry &entry : all)
        if (is_by_columns) std::swap(entry.row, entry.column);
    std::ranges::stable_sort(all, {}, [](const Entry &entry) { return std::pair(entry.row, entry.column); });
    count = all.size();
    auto write = [](Numbers to, int64_t size, auto value_at) {
        if (!to.start || !size) return;
        require_device(to.first(size));
        for (int64_t at = 0; at < size; at++) to.set(at, value_at(at));
    };
    write(outer, is_listed ? count : lines + 1, [&](int64_t at) {
        return double(base +
                      (is_listed ? all[at].row : std::ranges::lower_bound(all, at, {}, &Entry::row) - all.begin()));
    });
    write(inner, count, [&](int64_t at) { return double(base + all[at].column); });
    write(values, count, [&](int64_t at) { return all[at].value; });
}

#define TEXT(name) \
    EXPORTED(const char *, name, int status) { \
        return reinterpret_cast<const char *(*)(int)>(real_function(REAL_LIBRARY, #name))(status); \
    }
TEXT(hipsparseGetErrorName)
TEXT(hipsparseGetErrorString)

FUNCTION(Create, Handle **handle) { return give(handle, new Handle{}); }
FUNCTION(Destroy, Handle *handle) { return delete handle, success; }
FUNCTION(SetStream, Handle *handle, hipStream_t stream) { return handle ? give(&handle->stream, stream) : invalid; }
FUNCTION(GetStream, Handle *handle, hipStream_t *stream) { return handle ? give(stream, handle->stream) : invalid; }
FUNCTION(SetPointerMode, Handle *handle, hipsparsePointerMode_t mode) {
    return handle ? give(&handle->pointer_mode, mode) : invalid;
}
FUNCTION(GetPointerMode, Handle *handle, hipsparsePointerMode_t *mode) {
    return handle ? give(mode, handle->pointer_mode) : invalid;
}
FUNCTION(GetVersion, Handle *handle, int *version) {
    return handle ? give(version, hipsparseVersionMajor * 100000 + hipsparseVersionMinor * 100 + hipsparseVersionPatch)
                  : invalid;
}

FUNCTION(CreateMatDescr, Description **it) { return give(it, new Description{}); }
FUNCTION(DestroyMatDescr, Description *it) { return delete it, success; }
#define PROPERTY(name, field) \
    FUNCTION(SetMat##name, Description *it, decltype(Description::field) value) { \
        return it ? give(&it->field, value) : invalid; \
    } \
    EXPORTED(int, hipsparseGetMat##name, Description *it) { return it->field; }
PROPERTY(Type, kind)
PROPERTY(FillMode, half)
PROPERTY(DiagType, diagonal)
PROPERTY(IndexBase, base)

#define MATRIX \
    Sparse **it, int64_t rows, int64_t columns, int64_t count, const void *outer, const void *inner, const void *values
#define COMPRESSED(name, format) \
    FUNCTION(name, MATRIX, hipsparseIndexType_t in_outer, hipsparseIndexType_t in_inner, hipsparseIndexBase_t base, \
             hipDataType type) { \
        return create( \
            it, \
            {format, rows, columns, count, indices(outer, in_outer), indices(inner, in_inner), {values, type}, base}); \
    }
// Each has a second form, for data that it doesn't change.
#define CREATORS(Const) \
    COMPRESSED(Create##Const##Csr, HIPSPARSE_FORMAT_CSR) \
    COMPRESSED(Create##Const##Csc, HIPSPARSE_FORMAT_CSC) \
    FUNCTION(Create##Const##Coo, MATRIX, hipsparseIndexType_t in_both, hipsparseIndexBase_t base, hipDataType type) { \
        return create(it, {HIPSPARSE_FORMAT_COO, \
                           rows, \
                           columns, \
                           count, \
                           indices(outer, in_both), \
                           indices(inner, in_both), \
                           {values, type}, \
                           base}); \
    } \
    FUNCTION(Create##Const##SpVec, Sparse **it, int64_t size, int64_t count, const void *places, const void *values, \
             hipsparseIndexType_t in_places, hipsparseIndexBase_t base, hipDataType type) { \
        if (count < 0 || count > size || (count && (!places || !values))) return invalid; \
        return give( \
            it, \
            new Sparse{HIPSPARSE_FORMAT_COO, 1, size, count, {}, indices(places, in_places), {values, type}, base}); \
    } \
    FUNCTION(Create##Const##DnVec, Dense **it, int64_t size, const void *values, hipDataType type) { \
        return create(it, size, 1, size, {values, type}, false); \
    } \
    FUNCTION(Create##Const##DnMat, Dense **it, int64_t rows, int64_t columns, int64_t stride, const void *values, \
             hipDataType type, hipsparseOrder_t order) { \
        return create(it, rows, columns, stride, {values, type}, order == HIPSPARSE_ORDER_ROW); \
    }
CREATORS()
CREATORS(Const)

#define VALUES(name, T) \
    FUNCTION(Destroy##name, T *it) { return it ? (delete it, success) : invalid; } \
    FUNCTION(name##GetValues, T *it, const void **values) { return it ? give(values, it->values.start) : invalid; } \
    FUNCTION(name##SetValues, T *it, const void *values) { \
        return it && values ? give(&it->values.start, values) : invalid; \
    }
VALUES(SpMat, Sparse)
VALUES(SpVec, Sparse)
VALUES(DnMat, Dense)
VALUES(DnVec, Dense)

#define POINTERS(name) \
    FUNCTION(name##SetPointers, Sparse *it, const void *outer, const void *inner, const void *values) { \
        if (!it || (it->count && (!outer || !inner || !values))) return invalid; \
        return it->outer.start = outer, it->inner.start = inner, give(&it->values.start, values); \
    }
POINTERS(Csr)
POINTERS(Csc)
POINTERS(Coo)

FUNCTION(SpMatGetSize, Sparse *it, int64_t *rows, int64_t *columns, int64_t *count) {
    return it && rows && columns ? (*rows = it->rows, *columns = it->columns, give(count, it->count)) : invalid;
}
FUNCTION(SpMatGetFormat, Sparse *it, hipsparseFormat_t *format) { return it ? give(format, it->format) : invalid; }
FUNCTION(SpMatGetIndexBase, Sparse *it, hipsparseIndexBase_t *base) { return it ? give(base, it->base) : invalid; }

FUNCTION(SpMatSetAttribute, Sparse *it, hipsparseSpMatAttribute_t attribute, const int *value, size_t bytes) {
    if (!it || !value || bytes != sizeof *value) return invalid;
    return attribute == HIPSPARSE_SPMAT_FILL_MODE ? give(&it->half, hipsparseFillMode_t(*value))
                                                  : give(&it->diagonal, hipsparseDiagType_t(*value));
}

// These hold nothing, since no analysis is needed.
#define PLAN(name) \
    FUNCTION(name##_createDescr, char **it) { return give(it, new char); } \
    FUNCTION(name##_destroyDescr, char *it) { return delete it, success; }
PLAN(SpSV)
PLAN(SpSM)
PLAN(SpGEMM)
