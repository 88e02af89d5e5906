// Samples textures and surfaces of each format, mode and shape. A line has a kind, a description and the values.
//
// To record them on an NVIDIA GPU: nvcc -std=c++17 -arch=native sweep.cu -o record && ./record >recorded.txt
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <type_traits>
#include <vector>

enum Shape { line, plane, volume, lines, planes, pitched, linear, gathered };
const char *shape_names[] = {"1D", "2D", "3D", "1D layers", "2D layers", "pitched", "linear", "gather"};
const char *mode_names[] = {"wrap", "clamp", "mirror", "border"};
constexpr int count = 64;

// In texels of a side of about 8.
__device__ float places[count] = {
    0,     -0.0f, 0.5f,  1,     0.49f,  0.51f, 0.999f, 1.25f,  2.3f,  3.7f,  4,     4.5f,   4.99f,    5,         5.01f, 6.4f,
    6.5f,  6.99f, 7,     7.3f,  7.5f,   7.99f, 8,      8.2f,   8.5f,  9.75f, 13.1f, 14,     15.9f,    16,        21.4f, 100.3f,
    -0.2f, -0.5f, -0.7f, -1,    -1.6f,  -5,    -6.9f,  -7,     -8,    -14.2f, -1e-6f, -77.7f, 1e-30f, 1000.6f,   4e4f,  -4e4f,
    1e7f,  -1e7f, 3e9f,  -3e9f, 1e30f,  -1e30f, INFINITY, -INFINITY, NAN, 2.002f, 2.498f, 2.502f, 3.1416f, 1.7183f, 0.577f, 2.718f};

template <class T> __global__ void sample(cudaTextureObject_t texture, Shape shape, float3 scale, T *out) {
    int i = threadIdx.x, layer = i % 6 - 1;
    // Each axis has its turn at the edges, while the others mostly stay inside.
    float x = places[i] * scale.x, y = places[i % 2 ? i % 13 : (i * 5 + 2) % count] * scale.y;
    float z = places[i % 3 ? i % 9 : (i * 7 + 1) % count] * scale.z;
    if (shape == line) out[i] = tex1D<T>(texture, x);
    if (shape == plane || shape == pitched) out[i] = tex2D<T>(texture, x, y);
    if (shape == volume) tex3D(out + i, texture, x, y, z);
    if (shape == lines) out[i] = tex1DLayered<T>(texture, x, layer);
    if (shape == planes) out[i] = tex2DLayered<T>(texture, x, y, layer);
    if (shape == linear) out[i] = tex1Dfetch<T>(texture, i == 15 ? 1 << 30 : i - 2);
    if constexpr (std::is_same_v<T, float4> || std::is_same_v<T, uchar4>)
        if (shape == gathered) out[i] = tex2Dgather<T>(texture, x, y, i % 2);
}

struct Format {
    cudaChannelFormatKind kind;
    int bits, channels;
    cudaChannelFormatDesc describe() const {
        return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind);
    }
    int bytes() const { return bits / 8 * channels; }
};

// Floats lie between 0 and 1, so a step of a weight is at most 1/256.
std::vector<char> texels(Format format, size_t number) {
    std::vector<char> all(number * format.bytes());
    for (unsigned at = 0; at < number * format.channels; at++) {
        unsigned word = at == 1 ? 1u << (format.bits - 1) : (at + 1) * 2654435761u >> (32 - format.bits);
        float value = (at + 1) * 2654435761u % 1000 / 999.f;
        __half small = __float2half(value);
        const void *from = format.kind != cudaChannelFormatKindFloat ? (void *)&word : format.bits == 16 ? (void *)&small : &value;
        memcpy(&all[at * format.bits / 8], from, format.bits / 8);
    }
    return all;
}

cudaArray_t array_of(Format format, cudaExtent size, unsigned flags) {
    cudaArray_t array;
    cudaChannelFormatDesc description = format.describe();
    cudaMalloc3DArray(&array, &description, size, flags);
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(size.width, size.height ? size.height : 1, size.depth ? size.depth : 1);
    std::vector<char> all = texels(format, size.width * copy.extent.height * copy.extent.depth);
    copy.srcPtr = make_cudaPitchedPtr(all.data(), size.width * format.bytes(), size.width, copy.extent.height);
    copy.dstArray = array, copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return array;
}

template <class Part> void print(const void *out, int number) {
    cudaDeviceSynchronize();
    for (int i = 0; i < number; i++) printf(std::is_same_v<Part, float> ? " %.9g" : " %.0f", double(((const Part *)out)[i]));
    printf("\n");
}

