#!/usr/bin/env bash
# Builds an archive of vkfx, its docs and its shader examples for each target.
#
#   release.sh [FOLDER [OS/ARCH...]]    FOLDER defaults to dist, from the repository's root
#
# The viewer is left out, since it needs a C compiler for its target.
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
for target in "${targets[@]}"; do
	name=vkfx-$version-${target/\//-}
	say "building $out/$name.tar.gz"
	# The tag keeps the WebP encoder from looking for a system libwebp at every start.
	mkdir -p "$work/$name/examples"
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -tags nodynamic -ldflags "-s -X main.release=$version" -o "$work/$name/" ./cmd/vkfx
	cp -R README.md LICENSE docs "$work/$name"
	cp -R examples/shaders "$work/$name/examples"
	cp spirv/include/vkfx.glsl "$work/$name/examples/shaders"
	tar -C "$work" -czf "$out/$name.tar.gz" "$name"
done
