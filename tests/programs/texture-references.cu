// Texture and surface references, as CUDA had them before version 12.
//
// No nvcc of today takes them, so the record is of this program after `--to hip` and `--to cuda`.
#include <cstdio>

texture<float, 2, cudaReadModeElementType> image;
static texture<uchar4, cudaTextureType1D, cudaReadModeNormalizedFloat> colours;
texture<int2> pairs, unused;
texture<float, 3> volume;
texture<short, cudaTextureType2D> rows;
surface<void, 2> canvas;

__device__ float halfway(texture<float, 2, cudaReadModeElementType> from, float x) { return tex2D(from, x, 1.25f); }

__global__ void paint() { surf2Dwrite(threadIdx.x * 2.f + threadIdx.y * 16, canvas, threadIdx.x * 4, threadIdx.y); }

__global__ void sample(float *out, float step) {
    int i = threadIdx.x;
    out[i] = halfway(image, (i - 2) * step);
    out[8 + i] = tex1Dfetch(colours, i).y * 255 + tex1Dfetch(pairs, i - 1).y;
    out[16 + i] = tex3D(volume, i * 0.5f, 1.5f, 1) + tex2D(rows, i, 1);
}

float *out;

void show(const char *what, float step) {
    sample<<<1, 8>>>(out, step);
    printf("%s: %d", what, int(cudaDeviceSynchronize()));
    for (int i = 0; i < 24; i++) printf(" %.2f", out[i]);
    printf("\n");
}

int main() {
    float values[64];
    for (int i = 0; i < 64; i++) values[i] = i * i % 17;
    cudaMallocManaged(&out, 24 * sizeof(float));
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray *flat, *deep;
    cudaMallocArray(&flat, &format, 4, 4, cudaArraySurfaceLoadStore);
    cudaMemcpyToArray(flat, 0, 0, values, 16 * sizeof(float), cudaMemcpyHostToDevice);
    cudaMalloc3DArray(&deep, &format, make_cudaExtent(4, 4, 4));
    cudaMemcpy3DParms copy = {0};
    copy.srcPtr = make_cudaPitchedPtr(values, 16, 4, 4), copy.dstArray = deep;
    copy.extent = make_cudaExtent(4, 4, 4), copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    unsigned char bytes[2048], *memory;
    for (int i = 0; i < 2048; i++) bytes[i] = i % 4 < 2 ? i * 7 : 0;
    cudaMalloc(&memory, sizeof bytes);
    cudaMemcpy(memory, bytes, sizeof bytes, cudaMemcpyHostToDevice);

    size_t offset = 1;
    cudaBindTextureToArray(image, flat, format);
    cudaBindTexture(&offset, colours, memory, 24);
    cudaBindTexture(0, pairs, memory + 512, 40);
    volume.filterMode = cudaFilterModeLinear;
    cudaBindTextureToArray(&volume, deep, &format);
    cudaBindTexture2D(NULL, rows, memory, rows.channelDesc, 6, 2, 512);
    printf("offset %zu\n", offset);
    show("as declared", 1);

    image.filterMode = cudaFilterModeLinear;
    show("filtered after the binding", 0.75f);
    image.normalized = true;
    image.addressMode[0] = image.addressMode[1] = cudaAddressModeWrap;
    show("wrapped", 0.25f);

    cudaBindSurfaceToArray(canvas, flat);
    paint<<<1, dim3(4, 4)>>>();
    show("painted", 0.25f);

    cudaFreeArray(flat);
    cudaMallocArray(&flat, &format, 8, 2);
    cudaMemcpyToArray(flat, 0, 0, values + 9, 16 * sizeof(float), cudaMemcpyHostToDevice);
    cudaBindTextureToArray(image, flat);
    show("bound again", 0.125f);
    printf("%d %d\n", int(cudaUnbindTexture(image)), int(cudaUnbindTexture(&unused)));
}
