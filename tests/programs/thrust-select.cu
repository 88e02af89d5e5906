// Thrust's vectors, selection and reduction.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <cstdio>

struct IsChosen {
  __host__ __device__ bool operator()(int value) const { return value * value % 7 == 2; }
};

int main() {
  thrust::device_vector<int> all(10000), chosen(10000);
  thrust::sequence(all.begin(), all.end(), 5);
  auto end = thrust::copy_if(all.begin(), all.end(), chosen.begin(), IsChosen());
  printf("%d %d %d\n", int(end - chosen.begin()), int(chosen[1000]), thrust::reduce(chosen.begin(), end));
}
