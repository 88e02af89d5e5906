// Bit operations in PTX, with positions and lengths out of range.
#include "probe.h"

__device__ unsigned case0(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("bfe.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case1(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("bfe.s32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned long long case2(unsigned long long v0, unsigned v1, unsigned v2) {
  unsigned long long result;
  asm("bfe.u64 %0, %1, %2, %3;" : "=l"(result) : "l"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned long long case3(unsigned long long v0, unsigned v1, unsigned v2) {
  unsigned long long result;
  asm("bfe.s64 %0, %1, %2, %3;" : "=l"(result) : "l"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case4(unsigned v0, unsigned v1, unsigned v2, unsigned v3) {
  unsigned result;
  asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2), "r"(v3));
  return result;
}

__device__ unsigned long long case5(unsigned long long v0, unsigned long long v1, unsigned v2, unsigned v3) {
  unsigned long long result;
  asm("bfi.b64 %0, %1, %2, %3, %4;" : "=l"(result) : "l"(v0), "l"(v1), "r"(v2), "r"(v3));
  return result;
}

__device__ unsigned case6(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case7(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case8(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case9(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("shf.l.clamp.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case10(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case11(unsigned v0, unsigned v1, unsigned v2) {
  unsigned result;
  asm("shf.r.clamp.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(v0), "r"(v1), "r"(v2));
  return result;
}

__device__ unsigned case12(unsigned v0, unsigned v1) {
  unsigned result;
  asm("shl.b32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case13(unsigned v0, unsigned v1) {
  unsigned result;
  asm("shr.u32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case14(unsigned v0, unsigned v1) {
  unsigned result;
  asm("shr.s32 %0, %1, %2;" : "=r"(result) : "r"(v0), "r"(v1));
  return result;
}

__device__ unsigned case15(unsigned v0) {
  unsigned result;
  asm("brev.b32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case16(unsigned v0) {
  unsigned result;
  asm("clz.b32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case17(unsigned v0) {
  unsigned result;
  asm("popc.b32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case18(unsigned v0) {
  unsigned result;
  asm("bfind.u32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case19(unsigned v0) {
  unsigned result;
  asm("bfind.s32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case20(unsigned v0) {
  unsigned result;
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case21(unsigned v0) {
  unsigned result;
  asm("not.b32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case22(unsigned v0) {
  unsigned result;
  asm("cnot.b32 %0, %1;" : "=r"(result) : "r"(v0));
  return result;
}

__device__ unsigned case23(unsigned long long v0) {
  unsigned result;
  asm("bfind.s64 %0, %1;" : "=r"(result) : "l"(v0));
  return result;
}

__device__ unsigned long long case24(unsigned long long v0) {
  unsigned long long result;
  asm("brev.b64 %0, %1;" : "=l"(result) : "l"(v0));
  return result;
}

CHECKS(
  CHECK(case0(a, b%40, c%40)) CHECK(case1(a, b%40, c%40)) CHECK(case2(m, b%70, c%70)) CHECK(case3(m, b%70, c%70))
  CHECK(case4(a, b, c%40, a%40)) CHECK(case5(m, n, c%70, a%70)) CHECK(case6(a, b, c)) CHECK(case7(a, b, c))
  CHECK(case8(a, b, c%70)) CHECK(case9(a, b, c%70)) CHECK(case10(a, b, c%70)) CHECK(case11(a, b, c%70))
  CHECK(case12(a, b%40)) CHECK(case13(a, b%40)) CHECK(case14(a, b%40)) CHECK(case15((int)a>>b%32))
  CHECK(case16((int)a>>b%32)) CHECK(case17((int)a>>b%32)) CHECK(case18((int)a>>b%32)) CHECK(case19((int)a>>b%32))
  CHECK(case20((int)a>>b%32)) CHECK(case21((int)a>>b%32)) CHECK(case22((int)a>>b%32)) CHECK(case23(m))
  CHECK(case24(m))
)