void *out;

template <class T, class Part> void sweep(Format format, Shape shape, size_t width, cudaTextureDesc how, int threads) {
    size_t height = shape == line || shape == lines ? 0 : width == 8 ? 4 : 5;
    size_t depth = shape == volume || shape == lines || shape == planes ? 4 : 0;
    cudaResourceDesc source = {};
    void *memory = nullptr;
    if (shape == linear || shape == pitched) {
        size_t pitch, row = width * format.bytes();
        cudaMallocPitch(&memory, &pitch, row, height);
        cudaMemcpy2D(memory, pitch, texels(format, width * height).data(), row, row, height, cudaMemcpyHostToDevice);
        source.resType = shape == linear ? cudaResourceTypeLinear : cudaResourceTypePitch2D;
        if (shape == linear) source.res.linear = {memory, format.describe(), row};
        else source.res.pitch2D = {memory, format.describe(), width, height, pitch};
    } else {
        unsigned flags = shape == lines || shape == planes ? cudaArrayLayered : shape == gathered ? cudaArrayTextureGather : 0;
        source.res.array.array = array_of(format, make_cudaExtent(width, height, depth), flags);
    }
    bool filters = how.filterMode == cudaFilterModeLinear && shape != gathered && shape != linear;
    printf("%s\t%s of %zu, %d x %c%d as %s%s, %s%s\t", filters ? "near" : "same", shape_names[shape], width, format.channels,
           "suf"[format.kind], format.bits, how.readMode ? "fractions" : "they are", how.sRGB ? " of sRGB" : "",
           mode_names[how.addressMode[0]], how.normalizedCoords ? ", normalised" : "");
    how.borderColor[0] = 0.25f, how.borderColor[1] = 0.5f, how.borderColor[2] = 0.75f, how.borderColor[3] = 1;
    cudaTextureObject_t texture = 0;
    if (cudaCreateTextureObject(&texture, &source, &how, nullptr) == cudaSuccess) {
        float3 scale = how.normalizedCoords ? make_float3(1.f / width, height ? 1.f / height : 0, 0.25f) : make_float3(1, 1, 1);
        sample<<<1, threads>>>(texture, shape, scale, (T *)out);
        print<Part>(out, threads * sizeof(T) / sizeof(Part));
        cudaDestroyTextureObject(texture);
    } else {
        printf(" refused\n"), cudaGetLastError();
    }
    memory ? cudaFree(memory) : cudaFreeArray(source.res.array.array);
}

cudaTextureDesc sampling(int mode, int filter, int is_normalised = 0, int as_fractions = 0) {
    cudaTextureDesc how = {};
    for (auto &axis : how.addressMode) axis = cudaTextureAddressMode(mode);
    how.filterMode = cudaTextureFilterMode(filter), how.normalizedCoords = is_normalised;
    how.readMode = cudaTextureReadMode(as_fractions);
    return how;
}

template <class T, class Part, class Floats> void sweep_format(cudaChannelFormatKind kind, int bits) {
    Format format = {kind, bits, sizeof(T) / sizeof(Part)};
    for (Shape shape : {plane, linear})
        for (int filter = 0; filter < (shape == plane ? 2 : 1); filter++) {
            sweep<T, Part>(format, shape, 7, sampling(cudaAddressModeBorder, filter), 16);
            if (kind != cudaChannelFormatKindFloat) sweep<Floats, float>(format, shape, 7, sampling(cudaAddressModeBorder, filter, 0, 1), 16);
        }
}

template <class One, class Two, class Four> void sweep_formats(cudaChannelFormatKind kind, int bits = sizeof(One) * 8) {
    sweep_format<One, One, float>(kind, bits), sweep_format<Two, One, float2>(kind, bits), sweep_format<Four, One, float4>(kind, bits);
}

