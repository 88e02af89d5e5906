# shellcheck shell=sh disable=SC2034,SC2154 # The scripts that read this one share its variables.
# A ROCm build of PyTorch has its headers for GPUs under other names, and they must not see the toolkit's macros. So a
# compiler first finds a folder with a wrapper for each header, which is laid out once for each installation.

pytorch=''

# usage: find_pytorch FOLDER
# If the folder has PyTorch's headers, this sets `pytorch` to the folder of their wrappers.
find_pytorch() {
    [ -z "$pytorch" ] && [ -f "$1/c10/core/Device.h" ] || return 0
    if [ ! -f "$1/c10/hip/HIPStream.h" ]; then
        [ -f "$1/c10/cuda/impl/cuda_cmake_macros.h" ] || return 0
        echo "${0##*/}: error: the PyTorch in $1 is built for CUDA: install one for ROCm, and build against that" \
            "(pip needs --no-build-isolation)" >&2
        exit 1
    fi
    key=$({ stat -Lc '%i %Y' "$1/c10/hip/HIPStream.h" && cat "$toolkit/share/pytorch.sh"; } | cksum | tr ' ' -)
    pytorch=${toolkit%/*/*}/pytorch-$key
    [ ! -d "$pytorch" ] || return 0
    wrappers=$(mktemp -d "$pytorch.XXXXXX")
    list_headers "$1" | (cd "$wrappers" && write_wrappers)
    alias_symbols "${1%/}/../lib" >"$wrappers/pytorch_symbols.h"
    # Another job may have laid out the same meanwhile.
    mv -T "$wrappers" "$pytorch" 2>/dev/null || rm -rf "$wrappers"
}

list_headers() (
    cd "$1" || exit
    find -L ATen c10 torch THC THH -type f 2>/dev/null | sed 'p; s,^torch/csrc/api/include/,,' | uniq
)

# A header for AMD's GPUs is also known by the name that it has for NVIDIA's.
write_wrappers() {
    awk '{
        name = $0
        if (name ~ /(^THH|\/hip)\//) { gsub(/hip/, "cuda", name); gsub(/HIP/, "CUDA", name); gsub(/THH/, "THC", name) }
        if (name != $0) real[name] = "#include <" $0 ">"
        if (!($0 in real)) real[$0] = "#include_next <" $0 ">"
    }
    END {
        for (name in real) {
            folder = name
            if (sub(/\/[^\/]*$/, "", folder) && !made[folder]++) system("mkdir -p " folder)
            is_for_gpus = name ~ /(^TH[CH]|\/hip|\/cuda)\//
            print "#pragma GCC system_header\n#ifdef GPUPORT_IN_PYTORCH\n" real[name] "\n#else" >name
            if (is_for_gpus) print "#include <cuda_runtime.h>" >name
            print "#include <stand_in/pytorch_enter.h>\n" real[name] "\n#include <stand_in/pytorch_leave.h>" >name
            print (is_for_gpus ? "#include <stand_in/pytorch_gpus.h>\n" : "") "#endif" >name
            close(name)
        }
    }'
}

# The toolkit gives handles CUDA's tags, and the symbols of PyTorch's functions have HIP's.
alias_symbols() {
    nm -D --defined-only "$1/libc10_hip.so" "$1/libtorch_hip.so" 2>/dev/null | awk '{ print $3, $3 }' |
        sed "$renamed_tags" | awk '$1 != $2 && !seen[$1]++ { print "__asm__(\".weakref " $1 ", " $2 "\");" }'
}
