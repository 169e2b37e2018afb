"""Writes the test files in this folder, so that other programs do the encoding.

`generate.py exr` needs NumPy, the OpenEXR module and exrmaketiled;
`generate.py opencv` needs OpenCV. The pixels are those of pattern and wideBits
in exrfixtures_test.go.
"""

import subprocess
import sys

import numpy as np

y, x = np.mgrid[0:45, 0:37]


def pattern(channel):
    return channel + (x // 3 + 2 * (y // 2)) / 8


def write_exr(name, compression, planes, left=0, top=0):
    import Imath
    import OpenEXR

    height, width = next(iter(planes.values())).shape
    kinds = {"uint32": 0, "float16": 1, "float32": 2}
    header = OpenEXR.Header(width, height)
    window = Imath.Box2i(Imath.V2i(left, top), Imath.V2i(left + width - 1, top + height - 1))
    header["dataWindow"] = header["displayWindow"] = window
    header["compression"] = Imath.Compression(compression)
    header["channels"] = {n: Imath.Channel(Imath.PixelType(kinds[p.dtype.name])) for n, p in planes.items()}
    out = OpenEXR.OutputFile(name, header)
    out.writePixels({n: p.tobytes() for n, p in planes.items()})
    out.close()


def exr():
    planes = {n: pattern(i).astype("float16") for i, n in enumerate("RGBA")}
    planes["Z"] = pattern(4).astype("float32")
    planes["id"] = (8 * pattern(5)).astype("uint32")
    write_exr("lines_piz.exr", 4, planes, -3, 5)
    for name, options in [
        ("tiles_piz", "-z piz -t 29 23"),
        ("tiles_rle", "-z rle -t 64 16"),
        ("tiles_zip_mip", "-z zip -t 16 32 -m"),
        ("tiles_zip_rip", "-z zip -t 32 64 -r -f R -f G -f B -f A -f Z"),
    ]:
        subprocess.run(["exrmaketiled", *options.split(), "lines_piz.exr", name + ".exr"], check=True)

    # Over 2^14 different words in a chunk, with some rare enough for long codes.
    i = np.arange(31 * 803)
    bits = np.where(i % 9973 == 0, i * 7919, i).astype("uint16")
    write_exr("wide_piz.exr", 4, {"Y": bits.view("float16").reshape(31, 803)})
    write_exr("black_piz.exr", 4, {"Y": np.zeros((32, 2000), "float16")})


def opencv():
    import cv2

    bgr = np.dstack([pattern(c) for c in (2, 1, 0)]).astype("float32")
    cv2.imwrite("opencv.hdr", bgr)
    cv2.imwrite("opencv.pfm", bgr[:5, :7])


{"exr": exr, "opencv": opencv}[sys.argv[1]]()
