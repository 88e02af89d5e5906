// Arrays, textures and surfaces that the driver API makes, and objects kept in structs and constant memory.
#include <cstdio>
#include <cuda.h>

struct Objects {
    CUtexObject bytes, volume, absent;
    CUsurfObject surface;
};
__constant__ Objects objects;

__global__ void write() { surf2Dwrite((unsigned char)(200 + threadIdx.x), objects.surface, threadIdx.x, 2); }

__global__ void sample(float *out) {
    int i = threadIdx.x;
    out[i] = tex2D<float>(objects.bytes, i * 0.75f, 2.25f) * 255;
    out[8 + i] = objects.absent != 0 || !objects.volume ? -1 : tex3D<int2>(objects.volume, i % 3, i % 2, i / 3).y;
}

int main() {
    float *out;
    cudaMallocManaged(&out, 16 * sizeof(float));
    unsigned char bytes[24];
    int numbers[36];
    for (int i = 0; i < 36; i++) bytes[i % 24] = i * 7, numbers[i] = 100 - i * i;

    CUarray flat, deep;
    CUDA_ARRAY3D_DESCRIPTOR shape = {6, 4, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, CUDA_ARRAY3D_SURFACE_LDST};
    cuArray3DCreate(&flat, &shape);
    CUDA_MEMCPY2D rows = {};
    rows.srcMemoryType = CU_MEMORYTYPE_HOST, rows.srcHost = bytes, rows.srcPitch = 6;
    rows.dstMemoryType = CU_MEMORYTYPE_ARRAY, rows.dstArray = flat, rows.WidthInBytes = 6, rows.Height = 4;
    cuMemcpy2D(&rows);

    shape = {3, 2, 3, CU_AD_FORMAT_SIGNED_INT32, 2, 0};
    cuArray3DCreate(&deep, &shape);
    CUDA_MEMCPY3D box = {};
    box.srcMemoryType = CU_MEMORYTYPE_HOST, box.srcHost = numbers, box.srcPitch = 24, box.srcHeight = 2;
    box.dstMemoryType = CU_MEMORYTYPE_ARRAY, box.dstArray = deep, box.WidthInBytes = 24, box.Height = 2, box.Depth = 3;
    cuMemcpy3D(&box);
    shape = {};
    cuArray3DGetDescriptor(&shape, deep);
    printf("%zu %zu %zu %d %u\n", shape.Width, shape.Height, shape.Depth, int(shape.Format), shape.NumChannels);

    Objects made = {};
    CUDA_RESOURCE_DESC source = {};
    CUDA_TEXTURE_DESC how = {};
    source.resType = CU_RESOURCE_TYPE_ARRAY, source.res.array.hArray = deep, how.flags = CU_TRSF_READ_AS_INTEGER;
    cuTexObjectCreate(&made.volume, &source, &how, NULL);
    source.res.array.hArray = flat, how.flags = 0, how.filterMode = CU_TR_FILTER_MODE_LINEAR;
    cuTexObjectCreate(&made.bytes, &source, &how, NULL);
    cuSurfObjectCreate(&made.surface, &source);
    cudaMemcpyToSymbol(objects, &made, sizeof made);

    write<<<1, 3>>>();
    sample<<<1, 8>>>(out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 16; i++) printf("%.2f ", out[i]);
    printf("\n%d %d %d\n", int(cuTexObjectDestroy(made.bytes)), int(cuSurfObjectDestroy(made.surface)), int(cuArrayDestroy(deep)));
}
