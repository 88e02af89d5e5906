// hipBLASLt's products, with the common epilogues, and its transforms.
#include "numbers.h"

#include <cstring>
#include <hipblaslt/hipblaslt.h>
#include <map>
#include <numbers>

#if HIPBLASLT_VERSION_MAJOR >= 1

using namespace simulator;

#define FUNCTION(name, ...) EXPORTED(hipblasStatus_t, hipblasLt##name, __VA_ARGS__)

// Each attribute that is modelled has its size in bytes and its value.
struct Descriptor {
    std::map<int, std::pair<size_t, int64_t>> attributes;
    hipDataType factors = HIP_R_32F;

    int64_t operator[](int attribute) const { return attributes.at(attribute).second; }

    auto &find(int attribute) {
        if (!attributes.contains(attribute)) unmodelled("hipBLASLt's attribute " + std::to_string(attribute));
        return attributes[attribute];
    }

    // A layout makes one member of a batch into a matrix.
    Matrix matrix(const void *start, int64_t member, int64_t how = HIPBLAS_OP_N) const {
        const Descriptor &its = *this;
        int64_t stride = its[HIPBLASLT_MATRIX_LAYOUT_LD], order = its[HIPBLASLT_MATRIX_LAYOUT_ORDER];
        if (order > HIPBLASLT_ORDER_ROW) unmodelled("a tiled order of hipBLASLt");
        Numbers values = Numbers{start, hipDataType(its[HIPBLASLT_MATRIX_LAYOUT_TYPE])} +
                         member * its[HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET];
        Matrix whole{values, its[HIPBLASLT_MATRIX_LAYOUT_ROWS], its[HIPBLASLT_MATRIX_LAYOUT_COLS], order ? stride : 1,
                     order ? 1 : stride};
        if (start) require_device(whole.extent());
        return whole.turned(how != HIPBLAS_OP_N, false);
    }
};

