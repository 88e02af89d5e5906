// Conversions in PTX.
#include "probe.h"

__device__ unsigned case0(float v0) {
  unsigned result;
  asm("cvt.rni.s32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case1(float v0) {
  unsigned result;
  asm("cvt.rni.u32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case2(float v0) {
  unsigned result;
  asm("cvt.rzi.s32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case3(float v0) {
  unsigned result;
  asm("cvt.rzi.u32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case4(float v0) {
  unsigned result;
  asm("cvt.rmi.s32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case5(float v0) {
  unsigned result;
  asm("cvt.rmi.u32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case6(float v0) {
  unsigned result;
  asm("cvt.rpi.s32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case7(float v0) {
  unsigned result;
  asm("cvt.rpi.u32.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case8(float v0) {
  unsigned result;
  asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned case9(float v0) {
  unsigned result;
  asm("cvt.rzi.s8.f32 %0, %1;" : "=r"(result) : "f"(v0));
  return result;
}

__device__ unsigned long long case10(double v0) {
  unsigned long long result;
  asm("cvt.rni.s64.f64 %0, %1;" : "=l"(result) : "d"(v0));
  return result;
}

__device__ unsigned case11(double v0) {
  unsigned result;
  asm("cvt.rzi.s32.f64 %0, %1;" : "=r"(result) : "d"(v0));
  return result;
}

__device__ unsigned long long case12(float v0) {
  unsigned long long result;
  asm("cvt.rzi.u64.f32 %0, %1;" : "=l"(result) : "f"(v0));
  return result;
}

__device__ float case13(float v0) {
  float result;
  asm("cvt.rmi.f32.f32 %0, %1;" : "=f"(result) : "f"(v0));
  return result;
}

__device__ float case14(float v0) {
  float result;
  asm("cvt.sat.f32.f32 %0, %1;" : "=f"(result) : "f"(v0));
  return result;
}

__device__ float case15(unsigned v0) {
  float result;
  asm("cvt.rz.f32.s32 %0, %1;" : "=f"(result) : "r"(v0));
  return result;
}

__device__ float case16(unsigned long long v0) {
  float result;
  asm("cvt.rp.f32.u64 %0, %1;" : "=f"(result) : "l"(v0));
  return result;
}

__device__ float case17(double v0) {
  float result;
  asm("cvt.rm.f32.f64 %0, %1;" : "=f"(result) : "d"(v0));
  return result;
}

__device__ float case18(double v0) {
  float result;
  asm("cvt.rn.ftz.f32.f64 %0, %1;" : "=f"(result) : "d"(v0));
  return result;
}

__device__ double case19(float v0) {
  double result;
  asm("cvt.f64.f32 %0, %1;" : "=d"(result) : "f"(v0));
  return result;
}

__device__ unsigned case20(unsigned v0) {
  unsigned result;
  asm("cvt.s32.s8 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned short case21(unsigned v0) {
  unsigned short result;
  asm("cvt.sat.u16.s32 %0, %1;" : "=h"(result) : "r"(v0));
  return result;
}

__device__ unsigned long long case22(unsigned v0) {
  unsigned long long result;
  asm("cvt.u64.u32 %0, %1;" : "=l"(result) : "r"(v0));
  return result;
}

__device__ unsigned long long case23(unsigned v0) {
  unsigned long long result;
  asm("cvt.s64.s32 %0, %1;" : "=l"(result) : "r"(v0));
  return result;
}

__device__ float case24(unsigned short v0) {
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(v0));
  return result;
}

__device__ unsigned short case25(double v0) {
  unsigned short result;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(result) : "d"(v0));
  return result;
}

__device__ unsigned case26(float v0, float v1) {
  unsigned result;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ unsigned case27(float v0, float v1) {
  unsigned result;
  asm("cvt.rz.bf16x2.f32 %0, %1, %2;" : "=r"(result) : "f"(v0), "f"(v1));
  return result;
}

__device__ unsigned short case28(float v0) {
  unsigned short result;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(v0));
  return result;
}

__device__ unsigned short case29(float v0) {
  unsigned short result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(v0));
  return result;
}

__device__ unsigned short case30(float v0) {
  unsigned short result;
  asm("cvt.rz.f16.f32 %0, %1;" : "=h"(result) : "f"(v0));
  return result;
}

__device__ unsigned short case31(float v0) {
  unsigned short result;
  asm("cvt.rm.f16.f32 %0, %1;" : "=h"(result) : "f"(v0));
  return result;
}

__device__ unsigned short case32(float v0) {
  unsigned short result;
  asm("cvt.rp.f16.f32 %0, %1;" : "=h"(result) : "f"(v0));
  return result;
}

CHECKS(
  CHECK(case0(x)) CHECK(case1(x)) CHECK(case2(x)) CHECK(case3(x)) CHECK(case4(x)) CHECK(case5(x)) CHECK(case6(x))
  CHECK(case7(x)) CHECK(case8(x)) CHECK(case9(x)) CHECK(case10(p)) CHECK(case11(p)) CHECK(case12(x))
  CHECK(case13(x)) CHECK(case14(x)) CHECK(case15(a)) CHECK(case16(m)) CHECK(case17(p)) CHECK(case18(p))
  CHECK(case19(x)) CHECK(case20(a)) CHECK(case21(a)) CHECK(case22(a)) CHECK(case23(a)) CHECK(case24(a))
  CHECK(case25(p==p?p:0.0)) CHECK(case26(x, y)) CHECK(case27(x, y)) CHECK(case28(x)) CHECK(case29(x))
  CHECK(case30(x)) CHECK(case31(x)) CHECK(case32(x))
)
