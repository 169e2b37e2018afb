#!/usr/bin/env bash
# Installs the working tree in each way that the docs give, and runs the result
# outside the checkout with no cgo and no other program on the PATH.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

export CGO_ENABLED=0
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git init -q -b main "$work/clone"
git --git-dir "$work/clone/.git" --work-tree . add -A
cd "$work"
git -C clone -c user.name=vkfx -c user.email=vkfx@example.com -c commit.gpgsign=false commit -q -m "The working tree"
git -C clone reset -q --hard
commit=$(git -C clone rev-parse HEAD)

say "from a clone"
GOBIN=$work/from-clone go -C clone install ./cmd/vkfx

say "from an archive"
clone/scripts/release.sh "$work" "$(go env GOOS)/$(go env GOARCH)"
mkdir from-archive
tar -C from-archive --strip-components 1 -xzf vkfx-*.tar.gz

say "from a git URL"
export GOPRIVATE=$module GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$work/clone.insteadOf GIT_CONFIG_VALUE_0=https://$module
GOBIN=$work/from-url go install "$module/cmd/vkfx@$commit"

for way in clone archive url; do
	PATH='' "from-$way/vkfx" --version
	PATH='' "from-$way/vkfx" demo --size 64x36 -o "$way.png"
	PATH='' "from-$way/vkfx" apply -e color=saturation=0 "$way.png" "$way.jpg"
	[[ -s $way.jpg ]] || die "the vkfx from the $way wrote nothing"
done

say "as a C library"
read -ra flags < <(PKG_CONFIG_PATH=from-archive/lib/pkgconfig pkg-config --cflags --libs vkfx)
gcc from-archive/examples/c/filter.c -o filter "${flags[@]}"
[[ $(printf abcd | LD_LIBRARY_PATH=from-archive/lib ./filter copy 1x1) == abcd ]] || die "the archive's C library does not work"

say "as a Go library"
mkdir user
cd user
# The first Go block of docs/library.md is a whole program.
awk '/^```go$/ && !blocks++ { inside = 1; next } /^```$/ { inside = 0 } inside' ../clone/docs/library.md >main.go
go mod init example.com/user
go get "$module@$commit"
go build -mod=mod
PATH='' ./user <../clone.png >out.png
[[ -s out.png ]] || die "the program in docs/library.md wrote nothing"
