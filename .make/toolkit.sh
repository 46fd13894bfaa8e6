#!/bin/sh
# Fetches from conda-forge, into .toolkit/, the parts of CUDA that this machine lacks.
# It looks where gpu/toolchain/tools.h does, and counts a part of another release as missing,
# because listings and code hashes depend on the release.
set -eu

release=13.0
prefix=$(cd "$(dirname "$0")/.." && pwd)/.toolkit

search_path() {
    if [ -n "${WARPGLASS_TOOLKIT:-}" ]; then
        echo "$prefix:$WARPGLASS_TOOLKIT:" | sed 's|:|/bin:|g; s|:$||'
    else
        echo "$prefix/bin:${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin"
    fi
}

find_tool() {
    (PATH=$(search_path) && command -v "$1")
}

has_tool() {
    tool=$(find_tool "$1") && "$tool" --version 2>/dev/null | grep -q "release $release,"
}

has_headers() {
    printf '#include <%s>\n' "$@" | "$(find_tool nvcc)" -E -x cu - >/dev/null 2>&1
}

fetch() {
    conda=$(command -v micromamba || command -v conda) || {
        echo "make toolkit: $* must be fetched, but neither micromamba nor conda is on PATH;" \
            "install one, or set CUDA_HOME to a whole CUDA $release" >&2
        return 3
    }
    verb=create
    if [ -d "$prefix/conda-meta" ]; then verb=install; fi
    echo "Fetching $* ($release) into .toolkit"
    "$conda" "$verb" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
        "cuda-version=$release" "$@"
}

# nvcc sees only the headers of its own toolkit, so they come together.
set --
if ! has_tool nvcc || ! has_tool ptxas || ! has_headers cuda_runtime.h cuda/std/cstdint; then
    set -- cuda-nvcc-impl cuda-cudart-dev cuda-cccl
fi
for tool_name in nvdisasm cuobjdump; do
    has_tool "$tool_name" || set -- "$@" "cuda-$tool_name"
done
if [ $# -gt 0 ]; then fetch "$@"; fi

if ! has_headers cuda_runtime.h; then
    echo "make toolkit: nvcc cannot compile; it needs a C++ compiler, so install g++" >&2
    exit 3
fi

nvcc_root=$(dirname "$(find_tool nvcc)")/..
if [ -z "$(find "$prefix/" "$nvcc_root/include/" "$nvcc_root/extras/" -name cupti.h 2>/dev/null)" ]; then
    fetch cuda-cupti-dev 2>/dev/null ||
        echo "CUPTI could not be fetched. Without it, a real GPU is timed with events."
fi
echo "CUDA $release is ready."
