// This header has clang accept code that otherwise only nvcc takes.
#ifndef GPUPORT_DIALECT_H
#define GPUPORT_DIALECT_H

#if defined(__clang__) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))

// clang makes these warnings errors. nvcc takes the code, with the same meaning.
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wreserved-user-defined-literal"
#pragma clang diagnostic ignored "-Wparentheses"
#pragma clang diagnostic ignored "-Welaborated-enum-class"
#if __has_warning("-Wmissing-template-arg-list-after-template-kw")
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
#endif

// AMD's compiler has no cap on registers.
#define __maxnreg__(count)

// HIP has operators and functions that CUDA leaves to the project. Of two that fit equally well, clang picks the one
// with this.
#define GPUPORT_PREFERRED __attribute__((enable_if(true, "")))

#if defined(__HIP__) && defined(__cplusplus)
// nvcc lets a kernel call `optional::value`, `array::at` and their kin, which throw through these functions of
// libstdc++. A kernel stops there.
namespace std {
template <class... A> __attribute__((device, noreturn)) void __throw_bad_optional_access(A...) { __builtin_trap(); }
template <class... A> __attribute__((device, noreturn)) void __throw_bad_variant_access(A...) { __builtin_trap(); }
template <class... A> __attribute__((device, noreturn)) void __throw_out_of_range_fmt(A...) { __builtin_trap(); }
} // namespace std
#endif

#else

#define GPUPORT_PREFERRED

#endif

// This marks a function that only the host pass sees, and that kernels call. clang checks those calls.
#ifdef __HIP__
#define GPUPORT_STAND_IN __attribute__((host, device))
#else
#define GPUPORT_STAND_IN
#endif

#endif
