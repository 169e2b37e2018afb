#!/usr/bin/env bash
# Compiles spirv/glsl/*.comp into spirv/compiled, which is committed so that
# building vkfx needs no shader compiler.
#
# With --check it changes nothing, and fails if a module is stale or invalid.
# Staleness goes by the sources' digests, kept in spirv/compiled/SOURCES, since
# git keeps no times and each glslang version emits other bytes.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"
cd spirv

# The demo shows a user's shader, and must not need a compiler either.
demo_source=../examples/shaders/ripple.comp demo_module=../internal/demo/ripple.spv

digests() { LC_ALL=C git hash-object --no-filters -- "$@" | paste - <(printf '%s\n' "$@"); }
manifest() { digests glsl/* include/* compiled/*.spv "$demo_source" "$demo_module" | LC_ALL=C sort -k2; }

need spirv-tools "it validates the compiled shaders" have spirv-val

case ${1:-} in
--check)
	diff compiled/SOURCES <(manifest) >&2 || die "the modules do not match their sources: run scripts/compile-shaders.sh"
	;;
"")
	need glslang-tools "it compiles the shaders" have glslangValidator
	built=$(mktemp -d)
	trap 'rm -rf "$built"' EXIT
	for source in glsl/*.comp; do
		glslangValidator --quiet --target-env vulkan1.1 -o "$built/$(basename "$source" .comp).spv" "$source"
	done
	rm -f compiled/*.spv
	mv "$built"/*.spv compiled
	sed '/^#version/a #extension GL_GOOGLE_include_directive : require' "$demo_source" >"$built/demo.comp"
	glslangValidator --quiet --target-env vulkan1.1 -Iinclude -o "$demo_module" "$built/demo.comp"
	manifest >compiled/SOURCES
	;;
*) die "usage: compile-shaders.sh [--check]" ;;
esac

for module in compiled/*.spv "$demo_module"; do
	spirv-val --target-env vulkan1.1 "$module" || die "$module is not valid SPIR-V"
done
