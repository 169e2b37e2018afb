#!/usr/bin/env bash
# Builds an archive of vkfx, its docs and its shader examples for each target.
#
#   release.sh [FOLDER [OS/ARCH...]]    FOLDER defaults to dist, from the repository's root
#
# An archive also has the C library, and gets a Python wheel beside it, if its target is this machine or CC_OS_ARCH
# names a C compiler for it, as in CC_linux_arm64=aarch64-linux-gnu-gcc. The viewer is left out.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

need_go
out=${1:-dist}
targets=("${@:2}")
((${#targets[@]})) || targets=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64)
version=$(git describe --tags --always --dirty)
# CMake takes only numbers, so a commit has those of the last tag.
numeric_version=0.0.0
if [[ $version =~ ^v([0-9]+(\.[0-9]+)*) || $version =~ ^([0-9]+(\.[0-9]+)+) ]]; then numeric_version=${BASH_REMATCH[1]}; fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out"

# pack_library TARGET COMPILER FOLDER
pack_library() {
	local lib=$3/lib file flags system import_library='' static_needs
	case $1 in
	darwin/*)
		system=Darwin file=libvkfx.dylib flags=-Wl,-install_name,@rpath/libvkfx.dylib
		static_needs='-lpthread -lresolv -Wl,-framework,CoreFoundation'
		;;
	windows/*)
		system=Windows file=vkfx.dll import_library=libvkfx.dll.a flags="-Wl,--out-implib,$lib/libvkfx.dll.a"
		static_needs=-lpthread
		;;
	*)
		system=Linux file=libvkfx.so flags=-Wl,-soname,libvkfx.so
		static_needs='-lpthread -ldl'
		;;
	esac

	mkdir -p "$lib/pkgconfig" "$lib/cmake/vkfx"
	local build=(env CGO_ENABLED=1 "CC=$2" "GOOS=${1%/*}" "GOARCH=${1#*/}" go build) stamp="-s -X main.release=$version"
	"${build[@]}" -buildmode=c-shared -ldflags "$stamp -extldflags '$flags'" -o "$lib/$file" ./cmd/libvkfx
	"${build[@]}" -buildmode=c-archive -ldflags "$stamp" -o "$lib/libvkfx.a" ./cmd/libvkfx
	rm "$lib"/*.h # cgo's own
	cp -R include "$3"
	cp -RL examples/c examples/python "$3/examples"
	rm -rf "$3/examples/python/vkfx/__pycache__"

	local template
	for template in pkgconfig/vkfx.pc cmake/vkfx/vkfx-config.cmake cmake/vkfx/vkfx-config-version.cmake; do
		sed -e "s @VERSION@ ${version#v} " -e "s @NUMERIC_VERSION@ $numeric_version " -e "s @SYSTEM@ $system " \
			-e "s @FILE@ $file " -e "s @IMPORT_LIBRARY@ $import_library " -e "s/@STATIC_NEEDS@/$static_needs/" \
			"scripts/templates/${template##*/}.in" >"$lib/$template"
	done

	local wheel
	wheel=$(go run ./scripts/wheel "$lib/$file" "$version" "$out")
	say "wrote $wheel"
}

for target in "${targets[@]}"; do
	name=vkfx-$version-${target/\//-}
	say "building $out/$name.tar.gz"
	# The tag keeps the WebP encoder from looking for a system libwebp at every start.
	mkdir -p "$work/$name/examples"
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
		go build -tags nodynamic -ldflags "-s -X main.release=$version" -o "$work/$name/" ./cmd/vkfx
	cp -R README.md LICENSE docs "$work/$name"
	cp -R examples/shaders "$work/$name/examples"
	cp spirv/include/vkfx.glsl "$work/$name/examples/shaders"
	variable=CC_${target/\//_}
	compiler=${!variable:-}
	if [[ $target == "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" ]]; then compiler=${compiler:-$(go env CC)}; fi
	if [[ -n $compiler ]]; then
		pack_library "$target" "$compiler" "$work/$name"
	else
		say "it has no C library, since $variable is not set"
	fi
	tar -C "$work" -czf "$out/$name.tar.gz" "$name"
done
