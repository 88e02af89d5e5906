// A scan whose shuffle sets a predicate, in a macro, and a vote.
#define SCAN_STEP(x, step) \
  asm volatile("{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.u32 %0, %0, r; }" : "+r"(x) : "r"(step))

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  unsigned sum = t, votes, far;
  for (int step = 1; step < 32; step *= 2) SCAN_STEP(sum, step);
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }" : "=r"(votes) : "r"(t % 7));
  asm("shfl.sync.bfly.b32 %0, %1, 5, 0x181f, -1;" : "=r"(far) : "r"(t));
  out[t] = sum + votes + (far << 16);
}
