// The host takes AMD's GPUs for the NVIDIA architecture that the program's kernels were built as.
#ifndef GPUPORT_CAPABILITY_H
#define GPUPORT_CAPABILITY_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

// The whole program shares this one variable, in C too.
__attribute__((weak, visibility("default"))) int gpuportArch = 900;

// A file whose kernels lack the code for newer GPUs says so, before the project's own constructors run.
#define GPUPORT_LOWER_ARCH(level) \
    __attribute__((constructor(101))) static void gpuportLowerArchTo##level(void) { \
        if (gpuportArch > level) gpuportArch = level; \
    }

#else

#define GPUPORT_LOWER_ARCH(level)

#endif

// This starts a function whose code for newer GPUs doesn't convert, and which has none for older ones.
#ifdef __HIP_DEVICE_COMPILE__
#define GPUPORT_LEFT_OUT (printf("gpuport: %s has no code for AMD's GPUs\n", __func__), __builtin_trap())
#else
#define GPUPORT_LEFT_OUT (void)0
#endif

#endif
