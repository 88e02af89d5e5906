// This header has CUDA's cooperative groups, on warps of 32 lanes. It replaces HIP's, whose groups span wavefronts.
#ifndef GPUPORT_GROUPS_H
#define GPUPORT_GROUPS_H

#include "barriers.h"

#if GPUPORT_HIP

#ifdef __HIP__

#define HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H

namespace cooperative_groups {
inline namespace warps_of_32 {

template <unsigned = 1024, unsigned = 0> struct block_tile_memory {};

// This class stands for any group, for code that takes several kinds.
class thread_group {
  public:
    enum Kind { lanes, block, grid, grids, warps };
    GPUPORT_DEVICE thread_group(Kind kind, unsigned long long count, unsigned long long rank)
        : kind(kind), count(count), rank(rank) {}
    GPUPORT_DEVICE unsigned long long num_threads() const { return count; }
    GPUPORT_DEVICE unsigned long long size() const { return count; }
    GPUPORT_DEVICE unsigned long long thread_rank() const { return rank; }
    GPUPORT_DEVICE void sync() const {
        if (kind == grid)
            __ockl_grid_sync();
        else if (kind == grids)
            __ockl_multi_grid_sync();
        else if (kind == block)
            __syncthreads();
        else if (kind == warps && count > __builtin_amdgcn_wavefrontsize())
            sync_warps();
        else
            gpuport_syncwarp();
    }

  protected:
    static GPUPORT_DEVICE unsigned in_block() { return gpuport::thread_rank(); }
    static GPUPORT_DEVICE dim3 as_dim3(uint3 value) { return dim3(value.x, value.y, value.z); }
    // The tiles of each size have counters of their own.
    GPUPORT_DEVICE void sync_warps() const {
        __shared__ gpuport::barriers::State counters[32];
        gpuport::barriers::meet(counters + (1024 + in_block()) / unsigned(count), count, true);
    }

    Kind kind;
    unsigned long long count, rank;
};

struct thread_block : thread_group {
    GPUPORT_DEVICE thread_block() : thread_group(block, size(), thread_rank()) {}
    static GPUPORT_DEVICE unsigned num_threads() { return dim_threads().x * dim_threads().y * dim_threads().z; }
    static GPUPORT_DEVICE unsigned size() { return num_threads(); }
    static GPUPORT_DEVICE unsigned thread_rank() { return in_block(); }
    static GPUPORT_DEVICE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static GPUPORT_DEVICE dim3 thread_index() { return as_dim3(gpuport::thread_index()); }
    static GPUPORT_DEVICE dim3 dim_threads() { return as_dim3(gpuport::block_size()); }
    static GPUPORT_DEVICE dim3 group_dim() { return dim_threads(); }
    static GPUPORT_DEVICE void sync() { __syncthreads(); }
};

struct grid_group : thread_group {
    GPUPORT_DEVICE grid_group()
        : thread_group(grid, num_blocks() * thread_block::size(),
                       block_rank() * thread_block::size() + thread_block::thread_rank()) {}
    static GPUPORT_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static GPUPORT_DEVICE unsigned long long block_rank() {
        return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static GPUPORT_DEVICE dim3 block_index() { return thread_block::group_index(); }
    static GPUPORT_DEVICE dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static GPUPORT_DEVICE dim3 group_dim() { return dim_blocks(); }
    static GPUPORT_DEVICE bool is_valid() { return __ockl_grid_is_valid(); }
};

struct multi_grid_group : thread_group {
    GPUPORT_DEVICE multi_grid_group()
        : thread_group(grids, __ockl_multi_grid_size(), __ockl_multi_grid_thread_rank()) {}
    static GPUPORT_DEVICE unsigned num_grids() { return __ockl_multi_grid_num_grids(); }
    static GPUPORT_DEVICE unsigned grid_rank() { return __ockl_multi_grid_grid_rank(); }
    static GPUPORT_DEVICE bool is_valid() { return __ockl_multi_grid_is_valid(); }
};

// This group has some lanes of one warp. Masks that it returns have a bit for each of its ranks.
template <class Group> class lane_group : public thread_group {
  public:
    GPUPORT_DEVICE unsigned num_threads() const { return count; }
    GPUPORT_DEVICE unsigned size() const { return count; }
    GPUPORT_DEVICE unsigned thread_rank() const { return rank; }
    GPUPORT_DEVICE unsigned meta_group_rank() const { return place; }
    GPUPORT_DEVICE unsigned meta_group_size() const { return places; }
    GPUPORT_DEVICE unsigned mask() const { return members; }

    template <class T> GPUPORT_DEVICE T shfl(T value, unsigned from) const {
        return gpuport::from_lane(value, (__lane_id() & 32) | self().lane_of(from));
    }
    template <class T> GPUPORT_DEVICE T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T> GPUPORT_DEVICE T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }
    GPUPORT_DEVICE int any(int predicate) const { return gpuport_any_sync(members, predicate); }
    GPUPORT_DEVICE int all(int predicate) const { return gpuport_all_sync(members, predicate); }
    GPUPORT_DEVICE unsigned ballot(int predicate) const {
        return self().by_rank(gpuport_ballot_sync(members, predicate));
    }
    template <class T> GPUPORT_DEVICE unsigned match_any(T value) const {
        return self().by_rank(gpuport_match_any_sync(members, value));
    }
    template <class T> GPUPORT_DEVICE unsigned match_all(T value, int &all_same) const {
        return self().by_rank(gpuport_match_all_sync(members, value, &all_same));
    }

  protected:
    GPUPORT_DEVICE lane_group(unsigned members, unsigned count, unsigned rank, unsigned place, unsigned places)
        : thread_group(lanes, count, rank), members(members), place(place), places(places) {}
    GPUPORT_DEVICE const Group &self() const { return static_cast<const Group &>(*this); }
    unsigned members, place, places;
};

struct coalesced_group : lane_group<coalesced_group> {
    GPUPORT_DEVICE explicit coalesced_group(unsigned members, unsigned place = 0, unsigned places = 1)
        : lane_group(members, __builtin_popcount(members), __builtin_popcount(members & ((1u << __lane_id() % 32) - 1)),
                     place, places) {}
    GPUPORT_DEVICE unsigned lane_of(unsigned rank) const {
        unsigned lane = 0;
#pragma unroll
        for (unsigned step = 16; step > 0; step /= 2)
            lane += unsigned(__builtin_popcount(members & ((1u << (lane + step)) - 1))) <= rank ? step : 0;
        return lane;
    }
    GPUPORT_DEVICE unsigned by_rank(unsigned lanes) const {
        unsigned ranks = 0;
        for (; lanes; lanes &= lanes - 1) ranks |= 1u << __builtin_popcount(members & ((lanes & -lanes) - 1));
        return ranks;
    }
};

template <unsigned Size> struct narrow_tile : lane_group<narrow_tile<Size>> {
    GPUPORT_DEVICE narrow_tile(unsigned place, unsigned places)
        : lane_group<narrow_tile>(~0u >> (32 - Size) << first(), Size, __lane_id() % Size, place, places) {}
    static __host__ __device__ constexpr unsigned num_threads() { return Size; }
    static __host__ __device__ constexpr unsigned size() { return Size; }
    template <class T> GPUPORT_DEVICE T shfl_xor(T value, unsigned flip) const {
        return T(gpuport_shfl_xor_sync(this->members, value, flip, Size));
    }
    static GPUPORT_DEVICE unsigned first() { return __lane_id() % 32 / Size * Size; }
    static GPUPORT_DEVICE unsigned lane_of(unsigned rank) { return first() + rank % Size; }
    static GPUPORT_DEVICE unsigned by_rank(unsigned lanes) { return lanes >> first(); }
};

// The warps of such a tile pass values through shared memory.
template <unsigned Size> struct wide_tile : thread_group {
    GPUPORT_DEVICE wide_tile(unsigned place, unsigned places)
        : thread_group(warps, Size, thread_rank()), place(place), places(places) {}
    static __host__ __device__ constexpr unsigned num_threads() { return Size; }
    static __host__ __device__ constexpr unsigned size() { return Size; }
    static GPUPORT_DEVICE unsigned thread_rank() { return in_block() % Size; }
    GPUPORT_DEVICE unsigned meta_group_rank() const { return place; }
    GPUPORT_DEVICE unsigned meta_group_size() const { return places; }

    // This combines what lane `giver` offers in each warp from `first` to before `end`. The range must not be empty.
    template <class T, class F>
    GPUPORT_DEVICE T across(T value, unsigned giver, unsigned first, unsigned end, F combine) const {
        __shared__ gpuport::Words<T> offers[32];
        auto offer = [&](unsigned warp) {
            return __builtin_memcpy(static_cast<void *>(&value), offers + in_block() / Size * (Size / 32) + warp,
                                    sizeof value),
                   value;
        };
        if (in_block() % 32 == giver) offers[in_block() / 32] = gpuport::words_of(value);
        sync();
        T total = offer(first);
        while (++first < end) total = combine(total, offer(first));
        sync();
        return total;
    }
    template <class T> GPUPORT_DEVICE T shfl(T value, unsigned from) const {
        return across(value, from % 32, from % Size / 32, 0, [](T only, T) { return only; });
    }
    GPUPORT_DEVICE int any(int predicate) const {
        return across(gpuport_any_sync(~0u, predicate), 0, 0, Size / 32, [](int a, int b) { return a | b; });
    }
    GPUPORT_DEVICE int all(int predicate) const { return !any(!predicate); }

  private:
    unsigned place, places;
};

template <unsigned Size> using any_tile = std::conditional_t<(Size > 32), wide_tile<Size>, narrow_tile<Size>>;

template <unsigned Size, class Parent = void> struct thread_block_tile : any_tile<Size> {
    static_assert(Size <= 1024 && (Size & (Size - 1)) == 0, "a tile is a power of two up to 1024");
    GPUPORT_DEVICE thread_block_tile(unsigned place, unsigned places) : any_tile<Size>(place, places) {}
    template <class Other>
    GPUPORT_DEVICE thread_block_tile(const thread_block_tile<Size, Other> &tile) : any_tile<Size>(tile) {}
};

GPUPORT_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned A, unsigned B> GPUPORT_DEVICE thread_block this_thread_block(block_tile_memory<A, B> &) {
    return {};
}
GPUPORT_DEVICE grid_group this_grid() { return {}; }
GPUPORT_DEVICE multi_grid_group this_multi_grid() { return {}; }
GPUPORT_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
GPUPORT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(gpuport_activemask()); }

template <unsigned Size, class Parent>
GPUPORT_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return {unsigned(parent.thread_rank() / Size), unsigned((parent.size() + Size - 1) / Size)};
}
GPUPORT_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
    unsigned left = parent.size() - parent.thread_rank() / size * size;
    return {thread_group::lanes, left < size ? left : size, parent.thread_rank() % size};
}
GPUPORT_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    unsigned place = parent.thread_rank() / size;
    return coalesced_group(gpuport_match_any_sync(parent.mask(), place), place, (parent.size() + size - 1) / size);
}
template <class Group, class Label> GPUPORT_DEVICE coalesced_group labeled_partition(const Group &parent, Label label) {
    unsigned members = gpuport_match_any_sync(parent.mask(), label);
    unsigned leaders = gpuport_ballot_sync(parent.mask(), unsigned(__builtin_ctz(members)) == __lane_id() % 32);
    return coalesced_group(members, __builtin_popcount(leaders & ((members & -members) - 1)),
                           __builtin_popcount(leaders));
}
template <class Group> GPUPORT_DEVICE coalesced_group binary_partition(const Group &parent, bool side) {
    unsigned chosen = gpuport_ballot_sync(parent.mask(), side);
    bool is_split = chosen != 0 && chosen != parent.mask();
    return coalesced_group(side ? chosen : parent.mask() ^ chosen, is_split && side, 1 + is_split);
}

