#!/bin/sh
# Prints a C file that holds the named text files, as sim/api/embedded.h declares them.
set -eu

echo '#include "sim/api/embedded.h"'
index=0
for file in "$@"; do
    echo "static const unsigned char text_${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done

echo 'const WgEmbeddedFile wg_embedded_files[] = {'
index=0
for file in "$@"; do
    echo "{\"$file\", (const char *)text_$index},"
    index=$((index + 1))
done
echo '{0, 0}};'
