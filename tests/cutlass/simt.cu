#include <cutlass/gemm/device/gemm.h>

#include "product.h"

using Rows = cutlass::layout::RowMajor;
using Columns = cutlass::layout::ColumnMajor;

int main() { multiply<cutlass::gemm::device::Gemm<float, Rows, float, Columns, float, Rows>>("floats"); }
