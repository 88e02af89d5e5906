// Loads, stores and atomics in PTX, in global and shared memory.

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  __shared__ __align__(16) unsigned cell[128];
  unsigned address = (unsigned)__cvta_generic_to_shared(cell), low, high, old;
  asm volatile("st.global.cg.u32 [%0], %1;" ::"l"(out + t), "r"(t * 9) : "memory");
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address + 4 * t), "r"(t * t) : "memory");
  asm volatile("membar.gl;" ::: "memory");
  asm volatile("bar.sync 0;" ::: "memory");
  asm volatile("ld.shared.v2.u32 {%0, %1}, [%2+8];" : "=r"(low), "=r"(high) : "r"(address + t % 60 * 8) : "memory");
  asm volatile("atom.global.add.u32 %0, [%1], 3;" : "=r"(old) : "l"(out + t) : "memory");
  int small;
  asm volatile("ld.volatile.global.s8 %0, [%1];" : "=r"(small) : "l"(out + t) : "memory");
  out[t] = low + high * 3 + old * 5 + small;
}
