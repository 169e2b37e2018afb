#!/usr/bin/env bash
# Races vkfx against FFmpeg's Vulkan filters, libplacebo and native CPU code, on
# 1080p frames of video and of RGBA with upload and download, and then times a ladder and the codecs of stills.
# Run it on a quiet machine.
#
# All Vulkan programs use conda-forge's lavapipe. With --system-driver they use
# the installed drivers instead, to race on a GPU. ROUNDS sets the repeats, and
# RACES keeps only the races that match a pattern; RACES=ladder and RACES=codecs leave the last two.
# SUITE_JSON names a file for the standard suite's figures.
# shellcheck disable=SC2317 # the runners are called by name
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"
export LC_ALL=C

rounds=${ROUNDS:-7} only=${RACES:-}
size=1920x1080

need_go
need_vulkan_loader
need_conda_peers
need python3-opencv "its GaussianBlur is a native peer" /usr/bin/python3 -c "import cv2"
need openimageio-tools "its oiiotool is a peer at reading and writing files" have oiiotool
need libturbojpeg0 "vkfx codes JPEG with it" have_library turbojpeg 0
case ${1:-} in
"") export VK_DRIVER_FILES=$conda_driver ;;
--system-driver) ;;
*) die "usage: bench-peers.sh [--system-driver]" ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -o "$work/vkfx" ./cmd/vkfx
ffmpeg=("$peers/bin/ffmpeg" -nostdin -v error)

# A program's time per frame is the difference between a long run and a short
# one, which leaves out its start-up. A slow program's long run has fewer frames.
short=4
for frames in $short 6 14 44; do
	for format in nv12 yuv420p10le rgba; do
		"${ffmpeg[@]}" -f lavfi -i testsrc2=size=$size -frames:v "$frames" -pix_fmt $format -f rawvideo "$work/$frames.$format"
	done
done

# Each of these takes what to run, and then a file of frames in $format.
vkfx() { "$work/vkfx" apply -e "$1" --raw "$format" --size "$size" "$2" /dev/null; }
blit() { "$work/vkfx" apply -e "$1" --no-optimize --raw "$format" --size "$size" "$2" /dev/null; }
native() { "${ffmpeg[@]}" -f rawvideo -pix_fmt "$format" -s "$size" -i "$2" -vf "$1" -f null -; }
vulkan() {
	"${ffmpeg[@]}" -init_hw_device vulkan=v -filter_hw_device v -f rawvideo -pix_fmt "$format" -s "$size" -i "$2" \
		-vf "hwupload,$1,hwdownload,format=$format" -f null -
}
# These two take the frames as HDR10.
hdr() { "$work/vkfx" apply -e "$1" --transfer pq --to sdr --raw "$format" --size "$size" "$2" /dev/null; }
placebo_hdr() {
	"${ffmpeg[@]}" -init_hw_device vulkan=v -filter_hw_device v -f rawvideo -pix_fmt "$format" -s "$size" -i "$2" -vf \
		"setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084,\
libplacebo=$1:colorspace=bt709:color_primaries=bt709:color_trc=bt709:format=$format" -f null -
}
opencv() {
	/usr/bin/python3 - "$1" "$2" <<-'END'
		import sys, cv2, numpy
		sigma = int(sys.argv[1])
		for frame in numpy.memmap(sys.argv[2], numpy.uint8, "r").reshape(-1, 1080, 1920, 4):
		    cv2.GaussianBlur(frame, (6 * sigma + 1,) * 2, sigma, borderType=cv2.BORDER_REPLICATE)
	END
}

stack=color=saturation=1.2,bloom,color=contrast=1.1,edge
color=color=brightness=1.1:saturation=1.2:contrast=1.1
lanczos=libplacebo=w=1280:h=720:downscaler=lanczos:disable_linear=1

# One a line: a format, a runner and what it runs, the same for its rival, and the least
# that the rival's time over its own may be. A dash sets no target.
races="nv12 vkfx gaussian=4 vulkan gblur_vulkan=sigma=4:size=25 8
nv12 vkfx boxblur=3 vulkan avgblur_vulkan=sizeX=3:sizeY=3 15
nv12 vkfx scale=1280:filter=lanczos vulkan $lanczos 15
nv12 vkfx scale=1280:filter=bilinear vulkan scale_vulkan=w=1280:h=720 1.5
nv12 vkfx flip vulkan hflip_vulkan 2
yuv420p10le vkfx gaussian=4 vulkan gblur_vulkan=sigma=4:size=25 4.5
yuv420p10le vkfx boxblur=3 vulkan avgblur_vulkan=sizeX=3:sizeY=3 11
yuv420p10le vkfx scale=1280:filter=lanczos vulkan $lanczos 11
yuv420p10le vkfx scale=1280:filter=bilinear vulkan scale_vulkan=w=1280:h=720 1.3
yuv420p10le vkfx flip vulkan hflip_vulkan 2
nv12 vkfx deinterlace=tff vulkan bwdif_vulkan=mode=send_frame 5
nv12 vkfx $color vulkan libplacebo=brightness=0.1:saturation=1.2:contrast=1.1 -
nv12 vkfx gaussian=4 native gblur=sigma=4 -
nv12 vkfx scale=1280:filter=lanczos native scale=1280:720:flags=lanczos -
nv12 vkfx scale=1280:filter=bilinear native scale=1280:720:flags=bilinear -
nv12 vkfx flip native hflip -
rgba vkfx gaussian=4 vulkan gblur_vulkan=sigma=4:size=25 3
rgba vkfx gaussian=16 vulkan gblur_vulkan=sigma=16:size=97 10
rgba vkfx gaussian=16 opencv 16 1
rgba vkfx gaussian=64 vkfx gaussian=4 0.667
rgba vkfx boxblur=64 vkfx gaussian=4 0.667
rgba vkfx boxblur=3 vulkan avgblur_vulkan=sizeX=3:sizeY=3 2
rgba vkfx $color vulkan libplacebo=brightness=0.1:saturation=1.2:contrast=1.1 1.3
rgba vkfx scale=1280:filter=lanczos vulkan $lanczos 2
rgba vkfx deband vulkan libplacebo=deband=1 1.2
rgba vkfx denoise vulkan nlmeans_vulkan=s=5:p=3:r=5 8
yuv420p10le hdr copy placebo_hdr tonemapping=bt.2390:peak_detect=0 3
rgba vkfx $stack blit $stack 1.8
rgba vkfx color,bloom,color,edge blit color,bloom,color,edge 1.8
rgba vkfx gaussian=4 opencv 4 -
rgba vkfx gaussian=4 native gblur=sigma=4 -
rgba vkfx edge native sobel -"

