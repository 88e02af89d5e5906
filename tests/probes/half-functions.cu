// The functions of half that HIP lacks.
#include <cuda_fp16.h>
#include "probe.h"
#define P __floats2half2_rn

CHECKS(
  CHECK(__heq2_mask(P(x, y), P(z, y))) CHECK(__hne2_mask(P(x, y), P(z, y))) CHECK(__hlt2_mask(P(x, y), P(z, y)))
  CHECK(__hle2_mask(P(x, y), P(z, y))) CHECK(__hgt2_mask(P(x, y), P(z, y))) CHECK(__hge2_mask(P(x, y), P(z, y)))
  CHECK(__hequ2_mask(P(x, y), P(z, y))) CHECK(__hneu2_mask(P(x, y), P(z, y))) CHECK(__hltu2_mask(P(x, y), P(z, y)))
  CHECK(__hleu2_mask(P(x, y), P(z, y))) CHECK(__hgtu2_mask(P(x, y), P(z, y))) CHECK(__hgeu2_mask(P(x, y), P(z, y)))
  CHECK(__low2float(__hmax2(P(x, y), P(z, x)))) CHECK(__high2float(__hmax2(P(x, y), P(z, x))))
  CHECK(__low2float(__hmin2(P(x, y), P(z, x)))) CHECK(__high2float(__hmin2(P(x, y), P(z, x))))
  CHECK(__low2float(__hmax2_nan(P(x, y), P(z, x)))) CHECK(__high2float(__hmax2_nan(P(x, y), P(z, x))))
  CHECK(__low2float(__hmin2_nan(P(x, y), P(z, x)))) CHECK(__high2float(__hmin2_nan(P(x, y), P(z, x))))
  CHECK(__low2float(__hfma2_relu(P(x, y), P(y, z), P(z, x))))
  CHECK(__high2float(__hfma2_relu(P(x, y), P(y, z), P(z, x))))
  CHECK(__low2float(__hcmadd(P(x, y), P(y, z), P(z, x)))) CHECK(__high2float(__hcmadd(P(x, y), P(y, z), P(z, x))))
  CHECK((float)__double2half(p)) CHECK(__half2char_rz(__float2half(x))) CHECK(__half2uchar_rz(__float2half(x)))
)
