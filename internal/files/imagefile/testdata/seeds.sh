#!/bin/sh
# Makes the files that start the fuzzer on the lossy codecs, parts and chroma.
set -e
picture="--pattern fill:topleft=0,0,0,1:topright=4,1,0,1:bottomleft=0,2,1,0.5:bottomright=1,1,8,0 24x18 4 -d half --nosoftwareattrib"
for codec in dwaa b44a pxr24; do
	# shellcheck disable=SC2086 # it is several arguments
	oiiotool $picture --compression $codec -o seed_$codec.exr
done
oiiotool seed_dwaa.exr seed_b44a.exr --ch L.Depth.Z=G --siappendall --nosoftwareattrib -o seed_parts.exr
convert seed_b44a.exr -define exr:color-type=YC -sampling-factor 2x2 seed_chroma.exr
