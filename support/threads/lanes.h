// These functions move values between the lanes of a wavefront.
#ifndef GPUPORT_LANES_H
#define GPUPORT_LANES_H

#include "bits.h"

#ifdef __HIP__

namespace gpuport {

// CUDA shuffles a small integer as an int.
template <class T, bool = std::is_integral<T>::value> struct Promotion {
    using Type = T;
};
template <class T> struct Promotion<T, true> {
    using Type = decltype(+T());
};
template <class T> using Shuffled = typename Promotion<T>::Type;

template <class T> struct Words {
    int word[(sizeof(T) + 3) / 4];
};

template <class T> GPUPORT_DEVICE Words<T> words_of(const T &value) {
    Words<T> words = {};
    __builtin_memcpy(&words, &value, sizeof value);
    return words;
}

// The result is the value that another lane of the wavefront holds.
template <class T> GPUPORT_DEVICE T from_lane(GPUPORT_UNSET T value, unsigned lane) {
    Words<T> words = words_of(value);
#pragma unroll
    for (int &word : words.word) word = __builtin_amdgcn_ds_bpermute(lane << 2, word);
    __builtin_memcpy(static_cast<void *>(&value), &words, sizeof value);
    return value;
}

template <class T> GPUPORT_DEVICE bool same_bits(const T &a, const T &b) {
    Words<T> left = words_of(a), right = words_of(b);
    int difference = 0;
#pragma unroll
    for (unsigned i = 0; i < sizeof left / 4; i++) difference |= left.word[i] ^ right.word[i];
    return difference == 0;
}

// These give a thread's place in its block, and the block's size. They are templates, so they are compiled last and
// find the overloads of wave_per_warp.h wherever a source includes that.
struct Block {};
template <class B> GPUPORT_DEVICE uint3 thread_index_in(B) { return make_uint3(threadIdx.x, threadIdx.y, threadIdx.z); }
template <class B> GPUPORT_DEVICE uint3 size_of(B) { return make_uint3(blockDim.x, blockDim.y, blockDim.z); }
template <class B = Block> GPUPORT_DEVICE uint3 thread_index() { return thread_index_in(B()); }
template <class B = Block> GPUPORT_DEVICE uint3 block_size() { return size_of(B()); }
GPUPORT_DEVICE unsigned thread_rank() {
    uint3 at = thread_index(), size = block_size();
    return (at.z * size.y + at.y) * size.x + at.x;
}

// Lanes run in step, so this only keeps memory operations on their side of it.
GPUPORT_DEVICE void sync_lanes() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

} // namespace gpuport

#endif

#endif