template <class T> __global__ void touch(cudaSurfaceObject_t surface, Shape shape, cudaSurfaceBoundaryMode mode, T *all, bool writes) {
    int i = threadIdx.x, x = (i % 9 - 1) * (int)sizeof(T), y = i * 2 % 7 - 1, z = i % 5;
    if (shape == lines || shape == planes) z %= 4;
    if (!writes) {
        if (shape == line) surf1Dread(all + i, surface, x, mode);
        if (shape == plane) all[i] = surf2Dread<T>(surface, x, y, mode);
        if (shape == volume) surf3Dread(all + i, surface, x, y, z, mode);
        if (shape == lines) all[i] = surf1DLayeredread<T>(surface, x, z, mode);
        if (shape == planes) surf2DLayeredread(all + i, surface, x, y, z, mode);
    } else if (i == 0 || i == 3 || i == 8 || i == 11) {
        if (shape == line) surf1Dwrite(all[i + 1], surface, x, mode);
        if (shape == plane) surf2Dwrite(all[i + 1], surface, x, y, mode);
        if (shape == volume) surf3Dwrite(all[i + 1], surface, x, y, z, mode);
        if (shape == lines) surf1DLayeredwrite(all[i + 1], surface, x, z, mode);
        if (shape == planes) surf2DLayeredwrite(all[i + 1], surface, x, y, z, mode);
    }
}

template <class T, class Part> void sweep_surfaces(Format format) {
    for (Shape shape : {line, plane, volume, lines, planes})
        for (auto mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
            cudaExtent size = make_cudaExtent(7, shape == line || shape == lines ? 0 : 5, shape < volume ? 0 : 4);
            cudaResourceDesc source = {};
            source.res.array.array = array_of(format, size, cudaArraySurfaceLoadStore | (shape > volume ? cudaArrayLayered : 0));
            cudaSurfaceObject_t surface;
            cudaCreateSurfaceObject(&surface, &source);
            for (bool writes : {false, true, false}) touch<<<1, 24>>>(surface, shape, mode, (T *)out, writes);
            printf("same\tsurface %s, %zu bytes of %d, %s\t", shape_names[shape], sizeof(T), format.bytes(), mode == cudaBoundaryModeZero ? "zero" : "clamp");
            print<Part>(out, 24 * sizeof(T) / sizeof(Part));
            cudaDestroySurfaceObject(surface), cudaFreeArray(source.res.array.array);
        }
}

int main() {
    const auto floats = cudaChannelFormatKindFloat, naturals = cudaChannelFormatKindUnsigned, wholes = cudaChannelFormatKindSigned;
    cudaMallocManaged(&out, count * sizeof(float4));
    for (int mode = 0; mode < 4; mode++)
        for (int is_normalised : {0, 1}) {
            for (int filter : {0, 1}) {
                for (Shape shape : {line, plane, volume, lines, planes, pitched})
                    sweep<float, float>({floats, 32, 1}, shape, 7, sampling(mode, filter, is_normalised), count);
                sweep<float, float>({floats, 32, 1}, plane, 8, sampling(mode, filter, is_normalised), count);
            }
            sweep<float4, float>({floats, 32, 2}, gathered, 7, sampling(mode, 0, is_normalised), count);
        }
    sweep<uchar4, unsigned char>({naturals, 8, 4}, gathered, 7, sampling(1, 0), 16);
    sweep_formats<signed char, char2, char4>(wholes), sweep_formats<unsigned char, uchar2, uchar4>(naturals);
    sweep_formats<short, short2, short4>(wholes), sweep_formats<unsigned short, ushort2, ushort4>(naturals);
    sweep_formats<int, int2, int4>(wholes), sweep_formats<unsigned, uint2, uint4>(naturals);
    sweep_formats<float, float2, float4>(floats), sweep_formats<float, float2, float4>(floats, 16);
    // A result of another type than the texels.
    for (Shape shape : {plane, linear}) {
        sweep<float4, float>({floats, 32, 1}, shape, 7, sampling(3, 0), 16), sweep<float, float>({floats, 32, 4}, shape, 7, sampling(1, 0), 16);
        sweep<int4, int>({wholes, 8, 2}, shape, 7, sampling(1, 0), 16), sweep<unsigned, unsigned>({floats, 32, 1}, shape, 7, sampling(1, 0), 16);
        sweep<unsigned char, unsigned char>({naturals, 32, 1}, shape, 7, sampling(1, 0), 16);
    }
    for (int filter : {0, 1}) {
        cudaTextureDesc colours = sampling(1, filter, 0, 1);
        colours.sRGB = 1;
        sweep<float4, float>({naturals, 8, 4}, plane, 7, colours, 16), sweep<float2, float>({naturals, 8, 2}, plane, 7, colours, 16);
    }
    sweep_surfaces<float, float>({floats, 32, 1}), sweep_surfaces<uchar2, unsigned char>({naturals, 8, 2});
    sweep_surfaces<int4, int>({wholes, 32, 4}), sweep_surfaces<unsigned char, unsigned char>({naturals, 32, 1});
    return cudaDeviceSynchronize();
}
