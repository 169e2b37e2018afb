# shellcheck shell=bash
# Shared by the other scripts. Sourcing it moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

# ldconfig is in sbin, which Debian leaves off an ordinary user's path.
PATH=$PATH:/usr/sbin:/sbin

apt_updated=false

say() { printf '==> %s\n' "$*" >&2; }

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

have() { command -v "$1" >/dev/null; }

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

wanted=()

# want PACKAGE REASON TEST [ARG...]
# Notes the Debian or Ubuntu PACKAGE for install_wanted, unless the command TEST succeeds.
# REASON completes "installing PACKAGE: ...". For example:
#   want ffmpeg "it is the peer being timed" have ffmpeg
want() {
	local package=$1 reason=$2
	shift 2
	if "$@" >/dev/null 2>&1; then return; fi

	have apt-get || die "install your system's equivalent of Debian's $package: $reason"
	((EUID == 0)) || have sudo || die "as root, run 'apt-get install $package': $reason"
	say "installing $package: $reason"
	wanted+=("$package")
}

install_wanted() {
	if ((${#wanted[@]} == 0)); then return; fi
	if ! $apt_updated; then
		# One dead third-party source fails the update but not the install.
		as_root apt-get update -qq || say "apt-get update failed; using the lists at hand"
		apt_updated=true
	fi
	as_root env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends "${wanted[@]}" >&2 ||
		die "could not install ${wanted[*]}"
	wanted=()
}

# need is want, at once.
need() {
	want "$@"
	install_wanted
}

# have_manifest KIND PATTERN
# Whether the Vulkan loader will find a driver (icd.d) or layer (explicit_layer.d).
have_manifest() {
	local dir
	for dir in /etc /usr/share /usr/local/etc /usr/local/share /opt/homebrew/etc /opt/homebrew/share \
		"${XDG_DATA_HOME:-$HOME/.local/share}"; do
		if compgen -G "$dir/vulkan/$1/$2" >/dev/null; then return; fi
	done
	return 1
}

# have_library NAME MAJOR
have_library() {
	[[ $(ldconfig -p) == *lib$1.so.$2* || -e /usr/local/lib/lib$1.$2.dylib || -e /opt/homebrew/lib/lib$1.$2.dylib ]]
}

have_vulkan_driver() {
	[[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || have_manifest icd.d '*.json'
}

need_go() { have go || die "install Go from https://go.dev/dl and put it on your PATH"; }

need_vulkan_loader() {
	need libvulkan1 "vkfx reaches every driver through the Vulkan loader" have_library vulkan 1
}

# The newest FFmpeg that is fast on lavapipe, with a later lavapipe and later
# validation layers than Debian's.
peers=${XDG_CACHE_HOME:-$HOME/.cache}/vkfx/peers
conda_driver=$peers/share/vulkan/icd.d/lvp_icd.$(uname -m).json

need_conda_peers() {
	if [[ -x $peers/bin/ffmpeg && -e $conda_driver ]]; then return; fi
	have micromamba || die "install micromamba (https://mamba.readthedocs.io): it fetches FFmpeg 8.1 and lavapipe from conda-forge"
	say "installing FFmpeg 8.1, lavapipe and the validation layers from conda-forge in $peers"
	micromamba create -y -q -p "$peers" -c conda-forge ffmpeg=8.1 mesa-lavapipe vulkan-validation-layers >&2
}

# conda_ffmpeg prints a folder for PATH that has conda-forge's ffmpeg and ffprobe, and none of its other programs.
conda_ffmpeg() {
	mkdir -p "$peers/only-ffmpeg"
	ln -sf "$peers/bin/ffmpeg" "$peers/bin/ffprobe" "$peers/only-ffmpeg"
	printf '%s\n' "$peers/only-ffmpeg"
}

# Debian has no ruff, and its mypy is old. mypy reads the types of the numpy that is installed beside it.
ruff_version=0.16.9 mypy_version=2.3.0
python_linters=${XDG_CACHE_HOME:-$HOME/.cache}/vkfx/tools/python-ruff-$ruff_version-mypy-$mypy_version

need_python_linters() {
	if [[ -x $python_linters/bin/ruff && -x $python_linters/bin/mypy ]]; then return; fi
	say "installing ruff $ruff_version and mypy $mypy_version from conda-forge in $python_linters: they check the Python code"
	micromamba create -y -q -p "$python_linters" -c conda-forge "ruff=$ruff_version" "mypy=$mypy_version" numpy >&2
}
