// Several PTX instructions with registers, predicates, packing moves and carries.
#include "probe.h"

__device__ unsigned case0(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; selp.b32 %0, %1, %3, p; @q xor.b32 %0, %0, 0x55; @!q add.u32 %0, %0, -7; }" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned long long case1(unsigned long long v0) {
  unsigned long long result;
  asm("{ .reg .b32 lo, hi; mov.b64 {lo, hi}, %1; mov.b64 %0, {hi, lo}; }" : "=l"(result) : "l"(v0));
  return result;
}

__device__ unsigned case2(unsigned v0) {
  unsigned result;
  asm("{ .reg .b16 h<2>; mov.b32 {h0, h1}, %1; add.s16 h0, h0, h1; mov.b32 %0, {h1, h0}; }" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case3(double v0) {
  unsigned result;
  asm("{ .reg .b32 lo; mov.b64 {lo, _}, %1; mov.b32 %0, lo; }" : "=r"(result) : "d"(v0));
  return result;
}

__device__ float case4(float v0, float v1, float v2) {
  float result;
  asm("{ .reg .pred p, q; setp.gtu.f32 p, %1, %2; setp.ne.and.f32 q, %1, %3, !p; not.pred p, p; xor.pred p, p, q; selp.f32 %0, 1.0, %3, p; }" : "=f"(result) : "f"(v0), "f"(v1), "f"(v2));
  return result;
}

__device__ unsigned case5(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, t, %3; subc.u32 %0, t, 0; }" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case6(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.cc.u32 t, %1, %2, t; addc.u32 %0, t, 0; }" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned long long case7(unsigned long long v0, unsigned long long v1) {
  unsigned long long result;
  asm("{ .reg .u64 t; add.cc.u64 t, %1, %2; addc.cc.u64 t, t, %1; addc.u64 %0, t, t; }" : "=l"(result) : "l"(v0), "l"(v1));
  return result;
}

__device__ unsigned case8(unsigned v0, unsigned v1) {
  unsigned result;
  asm("{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, t, 0; }" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

CHECKS(
  CHECK(case0(a, b, c)) CHECK(case1(m)) CHECK(case2(a)) CHECK(case3(p==p?p:1.0)) CHECK(case4(x, y, z))
  CHECK(case5(a, b, c)) CHECK(case6(a, b, c)) CHECK(case7(m, n)) CHECK(case8(a, b))
)
