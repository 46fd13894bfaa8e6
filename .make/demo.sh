#!/bin/sh
# demo.sh BUILD: sets one workload on the model beside its H100 measurement, in text and picture.
set -eu

warpglass=$1/bin/warpglass
picture=$1/demo.png
workload=matmul_tiled
unavailable=3

show() {
    printf '\n$ %s\n' "$warpglass $*"
    "$warpglass" "$@"
}

show compare $workload

if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    status=0
    show view $workload || status=$?
    [ $status = $unavailable ] || exit $status
fi
show view $workload --screenshot "$picture"
echo "There is no display, so the window's picture is in $picture"
