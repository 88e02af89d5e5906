// The fused minimum and maximum functions.
#include "probe.h"

CHECKS(
  CHECK(__viaddmax_s16x2(a, b, c)) CHECK(__viaddmax_s16x2_relu(a, b, c)) CHECK(__viaddmax_s32(a, b, c))
  CHECK(__viaddmax_s32_relu(a, b, c)) CHECK(__viaddmax_u16x2(a, b, c)) CHECK(__viaddmax_u32(a, b, c))
  CHECK(__viaddmin_s16x2(a, b, c)) CHECK(__viaddmin_s16x2_relu(a, b, c)) CHECK(__viaddmin_s32(a, b, c))
  CHECK(__viaddmin_s32_relu(a, b, c)) CHECK(__viaddmin_u16x2(a, b, c)) CHECK(__viaddmin_u32(a, b, c))
  CHECK([&] { bool h, l; unsigned v = __vibmax_s16x2(a, b, &h, &l); return 4ull * v + 2 * h + l; }())
  CHECK([&] { bool h; unsigned v = __vibmax_s32(a, b, &h); return 2ull * v + h; }())
  CHECK([&] { bool h, l; unsigned v = __vibmax_u16x2(a, b, &h, &l); return 4ull * v + 2 * h + l; }())
  CHECK([&] { bool h; unsigned v = __vibmax_u32(a, b, &h); return 2ull * v + h; }())
  CHECK([&] { bool h, l; unsigned v = __vibmin_s16x2(a, b, &h, &l); return 4ull * v + 2 * h + l; }())
  CHECK([&] { bool h; unsigned v = __vibmin_s32(a, b, &h); return 2ull * v + h; }())
  CHECK([&] { bool h, l; unsigned v = __vibmin_u16x2(a, b, &h, &l); return 4ull * v + 2 * h + l; }())
  CHECK([&] { bool h; unsigned v = __vibmin_u32(a, b, &h); return 2ull * v + h; }()) CHECK(__vimax3_s16x2(a, b, c))
  CHECK(__vimax3_s16x2_relu(a, b, c)) CHECK(__vimax3_s32(a, b, c)) CHECK(__vimax3_s32_relu(a, b, c))
  CHECK(__vimax3_u16x2(a, b, c)) CHECK(__vimax3_u32(a, b, c)) CHECK(__vimax_s16x2_relu(a, b))
  CHECK(__vimax_s32_relu(a, b)) CHECK(__vimin3_s16x2(a, b, c)) CHECK(__vimin3_s16x2_relu(a, b, c))
  CHECK(__vimin3_s32(a, b, c)) CHECK(__vimin3_s32_relu(a, b, c)) CHECK(__vimin3_u16x2(a, b, c))
  CHECK(__vimin3_u32(a, b, c)) CHECK(__vimin_s16x2_relu(a, b)) CHECK(__vimin_s32_relu(a, b))
)
