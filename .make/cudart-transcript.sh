#!/bin/sh
# cudart-transcript.sh PROGRAM: runs each of a test program's cases with NVIDIA's runtime on this
# machine's GPU, and writes what they print, under a line that names the card.
set -eu

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cases=$("$1" | sort)

card=$(nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader | sed 's/, /, driver /')
echo "# $card, NVIDIA's runtime $("$1" --release), $(date -u +%F)"
echo "$cases" | xargs -P 4 -I CASE sh -c \
    'CUDA_VISIBLE_DEVICES=0 "$0" "$1" >"$2/$1" 2>&1 || echo "exit status $?" >>"$2/$1"' "$1" CASE "$folder"
for name in $cases; do
    echo "# $name"
    cat "$folder/$name"
done
