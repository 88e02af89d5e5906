// Integer functions that both vendors have, and must agree on.
#include "probe.h"

CHECKS(
  CHECK(__brev(a)) CHECK(__brevll(m)) CHECK(__byte_perm(a, b, c)) CHECK(__clz(a >> b % 32))
  CHECK(__clzll(m >> b % 64)) CHECK(__ffs(a << b % 32)) CHECK(__ffsll((long long)(m << b % 64))) CHECK(__ffs(m))
  CHECK(__popc(a)) CHECK(__popcll(m)) CHECK(__funnelshift_l(a, b, c)) CHECK(__funnelshift_lc(a, b, c % 40))
  CHECK(__funnelshift_r(a, b, c)) CHECK(__funnelshift_rc(a, b, c % 40)) CHECK(__hadd((int)a, (int)b))
  CHECK(__rhadd(a, b)) CHECK(__uhadd(a, b)) CHECK(__urhadd(a, b)) CHECK(__mul24(a, b)) CHECK(__umul24(a, b))
  CHECK(__mulhi(a, b)) CHECK(__umulhi(a, b)) CHECK(__mul64hi(m, n)) CHECK(__umul64hi(m, n)) CHECK(__sad(a, b, c))
  CHECK(__usad(a, b, c)) CHECK(__fns(a, b % 32, (int)(c % 9) - 4)) CHECK(__saturatef(x))
)
