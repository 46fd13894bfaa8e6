#!/bin/sh
# records.sh WARPGLASS [WORKLOAD...]: measures the shipped records again on this machine's GPU.
# Run it from the repository's root. With no workloads named, it does all of them.
set -eu

warpglass=$1
shift
jobs=$("$warpglass" list --jobs)
workloads=${*:-$(echo "$jobs" | cut -d ' ' -f 2 | uniq)}

# A missing GPU or toolkit ends the script here, with one message.
"$warpglass" run vector_add n=1 --on gpu --functional >/dev/null

# One untimed run of each workload, all at once, fills the compile cache. Timed runs need the card
# to themselves.
# shellcheck disable=SC2086
printf '%s\n' $workloads |
    xargs -P "$(nproc)" -I NAME "$warpglass" run NAME --on gpu --functional >/dev/null

for workload in $workloads; do
    folder=workloads/$workload/records
    mkdir -p "$folder"
    echo "$jobs" | while read -r path name settings; do
        [ "$name" = "$workload" ] || continue
        echo "$path"
        # shellcheck disable=SC2086
        "$warpglass" run "$name" $settings --on gpu -o "$path" >/dev/null
    done
    for path in "$folder"/*.wgr; do
        echo "$jobs" | grep -qF "$path " || rm -v "$path" # of a variant that is no more
    done
done
