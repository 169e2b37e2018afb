#!/bin/sh
# Builds the driver in a folder, and prints the value that VK_DRIVER_FILES needs for it.
# Its manifest hides it, as MoltenVK's does, from a program that does not ask for portability.
set -eu
here=$(dirname "$0")
gcc -shared -fPIC -O1 -Wall -Werror -o "$1/discrete.so" "$here/discrete.c" -ldl -lpthread
cp "$here/discrete.json" "$1"
echo "$1/discrete.json"
