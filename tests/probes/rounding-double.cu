// Each rounding of each operation on doubles.
#include "probe.h"

CHECKS(
  CHECK(__dadd_rn(p, q)) CHECK(__dadd_rd(p, q)) CHECK(__dadd_ru(p, q)) CHECK(__dadd_rz(p, q)) CHECK(__dsub_rn(p, q))
  CHECK(__dsub_rd(p, q)) CHECK(__dsub_ru(p, q)) CHECK(__dsub_rz(p, q)) CHECK(__dmul_rn(p, q)) CHECK(__dmul_rd(p, q))
  CHECK(__dmul_ru(p, q)) CHECK(__dmul_rz(p, q)) CHECK(__ddiv_rn(p, q)) CHECK(__ddiv_rd(p, q)) CHECK(__ddiv_ru(p, q))
  CHECK(__ddiv_rz(p, q)) CHECK(__drcp_rn(p)) CHECK(__drcp_rd(p)) CHECK(__drcp_ru(p)) CHECK(__drcp_rz(p))
  CHECK(__dsqrt_rn(p)) CHECK(__dsqrt_rd(p)) CHECK(__dsqrt_ru(p)) CHECK(__dsqrt_rz(p)) CHECK(__fma_rn(p, q, r))
  CHECK(__fma_rd(p, q, r)) CHECK(__fma_ru(p, q, r)) CHECK(__fma_rz(p, q, r))
)
