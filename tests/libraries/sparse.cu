// This calls the common part of cuSPARSE.
#include "common.h"

#include <cusparse.h>

constexpr int N = 4, COUNT = 9;
constexpr auto PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE, TURNED = CUSPARSE_OPERATION_TRANSPOSE;
constexpr auto INDEX = CUSPARSE_INDEX_32I;
constexpr auto BASE = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto REAL = CUDA_R_64F;
cusparseHandle_t handle;
size_t bytes;
double two = 2, one = 1, zero = 0;
int *offsets, *columns;
double *values;
cusparseSpMatDescr_t a;

void products() {
    double *x = numbers<double>(1), *y = numbers<double>(2);
    cusparseDnVecDescr_t in, out;
    cusparseCreateDnVec(&in, N, x, REAL), cusparseCreateDnVec(&out, N, y, REAL);
    for (auto how : {PLAIN, TURNED}) {
        cusparseSpMV_bufferSize(handle, how, &two, a, in, &one, out, REAL, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
        show("SpMV", cusparseSpMV(handle, how, &two, a, in, &one, out, REAL, CUSPARSE_SPMV_ALG_DEFAULT, room<char>(bytes)), y);
    }
    cusparseDnMatDescr_t b, c;
    cusparseCreateDnMat(&b, 3, N, 5, x, REAL, CUSPARSE_ORDER_ROW), cusparseCreateDnMat(&c, N, 3, 6, y, REAL, CUSPARSE_ORDER_ROW);
    cusparseSpMM_bufferSize(handle, PLAIN, TURNED, &one, a, b, &two, c, REAL, CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
    show("SpMM", cusparseSpMM(handle, PLAIN, TURNED, &one, a, b, &two, c, REAL, CUSPARSE_SPMM_ALG_DEFAULT, room<char>(bytes)), y);

    cusparseSpSVDescr_t analysis;
    cusparseFillMode_t half = CUSPARSE_FILL_MODE_LOWER;
    cusparseSpMatDescr_t lower;
    cusparseCreateCsr(&lower, N, N, COUNT, offsets, columns, values, INDEX, INDEX, BASE, REAL);
    cusparseSpSV_createDescr(&analysis), cusparseSpMatSetAttribute(lower, CUSPARSE_SPMAT_FILL_MODE, &half, sizeof half);
    cusparseSpSV_bufferSize(handle, TURNED, &two, lower, in, out, REAL, CUSPARSE_SPSV_ALG_DEFAULT, analysis, &bytes);
    cusparseSpSV_analysis(handle, TURNED, &two, lower, in, out, REAL, CUSPARSE_SPSV_ALG_DEFAULT, analysis, room<char>(bytes));
    show("SpSV", cusparseSpSV_solve(handle, TURNED, &two, lower, in, out, REAL, CUSPARSE_SPSV_ALG_DEFAULT, analysis), y);

    cusparseSpMatDescr_t square;
    cusparseSpGEMMDescr_t plan;
    int *own_offsets = room<int>(N + 1), *own_columns = room<int>(N * N);
    double *own_values = room<double>(N * N);
    cusparseCreateCsr(&square, N, N, 0, own_offsets, nullptr, nullptr, INDEX, INDEX, BASE, REAL), cusparseSpGEMM_createDescr(&plan);
    for (auto step : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
        step(handle, PLAIN, PLAIN, &two, a, a, &zero, square, REAL, CUSPARSE_SPGEMM_DEFAULT, plan, &bytes, nullptr);
        step(handle, PLAIN, PLAIN, &two, a, a, &zero, square, REAL, CUSPARSE_SPGEMM_DEFAULT, plan, &bytes, room<char>(bytes));
    }
    int64_t rows, width, count;
    cusparseSpMatGetSize(square, &rows, &width, &count), cusparseCsrSetPointers(square, own_offsets, own_columns, own_values);
    auto status = cusparseSpGEMM_copy(handle, PLAIN, PLAIN, &two, a, a, &zero, square, REAL, CUSPARSE_SPGEMM_DEFAULT, plan);
    show("SpGEMM", status, own_values, count), show("its columns", status, own_columns, count), show("its offsets", status, own_offsets, N + 1);
    cusparseSDDMM_bufferSize(handle, TURNED, PLAIN, &one, b, b, &two, square, REAL, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes);
    show("SDDMM", cusparseSDDMM(handle, TURNED, PLAIN, &one, b, b, &two, square, REAL, CUSPARSE_SDDMM_ALG_DEFAULT, room<char>(bytes)), own_values, count);

    cusparseSpVecDescr_t few;
    cusparseCreateSpVec(&few, N, 2, on_device<int>({1, 3}), own_values, INDEX, BASE, REAL);
    show("gather", cusparseGather(handle, in, few), own_values, 2), show("scatter", cusparseScatter(handle, few, out), y);

    double *below = on_device<double>({0, 1, -1, 2}), *middle = on_device<double>({4, 5, 6, 7}), *above = on_device<double>({1, 2, 1, 0});
    cusparseDgtsv2_bufferSizeExt(handle, N, 2, below, middle, above, x, 5, &bytes);
    show("gtsv2", cusparseDgtsv2(handle, N, 2, below, middle, above, x, 5, room<char>(bytes)), x);
}

void formats() {
    int *rows = room<int>(COUNT), *other = room<int>(COUNT), *order = room<int>(COUNT);
    double *all = room<double>(64);
    cusparseCsr2cscEx2_bufferSize(handle, N, N, COUNT, values, offsets, columns, all, other, rows, REAL, CUSPARSE_ACTION_NUMERIC, BASE, CUSPARSE_CSR2CSC_ALG1, &bytes);
    auto status = cusparseCsr2cscEx2(handle, N, N, COUNT, values, offsets, columns, all, other, rows, REAL, CUSPARSE_ACTION_NUMERIC, BASE, CUSPARSE_CSR2CSC_ALG1,
                                     room<char>(bytes));
    show("by columns", status, all), show("its rows", status, rows, COUNT), show("its offsets", status, other, N + 1);
    cusparseDnMatDescr_t dense;
    cusparseCreateDnMat(&dense, N, N, N, all, REAL, CUSPARSE_ORDER_COL);
    cusparseSparseToDense_bufferSize(handle, a, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes);
    show("dense", cusparseSparseToDense(handle, a, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, room<char>(bytes)), all);
    cusparseSpMatDescr_t listed;
    cusparseCreateCoo(&listed, N, N, 0, nullptr, nullptr, nullptr, INDEX, BASE, REAL);
    cusparseDenseToSparse_bufferSize(handle, dense, listed, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes);
    char *buffer = room<char>(bytes);
    cusparseDenseToSparse_analysis(handle, dense, listed, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer), cusparseCooSetPointers(listed, rows, other, values);
    show("listed", cusparseDenseToSparse_convert(handle, dense, listed, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer), values, COUNT);
    show("csr2coo", cusparseXcsr2coo(handle, offsets, COUNT, N, rows, BASE), rows, COUNT);
    cusparseXcoosort_bufferSizeExt(handle, N, N, COUNT, rows, columns, &bytes), cusparseCreateIdentityPermutation(handle, COUNT, order);
    show("sorted", cusparseXcoosortByColumn(handle, N, N, COUNT, rows, columns, order, room<char>(bytes)), order, COUNT);
    show("coo2csr", cusparseXcoo2csr(handle, columns, COUNT, N, other, BASE), other, N + 1);
}

int main() {
    offsets = on_device<int>({0, 3, 4, 7, 9}), columns = on_device<int>({0, 2, 3, 1, 0, 2, 3, 1, 3});
    values = on_device<double>({1, 2, 3, 4, 5, 2, 7, 8, -1});
    if (cusparseCreate(&handle) || cusparseCreateCsr(&a, N, N, COUNT, offsets, columns, values, INDEX, INDEX, BASE, REAL)) return 1;
    products(), formats();
    return cusparseDestroySpMat(a) || cusparseDestroy(handle);
}
