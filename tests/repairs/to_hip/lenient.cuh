// nvcc takes all of this, and only a compiler can tell where clang doesn't.
#pragma once

#define BOTH __host__ __device__
#define UNROLL _Pragma("unroll")
#define LOW_BITS(pointer) ((int)(pointer) & 0)
#define FIRST_OF(row) row.at<0>(0)

template <int width> struct Row {
    int items[width];
    template <int index> BOTH int at(int added) const { return items[index] + added; }
};

template <int size> BOTH int first() {
    constexpr int width = size / 2;
    Row<width> row = {{2, 3}};
    return row.at<1>(0) + FIRST_OF(row);
}

template <class Setup> BOTH int converted(int value) { return Setup::Wrapper(value).get(); }

struct Policy {
    static constexpr bool doubles = true;
};

struct Scaler {
    Policy policy;
    BOTH int scaled(int value) const {
        if constexpr (policy.doubles) return value * 2;
        return value;
    }
};

struct Counter {
    int count;
    __device__ Counter() : count(0) {}
};

template <class T> __device__ int through_shared(int value) {
    __shared__ T all[2];
    all[threadIdx.x].count = value;
    return all[threadIdx.x].count;
}

class Secret {
    int hidden = 5;
    friend int reveal(const Secret &secret);
};
__device__ inline int reveal(const Secret &secret) { return secret.hidden; }

template <class T> __device__ T doubled(T value) { return value * 2; }
struct Step {
    __device__ int operator+(int value) const { return value + 1; }
};
template <class T> BOTH T on_either(T value, bool is_device) { return is_device ? doubled(value) + (Step() + -1) : value; }



__device__ inline bool is_chained(int count) { return 0 < count <= 25; }

struct Port {
    int number;
    __host__ Port(int number) : number(number) {}
};
__device__ inline Port unused_port() { return 1; }

enum class Kind { one };
const enum class Kind chosen = Kind::one;

namespace outer::inner {
template <class T> __device__ T added(T first);
}
template <class T> __device__ T outer::inner::added(T first, T second) { return first + second; }

template <class T> BOTH int narrowed(T value) {
    int all[1] = {value};
    return all[0];
}