template <class Group> GPUPORT_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> GPUPORT_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> GPUPORT_DEVICE auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> GPUPORT_DEVICE auto group_size(const Group &group) { return group.size(); }

template <class T> struct plus {
    GPUPORT_DEVICE T operator()(T a, T b) const { return a + b; }
};
template <class T> struct less {
    GPUPORT_DEVICE T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
    GPUPORT_DEVICE T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T> struct bit_and {
    GPUPORT_DEVICE T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
    GPUPORT_DEVICE T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
    GPUPORT_DEVICE T operator()(T a, T b) const { return a ^ b; }
};

template <class Group, class T, class F = plus<T>>
GPUPORT_DEVICE T inclusive_scan(const lane_group<Group> &group, T value, F combine = {}) {
    for (unsigned step = 1; step < group.size(); step *= 2) {
        T earlier = group.shfl_up(value, step);
        if (step <= group.thread_rank()) value = combine(value, earlier);
    }
    return value;
}
template <class Group, class T, class F = plus<T>>
GPUPORT_DEVICE T exclusive_scan(const lane_group<Group> &group, T value, F combine = {}) {
    T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}
template <unsigned Size, class T, class F> GPUPORT_DEVICE T reduce(const narrow_tile<Size> &tile, T value, F combine) {
#pragma unroll
    for (unsigned flip = Size / 2; flip > 0; flip /= 2) value = combine(value, tile.shfl_xor(value, flip));
    return value;
}
template <class T, class F> GPUPORT_DEVICE T reduce(const coalesced_group &group, T value, F combine) {
    if (group.size() == 32) return reduce(thread_block_tile<32>(0, 1), value, combine);
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned Size, class T, class F> GPUPORT_DEVICE T reduce(const wide_tile<Size> &tile, T value, F combine) {
    return tile.across(reduce(narrow_tile<32>(0, 1), value, combine), 0, 0, Size / 32, combine);
}
template <unsigned Size, class T, class F = plus<T>>
GPUPORT_DEVICE T inclusive_scan(const wide_tile<Size> &tile, T value, F combine = {}) {
    value = inclusive_scan(narrow_tile<32>(0, 1), value, combine);
    T earlier = tile.across(value, 31, 0, tile.thread_rank() / 32, combine);
    return tile.thread_rank() < 32 ? value : combine(value, earlier);
}
template <unsigned Size, class T, class F = plus<T>>
GPUPORT_DEVICE T exclusive_scan(const wide_tile<Size> &tile, T value, F combine = {}) {
    unsigned rank = tile.thread_rank();
    value = inclusive_scan(tile, value, combine);
    T in_warp = narrow_tile<32>(0, 1).shfl_up(value, 1);
    T before_warp = tile.across(value, 31, rank < 32 ? 0 : rank / 32 - 1, 0, combine);
    return rank % 32 ? in_warp : rank ? before_warp : T();
}

template <class Group, class F, class... A>
GPUPORT_DEVICE void invoke_one(const Group &group, F &&function, A &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<A &&>(arguments)...);
}
template <class Group, class F, class... A>
GPUPORT_DEVICE auto invoke_one_broadcast(const Group &group, F &&function, A &&...arguments) {
    std::decay_t<decltype(function(static_cast<A &&>(arguments)...))> result = {};
    if (group.thread_rank() == 0) result = function(static_cast<A &&>(arguments)...);
    return group.shfl(result, 0);
}

// The copy is done when the call returns, so waiting is only the group's barrier.
template <class Group> GPUPORT_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes; i += group.size())
        static_cast<char *>(to)[i] = static_cast<const char *>(from)[i];
}
template <class Group, class T>
GPUPORT_DEVICE void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
    for (size_t i = group.thread_rank(); i < room && i < count; i += group.size()) to[i] = from[i];
}
template <class Group> GPUPORT_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned, class Group> GPUPORT_DEVICE void wait_prior(const Group &group) { group.sync(); }

} // namespace warps_of_32
} // namespace cooperative_groups

#endif

#else

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#endif

#endif
