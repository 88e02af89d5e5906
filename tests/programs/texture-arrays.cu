// Arrays with each kind of copy, and objects that are kept like the integers that they are.
#include <cstdio>
struct Pair { cudaTextureObject_t texture; cudaSurfaceObject_t surface; };
__constant__ Pair kept;
__global__ void mirror(const cudaTextureObject_t *table) {
  int x = threadIdx.x, y = threadIdx.y;
  if (table[0] == 0 && table[1]) surf2Dwrite(tex2D<int>(table[1], 5 - x, y) + tex2D<int>(kept.texture, 0, 3), kept.surface, x * 4, y);
}
void show(cudaArray_const_t array) {
  int all[24];
  cudaMemcpy2DFromArray(all, 24, array, 0, 0, 24, 4, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 24; i++) printf("%d%c", all[i], i < 23 ? ' ' : '\n');
}
int main() {
  int numbers[60], back[12] = {}, *device;
  for (int i = 0; i < 60; i++) numbers[i] = i;
  cudaMalloc(&device, sizeof numbers), cudaMemcpy(device, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>(), found;
  cudaArray *a, *b, *cube;
  cudaMallocArray(&a, &format, 6, 4), cudaMallocArray(&b, &format, 6, 4, cudaArraySurfaceLoadStore);
  cudaMemcpyToArray(a, 0, 0, numbers, 96, cudaMemcpyHostToDevice), show(a);
  cudaMemcpyToArray(a, 16, 1, device + 40, 40, cudaMemcpyDeviceToDevice), show(a);
  cudaMemcpy2DToArrayAsync(a, 4, 2, device + 30, 20, 8, 2, cudaMemcpyDeviceToDevice), show(a);
  cudaMemcpyFromArray(back, a, 20, 0, 32, cudaMemcpyDeviceToHost), printf("%d %d %d\n", back[0], back[1], back[7]);
  printf("past the end: %d\n", cudaMemcpy2DToArray(a, 4, 0, numbers, 24, 24, 1, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  cudaGetLastError();

  cudaResourceDesc source = {};
  cudaTextureDesc how = {};
  cudaTextureObject_t table[2] = {0, 0}, *on_device;
  source.res.array.array = a, how.addressMode[1] = cudaAddressModeBorder, cudaCreateTextureObject(&table[1], &source, &how, NULL);
  Pair pair = {table[1], 0};
  source.res.array.array = b, cudaCreateSurfaceObject(&pair.surface, &source);
  cudaMemcpyToSymbol(kept, &pair, sizeof pair);
  cudaMalloc(&on_device, sizeof table), cudaMemcpy(on_device, table, sizeof table, cudaMemcpyHostToDevice);
  mirror<<<1, dim3(6, 4)>>>(on_device), show(b);
  cudaMemcpy2DArrayToArray(b, 8, 1, a, 0, 0, 12, 2), show(b);
  cudaMemcpyArrayToArray(b, 0, 2, a, 0, 0, 48), show(b);
  cudaGetTextureObjectResourceDesc(&source, table[1]), how = {}, cudaGetTextureObjectTextureDesc(&how, table[1]);
  printf("the same array: %d, border: %d\n", source.res.array.array == a, how.addressMode[1] == cudaAddressModeBorder);

  cudaExtent size;
  unsigned flags;
  cudaMalloc3DArray(&cube, &format, make_cudaExtent(5, 4, 3));
  cudaMemcpy3DParms copy = {0};
  copy.srcPtr = make_cudaPitchedPtr(device, 20, 5, 4), copy.dstArray = cube, copy.extent = make_cudaExtent(5, 4, 3);
  copy.kind = cudaMemcpyDeviceToDevice, cudaMemcpy3D(&copy);
  copy = {0}, copy.srcArray = cube, copy.srcPos = make_cudaPos(2, 1, 1), copy.dstPtr = make_cudaPitchedPtr(back, 12, 3, 2);
  copy.dstPos = make_cudaPos(0, 0, 0), copy.extent = make_cudaExtent(2, 2, 2), copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3DAsync(&copy), cudaDeviceSynchronize();
  for (int value : back) printf("%d ", value);
  cudaArrayGetInfo(&found, &size, &flags, cube), printf("of %zu x %zu x %zu, %d bits\n", size.width, size.height, size.depth, found.x);
  cudaDestroyTextureObject(table[0]), cudaDestroyTextureObject(table[1]), cudaDestroySurfaceObject(pair.surface);
  cudaFreeArray(a), cudaFreeArray(b), cudaFreeArray(cube), cudaFreeArray(nullptr);
  return cudaGetLastError();
}
