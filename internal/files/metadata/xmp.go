package metadata

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
)

const (
	nsTIFF      = "http://ns.adobe.com/tiff/1.0/"
	nsEXIF      = "http://ns.adobe.com/exif/1.0/"
	nsPhotoshop = "http://ns.adobe.com/photoshop/1.0/"
	nsPanorama  = "http://ns.google.com/photos/1.0/panorama/"
)

// staleNamespaces are prefixes of those that hold or point to other versions of
// the old pixels, or to positions in them.
var staleNamespaces = []string{
	"http://ns.adobe.com/xap/1.0/g/img/", // thumbnails
	"http://ns.adobe.com/xmp/note/",      // the link to extended XMP
	"http://ns.adobe.com/hdr-gain-map/",
	"http://ns.apple.com/HDRGainMap/",
	"http://ns.apple.com/HDRToneMap/",
	"http://ns.apple.com/pixeldatainfo/",
	"http://ns.apple.com/depthData/",
	"http://ns.apple.com/depthBlurEffect/",
	"http://ns.apple.com/portrait",
	"http://ns.apple.com/semanticSegmentationMatte/",
	"http://ns.apple.com/faceinfo/",
	"http://ns.google.com/photos/1.0/camera/", // motion photos
	"http://ns.google.com/photos/1.0/container/",
	"http://ns.google.com/photos/1.0/depthmap/",
	"http://ns.google.com/photos/1.0/focus/",
	"http://ns.google.com/photos/1.0/image/",
	"http://ns.google.com/photos/dd/", // dynamic depth
	"http://www.metadataworkinggroup.com/schemas/regions/",
	"http://ns.microsoft.com/photo/1.2/", // regions
}

// staleProperties are by namespace.
var staleProperties = map[string][]string{
	nsTIFF: {
		"BitsPerSample", "Compression", "PhotometricInterpretation", "SamplesPerPixel", "PlanarConfiguration",
		"YCbCrSubSampling", "YCbCrPositioning", "YCbCrCoefficients", "ReferenceBlackWhite", "TransferFunction",
		"WhitePoint", "PrimaryChromaticities", "XResolution", "YResolution", "ResolutionUnit", "NativeDigest",
	},
	nsEXIF: {
		"CompressedBitsPerPixel", "Gamma", "SubjectArea", "SubjectLocation", "MakerNote", "NativeDigest",
		"FocalPlaneXResolution", "FocalPlaneYResolution", "FocalPlaneResolutionUnit",
	},
	nsPhotoshop:                                   {"ColorMode", "ICCProfile"},
	"http://cipa.jp/exif/1.0/":                    {"Gamma", "InteroperabilityIndex"},
	"http://ns.adobe.com/xap/1.0/":                {"Thumbnails", "PageInfo"},
	"http://purl.org/dc/elements/1.1/":            {"format"},
	"http://iptc.org/std/Iptc4xmpExt/2008-02-29/": {"ImageRegion"},
}

func rewriteXMP(packet []byte, o Output) ([]byte, error) {
	packet = bytes.TrimRight(packet, "\x00")
	width, height := strconv.Itoa(o.Size.X), strconv.Itoa(o.Size.Y)
	updated := map[xml.Name]string{
		{Space: nsTIFF, Local: "Orientation"}:     "1",
		{Space: nsTIFF, Local: "ImageWidth"}:      width,
		{Space: nsTIFF, Local: "ImageLength"}:     height,
		{Space: nsTIFF, Local: "ImageHeight"}:     height,
		{Space: nsEXIF, Local: "PixelXDimension"}: width,
		{Space: nsEXIF, Local: "PixelYDimension"}: height,
		{Space: nsEXIF, Local: "ColorSpace"}:      strconv.Itoa(o.colorSpace()),
	}
	// A panorama's geometry is in pixels, so it holds only at the size that it names.
	panorama := map[string]string{"CroppedAreaImageWidthPixels": width, "CroppedAreaImageHeightPixels": height}
	resized := false
	packet, err := editXML(packet, func(name xml.Name, value string) (string, bool) {
		if size, ok := panorama[name.Local]; ok && name.Space == nsPanorama && strings.TrimSpace(value) != size {
			resized = true
		}
		if value, ok := updated[name]; ok {
			return value, true
		}
		return value, !isStale(name) && !isEncodedPicture(value)
	})
	if err != nil || !resized {
		return packet, err
	}
	return editXML(packet, func(name xml.Name, value string) (string, bool) { return value, name.Space != nsPanorama })
}

func isStale(name xml.Name) bool {
	return slices.Contains(staleProperties[name.Space], name.Local) ||
		slices.ContainsFunc(staleNamespaces, func(start string) bool { return strings.HasPrefix(name.Space, start) })
}

// isEncodedPicture knows how a JPEG and a PNG start in base 64.
func isEncodedPicture(value string) bool {
	value = strings.TrimPrefix(strings.TrimSpace(value), "base64:")
	starts := func(prefix string) bool { return strings.HasPrefix(value, prefix) }
	return starts("/9j/") || starts("iVBORw0KGgo") || starts("data:image/")
}
