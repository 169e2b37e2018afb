#!/usr/bin/env bash
# Builds bin/vkfx and renders vkfx-demo.png, first installing what is missing.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

need_go
need_vulkan_loader
need mesa-vulkan-drivers "there is no Vulkan driver, and its lavapipe needs no GPU" have_vulkan_driver

say "building bin/vkfx"
CGO_ENABLED=0 go build -o bin/vkfx ./cmd/vkfx

say "rendering $PWD/vkfx-demo.png"
bin/vkfx demo -y -o vkfx-demo.png
