package exr

import (
	"maps"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// bond is what an attribute describes, which decides when it stays true.
type bond uint8

const (
	toNothing   bond = iota // the shot, or the user's own
	toPixels                // their values, or how they were stored
	toPrimaries             // the colour space
	toView                  // what the picture shows, at any size
	toPlaces                // where things are, in pixels
	toChannels              // what the parts and channels are
)

// names are attributes' names in lower case. A star at either end stands for any text.
type names []string

func (n names) match(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(n, func(pattern string) bool {
		suffix, anyStart := strings.CutPrefix(pattern, "*")
		prefix, anyEnd := strings.CutSuffix(pattern, "*")
		return name == pattern || anyStart && strings.HasSuffix(name, suffix) || anyEnd && strings.HasPrefix(name, prefix)
	})
}

var bonds = map[bond]names{
	toPixels: {
		"channels", "compression", "datawindow", "displaywindow", "lineorder", "pixelaspectratio", "chromaticities",
		"type", "version", "chunkcount", "tiles", "maxsamplesperpixel", "deepimagestate",
		"*compressionlevel", "acesimagecontainerflag", "textureformat", "wrapmodes", "preview", "thumbnail*",
		"oiio:*", "openexr:*", "nuke/node_hash", "hash", "imagehash", "pixelhash", "*sha-1", "*sha1", "*sha256", "*md5", "*checksum",
	},
	toPrimaries: {"adoptedneutral", "colorinteropid"},
	toView:      {"screenwindowcenter", "screenwindowwidth", "worldtondc", "envmap"},
	toPlaces: {
		"originaldatawindow", "ascframingdecisionlist",
		"exif:pixelxdimension", "exif:pixelydimension", "exif:subjectarea", "exif:subjectlocation",
	},
	toChannels: {
		"name", "view", "multiview", "idmanifest", "cryptomatte/*", "blendermultichannel", "nuke/full_layer_names",
	},
}

// public lists the attributes that tell nothing of a place, a camera or an owner. Any other may, since
// writers put paths and the names of users and hosts under names of their own.
var public = names{
	"framespersecond", "timecode", "keycode", "capturerate", "imagecounter", "frame",
	"xdensity", "whiteluminance", "adoptedneutral", "colorinteropid", "renderingtransform", "lookmodtransform",
	"screenwindowcenter", "screenwindowwidth", "envmap", "originaldatawindow",
}

func bondOf(name string, a attribute) bond {
	// Cryptomatte's own entries come first: one is called hash, and names a function.
	for _, b := range []bond{toChannels, toView, toPlaces, toPrimaries, toPixels} {
		if bonds[b].match(name) {
			return b
		}
	}
	// Converters copy a photo's thumbnail under names of their own, or inside its XMP.
	if a.kind == "preview" || metadata.HoldsPicture(a.value) {
		return toPixels
	}
	return toNothing
}

// wantedBy returns a copy with the attributes that a request keeps.
func (a attributes) wantedBy(q Request) attributes {
	kept := attributes{}
	for name, value := range a {
		var wanted bool
		switch bondOf(name, value) {
		case toPixels:
		case toChannels:
			wanted = q.KeepChannels
		default:
			wanted = q.KeepAttributes || public.match(name)
		}
		if wanted {
			kept[name] = value
		}
	}
	return kept
}

// without returns a copy that lacks the attributes with some bonds.
func (a attributes) without(broken []bond) attributes {
	kept := attributes{}
	maps.Copy(kept, a)
	maps.DeleteFunc(kept, func(name string, value attribute) bool { return slices.Contains(broken, bondOf(name, value)) })
	return kept
}
