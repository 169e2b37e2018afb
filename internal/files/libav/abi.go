package libav

import "unsafe"

// A field is the offset of a member of type T in a C struct.
type field[T any] uintptr

// of returns the member of a struct.
func (f field[T]) of(p unsafe.Pointer) *T { return (*T)(unsafe.Add(p, f)) }

// A rational is an AVRational.
type rational struct{ num, den int32 }

// A queueFamily is an AVVulkanDeviceQueueFamily.
type queueFamily struct{ index, _, flags, _ uint32 }

// An abi is what moves between FFmpeg's major versions. The tags name its members and constants in C. TestABI fills the
// table of each version from its headers with gcc, and checks the size of each member.
type abi struct {
	codecMajor  int32 `c:"LIBAVCODEC_VERSION_MAJOR"`
	formatMajor int32 `c:"LIBAVFORMAT_VERSION_MAJOR"`
	utilMajor   int32 `c:"LIBAVUTIL_VERSION_MAJOR"`

	vulkanDevice  int32 `c:"AV_HWDEVICE_TYPE_VULKAN"`
	vulkanFormat  int32 `c:"AV_PIX_FMT_VULKAN"`
	discardAll    int32 `c:"AVDISCARD_ALL"`
	seekBackward  int32 `c:"AVSEEK_FLAG_BACKWARD"`
	keyPacket     int32 `c:"AV_PKT_FLAG_KEY"`
	interlaced    int32 `c:"AV_FRAME_FLAG_INTERLACED"`
	topFieldFirst int32 `c:"AV_FRAME_FLAG_TOP_FIELD_FIRST"`
	cropUnaligned int32 `c:"AV_FRAME_CROP_UNALIGNED"`
	searchPrivate int32 `c:"AV_OPT_SEARCH_CHILDREN"`
	videoEncoding int32 `c:"AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_ENCODING_PARAM"`
	logError      int32 `c:"AV_LOG_ERROR"`
	endOfFile     int32 `c:"AVERROR_EOF"`
	invalidData   int32 `c:"AVERROR_INVALIDDATA"`
	invalidValue  int32 `c:"AVERROR(EINVAL)"`
	accessBytes   int32 `c:"sizeof(((AVVkFrame *)0)->access)"`

	bufferData field[unsafe.Pointer] `c:"AVBufferRef.data"`

	fileStreams     field[*unsafe.Pointer] `c:"AVFormatContext.streams"`
	fileStreamCount field[uint32]          `c:"AVFormatContext.nb_streams"`
	streamCodec     field[unsafe.Pointer]  `c:"AVStream.codecpar"`
	streamDiscard   field[int32]           `c:"AVStream.discard"`
	streamTimeBase  field[rational]        `c:"AVStream.time_base"`

	configDevice       field[int32]          `c:"AVCodecHWConfig.device_type"`
	codecDevice        field[unsafe.Pointer] `c:"AVCodecContext.hw_device_ctx"`
	codecPool          field[unsafe.Pointer] `c:"AVCodecContext.hw_frames_ctx"`
	codecPacketBase    field[rational]       `c:"AVCodecContext.pkt_timebase"`
	codecTimeBase      field[rational]       `c:"AVCodecContext.time_base"`
	codecRate          field[rational]       `c:"AVCodecContext.framerate"`
	codecAspect        field[rational]       `c:"AVCodecContext.sample_aspect_ratio"`
	codecWidth         field[int32]          `c:"AVCodecContext.width"`
	codecHeight        field[int32]          `c:"AVCodecContext.height"`
	codecCodedWidth    field[int32]          `c:"AVCodecContext.coded_width"`
	codecCodedHeight   field[int32]          `c:"AVCodecContext.coded_height"`
	codecFormat        field[int32]          `c:"AVCodecContext.pix_fmt"`
	codecTag           field[[4]byte]        `c:"AVCodecContext.codec_tag"`
	codecRange         field[int32]          `c:"AVCodecContext.color_range"`
	codecMatrix        field[int32]          `c:"AVCodecContext.colorspace"`
	codecPrimaries     field[int32]          `c:"AVCodecContext.color_primaries"`
	codecTransfer      field[int32]          `c:"AVCodecContext.color_trc"`
	codecSiting        field[int32]          `c:"AVCodecContext.chroma_sample_location"`
	codecExtradata     field[*byte]          `c:"AVCodecContext.extradata"`
	codecExtradataSize field[int32]          `c:"AVCodecContext.extradata_size"`

	packetData   field[*byte] `c:"AVPacket.data"`
	packetSize   field[int32] `c:"AVPacket.size"`
	packetTime   field[int64] `c:"AVPacket.pts"`
	packetStream field[int32] `c:"AVPacket.stream_index"`
	packetFlags  field[int32] `c:"AVPacket.flags"`

	frameData          field[[8]unsafe.Pointer] `c:"AVFrame.data"`
	frameStrides       field[[8]int32]          `c:"AVFrame.linesize"`
	frameWidth         field[int32]             `c:"AVFrame.width"`
	frameHeight        field[int32]             `c:"AVFrame.height"`
	frameFormat        field[int32]             `c:"AVFrame.format"`
	frameFlags         field[int32]             `c:"AVFrame.flags"`
	frameTime          field[int64]             `c:"AVFrame.pts"`
	frameBestTime      field[int64]             `c:"AVFrame.best_effort_timestamp"`
	frameAspect        field[rational]          `c:"AVFrame.sample_aspect_ratio"`
	frameRange         field[int32]             `c:"AVFrame.color_range"`
	frameMatrix        field[int32]             `c:"AVFrame.colorspace"`
	framePrimaries     field[int32]             `c:"AVFrame.color_primaries"`
	frameTransfer      field[int32]             `c:"AVFrame.color_trc"`
	frameSiting        field[int32]             `c:"AVFrame.chroma_location"`
	frameCropLeft      field[int]               `c:"AVFrame.crop_left"`
	frameCropTop       field[int]               `c:"AVFrame.crop_top"`
	framePool          field[unsafe.Pointer]    `c:"AVFrame.hw_frames_ctx"`
	frameSideData      field[*unsafe.Pointer]   `c:"AVFrame.side_data"`
	frameSideDataCount field[int32]             `c:"AVFrame.nb_side_data"`
	sideDataType       field[int32]             `c:"AVFrameSideData.type"`

	deviceVulkan         field[unsafe.Pointer]  `c:"AVHWDeviceContext.hwctx"`
	deviceGetProcAddr    field[uintptr]         `c:"AVVulkanDeviceContext.get_proc_addr"`
	deviceInstance       field[uintptr]         `c:"AVVulkanDeviceContext.inst"`
	devicePhysical       field[uintptr]         `c:"AVVulkanDeviceContext.phys_dev"`
	deviceLogical        field[uintptr]         `c:"AVVulkanDeviceContext.act_dev"`
	deviceExtensions     field[**byte]          `c:"AVVulkanDeviceContext.enabled_dev_extensions"`
	deviceExtensionCount field[int32]           `c:"AVVulkanDeviceContext.nb_enabled_dev_extensions"`
	deviceFamilies       field[[64]queueFamily] `c:"AVVulkanDeviceContext.qf"`
	deviceFamilyCount    field[int32]           `c:"AVVulkanDeviceContext.nb_qf"`
	deviceLockQueue      field[uintptr]         `c:"AVVulkanDeviceContext.lock_queue"`
	deviceUnlockQueue    field[uintptr]         `c:"AVVulkanDeviceContext.unlock_queue"`

	poolVulkan       field[unsafe.Pointer] `c:"AVHWFramesContext.hwctx"`
	poolFormat       field[int32]          `c:"AVHWFramesContext.format"`
	poolSamples      field[int32]          `c:"AVHWFramesContext.sw_format"`
	poolWidth        field[int32]          `c:"AVHWFramesContext.width"`
	poolHeight       field[int32]          `c:"AVHWFramesContext.height"`
	poolUsage        field[uint32]         `c:"AVVulkanFramesContext.usage"`
	poolImageFormats field[[8]int32]       `c:"AVVulkanFramesContext.format"`
	poolLockFrame    field[uintptr]        `c:"AVVulkanFramesContext.lock_frame"`
	poolUnlockFrame  field[uintptr]        `c:"AVVulkanFramesContext.unlock_frame"`

	imageHandles    field[[8]uintptr] `c:"AVVkFrame.img"`
	imageAccess     field[byte]       `c:"AVVkFrame.access"` // the first of accessBytes
	imageLayouts    field[[8]int32]   `c:"AVVkFrame.layout"`
	imageSemaphores field[[8]uintptr] `c:"AVVkFrame.sem"`
	imageValues     field[[8]uint64]  `c:"AVVkFrame.sem_value"`
}

// abis are those of the versions that vkfx knows, the newest first.
var abis = []*abi{&abi63, &abi62}
