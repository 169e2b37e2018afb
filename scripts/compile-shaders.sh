#!/usr/bin/env bash
# Compiles spirv/glsl into spirv/compiled, and each shader that a command or an
# example embeds into a module beside it. Those are committed, so that building
# vkfx needs no shader compiler.
#
# With --check it changes nothing, and fails if a module is stale or invalid.
# Staleness goes by the sources' digests, kept in spirv/compiled/SOURCES, since
# git keeps no times and each glslang version emits other bytes.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"
shopt -s globstar nullglob

# The module that each source makes.
declare -A modules=([examples/shaders/ripple.comp]=internal/command/demo/ripple.spv)
for source in spirv/glsl/**/*.comp; do
	name=${source#spirv/glsl/}
	modules[$source]=spirv/compiled/${name%.comp}.spv
done
for source in examples/equalize/*.comp; do modules[$source]=${source%.comp}.spv; done

manifest() {
	local files=("${!modules[@]}" "${modules[@]}" spirv/glsl/*/*.glsl spirv/include/* examples/equalize/*.glsl)
	git hash-object --no-filters -- "${files[@]}" | paste - <(printf '%s\n' "${files[@]}") | LC_ALL=C sort -k2
}

# compile SOURCE MODULE
compile() {
	local flags=()
	# Only the linker calls the functions of a way to load or store.
	if [[ $1 == */io/* ]]; then flags=(--keep-uncalled); fi
	mkdir -p "$(dirname "$2")"
	sed '/^#version/a #extension GL_GOOGLE_include_directive : require' "$1" |
		glslangValidator --quiet --target-env vulkan1.1 -Ispirv/include -Ispirv/glsl/lib -I"$(dirname "$1")" "${flags[@]}" -o "$2" --stdin -S comp ||
		die "$1 does not compile; its lines after #version are counted one too high"
}

need spirv-tools "it validates the compiled shaders" have spirv-val

case ${1:-} in
--check)
	diff spirv/compiled/SOURCES <(manifest) >&2 || die "the modules do not match their sources: run scripts/compile-shaders.sh"
	;;
"")
	need glslang-tools "it compiles the shaders" have glslangValidator
	# A shader that does not compile leaves the modules as they were.
	built=$(mktemp -d)
	trap 'rm -rf "$built"' EXIT
	for source in "${!modules[@]}"; do compile "$source" "$built/${modules[$source]}"; done
	rm -rf spirv/compiled/*/ spirv/compiled/*.spv
	cp -R "$built"/* .
	manifest >spirv/compiled/SOURCES
	;;
*) die "usage: compile-shaders.sh [--check]" ;;
esac

for module in "${modules[@]}"; do
	spirv-val --target-env vulkan1.1 "$module" || die "$module is not valid SPIR-V"
done
