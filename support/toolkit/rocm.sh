# shellcheck shell=sh disable=SC2034,SC2154 # The scripts that read this one share its variables.
# This script finds ROCm, and tells builds that the stand-in is CUDA.

lib=lib64

find_sdk() {
    if [ -z "${GPUPORT_SDK:-}" ]; then
        # AMD's wheels bring `rocm-sdk`, and keep the compiler one folder further down.
        GPUPORT_SDK=${ROCM_PATH:-$({ rocm-sdk path --root || hipconfig --rocmpath; } 2>/dev/null || echo /opt/rocm)}
        GPUPORT_COMPILER=$GPUPORT_SDK/llvm/bin/clang++
        [ -x "$GPUPORT_COMPILER" ] || GPUPORT_COMPILER=$GPUPORT_SDK/lib/llvm/bin/clang++
        if [ ! -x "$GPUPORT_COMPILER" ]; then
            GPUPORT_COMPILER=$("$GPUPORT_SDK/bin/hipconfig" --hipclangpath 2>/dev/null || :)/clang++
        fi
        if [ ! -x "$GPUPORT_COMPILER" ] || [ ! -f "$GPUPORT_SDK/include/hip/hip_runtime.h" ]; then
            echo "${0##*/}: error: there is no ROCm in $GPUPORT_SDK: set ROCM_PATH to its folder" >&2
            exit 2
        fi
        export GPUPORT_SDK GPUPORT_COMPILER
    fi
    # Naming the system's own folders would move them ahead of the C++ library's.
    sdk_includes='' sdk_libraries=''
    if [ "$GPUPORT_SDK" != /usr ]; then
        sdk_includes=:$GPUPORT_SDK/include sdk_libraries=:$GPUPORT_SDK/lib
        # The simulator's libraries stay ahead of the real ones.
        first_libraries=${GPUPORT_SIMULATOR:+$GPUPORT_SIMULATOR:}$GPUPORT_SDK/lib
        export LD_LIBRARY_PATH="$first_libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        # A program that the host's compiler links must find ROCm when it runs, too.
        export LD_RUN_PATH="$GPUPORT_SDK/lib${LD_RUN_PATH:+:$LD_RUN_PATH}"
    fi
    # clang doesn't look where the wheels have its device library.
    device_library=$GPUPORT_SDK/lib/llvm/amdgcn/bitcode
    [ -d "$device_library" ] || device_library=''
    if [ -f "$toolkit/lib64/libgomp.so" ]; then
        sdk_libraries=$sdk_libraries:${GPUPORT_COMPILER%/bin/*}/lib
        export LD_RUN_PATH="${LD_RUN_PATH:+$LD_RUN_PATH:}${GPUPORT_COMPILER%/bin/*}/lib"
    fi
}

name_toolkit() {
    export CUDA_HOME="$toolkit" CUDA_PATH="$toolkit" CUDA_ROOT="$toolkit" CUDAToolkit_ROOT="$toolkit"
    export CUDA_BIN_PATH="$toolkit" CUDA_LIB_PATH="$toolkit" CUDACXX="$toolkit/bin/nvcc"
    export GPUPORT_CUDA_VERSION=12.9
    [ ! -d "$toolkit/python" ] || export PYTHONPATH="$toolkit/python${PYTHONPATH:+:$PYTHONPATH}"
    [ -z "${NVCC:-}" ] || export NVCC="$toolkit/bin/nvcc"
}
