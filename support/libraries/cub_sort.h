// This mends DeviceRadixSort for bits that end at the key's last. rocPRIM makes that mask by shifting the whole width.
#ifndef GPUPORT_CUB_SORT_H
#define GPUPORT_CUB_SORT_H

#ifdef __HIP__

#include <rocprim/device/device_radix_sort.hpp>

namespace rocprim {
namespace detail {

#define GPUPORT_RADIX_MASK(descending, Key) \
    template <> \
    __host__ __device__ inline radix_merge_compare<descending, true, Key, identity_decomposer>::radix_merge_compare( \
        unsigned first, unsigned count, identity_decomposer) \
        : radix_mask(count ? static_cast<Key>(~0ull >> (64 - count) << first) : 0) {}
#define GPUPORT_RADIX_MASKS(Key) \
    GPUPORT_RADIX_MASK(false, Key) \
    GPUPORT_RADIX_MASK(true, Key) \
    GPUPORT_RADIX_MASK(false, unsigned Key) \
    GPUPORT_RADIX_MASK(true, unsigned Key)
GPUPORT_RADIX_MASKS(int)
GPUPORT_RADIX_MASKS(long)
GPUPORT_RADIX_MASKS(long long)
#undef GPUPORT_RADIX_MASKS
#undef GPUPORT_RADIX_MASK

} // namespace detail
} // namespace rocprim

namespace gpuport {
// This holds the fields of a key, as a decomposer returns them. hipCUB takes only rocPRIM's tuple, which `return {...}`
// can't make.
template <class... Parts> struct key_parts : ::rocprim::tuple<Parts...> {
    __host__ __device__ key_parts(Parts... parts) : ::rocprim::tuple<Parts...>(parts...) {}
};
} // namespace gpuport

namespace rocprim {
template <class... Parts> struct tuple_size<gpuport::key_parts<Parts...>> : tuple_size<tuple<Parts...>> {};
template <size_t Index, class... Parts>
struct tuple_element<Index, gpuport::key_parts<Parts...>> : tuple_element<Index, tuple<Parts...>> {};
template <class... Parts>
struct detail::is_tuple_of_references<gpuport::key_parts<Parts...>> : detail::is_tuple_of_references<tuple<Parts...>> {
};
} // namespace rocprim

#elif defined(__CUDACC__)

#include <cuda/std/tuple>

namespace gpuport {
template <class... Parts> using key_parts = ::cuda::std::tuple<Parts...>;
} // namespace gpuport

#endif

#endif
