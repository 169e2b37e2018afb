#!/usr/bin/env bash
# Builds a release for Windows with MinGW, and runs it under Wine on a virtual display: the command, and the
# C filter as a CMake project builds it on the DLL and on the static library. Each must write the bytes that Linux does.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

need_go
if [[ $(uname -sm) != "Linux x86_64" ]]; then
	say "skipped: Wine runs the Windows build only on Linux on x86-64"
	exit
fi
mingw=x86_64-w64-mingw32-gcc
need_vulkan_loader
want mesa-vulkan-drivers "its lavapipe runs the shaders without a GPU" have_vulkan_driver
want gcc-mingw-w64-x86-64-win32 "it builds the C library for Windows" have $mingw
want wine "it runs the Windows build" have wine
want wine64 "the Windows build is 64-bit" have wine
want xvfb "Wine reaches Vulkan through a display" have Xvfb
want cmake "a release has a CMake package" have cmake
want make "CMake builds with it" have make
install_wanted

work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
display_server=''
clean_up() {
	wineserver -k || true # only the server of WINEPREFIX
	wineserver -w || true
	[[ -z $display_server ]] || kill "$display_server" || true
	rm -rf "$work"
}
trap clean_up EXIT

CC_windows_amd64=$mingw scripts/release.sh "$work" windows/amd64
CGO_ENABLED=0 go build -tags nodynamic -o "$work/vkfx" ./cmd/vkfx
cp -R scripts/cmake-user "$work"
cd "$work"
mkdir release
tar -C release --strip-components 1 -xzf vkfx-*.tar.gz
compgen -G 'vkfx-*-win_amd64.whl' >/dev/null || die "the release has no wheel for Windows"

# With -static, the programs need none of MinGW's DLLs.
cmake -S cmake-user -B build --log-level=WARNING -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$mingw \
	-DCMAKE_EXE_LINKER_FLAGS=-static "-DCMAKE_PREFIX_PATH=$work/release"
cmake --build build

mkfifo display
Xvfb -displayfd 3 -nolisten tcp 3>display &
display_server=$!
read -r number <display
export DISPLAY=:$number
wine wineboot --init

# Go's runtime takes its random numbers from a DLL that Wine 8 lacks.
generator=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[[ -e $generator ]] || $mingw -shared -o "$generator" -x c - -ladvapi32 <<-'END'
	#include <windows.h>
	#include <ntsecapi.h>
	__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
END

# compare NAME COMMAND... runs a Windows program on the frames.
compare() {
	wine "${@:2}" <frames.rgba >windows.rgba
	cmp linux.rgba windows.rgba || die "$1 differs from Linux"
	say "$1 wrote the same $(wc -c <windows.rgba) bytes as Linux"
}

./vkfx demo --size 96x54 -o scene.png
chain=gaussian=2,bloom,motionblur,grain,scale=50,dither
./vkfx apply -e "$chain" scene.png linux.png
wine release/vkfx.exe apply -e "$chain" scene.png windows.png
cmp linux.png windows.png || die "the command's PNG differs from Linux's"
say "the command wrote the same PNG as Linux"

# Five frames that have every byte, including those that a stream in text mode would change.
for byte in {0..255}; do printf '%b' "\\x$(printf %02x "$byte")"; done >bytes
for _ in {1..81}; do cat bytes; done >many
head -c $((5 * 4 * 37 * 23)) many >frames.rgba
./vkfx apply --raw rgba --size 37x23 -e "$chain" - - <frames.rgba >linux.rgba
[[ -s linux.rgba ]] || die "the Linux command wrote nothing"

compare "the command" release/vkfx.exe apply --raw rgba --size 37x23 -e "$chain" - -
compare "the filter on the static library" build/static.exe "$chain" 37x23
cp release/lib/vkfx.dll build
compare "the filter on the DLL" build/shared.exe "$chain" 37x23
