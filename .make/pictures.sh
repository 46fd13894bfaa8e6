#!/bin/sh
# pictures.sh BUILD: draws the README's pictures again.
set -eu

warpglass=$1/bin/warpglass

draw() {
    name=$1
    shift
    "$warpglass" view "$@" --screenshot "docs/images/$name.png" >/dev/null
}

draw dies occupancy --size 1600x900 --at 0.62
draw sm occupancy --page sm --size 1280x720
draw warp bank_conflicts stride=2 --page warp --at 0.5 --line 21 --instructions 3 --size 1280x720
draw lesson --lesson divergence --step 2 --reveal --size 1280x720 --theme light
draw analysis matmul_naive --page analysis --size 1280x720 --theme light
