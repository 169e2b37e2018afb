"""Races the codecs: processor time to read and write one 1080p frame of a sequence.

usage: codec-race.py VKFX FFMPEG FOLDER ROUNDS PICTURE
It exits with 1 if a target is missed. bench-peers.sh runs it.
"""
import glob
import os
import resource
import statistics
import subprocess
import sys

vkfx, ffmpeg, folder, rounds, picture = sys.argv[1:]
# Frames in a short run and a long one. JPEG is so quick that 14 would drown in the noise of OpenCV's start-up.
SHORT, LONG = 2, {"png": 14, "exr": 14, "jpg": 50}
# The most that vkfx's time over the best peer's may be.
TARGETS = {"png": 0.75, "exr": 0.75, "jpg": 1.5}
OPENCV = """
import sys, cv2
cv2.setNumThreads(1)
ext = sys.argv[1]
flags = {"png": [], "jpg": [cv2.IMWRITE_JPEG_QUALITY, 92], "exr": [cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF]}[ext]
for n in range(1, int(sys.argv[2]) + 1):
    cv2.imwrite(f"out/{n}.{ext}", cv2.imread(f"{sys.argv[2]}/{n}.{ext}", cv2.IMREAD_UNCHANGED), flags)
"""


def commands(ext: str, frames: int) -> dict[str, list[str]]:
    source, out = f"{frames}/%d.{ext}", f"out/%d.{ext}"
    options = {"png": [], "jpg": ["-q:v", "2"], "exr": ["-compression", "zip16", "-format", "half"]}[ext]
    return {
        "vkfx": [vkfx, "apply", source, out],
        "ffmpeg": [ffmpeg, "-nostdin", "-v", "error", "-y", "-i", source, *options, out],
        "opencv": [sys.executable, "-c", OPENCV, ext, str(frames)],
        "oiiotool": ["oiiotool", "--frames", f"1-{frames}", source.replace("%d", "@"), "-o", out.replace("%d", "@")],
    }


def processor_ms(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, env={**os.environ, "OPENCV_IO_ENABLE_OPENEXR": "1"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def make_frames() -> None:
    """Enlarging smooths a picture, so it gets a camera's noise back."""
    noisy = ["oiiotool", picture, "--ch", "R,G,B", "--resize", "1920x1080", "--noise:type=gaussian:stddev=0.008"]
    subprocess.run([*noisy, "-d", "uint8", "-o", "a.png", "--compression", "jpeg:92", "-o", "a.jpg"], check=True)
    subprocess.run([*noisy, "--colorconvert", "sRGB", "linear", "-d", "half", "--compression", "zip", "-o", "a.exr"], check=True)
    for frames in {SHORT, *LONG.values()}:
        os.makedirs(str(frames))
        for name in glob.glob("a.*"):
            for n in range(1, frames + 1):
                os.link(name, f"{frames}/{n}{name[1:]}")


picture = os.path.abspath(picture)
os.makedirs(f"{folder}/out")
os.chdir(folder)
make_frames()
missed = False
for ext, target in TARGETS.items():
    times, sizes = {name: [] for name in commands(ext, SHORT)}, {}
    processor_ms(commands(ext, SHORT)["vkfx"])  # which fills the shader cache
    for _ in range(int(rounds)):
        for name, ms in times.items():
            long, short = processor_ms(commands(ext, LONG[ext])[name]), processor_ms(commands(ext, SHORT)[name])
            ms.append((long - short) / (LONG[ext] - SHORT))
            sizes[name] = os.path.getsize(f"out/1.{ext}")
    medians = {name: statistics.median(ms) for name, ms in times.items()}
    share = medians["vkfx"] / min(ms for name, ms in medians.items() if name != "vkfx")
    over = share > target
    missed |= over
    print(ext, *(f"{name} {ms:.0f} ms {sizes[name] / 1e6:.2f} MB;" for name, ms in medians.items()),
          f"{share:.2f} of the best peer, target {target}", "MISSED" * over)
sys.exit(missed)
