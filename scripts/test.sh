#!/usr/bin/env bash
# Runs every check that CI runs, first installing what is missing.
#
# With --full it also tries every size and kind of file, each way to install, Windows under Wine, and more targets.
# With --conda it runs only the Go tests, on conda-forge's newer lavapipe, layers and FFmpeg.
# With --drivers it runs only test-drivers.sh.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

case ${1:-} in
--drivers) exec scripts/test-drivers.sh ;;
"" | --full | --conda) mode=${1:-} ;;
*) die "usage: test.sh [--full | --conda | --drivers]" ;;
esac
source scripts/report.sh

lint_version=2.12.2
lint_dir=${XDG_CACHE_HOME:-$HOME/.cache}/vkfx/tools/golangci-lint-$lint_version

have_header() { gcc -E -x c -include "$1" /dev/null; }

need_go
# The linter arrives while the packages download.
if [[ ! -x $lint_dir/bin/golangci-lint && $mode != --conda ]]; then
	say "installing golangci-lint $lint_version in $lint_dir: it lints the Go code (without micromamba, a few minutes)"
	{ have micromamba && micromamba create -y -q -p "$lint_dir" -c conda-forge --no-deps "golangci-lint=$lint_version"; } ||
		GOBIN=$lint_dir/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
fi &
linter=$!
need_vulkan_loader
want gcc "a test compares the binding's struct layouts with C's" have gcc
want libc6-dev "gcc needs the C library's headers" have_header stdio.h
want libvulkan-dev "the binding is checked against its headers and vk.xml" have_header vulkan/vulkan_core.h
want xorg-dev "the viewer and the example host build GLFW" have_header X11/extensions/Xrandr.h
install_wanted

# Vetting needs none of the rest, so goes on while they are installed.
want g++ "the C library's header is also C++" have g++
want pkg-config "a release's C library is found with it" have pkg-config
want python3-numpy "the Python package uses it" /usr/bin/python3 -c "import numpy"
want python3-pip "a test installs the wheel with it" /usr/bin/python3 -c "import pip"
have micromamba || want mypy "it checks the Python package's types" have mypy
want mesa-vulkan-drivers "its lavapipe runs the GPU tests without a GPU" have_manifest icd.d 'lvp_icd*.json'
want vulkan-validationlayers "GPU tests run under them" have_manifest explicit_layer.d VkLayer_khronos_validation.json
want glslang-tools "it compiles the shaders" have glslangValidator
want spirv-tools "it validates the compiled shaders" have spirv-val
want ffmpeg "the video tests run it" have ffmpeg
want openimageio-tools "it makes and checks EXR and TIFF files" have oiiotool
want libtiff-tools "it makes the other kinds of TIFF" have tiffcp
want imagemagick "it makes CMYK, palette and progressive files" convert -size 1x1 xc:red bmp3:-
want libmagickcore-6.q16-6-extra "with it ImageMagick writes EXR" sh -c 'convert -list format | grep -q " EXR "'
want libheif-examples "HEIC and AVIF are read with libheif, and made with its encoder" have heif-enc
want libturbojpeg0 "JPEG is coded with it" have_library turbojpeg 0
want libimage-exiftool-perl "it writes and checks metadata" have exiftool
want parallel "a test shards a sequence with it" have parallel
want graphviz "a test has it read a plan" have dot
want jq "it reads the results of the tests" have jq
want xvfb "the viewer and the example host are tested on a virtual display" have Xvfb
want xdotool "a test drives the viewer" have xdotool
install_wanted &
installer=$!

if [[ $mode == --conda ]]; then
	wait "$installer"
	need_conda_peers
	step "go test, on conda-forge's lavapipe, layers and FFmpeg"
	conda="env VK_DRIVER_FILES=$conda_driver VK_LAYER_PATH=$peers/share/vulkan/explicit_layer.d LD_LIBRARY_PATH=$peers/lib"
	PATH=$(conda_ffmpeg):$PATH go_test -count=1 -timeout 60m -exec "$conda" ./...
	exit
fi

wait "$linter"
if have micromamba; then
	(need_conda_peers) || say "the tests of Vulkan video codecs will be skipped"
	need_python_linters
else
	say "without micromamba, the tests of Vulkan video codecs and multi-planar images are skipped"
fi &
conda_installer=$!

step gofmt
unformatted=$("$(go env GOROOT)/bin/gofmt" -l .)
[[ -z $unformatted ]] || die "run gofmt -w on: ${unformatted//$'\n'/ }"

step "go vet"
go vet ./...

step golangci-lint
"$lint_dir/bin/golangci-lint" run ./...

step "waiting for packages"
wait "$installer"
wait "$conda_installer"

step "ruff and mypy"
scripts/lint-python.sh

step shaders
scripts/compile-shaders.sh --check

# Test pictures are small, so lavapipe's time goes into compiling, and LLVM's optimizer is a third of that.
export GALLIVM_PERF=nopt
[[ $mode == --full ]] || export GOFLAGS="${GOFLAGS:-} -short"

# These run only on the discrete driver, where a read of memory that nothing wrote gives NaN.
on_discrete='AwkwardSizes/gpu|LargePicture|OnAPhoto|RandomParam'

step "go test"
go_test -skip "$on_discrete" ./cmd/vkfx ./passes ./... # the longest start first

# The driver adds memory that is unmappable, not coherent or full, transfer queues, and the gpu tuning by default.
step "go test, with lavapipe as a discrete GPU"
roomy="env VK_DRIVER_FILES=$(internal/testkit/discrete/driver/build.sh "$work")"
# With room for a few small blocks, much else falls back to the next kind of memory.
tight="$roomy DISCRETE_HEAP_MIB=2"
runtime=(./device ./compute ./internal/gpu ./internal/exec)
count_allocations='EachFailedCall|RunningOutOfMemory|ShareABlock'
# These choose their own driver, test what does not depend on one, or repeat what the conformance suite does on it.
unaffected='Discrete|Cache|Validation|Hazards|Barrier|Mistakes|Wrong|Refus|UseAfter|Links|Animating|Reloading'
unaffected+='|Warm|WithoutAllocating|PlansAgree|RecordsAsItRuns|YUVAgainst'
go_test -exec "$tight" -run "$on_discrete" ./passes &
conformance=$!
status=0
go_test -exec "$tight" -skip "$count_allocations|$unaffected" "${runtime[@]}" ./examples/equalize || status=1
go_test -exec "$roomy" -run "$count_allocations" -skip Discrete "${runtime[@]}" || status=1
go_test -exec "$tight" -run 'HundredFrames|BrokenStreams|HistoryRunsAlong|FolderOfMixed' ./examples/embed ./cmd/vkfx || status=1
wait "$conformance"
((status == 0))

step "go test -race"
go_test -race -run 'Goroutines|Stream' -skip Discrete "${runtime[@]}"

targets=(windows/amd64)
if [[ $mode == --full ]]; then
	step "installing"
	scripts/test-install.sh
	step "Windows, under Wine"
	scripts/test-wine.sh
	targets+=(darwin/arm64 linux/arm64)
fi

for target in "${targets[@]}"; do
	step "building for $target"
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -gcflags 'all=-N -l' ./...
done
