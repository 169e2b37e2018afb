#!/usr/bin/env bash
# Builds an archive of vkfx, its docs and its shader examples for each target.
#
#   release.sh [FOLDER [OS/ARCH...]]    FOLDER defaults to dist, from the repository's root
#
# An archive also has the C library, if its target is this machine or CC_OS_ARCH names a C compiler for
# it, as in CC_linux_arm64=aarch64-linux-gnu-gcc. The viewer is left out.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

need_go
out=${1:-dist}
targets=("${@:2}")
((${#targets[@]})) || targets=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64)
version=$(git describe --tags --always --dirty)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out"

# pack_library TARGET COMPILER FOLDER
pack_library() {
	local file=libvkfx.so naming=-Wl,-soname,libvkfx.so
	case $1 in
	darwin/*) file=libvkfx.dylib naming=-Wl,-install_name,@rpath/libvkfx.dylib ;;
	windows/*) file=vkfx.dll naming=-Wl,--out-implib,$3/lib/libvkfx.dll.a ;;
	esac
	mkdir -p "$3/lib/pkgconfig"
	CGO_ENABLED=1 CC=$2 GOOS=${1%/*} GOARCH=${1#*/} go build -buildmode=c-shared \
		-ldflags "-s -X main.release=$version -extldflags '$naming'" -o "$3/lib/$file" ./cmd/libvkfx
	rm "$3"/lib/*.h # cgo's own
	cp -R include "$3"
	cp -R examples/c examples/python "$3/examples"
	cat >"$3/lib/pkgconfig/vkfx.pc" <<-EOF
		prefix=\${pcfiledir}/../..

		Name: vkfx
		Description: Post-processing on Vulkan compute shaders
		Version: ${version#v}
		Cflags: -I\${prefix}/include
		Libs: -L\${prefix}/lib -lvkfx
	EOF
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
