#!/bin/sh
# cudart-exports.sh NVIDIAS_LIBRARY SONAME OBJECT...: writes what makes the drop-in runtime export
# all that NVIDIA's does and nothing else, as a linker script. With --unserved first, it writes the
# C for the calls that the objects lack.
set -eu

part=script
if [ "$1" = --unserved ]; then part=unserved && shift; fi
library=$1 soname=$2
shift 2

{
    nm --defined-only --extern-only "$@" | awk '$2 == "T" { print "served", $3 }'
    nm --dynamic --defined-only "$library" | awk '$2 == "T" { sub(/@.*/, "", $3); print "real", $3 }'
} | awk -v part="$part" -v soname="$soname" '
    BEGIN { if (part == "unserved") print "int wg_unserved(const char *call);" }
    $1 == "served" { served[$2] = 1; next }
    $2 !~ /^(__)?cuda/ { next }
    {
        exports = exports "    " $2 ";\n"
        # Work runs in the order of the calls, so it is the same whichever stream is the default.
        plain = $2
        is_alias = sub(/_pt(sz|ds)$/, "", plain) && plain in served
        if (is_alias && part == "script") printf "%s = %s;\n", $2, plain
        if (!is_alias && !($2 in served) && part == "unserved")
            printf "int %s(void);\nint %s(void) { return wg_unserved(\"%s\"); }\n", $2, $2, plain
    }
    END { if (part == "script") printf "VERSION { %s {\nglobal:\n%slocal: *;\n}; }\n", soname, exports }'
