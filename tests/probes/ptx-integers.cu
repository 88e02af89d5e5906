// Integer arithmetic in PTX.
#include "probe.h"

__device__ unsigned case0(unsigned v0, unsigned v1) {
  unsigned result;
  asm("add.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case1(unsigned v0, unsigned v1) {
  unsigned result;
  asm("add.sat.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case2(unsigned v0, unsigned v1) {
  unsigned result;
  asm("sub.sat.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case3(unsigned v0, unsigned v1) {
  unsigned result;
  asm("mul.lo.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case4(unsigned v0, unsigned v1) {
  unsigned result;
  asm("mul.hi.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case5(unsigned v0, unsigned v1) {
  unsigned result;
  asm("mul.hi.u32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case6(unsigned v0, unsigned v1) {
  unsigned result;
  asm("mul24.lo.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case7(unsigned v0, unsigned v1) {
  unsigned result;
  asm("min.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case8(unsigned v0, unsigned v1) {
  unsigned result;
  asm("max.u32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case9(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("mad.hi.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case10(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("mad24.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case11(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("sad.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case12(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("dp4a.u32.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case13(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("dp4a.s32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case14(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case15(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("slct.u32.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned long long case16(unsigned v0, unsigned v1) {
  unsigned long long result;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned long long case17(unsigned v0, unsigned v1, unsigned long long v2) {
  unsigned long long result;
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(result) : "r"(v0), "r"(v1), "l"(v2));
  return result;
}

__device__ unsigned long long case18(unsigned long long v0, unsigned long long v1) {
  unsigned long long result;
  asm("mul.hi.s64 %0, %1, %2;" : "=l"(result) : "l"(v0), "l"(v1));
  return result;
}

__device__ unsigned long long case19(unsigned long long v0, unsigned long long v1) {
  unsigned long long result;
  asm("mul.hi.u64 %0, %1, %2;" : "=l"(result) : "l"(v0), "l"(v1));
  return result;
}

__device__ unsigned case20(unsigned v0) {
  unsigned result;
  asm("abs.s32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned long long case21(unsigned long long v0) {
  unsigned long long result;
  asm("neg.s64 %0, %1;" : "=l"(result) : "l"(v0));
  return result;
}

__device__ unsigned case22(unsigned v0, unsigned v1) {
  unsigned result;
  asm("div.u32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case23(unsigned v0, unsigned v1) {
  unsigned result;
  asm("rem.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case24(unsigned short v0, unsigned short v1) {
  unsigned result;
  asm("mul.wide.s16 %0, %1, %2;" : "=r"(result) : "h"(v0), "h"(v1));
  return result;
}

CHECKS(
  CHECK(case0(a, b)) CHECK(case1(a, b)) CHECK(case2(a, b)) CHECK(case3(a, b)) CHECK(case4(a, b)) CHECK(case5(a, b))
  CHECK(case6(a, b)) CHECK(case7(a, b)) CHECK(case8(a, b)) CHECK(case9(a, b, c)) CHECK(case10(a, b, c))
  CHECK(case11(a, b, c)) CHECK(case12(a, b, c)) CHECK(case13(a, b, c)) CHECK(case14(a, b, c)) CHECK(case15(a, b, c))
  CHECK(case16(a, b)) CHECK(case17(a, b, m)) CHECK(case18(m, n)) CHECK(case19(m, n)) CHECK(case20(a))
  CHECK(case21(m)) CHECK(case22(a, b|1)) CHECK(case23(a, b%999+1)) CHECK(case24(a, b))
)
