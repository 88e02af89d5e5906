# shellcheck shell=sh disable=SC2034,SC2154 # The scripts that read this one share its variables.
# This script finds CUDA, and tells builds that the stand-in is ROCm.

lib=lib

find_sdk() {
    if [ -z "${GPUPORT_SDK:-}" ]; then
        GPUPORT_COMPILER=${CUDA_HOME:-${CUDA_PATH:-}}/bin/nvcc
        [ -x "$GPUPORT_COMPILER" ] || GPUPORT_COMPILER=$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)
        GPUPORT_SDK=$("$GPUPORT_COMPILER" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ TOP=//p' | tail -n 1)
        if [ ! -x "$GPUPORT_COMPILER" ]; then
            echo "${0##*/}: error: there is no nvcc on the path or in /usr/local/cuda: set CUDA_HOME" >&2
            exit 2
        fi
        export GPUPORT_SDK="${GPUPORT_SDK:-/usr}" GPUPORT_COMPILER
    fi
    sdk_includes='' sdk_libraries=''
    if [ "$GPUPORT_SDK" != /usr ]; then
        sdk_includes=:$GPUPORT_SDK/include:$GPUPORT_SDK/include/cccl
        sdk_libraries=:$GPUPORT_SDK/lib64:$GPUPORT_SDK/lib:$GPUPORT_SDK/lib64/stubs:$GPUPORT_SDK/lib/stubs
        export LD_LIBRARY_PATH="$GPUPORT_SDK/lib64:$GPUPORT_SDK/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    fi
}

name_toolkit() {
    export ROCM_PATH="$toolkit" ROCM_HOME="$toolkit" HIP_PATH="$toolkit" HIPCXX="$toolkit/llvm/bin/clang++"
    export CMAKE_TOOLCHAIN_FILE="${CMAKE_TOOLCHAIN_FILE:-$toolkit/share/platform.cmake}"
    [ -z "${HIPCC:-}" ] || export HIPCC="$toolkit/bin/hipcc"
}
