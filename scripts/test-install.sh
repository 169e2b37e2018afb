#!/usr/bin/env bash
# Installs the working tree in each way that the docs give, and runs the result
# outside the checkout with no cgo and no other program on the PATH.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

want cmake "a release has a CMake package" have cmake
want make "CMake builds with it" have make
want pkg-config "a release's C library is found with it" have pkg-config
want python3-numpy "the Python package uses it" /usr/bin/python3 -c "import numpy"
want python3-venv "the wheel is installed in a virtual environment" /usr/bin/python3 -c "import ensurepip"
install_wanted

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

say "as a static library"
read -ra flags < <(PKG_CONFIG_PATH=from-archive/lib/pkgconfig pkg-config --static --cflags --libs vkfx)
gcc from-archive/examples/c/filter.c -o static-filter "${flags[@]/#-lvkfx/-l:libvkfx.a}"
[[ $(printf abcd | ./static-filter copy 1x1) == abcd ]] || die "the archive's static library does not work"

say "as a CMake package"
cp -R from-archive "moved release"
configure=(cmake -S clone/scripts/cmake-user -B cmake-build --log-level=WARNING "-DCMAKE_PREFIX_PATH=$work/moved release")
if "${configure[@]}" -DWANTED=9999 >refusal 2>&1 || ! grep -q 'requested version' refusal; then
	die "the CMake package does not refuse a later version"
fi
"${configure[@]}" -DWANTED=0.0
cmake --build cmake-build
[[ $(printf abcd | cmake-build/shared copy 1x1) == abcd ]] || die "vkfx::vkfx does not work"
rm -r "moved release"
[[ $(printf abcd | cmake-build/static copy 1x1) == abcd ]] || die "vkfx::static does not work"

say "as a wheel"
/usr/bin/python3 -m venv --system-site-packages venv
venv/bin/pip install -q --no-index vkfx-*.whl
cp from-archive/examples/python/fog.py .
[[ $(env -u VKFX_LIBRARY -u PYTHONPATH PATH='' venv/bin/python fog.py) == *'[0.0, 5.0, 5.0, 5.0, 0.0]' ]] ||
	die "the wheel does not work"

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
