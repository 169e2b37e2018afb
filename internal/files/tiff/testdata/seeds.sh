#!/bin/sh
# Makes the files that start the fuzzer on the kinds that Encode does not write.
set -e
picture() { convert -size 20x18 gradient:red-blue -depth 8 -strip "$@"; }
picture -compress jpeg -colorspace YCbCr jpeg.tif
picture -monochrome -compress group4 fax.tif
picture -colors 9 -type palette -compress rle palette.tif
picture -colorspace CMYK -interlace plane -define tiff:tile-geometry=16x16 -define tiff:endian=msb -compress lzw tiff64:planes.tif
