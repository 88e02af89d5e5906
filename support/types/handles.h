// Each handle that is `void *` in HIP gets a type here, so that overloads tell them apart. HIP's functions take these
// types as they are.
#ifndef GPUPORT_HANDLES_H
#define GPUPORT_HANDLES_H

#include "backend.h"

#if GPUPORT_HIP

typedef struct gpuport_cublasHandle *gpuport_cublasHandle_t;
typedef struct gpuport_cublasLtHandle *gpuport_cublasLtHandle_t;
typedef struct gpuport_cusolverDnHandle *gpuport_cusolverDnHandle_t;
typedef struct gpuport_cusolverDnParams *gpuport_cusolverDnParams_t;
typedef struct gpuport_cusolverRfHandle *gpuport_cusolverRfHandle_t;
typedef struct gpuport_cusolverSpHandle *gpuport_cusolverSpHandle_t;
typedef struct gpuport_gesvdjInfo *gpuport_gesvdjInfo_t;
typedef struct gpuport_syevjInfo *gpuport_syevjInfo_t;
typedef struct gpuport_cusparseHandle *gpuport_cusparseHandle_t;
typedef struct gpuport_cusparseColorInfo *gpuport_cusparseColorInfo_t;
typedef struct gpuport_cusparseDnMatDescr *gpuport_cusparseDnMatDescr_t;
typedef struct gpuport_cusparseDnVecDescr *gpuport_cusparseDnVecDescr_t;
typedef struct gpuport_cusparseMatDescr *gpuport_cusparseMatDescr_t;
typedef struct gpuport_cusparseSpVecDescr *gpuport_cusparseSpVecDescr_t;
typedef struct gpuport_cudaExternalMemory *gpuport_cudaExternalMemory_t;
typedef struct gpuport_cudaExternalSemaphore *gpuport_cudaExternalSemaphore_t;

#define GPUPORT_HANDLE_AT(address) ((void **)(address))

#else

#define gpuport_cublasHandle_t cublasHandle_t
#define gpuport_cublasLtHandle_t cublasLtHandle_t
#define gpuport_cusolverDnHandle_t cusolverDnHandle_t
#define gpuport_cusolverDnParams_t cusolverDnParams_t
#define gpuport_cusolverRfHandle_t cusolverRfHandle_t
#define gpuport_cusolverSpHandle_t cusolverSpHandle_t
#define gpuport_gesvdjInfo_t gesvdjInfo_t
#define gpuport_syevjInfo_t syevjInfo_t
#define gpuport_cusparseHandle_t cusparseHandle_t
#define gpuport_cusparseColorInfo_t cusparseColorInfo_t
#define gpuport_cusparseDnMatDescr_t cusparseDnMatDescr_t
#define gpuport_cusparseDnVecDescr_t cusparseDnVecDescr_t
#define gpuport_cusparseMatDescr_t cusparseMatDescr_t
#define gpuport_cusparseSpVecDescr_t cusparseSpVecDescr_t
#define gpuport_cudaExternalMemory_t cudaExternalMemory_t
#define gpuport_cudaExternalSemaphore_t cudaExternalSemaphore_t

#define GPUPORT_HANDLE_AT(address) (address)

#endif

#endif
