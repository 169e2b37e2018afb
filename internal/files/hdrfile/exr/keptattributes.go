package exr

import (
	"maps"
	"strings"
)

// bond is what an attribute describes, which decides when it stays true.
type bond uint8

const (
	toNothing  bond = iota // the user's own
	toPixels               // their values, or how they were stored
	toFraming              // where things are in the picture
	toChannels             // what the parts and channels are
)

// bonds is by name in lower case. A star at either end stands for any text.
var bonds = map[bond][]string{
	toPixels: {
		"channels", "compression", "datawindow", "displaywindow", "lineorder", "pixelaspectratio",
		"chromaticities", "adoptedneutral", "colorinteropid",
		"type", "version", "chunkcount", "tiles", "maxsamplesperpixel", "deepimagestate",
		"*compressionlevel", "acesimagecontainerflag", "textureformat", "wrapmodes", "preview", "thumbnail*",
		"oiio:*", "openexr:*", "nuke/node_hash", "hash", "imagehash", "pixelhash", "*sha-1", "*sha1", "*sha256", "*md5", "*checksum",
	},
	toFraming: {
		"screenwindowcenter", "screenwindowwidth", "originaldatawindow", "worldtondc", "envmap", "ascframingdecisionlist",
		"exif:pixelxdimension", "exif:pixelydimension", "exif:subjectarea", "exif:subjectlocation",
	},
	toChannels: {
		"name", "view", "multiview", "idmanifest", "cryptomatte/*", "blendermultichannel", "nuke/full_layer_names",
	},
}

func bondOf(name string, a attribute) bond {
	if a.kind == "preview" {
		return toPixels
	}
	name = strings.ToLower(name)
	// Cryptomatte's own entries come first: one is called hash, and names a function.
	for _, b := range []bond{toChannels, toFraming, toPixels} {
		for _, pattern := range bonds[b] {
			suffix, anyStart := strings.CutPrefix(pattern, "*")
			prefix, anyEnd := strings.CutSuffix(pattern, "*")
			if name == pattern || anyStart && strings.HasSuffix(name, suffix) || anyEnd && strings.HasPrefix(name, prefix) {
				return b
			}
		}
	}
	return toNothing
}

// where returns a copy with the attributes whose bond passes a test.
func (a attributes) where(keep func(bond) bool) attributes {
	kept := attributes{}
	maps.Copy(kept, a)
	maps.DeleteFunc(kept, func(name string, value attribute) bool { return !keep(bondOf(name, value)) })
	return kept
}
