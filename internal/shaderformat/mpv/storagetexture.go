package mpv

import (
	"encoding/binary"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// A storage texture is words of the storage buffer, which overloads of imageLoad, imageStore and imageSize reach. So
// it works in every format on every device. Each texel has whole words, since its neighbours are written at the same time.

// A texelLayout is how a storage texture lies in its words.
type texelLayout struct {
	size     image.Point
	channels int
	packing  packing
}

// A packing puts channels into a word, by the functions of GLSL that it names.
type packing struct {
	perWord      int
	pack, unpack string
}

var (
	asBytes  = packing{4, "packUnorm4x8", "unpackUnorm4x8"}
	asShorts = packing{2, "packUnorm2x16", "unpackUnorm2x16"}
	asHalves = packing{2, "packHalf2x16", "unpackHalf2x16"}
	asFloats = packing{1, "floatBitsToUint", "uintBitsToFloat"}
)

// words is those of one texel.
func (l texelLayout) words() int { return (l.channels + l.packing.perWord - 1) / l.packing.perWord }

func (f *File) addStorageTexture(t texture, s sample, text string) error {
	r := region{name: t.name, lasts: true, texels: texelLayout{t.size, t.channels, s.packing}}
	texels, stride, width := t.size.X*t.size.Y, 4*r.texels.words(), 4/s.packing.perWord
	if texels > maxStorage/stride {
		return errTooMuchStorage
	}
	r.bytes = texels * stride
	data, err := readHex(text, texels*t.channels*s.bytes, true)
	if err != nil {
		return err
	} else if data != nil {
		r.data = make([]byte, r.bytes)
	}
	for i := range len(data) / s.bytes {
		to, from := r.data[i/t.channels*stride+i%t.channels*width:], data[i*s.bytes:]
		if s.bytes == width {
			copy(to, from[:width])
		} else {
			binary.LittleEndian.PutUint16(to, float16.Fromfloat32(s.read(from)).Bits())
		}
	}
	return f.addRegion(r)
}

// imageOverloads replaces the prelude's macros, which know only the result.
const imageOverloads = `#undef imageStore
#undef imageSize
struct vkfxResult { bool vkfxunused; };
void vkfximageStore(vkfxResult vkfximage, ivec2 vkfxp, vec4 vkfxc) { vkfx_store(vkfxp, vkfxc); }
ivec2 vkfximageSize(vkfxResult vkfximage) { return vkfx_gridSize(); }
#define out_image vkfxResult(false)
#define imageLoad vkfximageLoad
#define imageStore vkfximageStore
#define imageSize vkfximageSize
`

// storageTextureText declares the texture $NAME, whose number is @. Outside it, a load gives 0 and a store is dropped.
const storageTextureText = `struct vkfxTexture@ { bool vkfxunused; }; const vkfxTexture@ $NAME = vkfxTexture@(false);
ivec2 vkfximageSize(vkfxTexture@ vkfximage) { return ivec2($WIDTH, $HEIGHT); }
vec4 vkfximageLoad(vkfxTexture@ vkfximage, ivec2 vkfxp) {
    if (any(greaterThanEqual(uvec2(vkfxp), uvec2($WIDTH, $HEIGHT)))) return vec4(0);
    int vkfxi = (vkfxp.y * $WIDTH + vkfxp.x) * $WORDS;
    vec4 vkfxc = vec4(0);
    $LOADS
    return mix(vec4(0, 0, 0, 1), vkfxc, lessThan(ivec4(0, 1, 2, 3), ivec4($CHANNELS)));
}
void vkfximageStore(vkfxTexture@ vkfximage, ivec2 vkfxp, vec4 vkfxc) {
    if (any(greaterThanEqual(uvec2(vkfxp), uvec2($WIDTH, $HEIGHT)))) return;
    int vkfxi = (vkfxp.y * $WIDTH + vkfxp.x) * $WORDS;
    $STORES
}
`

// declaration is the GLSL of a texture, whose words are the array of that number.
func (l texelLayout) declaration(name string, number int) string {
	var loads, stores strings.Builder
	for i := range l.words() {
		channels := "vkfxc." + "rgba"[i*l.packing.perWord:][:l.packing.perWord]
		word := fmt.Sprintf("vkfxwords%d[vkfxi + %d]", number, i)
		fmt.Fprintf(&loads, "%s = %s(%s); ", channels, l.packing.unpack, word)
		fmt.Fprintf(&stores, "%s = %s(%s); ", word, l.packing.pack, channels)
	}
	return strings.NewReplacer("@", strconv.Itoa(number), "$NAME", name, "$LOADS", loads.String(), "$STORES", stores.String(),
		"$WIDTH", strconv.Itoa(l.size.X), "$HEIGHT", strconv.Itoa(l.size.Y),
		"$WORDS", strconv.Itoa(l.words()), "$CHANNELS", strconv.Itoa(l.channels)).Replace(storageTextureText)
}
