// A call of this function is an error only if the compiler has to make code for it.
#ifndef GPUPORT_UNREACHED_H
#define GPUPORT_UNREACHED_H

#ifdef __cplusplus

struct gpuportAnyResult {
    template <class T> operator T() const;
    template <class T> bool operator==(const T &) const;
    template <class T> bool operator!=(const T &) const;
};

__attribute__((error("this function has no counterpart"))) gpuportAnyResult gpuportUnreached(...);

#endif

#endif
