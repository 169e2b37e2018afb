package exr

import (
	"maps"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

// dependency is what an attribute describes. The attribute is dropped when that changes.
type dependency uint8

const (
	onNothing   dependency = iota // the shot, or the user's own
	onPixels                      // their values, or how they were stored
	onPrimaries                   // the colour space
	onView                        // what the picture shows, at any size
	onPositions                   // where things are, in pixels
	onChannels                    // what the parts and channels are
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

var dependents = map[dependency]names{
	onPixels: {
		"channels", "compression", "datawindow", "displaywindow", "lineorder", "pixelaspectratio", "chromaticities",
		"type", "version", "chunkcount", "tiles", "maxsamplesperpixel", "deepimagestate",
		"*compressionlevel", "acesimagecontainerflag", "textureformat", "wrapmodes", "preview", "thumbnail*",
		"oiio:*", "openexr:*", "nuke/node_hash",
		"hash", "imagehash", "pixelhash", "*sha-1", "*sha1", "*sha256", "*md5", "*checksum",
	},
	onPrimaries: {"adoptedneutral", "colorinteropid"},
	onView:      {"screenwindowcenter", "screenwindowwidth", "worldtondc", "envmap"},
	onPositions: {
		"originaldatawindow", "ascframingdecisionlist",
		"exif:pixelxdimension", "exif:pixelydimension", "exif:subjectarea", "exif:subjectlocation",
	},
	onChannels: {
		"name", "view", "multiview", "idmanifest", "cryptomatte/*", "blendermultichannel", "nuke/full_layer_names",
	},
}

// public lists the attributes that reveal nothing about a place, a camera or an owner. Any other may, since
// writers put paths and the names of users and hosts under names of their own.
var public = names{
	"framespersecond", "timecode", "keycode", "capturerate", "imagecounter", "frame",
	"xdensity", "whiteluminance", "adoptedneutral", "colorinteropid", "renderingtransform", "lookmodtransform",
	"screenwindowcenter", "screenwindowwidth", "envmap", "originaldatawindow",
}

func dependencyOf(name string, a attribute) dependency {
	// Cryptomatte's own entries come first: one is called hash, and names a function.
	for _, b := range []dependency{onChannels, onView, onPositions, onPrimaries, onPixels} {
		if dependents[b].match(name) {
			return b
		}
	}
	// Converters copy a photo's thumbnail under names of their own, or inside its XMP.
	if a.kind == "preview" || metadata.HoldsPicture(a.value) {
		return onPixels
	}
	return onNothing
}

// wantedBy returns a copy with the attributes that a request keeps.
func (a attributes) wantedBy(q codec.Request) attributes {
	kept := attributes{}
	for name, value := range a {
		var wanted bool
		switch dependencyOf(name, value) {
		case onPixels:
		case onChannels:
			wanted = q.KeepChannels
		default:
			wanted = q.KeepMetadata || public.match(name)
		}
		if wanted {
			kept[name] = value
		}
	}
	return kept
}

// without returns a copy that lacks the attributes whose dependencies have changed.
func (a attributes) without(changed []dependency) attributes {
	kept := maps.Clone(a)
	maps.DeleteFunc(kept, func(name string, a attribute) bool { return slices.Contains(changed, dependencyOf(name, a)) })
	return kept
}
