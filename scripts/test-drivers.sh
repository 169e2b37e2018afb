#!/usr/bin/env bash
# Tries the kernels on drivers other than lavapipe. SwiftShader runs them against their
# references. Mesa's Radeon driver compiles them for three cards that need not be there.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

swiftshader=/usr/lib/chromium/vk_swiftshader_icd.json
radeon=/usr/share/vulkan/icd.d/radeon_icd.$(uname -m).json

need_go
need_vulkan_loader
need mesa-vulkan-drivers "its Radeon driver compiles the kernels" test -e "$radeon"
need chromium-common "its SwiftShader is a second driver that runs without a GPU" test -e "$swiftshader"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -o "$work" ./cmd/vkfx ./internal/testkit/radeon

for family in polaris10 vangogh navi21; do
	say "RADV for $family"
	RADV_FORCE_FAMILY=$family VK_DRIVER_FILES=$radeon "$work/radeon" >"$work/table"
done
cat "$work/table"

say SwiftShader
XDG_CACHE_HOME=$work VK_DRIVER_FILES=$swiftshader "$work/vkfx" bench --check -e copy --size 320x180

say "all checks passed"
