// Exact floating-point instructions in PTX.
#include "probe.h"

__device__ float case0(float v0, float v1) {
  float result;
  asm("add.rn.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case1(float v0, float v1) {
  float result;
  asm("add.rz.ftz.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case2(float v0, float v1) {
  float result;
  asm("mul.rp.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case3(float v0, float v1) {
  float result;
  asm("mul.rn.sat.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case4(float v0, float v1) {
  float result;
  asm("sub.rm.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case5(float v0, float v1) {
  float result;
  asm("div.rn.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case6(float v0, float v1) {
  float result;
  asm("min.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case7(float v0, float v1) {
  float result;
  asm("max.f32 %0, %1, %2;" : "=f"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case8(float v0, float v1, float v2) {
  float result;
  asm("fma.rn.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(v0), "f"(v1), "f"(v2));
  return result;
}

__device__ double case9(double v0, double v1, double v2) {
  double result;
  asm("fma.rz.f64 %0, %1, %2, %3;" : "=d"(result) : "d"(v0), "d"(v1), "d"(v2));
  return result;
}

__device__ float case10(float v0) {
  float result;
  asm("sqrt.rn.f32 %0, %1;" : "=f"(result) : "f"(v0));
  return result;
}

__device__ float case11(float v0) {
  float result;
  asm("rcp.rn.f32 %0, %1;" : "=f"(result) : "f"(v0));
  return result;
}

__device__ float case12(float v0) {
  float result;
  asm("abs.f32 %0, %1;" : "=f"(result) : "f"(v0));
  return result;
}

__device__ double case13(double v0) {
  double result;
  asm("neg.f64 %0, %1;" : "=d"(result) : "d"(v0));
  return result;
}

__device__ float case14(float v0) {
  float result;
  asm("mul.rn.f32 %0, %1, 0f3FC00000;" : "=f"(result) : "f"(v0));
  return result;
}

__device__ double case15(double v0) {
  double result;
  asm("add.rn.f64 %0, %1, 0.25;" : "=d"(result) : "d"(v0));
  return result;
}

__device__ unsigned case16(unsigned v0, unsigned v1) {
  unsigned result;
  asm("add.f16x2 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned short case17(unsigned short v0, unsigned short v1) {
  unsigned short result;
  asm("mul.f16 %0, %1, %2;" : "=h"(result) : "h"(v0), "h"(v1));
  return result;
}

__device__ unsigned case18(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case19(unsigned v0, unsigned v1) {
  unsigned result;
  asm("max.f16x2 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case20(float v0, float v1) {
  unsigned result;
  asm("set.ltu.u32.f32 %0, %1, %2;" : "=r"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ float case21(unsigned v0, unsigned v1) {
  float result;
  asm("set.ge.f32.s32 %0, %1, %2;" : "=f"(result) : "r"(v0), "r"(v1));
  return result;
}

CHECKS(
  CHECK(case0(x, y)) CHECK(case1(x, y)) CHECK(case2(x, y)) CHECK(case3(x, y)) CHECK(case4(x, y)) CHECK(case5(x, y))
  CHECK(case6(x, y)) CHECK(case7(x, y)) CHECK(case8(x, y, z)) CHECK(case9(p, q, r)) CHECK(case10(x))
  CHECK(case11(x)) CHECK(case12(x)) CHECK(case13(p)) CHECK(case14(x)) CHECK(case15(p)) CHECK(one_nan(case16(a, b), 0x7c00))
  CHECK(one_nan(case17(a, b), 0x7c00)) CHECK(one_nan(case18(a, b, c), 0x7c00)) CHECK(case19(a, b)) CHECK(case20(x, y)) CHECK(case21(a, b))
)
