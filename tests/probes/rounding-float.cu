// Each rounding of each operation on floats.
#include "probe.h"

CHECKS(
  CHECK(__fadd_rn(x, y)) CHECK(__fadd_rd(x, y)) CHECK(__fadd_ru(x, y)) CHECK(__fadd_rz(x, y)) CHECK(__fsub_rn(x, y))
  CHECK(__fsub_rd(x, y)) CHECK(__fsub_ru(x, y)) CHECK(__fsub_rz(x, y)) CHECK(__fmul_rn(x, y)) CHECK(__fmul_rd(x, y))
  CHECK(__fmul_ru(x, y)) CHECK(__fmul_rz(x, y)) CHECK(__fdiv_rn(x, y)) CHECK(__fdiv_rd(x, y)) CHECK(__fdiv_ru(x, y))
  CHECK(__fdiv_rz(x, y)) CHECK(__frcp_rn(x)) CHECK(__frcp_rd(x)) CHECK(__frcp_ru(x)) CHECK(__frcp_rz(x))
  CHECK(__fsqrt_rn(x)) CHECK(__fsqrt_rd(x)) CHECK(__fsqrt_ru(x)) CHECK(__fsqrt_rz(x)) CHECK(__fmaf_rn(x, y, z))
  CHECK(__fmaf_rd(x, y, z)) CHECK(__fmaf_ru(x, y, z)) CHECK(__fmaf_rz(x, y, z)) CHECK(__frsqrt_rn(x))
)
