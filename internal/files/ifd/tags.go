package ifd

// Tag is the number of a field.
type Tag uint16

// Tags of TIFF 6.0, its supplements and EXIF, by the names that they have there.
const (
	ImageWidth                Tag = 256
	ImageLength               Tag = 257
	BitsPerSample             Tag = 258
	Compression               Tag = 259
	PhotometricInterpretation Tag = 262
	FillOrder                 Tag = 266
	StripOffsets              Tag = 273
	Orientation               Tag = 274
	SamplesPerPixel           Tag = 277
	RowsPerStrip              Tag = 278
	StripByteCounts           Tag = 279
	XResolution               Tag = 282
	YResolution               Tag = 283
	PlanarConfiguration       Tag = 284
	T4Options                 Tag = 292
	ResolutionUnit            Tag = 296
	Predictor                 Tag = 317
	ColorMap                  Tag = 320
	TileWidth                 Tag = 322
	TileLength                Tag = 323
	TileOffsets               Tag = 324
	TileByteCounts            Tag = 325
	InkSet                    Tag = 332
	ExtraSamples              Tag = 338
	SampleFormat              Tag = 339
	JPEGTables                Tag = 347
	YCbCrPositioning          Tag = 531
	XMP                       Tag = 700
	ExifIFD                   Tag = 34665
	ICCProfile                Tag = 34675
	GPSIFD                    Tag = 34853
	ColorSpace                Tag = 40961
	PixelXDimension           Tag = 40962
	PixelYDimension           Tag = 40963
	InteroperabilityIFD       Tag = 40965
	FocalPlaneXResolution     Tag = 41486
	FocalPlaneYResolution     Tag = 41487
	FocalPlaneResolutionUnit  Tag = 41488
)
