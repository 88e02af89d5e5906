// CUDA's maths beyond C's, called by the host.
#include <cstdio>

int main() {
  printf("within 0.000000002\n");
  for (double x : {0.001, 0.25, 0.5, 0.75, 0.999}) {
    printf("%.9f %.9f %.9f %.9f\n", rsqrt(x), rcbrt(x), sinpi(7 * x), cospi(-7 * x));
    printf("%.9f %.9f %.9f %.9f\n", erfinv(x), erfinv(-x), erfcinv(x), erfcinv(2 - x));
    printf("%.9f %.9f %.9f %.9f\n", normcdf(4 * x - 2), normcdfinv(x), erfcx(40 * x), erfcx(-x));
  }
}
