#include <cutlass/epilogue/thread/linear_combination_relu.h>
#include <cutlass/gemm/device/gemm.h>

#include "product.h"

using namespace cutlass;
using gemm::GemmShape;
using Rows = layout::RowMajor;

// Three stages of these tiles fit into the shared memory of AMD's GPUs.
template <class Result, class Epilogue>
using Gemm = gemm::device::Gemm<half_t, Rows, half_t, layout::ColumnMajor, Result, Rows, float, arch::OpClassTensorOp,
                                arch::Sm80, GemmShape<64, 64, 32>, GemmShape<32, 32, 32>, GemmShape<16, 8, 16>, Epilogue,
                                gemm::threadblock::GemmIdentityThreadblockSwizzle<>, 3>;

int main() {
    multiply<Gemm<float, epilogue::thread::LinearCombination<float, 4, float, float>>>("floats");
    multiply<Gemm<half_t, epilogue::thread::LinearCombinationRelu<half_t, 8, float, float>>>("halves after ReLU");
}