# long_run prints the frames for a runner's long run. Its first run fills the shader caches.
long_run() {
	"$@" "$work/$short.$format"
	local start=$EPOCHREALTIME
	"$@" "$work/$short.$format"
	awk "BEGIN { seconds = $EPOCHREALTIME - $start; print (seconds > 5 ? 6 : seconds > 0.8 ? 14 : 44) }"
}

per_frame_ms() {
	local long=$1 start=$EPOCHREALTIME middle
	shift
	"$@" "$work/$short.$format"
	middle=$EPOCHREALTIME
	"$@" "$work/$long.$format"
	awk "BEGIN { print 1000 * ($EPOCHREALTIME - 2 * $middle + $start) / ($long - $short) }"
}

median() { printf '%s\n' "$@" | sort -g | sed -n "$((($# + 1) / 2))p"; }

"$work/vkfx" devices
"${ffmpeg[@]}" -version | sed -n 1p
printf '\n%8s %8s %7s %7s  %s\n' "vkfx ms" "rival ms" speed target race
missed=0
while read -r format runner what rival theirs target <&3; do
	own_frames=$(long_run "$runner" "$what") other_frames=$(long_run "$rival" "$theirs")
	own=() other=() ratios=()
	for ((round = 0; round < rounds; round++)); do
		own+=("$(per_frame_ms "$own_frames" "$runner" "$what")")
		other+=("$(per_frame_ms "$other_frames" "$rival" "$theirs")")
		ratios+=("$(awk "BEGIN { print ${other[round]} / ${own[round]} }")")
	done
	speed=$(median "${ratios[@]}") verdict=
	if [[ $target != - ]] && awk "BEGIN { exit !($speed < $target) }"; then
		verdict="  MISSED" missed=1
	fi
	printf '%8.1f %8.1f %6.2fx %7s  %s on %s against %s %s%s\n' \
		"$(median "${own[@]}")" "$(median "${other[@]}")" "$speed" "$target" "$what" "$format" "$rival" "$theirs" "$verdict"
done 3< <(grep -E -- "$only" <<<"$races")

# processor_seconds counts a command's children too.
processor_seconds() {
	local TIMEFORMAT='%U + %S'
	awk "BEGIN { print $({ time PATH=$(conda_ffmpeg):$PATH "$@"; } 2>&1) }"
}
ladder() { "$work/vkfx" apply -y -e denoise "$work/ladder.mp4" "$@"; }
fast=(--encoder-args "-preset veryfast")
together() {
	ladder "${fast[@]}" "$work/1920.mp4" --also -e scale=1280 "${fast[@]}" "$work/1280.mp4" \
		--also -e scale=640 "${fast[@]}" "$work/640.mp4"
}
apart() {
	ladder "${fast[@]}" "$work/1920.mp4"
	for width in 1280 640; do ladder -e scale=$width "${fast[@]}" "$work/$width.mp4"; done
}
if [[ -z $only || $only == ladder ]]; then
	"${ffmpeg[@]}" -f lavfi -i testsrc2=size=$size -frames:v 30 "$work/ladder.mp4"
	together && apart # which fills the shader caches
	ratios=()
	for ((round = 0; round < rounds; round++)); do
		ratios+=("$(awk "BEGIN { print $(processor_seconds together) / $(processor_seconds apart) }")")
	done
	share=$(median "${ratios[@]}") verdict=
	if awk "BEGIN { exit !($share > 0.6) }"; then
		verdict="  MISSED" missed=1
	fi
	printf '\nA ladder of three sizes takes %.2f of the processor time of three runs; the target is 0.6%s\n' "$share" "$verdict"
fi
[[ -z $only || $only == codecs ]] || exit $missed

printf '\nProcessor time to read and write a frame of a sequence\n'
/usr/bin/python3 scripts/codec-race.py "$work/vkfx" "$peers/bin/ffmpeg" "$work/codecs" "$rounds" docs/gallery.jpg || missed=1
[[ -z $only ]] || exit $missed

# Three effects read every pixel within a radius that follows the picture's height, which doubles.
printf '\n4K against 1080p, in device time; the target is at most 4.4, and twice that where the radius doubles\n'
"$work/vkfx" bench --sizes "$size",3840x2160 --frames 15 --json | tee "${SUITE_JSON:-/dev/null}" | /usr/bin/python3 -c '
import json, sys
results = json.load(sys.stdin)["results"]
missed = False
for small, large in zip(results[::2], results[1::2]):
    ratio = large["total"]["median_ms"] / small["total"]["median_ms"]
    limit = 8.8 if small["chain"].startswith(("skin", "vectorblur", "ao")) else 4.4
    print("%6.2fx  %s%s" % (ratio, small["chain"], "  MISSED" if ratio > limit else ""))
    missed = missed or ratio > limit
sys.exit(missed)' || missed=1
exit $missed
