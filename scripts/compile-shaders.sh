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

digests() { LC_ALL=C git hash-object --no-filters -- "$@" | paste - <(printf '%s\n' "$@"); }
manifest() { digests glsl/* compiled/*.spv | LC_ALL=C sort -k2; }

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
	manifest >compiled/SOURCES
	;;
*) die "usage: compile-shaders.sh [--check]" ;;
esac

for module in compiled/*.spv; do
	spirv-val --target-env vulkan1.1 "$module" || die "$module is not valid SPIR-V"
done
