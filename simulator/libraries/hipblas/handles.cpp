// Handles, and copies between the host and the device.
#include "blas.h"

using namespace simulator;

namespace {

hipblasStatus_t copy_matrix(int rows, int columns, int bytes, const void *from, int from_step, void *to, int to_step) {
    if (!rows || !columns) return success;
    if (rows < 0 || columns < 0 || bytes <= 0 || from_step < rows || to_step < rows || !from || !to) return invalid;
    hipError_t status = hipMemcpy2D(to, size_t(to_step) * bytes, from, size_t(from_step) * bytes, size_t(rows) * bytes,
                                    columns, hipMemcpyDefault);
    return status == hipSuccess ? success : HIPBLAS_STATUS_MAPPING_ERROR;
}

} // namespace

hipblasStatus_t simulator::run(Blas *handle, bool is_valid, bool is_empty, const Arrays &factors, const Arrays &arrays,
                               const std::function<void()> &work) {
    if (!handle) return HIPBLAS_STATUS_NOT_INITIALIZED;
    if (!is_valid || is_empty) return is_valid ? success : invalid;
    if (has_null(factors) || has_null(arrays)) return invalid;
    require_no_capture(handle->stream);
    if (handle->pointer_mode == HIPBLAS_POINTER_MODE_DEVICE) std::ranges::for_each(factors, require_device);
    std::ranges::for_each(arrays, require_device);
    return work(), success;
}

EXPORTED(const char *, hipblasStatusToString, int status) {
    return reinterpret_cast<const char *(*)(int)>(real_function(REAL_LIBRARY, "hipblasStatusToString"))(status);
}

FUNCTION(Create, Blas **handle) { return handle ? (*handle = new Blas, success) : HIPBLAS_STATUS_HANDLE_IS_NULLPTR; }
FUNCTION(Destroy, Blas *handle) { return handle ? (delete handle, success) : HIPBLAS_STATUS_NOT_INITIALIZED; }
FUNCTION(SetWorkspace, Blas *handle, void *, size_t) { return handle ? success : HIPBLAS_STATUS_NOT_INITIALIZED; }

#define SETTING(name, field) \
    FUNCTION(Set##name, Blas *handle, decltype(Blas::field) value) { \
        return handle ? (handle->field = value, success) : HIPBLAS_STATUS_NOT_INITIALIZED; \
    } \
    FUNCTION(Get##name, Blas *handle, decltype(Blas::field) *value) { \
        return !handle ? HIPBLAS_STATUS_NOT_INITIALIZED : value ? (*value = handle->field, success) : invalid; \
    }
SETTING(Stream, stream)
SETTING(PointerMode, pointer_mode)
SETTING(MathMode, math_mode)
SETTING(AtomicsMode, atomics_mode)

// The copies that take a stream ignore it, since all work is done at once.
#define COPIES(way, end) \
    FUNCTION(way##Vector##end, int n, int bytes, const void *from, int from_step, void *to, int to_step) { \
        return copy_matrix(1, n, bytes, from, from_step, to, to_step); \
    } \
    FUNCTION(way##Matrix##end, int rows, int columns, int bytes, const void *from, int from_step, void *to, \
             int to_step) { \
        return copy_matrix(rows, columns, bytes, from, from_step, to, to_step); \
    }
COPIES(Set, )
COPIES(Get, )
COPIES(Set, Async)
COPIES(Get, Async)
