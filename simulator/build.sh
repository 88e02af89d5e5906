# shellcheck shell=sh
# `gpuport run --simulate` runs this after it has found ROCm, in the folder of the simulator's sources. The script builds
# the simulator once for each ROCm and LLVM, under the folder $1, and prints where the libraries are.
set -eu

fail() {
    echo "$*" >&2
    exit 2
}

# The sources are written for this version, which also reads the code of ROCm's earlier compilers.
wanted=22
install="install it with \`apt install llvm-$wanted-dev\`, or with \`conda install llvmdev=$wanted\`, or name its prefix in GPUPORT_LLVM"

[ "$(uname -sm)" = "Linux x86_64" ] || fail "the simulator runs only on x86-64 Linux"
llvm=''
for prefix in "${GPUPORT_LLVM:-}" "/usr/lib/llvm-$wanted" "${CONDA_PREFIX:-}"; do
    if grep -qs "LLVM_VERSION_MAJOR $wanted" "$prefix/include/llvm/Config/llvm-config.h" && [ -e "$prefix/lib/libLLVM.so" ]; then
        llvm=$prefix
        break
    fi
    [ -z "${GPUPORT_LLVM:-}" ] || fail "GPUPORT_LLVM names $GPUPORT_LLVM, which lacks LLVM $wanted's headers or libLLVM.so"
done
[ "$llvm" ] || fail "the simulator needs LLVM $wanted's headers and library: $install"
# Only a program that calls hipFFT needs this, and is told so.
kissfft=${GPUPORT_KISSFFT:-/usr}
[ -e "$kissfft/include/kissfft/kissfft.hh" ] || kissfft=''
version=$("$GPUPORT_COMPILER" -dumpversion)
[ "${version%%.*}" -le $wanted ] || fail "ROCm's compiler is clang $version, and the simulator reads the code of $wanted at most"

built=$1/simulator-$(echo "$PWD $GPUPORT_SDK $version $llvm $kissfft" | cksum | tr ' ' -)
if [ ! -d "$built" ]; then
    for program in make nm objdump; do
        command -v $program >/dev/null || fail "the simulator needs $program: install make and binutils"
    done
    echo "Building the simulator, once. This takes a minute or two." >&2
    part=$(mktemp -d "$built.XXXXXX")
    trap 'rm -rf "$part"' EXIT
    MAKEFLAGS='' make -s -j"$(nproc)" OUT="$part" SDK="$GPUPORT_SDK" LLVM="$llvm" KISSFFT="$kissfft" CXX="$GPUPORT_COMPILER" >&2 ||
        fail "the simulator didn't build"
    find "$part" -name '*.[od]' -delete
    # Another run may have built the same meanwhile.
    mv -T "$part" "$built" 2>/dev/null || [ -d "$built" ]
fi
echo "$built"
