// The project's product of two float2 is the complex one, and must stay so.
typedef float2 Complex;
__device__ Complex operator*(Complex a, Complex b) { return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
__device__ void operator*=(Complex &a, const Complex &b) { a = a * b; }

extern "C" __global__ void probe(unsigned *out) {
  const unsigned t = threadIdx.x;
  Complex z = make_float2(t, 2) * make_float2(3, 1);
  z *= make_float2(0, 1);
  out[t] = (unsigned)(z.y * 1000 - z.x + 5000);
}