namespace {

constexpr hipblasStatus_t success = HIPBLAS_STATUS_SUCCESS, invalid = HIPBLAS_STATUS_INVALID_VALUE;

hipblasStatus_t create(Descriptor **result, Descriptor it) {
    return result ? (*result = new Descriptor(it), success) : invalid;
}

// hipBLASLt's GELU is the form with tanh.
double gelu(double x, bool is_slope) {
    double scale = std::sqrt(2 / std::numbers::pi), inner = std::tanh(scale * (x + 0.044715 * x * x * x));
    return is_slope ? (1 + inner + x * (1 - inner * inner) * scale * (1 + 3 * 0.044715 * x * x)) / 2
                    : x * (1 + inner) / 2;
}

void finish(const Descriptor &how, const Matrix &d, int64_t member, int64_t i, int64_t j, double value) {
    int64_t epilogue = how[HIPBLASLT_MATMUL_DESC_EPILOGUE];
    auto numbers = [&](int pointer, int type) {
        return Numbers{reinterpret_cast<void *>(how[pointer]), how[type] < 0 ? d.values.type : hipDataType(how[type])};
    };
    Numbers bias = numbers(HIPBLASLT_MATMUL_DESC_BIAS_POINTER, HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
    Numbers before = numbers(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE);
    int64_t at = member * how[HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] +
                 j * how[HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] + i;
    // An epilogue is a set of bits.
    constexpr int64_t keeps = HIPBLASLT_EPILOGUE_GELU_AUX - HIPBLASLT_EPILOGUE_GELU;
    if (epilogue == HIPBLASLT_EPILOGUE_DGELU) return d.set(i, j, value * gelu(before[at].real(), true));
    if (epilogue & ~(HIPBLASLT_EPILOGUE_DEFAULT | HIPBLASLT_EPILOGUE_RELU_BIAS | HIPBLASLT_EPILOGUE_GELU_AUX))
        unmodelled("hipBLASLt's epilogue " + std::to_string(epilogue));
    if (epilogue & HIPBLASLT_EPILOGUE_BIAS) value += bias[i].real();
    if (epilogue & keeps) before.set(at, value);
    d.set(i, j,
          epilogue & HIPBLASLT_EPILOGUE_RELU   ? std::max(value, 0.0)
          : epilogue & HIPBLASLT_EPILOGUE_GELU ? gelu(value, false)
                                               : value);
}

} // namespace

FUNCTION(Create, Descriptor **handle) { return create(handle, {}); }
FUNCTION(Destroy, Descriptor *handle) { return handle ? (delete handle, success) : invalid; }

FUNCTION(MatrixLayoutCreate, Descriptor **it, hipDataType type, int64_t rows, int64_t columns, int64_t stride) {
    return create(it, {{{HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT, {4, 1}},
                        {HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, {8, 0}},
                        {HIPBLASLT_MATRIX_LAYOUT_TYPE, {4, type}},
                        {HIPBLASLT_MATRIX_LAYOUT_ORDER, {4, HIPBLASLT_ORDER_COL}},
                        {HIPBLASLT_MATRIX_LAYOUT_ROWS, {8, rows}},
                        {HIPBLASLT_MATRIX_LAYOUT_COLS, {8, columns}},
                        {HIPBLASLT_MATRIX_LAYOUT_LD, {8, stride}}}});
}

FUNCTION(MatmulDescCreate, Descriptor **it, hipblasComputeType_t, hipDataType factors) {
    return create(it, {{{HIPBLASLT_MATMUL_DESC_TRANSA, {4, HIPBLAS_OP_N}},
                        {HIPBLASLT_MATMUL_DESC_TRANSB, {4, HIPBLAS_OP_N}},
                        {HIPBLASLT_MATMUL_DESC_EPILOGUE, {4, HIPBLASLT_EPILOGUE_DEFAULT}},
                        {HIPBLASLT_MATMUL_DESC_BIAS_POINTER, {8, 0}},
                        {HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, {4, -1}},
                        {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, {8, 0}},
                        {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, {4, -1}},
                        {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, {8, 0}},
                        {HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, {8, 0}}},
                       factors});
}

FUNCTION(MatmulPreferenceCreate, Descriptor **it) {
    return create(it,
                  {{{HIPBLASLT_MATMUL_PREF_SEARCH_MODE, {4, 0}}, {HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, {8, 0}}}});
}

FUNCTION(MatrixTransformDescCreate, Descriptor **it, hipDataType factors) {
    return create(it, {{{HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, {4, HIPBLAS_OP_N}},
                        {HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, {4, HIPBLAS_OP_N}}},
                       factors});
}

#define DESCRIPTOR(name) \
    FUNCTION(name##Destroy, Descriptor *it) { return it ? (delete it, success) : invalid; } \
    FUNCTION(name##SetAttribute, Descriptor *it, int attribute, const void *given, size_t bytes) { \
        if (!it || !given || bytes < it->find(attribute).first) return invalid; \
        auto &[size, value] = it->find(attribute); \
        return std::memcpy(&(value = 0), given, size), success; \
    } \
    FUNCTION(name##GetAttribute, Descriptor *it, int attribute, void *result, size_t bytes, size_t *written) { \
        if (!it || !result || bytes < it->find(attribute).first) return invalid; \
        auto [size, value] = it->find(attribute); \
        if (written) *written = size; \
        return std::memcpy(result, &value, size), success; \
    }
DESCRIPTOR(MatrixLayout)
DESCRIPTOR(MatmulDesc)
DESCRIPTOR(MatmulPreference)
DESCRIPTOR(MatrixTransformDesc)

FUNCTION(MatmulAlgoGetHeuristic, void *handle, void *how, void *a, void *b, void *c, void *d, void *preference,
         int wanted, hipblasLtMatmulHeuristicResult_t *results, int *count) {
    if (has_null({handle, how, a, b, c, d, preference, results, count}) || wanted < 1) return invalid;
    return *results = {}, *count = 1, success;
}

FUNCTION(Matmul, void *handle, const Descriptor *how, const void *alpha, const void *a, const Descriptor *in_a,
         const void *b, const Descriptor *in_b, const void *beta, const void *c, const Descriptor *in_c, void *d,
         const Descriptor *in_d, const void *, void *, size_t, hipStream_t stream) {
    if (has_null({handle, how, alpha, a, in_a, b, in_b, beta, c, in_c, d, in_d})) return invalid;
    require_no_capture(stream);
    for (int64_t member = 0; member < (*in_d)[HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT]; member++) {
        Matrix left = in_a->matrix(a, member, (*how)[HIPBLASLT_MATMUL_DESC_TRANSA]);
        Matrix right = in_b->matrix(b, member, (*how)[HIPBLASLT_MATMUL_DESC_TRANSB]);
        Matrix addend = in_c->matrix(c, member), sums = in_d->matrix(d, member);
        if (left.columns != right.rows || left.rows != sums.rows || right.columns != sums.columns) return invalid;
        Number own = Numbers{alpha, how->factors}[0], kept = Numbers{beta, how->factors}[0];
        multiply(left, right, [&](int i, int j, Number sum) {
            finish(*how, sums, member, i, j, (own * sum + scaled(kept, addend, i, j)).real());
        });
    }
    return success;
}

FUNCTION(MatrixTransform, void *handle, const Descriptor *how, const void *alpha, const void *a, const Descriptor *in_a,
         const void *beta, const void *b, const Descriptor *in_b, void *c, const Descriptor *in_c, hipStream_t stream) {
    if (has_null({handle, how, c, in_c}) || (a && (!in_a || !alpha)) || (b && (!in_b || !beta))) return invalid;
    require_no_capture(stream);
    for (int64_t member = 0; member < (*in_c)[HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT]; member++) {
        Matrix sum = in_c->matrix(c, member);
        Matrix left = a ? in_a->matrix(a, member, (*how)[HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA]) : sum;
        Matrix right = b ? in_b->matrix(b, member, (*how)[HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB]) : sum;
        Number first = a ? Numbers{alpha, how->factors}[0] : 0, second = b ? Numbers{beta, how->factors}[0] : 0;
        sum.each([&](int64_t i, int64_t j) { sum.set(i, j, scaled(first, left, i, j) + scaled(second, right, i, j)); });
    }
    return success;
}

#endif
