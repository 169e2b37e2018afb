/* vkfx: post-processing on Vulkan compute shaders, for C, C++ and whatever can call them.
 *
 * A CHAIN is effects with their parameters. A PROGRAM runs a chain on a DEVICE: either on
 * frames in memory, or by recording into your command buffer, on your own IMAGES.
 *
 *     vkfx_device *device;
 *     vkfx_chain *chain;
 *     vkfx_program *program;
 *     vkfx_frame in = VKFX_INIT(vkfx_frame), out;
 *     in.width = width, in.height = height, in.planes[0] = rgba;
 *     out = in, out.planes[0] = result;
 *
 *     if (vkfx_device_open(NULL, &device) || vkfx_chain_parse("bloom,vignette=0.4", &chain) ||
 *         vkfx_program_create(device, chain, NULL, &program) || vkfx_program_run(program, &out, &in, 1))
 *         puts(vkfx_last_error());
 *
 * Build with `pkg-config --cflags --libs vkfx`. This header is C99 and C++11. It needs no
 * vulkan.h, and may come before or after it.
 *
 * ERRORS. A call returns VKFX_OK or a code, and then vkfx_last_error() says why. A call that fails
 * has changed nothing, and leaves NULL in a handle that it was to make. A handle that is null,
 * destroyed or of another kind is an error, since handles are numbers and are never reused.
 *
 * STRUCTS start with their size, so that later versions can add to them. Begin each, also one that
 * vkfx is to fill, with VKFX_INIT: zero is every member's default. vkfx copies what it is given,
 * strings too. Text is UTF-8, and names are in lower case.
 *
 * THREADS. Any thread may call anything, and calls on one program take turns. Destroying a handle
 * must not overlap another call that uses it, or uses what was made from it.
 *
 * THE PROCESS. The library holds a Go runtime, which starts a few threads. It cannot be unloaded,
 * nor used in a child after fork(). Install your signal handlers with SA_ONSTACK, or they may crash
 * on those threads. Call it from a thread's own stack: from a fiber's, calls are many times slower.
 *
 * Whatever this header declares keeps working in every later release.
 */
#ifndef VKFX_H
#define VKFX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#define VKFX_INIT(type) ([] { type zeroed{}; zeroed.size = sizeof zeroed; return zeroed; }())
#else
#define VKFX_INIT(type) ((type){.size = sizeof(type)})
#endif

/* ---- Versions and errors ---------------------------------------------------------------- */

/* It rises whenever something is added here. */
#define VKFX_API_VERSION 2

/* The library's VKFX_API_VERSION, which must be at least that of the functions that you call. */
uint32_t vkfx_api_version(void);

/* The name of the release, for people. */
const char *vkfx_version(void);

typedef int32_t vkfx_result;
enum {
    VKFX_OK = 0,
    VKFX_ERROR_FAILED = 1,        /* any other failure, such as images that do not suit the chain */
    VKFX_ERROR_HANDLE = 2,        /* null, destroyed, or of another kind */
    VKFX_ERROR_ARGUMENT = 3,      /* a null pointer, a wrong size, an unknown constant or index */
    VKFX_ERROR_CHAIN = 4,         /* a chain, a preset or a parameter is wrong */
    VKFX_ERROR_FILE = 5,          /* one cannot be read */
    VKFX_ERROR_MISSING_INPUT = 6, /* the chain reads one that it was not given */
    VKFX_ERROR_NO_DEVICE = 7,     /* or no Vulkan loader */
    VKFX_ERROR_UNSUPPORTED = 8,   /* by this device, or this version of the library */
    VKFX_ERROR_OUT_OF_MEMORY = 9,
    VKFX_ERROR_DEVICE_LOST = 10,  /* destroy the device, and open another */
    VKFX_ERROR_VALIDATION = 11,   /* under vkfx_device_params.validate */
    VKFX_ERROR_NOT_READY = 12,    /* under vkfx_program_params.background: try again next frame */
    VKFX_ERROR_INTERNAL = 13      /* a fault in vkfx; please report it */
};

/* One line on this thread's last failure. It is never NULL, and lasts until the next. */
const char *vkfx_last_error(void);

/* ---- Devices ---------------------------------------------------------------------------- */

typedef struct vkfx_device vkfx_device;

typedef int32_t vkfx_log_level;
enum { VKFX_LOG_DEBUG = 0, VKFX_LOG_INFO = 1, VKFX_LOG_WARNING = 2, VKFX_LOG_ERROR = 3 };

/* It may be called from any thread until its device is destroyed, and must not call vkfx. */
typedef void (*vkfx_log_callback)(void *user, vkfx_log_level level, const char *message);

typedef struct vkfx_device_params {
    size_t size;
    vkfx_log_callback log; /* vkfx prints nothing itself */
    void *user;
    const char *cache_folder; /* for pipelines; NULL means vkfx in the user's cache folder */

    /* Only for vkfx_device_open: */
    const char *name;  /* an index or part of a name; NULL takes the best GPU */
    uint32_t validate; /* run under Khronos validation, and fail on any message */

    uint64_t no_disk_cache; /* keep pipelines in memory only, and leave cache_folder alone; from version 2 */
} vkfx_device_params;

/* Opens a device of vkfx's own, for frames in memory. params may be NULL. */
vkfx_result vkfx_device_open(const vkfx_device_params *params, vkfx_device **device);

/* Any function's address, as PFN_vkVoidFunction is. */
typedef void (*vkfx_function)(void);

/* Optional features of a VkDevice, by Vulkan's names. Users' shaders may need any but the last,
 * which lets vkfx store straight into a BGRA image. */
enum {
    VKFX_FEATURE_SHADER_FLOAT16 = 1,
    VKFX_FEATURE_SHADER_FLOAT64 = 2,
    VKFX_FEATURE_SHADER_INT8 = 4,
    VKFX_FEATURE_SHADER_INT16 = 8,
    VKFX_FEATURE_SHADER_INT64 = 16,
    VKFX_FEATURE_SHADER_IMAGE_GATHER_EXTENDED = 32,
    VKFX_FEATURE_STORAGE_BUFFER_8BIT_ACCESS = 64,
    VKFX_FEATURE_STORAGE_BUFFER_16BIT_ACCESS = 128,
    VKFX_FEATURE_UNIFORM_AND_STORAGE_BUFFER_8BIT_ACCESS = 256,
    VKFX_FEATURE_UNIFORM_AND_STORAGE_BUFFER_16BIT_ACCESS = 512,
    VKFX_FEATURE_SHADER_SUBGROUP_EXTENDED_TYPES = 1024,
    VKFX_FEATURE_SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT = 2048
};

/* What one buffer or one optimally tiled image needs of your allocator. Keep those two kinds
 * bufferImageGranularity apart. Mapped memory need not be coherent: its bytes and alignment cover
 * whole multiples of nonCoherentAtomSize, and vkfx flushes and invalidates it. */
typedef struct vkfx_memory_request {
    size_t size;
    uint64_t buffer;           /* a VkBuffer, or 0 */
    uint64_t image;            /* or else a VkImage */
    uint64_t bytes;            /* these three are its VkMemoryRequirements */
    uint64_t alignment;
    uint32_t memory_type_bits; /* only types that have the required flags */
    uint32_t required_flags;   /* VkMemoryPropertyFlags */
    uint32_t preferred_flags;
    uint32_t mapped;           /* it must stay mapped until it is freed */
} vkfx_memory_request;

typedef struct vkfx_allocation {
    size_t size;
    uint64_t memory;      /* a VkDeviceMemory */
    uint64_t offset;
    void *mapped;         /* the address of the byte at offset, if that was asked for */
    uintptr_t cookie;     /* yours, such as a VmaAllocation */
    uint32_t memory_type; /* its index */
    uint32_t bound;       /* you have bound it, as with vmaBindImageMemory; otherwise vkfx does */
} vkfx_allocation;

/* The first fills an allocation that vkfx has begun, and returns VK_SUCCESS. Any other VkResult fails the call that
 * needed the memory with VKFX_ERROR_OUT_OF_MEMORY. The second gets each allocation once, after its buffer or image is
 * destroyed, and at the latest in vkfx_device_destroy. Calls for one device never overlap. They may come from any
 * thread, and must not call vkfx. */
typedef int32_t (*vkfx_allocate_callback)(void *user, const vkfx_memory_request *request, vkfx_allocation *allocation);
typedef void (*vkfx_free_callback)(void *user, const vkfx_allocation *allocation);

typedef struct vkfx_host {
    size_t size;
    void *instance;        /* a VkInstance that asked for Vulkan 1.1 or later */
    void *physical_device; /* a VkPhysicalDevice */
    void *device;          /* a VkDevice; see below for its features */
    vkfx_function get_instance_proc_addr; /* NULL means that of the system's loader */
    vkfx_function get_device_proc_addr;   /* only a layer need give it */
    uint32_t queue_family;                /* that your recordings go to; it must do compute */
    uint64_t features;                    /* the VKFX_FEATURE bits that you enabled; from version 2 */

    /* With both of these, vkfx never calls vkAllocateMemory or vkMapMemory. From version 2. */
    vkfx_allocate_callback allocate_memory;
    vkfx_free_callback free_memory;
    void *memory_user;
} vkfx_host;

/* Borrows your device, for recording. vkfx never submits to it, waits on it or destroys it.
 *
 * The built-in effects need no feature or extension. To run users' shaders, enable robustBufferAccess and
 * robustImageAccess (VK_EXT_image_robustness, or Vulkan 1.3), so that one which indexes out of bounds
 * cannot damage other resources. vkfx_device_open does so for its own device. A shader that needs an
 * optional feature which is not in features fails with VKFX_ERROR_UNSUPPORTED. Subgroup operations need no bit. */
vkfx_result vkfx_device_import(const vkfx_host *host, const vkfx_device_params *params, vkfx_device **device);

typedef struct vkfx_device_info {
    size_t size;
    char name[256];
    char driver[256];
    uint32_t largest_side; /* of an image */
    uint32_t is_software;
} vkfx_device_info;

vkfx_result vkfx_device_describe(vkfx_device *device, vkfx_device_info *info);

/* The Vulkan memory that vkfx holds on a device, for all of its programs. */
typedef struct vkfx_memory_usage {
    size_t size;
    uint64_t used;        /* bytes, in images and buffers */
    uint64_t reserved;    /* bytes from the driver or from your allocator, including those that are used */
    uint64_t allocations; /* that they came in */
} vkfx_memory_usage;

/* From version 2. */
vkfx_result vkfx_device_memory(vkfx_device *device, vkfx_memory_usage *usage);

/* Also destroys its programs and images. Wait for your queue first, and destroy your VkDevice after. */
vkfx_result vkfx_device_destroy(vkfx_device *device);

/* ---- Chains ----------------------------------------------------------------------------- */

typedef struct vkfx_chain vkfx_chain;

/* From text such as "gaussian=4,edge=only=1:color=#203040", as `vkfx apply -e` takes. Tables and
 * shaders that it names are read now. GLSL needs glslangValidator, and SPIR-V nothing. */
vkfx_result vkfx_chain_parse(const char *text, vkfx_chain **chain);

/* From a file of such text. Paths in it start from its folder. */
vkfx_result vkfx_chain_read(const char *path, vkfx_chain **chain);

/* From a preset's TOML. Paths in it start from folder, or if that is NULL from the current one. */
vkfx_result vkfx_preset_parse(const char *text, const char *folder, vkfx_chain **chain);

/* From a preset's file, or the name of a built-in one. */
vkfx_result vkfx_preset_read(const char *name, vkfx_chain **chain);

/* A table, a shader or a shader's include, in memory. */
typedef struct vkfx_file {
    size_t size;
    const char *name; /* as the text names it, such as "looks/warm.cube" */
    const void *data;
    size_t bytes;
} vkfx_file;

/* As vkfx_chain_parse and vkfx_preset_parse, for text that names only these files, which are needed only during
 * the call. Nothing is looked for on the disk. From version 2. */
vkfx_result vkfx_chain_parse_with(const char *text, const vkfx_file *files, size_t count, vkfx_chain **chain);
vkfx_result vkfx_preset_parse_with(const char *text, const vkfx_file *files, size_t count, vkfx_chain **chain);

/* The name of a built-in preset, or NULL past the last. */
const char *vkfx_preset_name(size_t index);

/* Programs that run the chain go on with it as it stands. */
vkfx_result vkfx_chain_destroy(vkfx_chain *chain);

/* A chain's effects are counted from 0, through all of a preset's passes. */
vkfx_result vkfx_chain_count(vkfx_chain *chain, size_t *count);

/* Finds the first effect of a name. */
vkfx_result vkfx_chain_find(vkfx_chain *chain, const char *name, size_t *effect);

/* Gives a parameter numbers, from the next frame of every program that runs the chain. It parses
 * and allocates nothing. A vector is three, a colour is sRGB and alpha from 0 to 1, a switch is
 * 0 or 1, and a choice is its index. Any keyframes of the parameter are dropped. A rule across
 * parameters, such as that low is not above high, is checked by the next frame. */
vkfx_result vkfx_chain_set(vkfx_chain *chain, size_t effect, const char *parameter, const double *values, size_t count);

/* Gives a parameter text as in a chain, which may hold keyframes. "" gives it its default. */
vkfx_result vkfx_chain_set_text(vkfx_chain *chain, size_t effect, const char *parameter, const char *text);

/* Gives a chain the look that lies a weight of 0 to 1 of the way between two others. All three have the same
 * effects, and no keyframes. The chain may be `from`, to lay several looks over a base in turn. Numbers, colours
 * and curves are interpolated, and choices and files come from the nearer look. It allocates nothing. From version 2. */
vkfx_result vkfx_chain_mix(vkfx_chain *chain, vkfx_chain *from, vkfx_chain *to, double weight);

/* ---- Effects and parameters, for your own user interface -------------------------------- */

/* The pointers in these two structs last as long as the process. */

typedef struct vkfx_effect_info {
    size_t size;
    const char *name;
    const char *summary;
    const char *example; /* as chain text */
    size_t parameter_count;
} vkfx_effect_info;

typedef int32_t vkfx_kind;
enum {
    VKFX_KIND_NUMBER = 0,
    VKFX_KIND_INTEGER = 1, /* from 0 to 1, it is a switch */
    VKFX_KIND_VECTOR = 2,
    VKFX_KIND_COLOR = 3,
    VKFX_KIND_CHOICE = 4,
    VKFX_KIND_TEXT = 5,   /* a file or an input, by name */
    VKFX_KIND_NUMBERS = 6 /* such as a rectangle or a curve */
};

typedef struct vkfx_parameter_info {
    size_t size;
    const char *name;
    const char *help;
    const char *default_text;   /* as in a chain, or the rule that gives it */
    const char *const *choices; /* ends with NULL */
    double minimum;             /* of each number */
    double maximum;
    size_t count;      /* of values; 0 for a name, a rule or keyframes */
    double values[32]; /* its present ones, as vkfx_chain_set takes them */
    char text[1024];   /* what it was given, as in a chain and cut to fit, or "" */
    vkfx_kind kind;
} vkfx_parameter_info;

/* Every effect that a chain can name. */
size_t vkfx_catalog_count(void);
vkfx_result vkfx_catalog_effect(size_t effect, vkfx_effect_info *info);
vkfx_result vkfx_catalog_parameter(size_t effect, size_t parameter, vkfx_parameter_info *info);

/* The effects of one chain, with their values and with a shader's own parameters. */
vkfx_result vkfx_chain_effect(vkfx_chain *chain, size_t effect, vkfx_effect_info *info);
vkfx_result vkfx_chain_parameter(vkfx_chain *chain, size_t effect, size_t parameter, vkfx_parameter_info *info);

/* ---- Programs --------------------------------------------------------------------------- */

typedef struct vkfx_program vkfx_program;

typedef struct vkfx_program_params {
    size_t size;
    uint32_t slots;      /* the frames that you keep in flight, to 64; 0 runs frames in memory */
    uint32_t linear;     /* work in linear light, whatever the input */
    uint32_t timing;     /* time each dispatch */
    uint32_t background; /* never wait for a pipeline in vkfx_program_record: go on with the last
                            chain meanwhile, or if there is none, return VKFX_ERROR_NOT_READY */
} vkfx_program_params;

/* params may be NULL. A program follows its inputs' sizes and formats as they change. */
vkfx_result vkfx_program_create(vkfx_device *device, vkfx_chain *chain, const vkfx_program_params *params, vkfx_program **program);

/* Its recordings must have finished. Also destroys its views. */
vkfx_result vkfx_program_destroy(vkfx_program *program);

/* Runs another chain from the next frame on. The histories of effects that both have are kept. */
vkfx_result vkfx_program_set_chain(vkfx_program *program, vkfx_chain *chain);

/* Returns the program for one eye or one player, from 0 to 63, which has its own histories, clock
 * and slots, and shares the chain. Resetting the parent, or setting its clock, reaches them all. */
vkfx_result vkfx_program_view(vkfx_program *program, uint32_t index, vkfx_program **view);

/* Returns the view for pictures that have nothing to do with each other. Each of its frames runs as a new
 * program's first would, and the program's own history and clock are left alone. From version 2. */
vkfx_result vkfx_program_unrelated(vkfx_program *program, vkfx_program **view);

/* Forgets every history, as at a cut. */
vkfx_result vkfx_program_reset(vkfx_program *program);

/* Sets the next frame's number, from 0, and its time, which noise, keyframes and autoexposure go by.
 * Left alone, the clock starts at 0 and goes on at 60 frames a second. */
vkfx_result vkfx_program_set_clock(vkfx_program *program, int64_t frame, double seconds);

/* Gives the x and y, in pixels with y down, from its centre at which each pixel of the next frame
 * must show the scene for taa: add -2 * jitter / size in clip space. */
vkfx_result vkfx_program_jitter(vkfx_program *program, float jitter[2]);

/* The same for a frame that is to be drawn at some size, which a taa with a width or a height needs. It also
 * gives what to add to textures' level of detail. From version 2. */
vkfx_result vkfx_program_rendering(vkfx_program *program, uint32_t width, uint32_t height, float jitter[2],
                                   float *lod_bias);

/* Makes the input "motion" from depth, for a scene in which only the camera moves. The matrices are
 * column by column, and take the world to Vulkan's clip space in this frame and the last, with no
 * jitter. They may be perspective or orthographic. Two NULLs end that. */
vkfx_result vkfx_program_set_camera(vkfx_program *program, const float current[16], const float previous[16]);

/* Gives autoexposure's stops in the last frame known to have finished, or VKFX_ERROR_NOT_READY. */
vkfx_result vkfx_program_exposure(vkfx_program *program, double *stops);

typedef struct vkfx_timing {
    size_t size;
    double milliseconds;
    char name[120];
} vkfx_timing;

/* Gives how many dispatches the last frame known to have finished had, and fills in as many as there
 * is room for. Only the first needs its size set. It never waits, and needs the program's timing. */
vkfx_result vkfx_program_timings(vkfx_program *program, vkfx_timing *timings, size_t room, size_t *count);

/* ---- What pixels mean ------------------------------------------------------------------- */

typedef int32_t vkfx_alpha;
enum {
    VKFX_ALPHA_DEFAULT = 0, /* straight in a frame, and data in an image */
    VKFX_ALPHA_STRAIGHT = 1,
    VKFX_ALPHA_PREMULTIPLIED = 2,
    VKFX_ALPHA_DATA = 3,  /* colour is opaque, and alpha passes through; it is skin's mask */
    VKFX_ALPHA_OPAQUE = 4 /* an input's is known to be 1, and an output is laid over black */
};

typedef int32_t vkfx_transfer;
enum {
    VKFX_TRANSFER_DEFAULT = 0, /* linear for floats and _SRGB formats, and else sRGB */
    VKFX_TRANSFER_SRGB = 1,
    VKFX_TRANSFER_LINEAR = 2,
    VKFX_TRANSFER_PQ = 3,
    VKFX_TRANSFER_HLG = 4,
    VKFX_TRANSFER_SCRGB = 5
};

typedef int32_t vkfx_primaries;
enum {
    VKFX_PRIMARIES_DEFAULT = 0, /* Rec. 2020 for PQ and HLG, and else Rec. 709 */
    VKFX_PRIMARIES_REC709 = 1,
    VKFX_PRIMARIES_REC2020 = 2,
    VKFX_PRIMARIES_DISPLAY_P3 = 3,
    VKFX_PRIMARIES_ACESCG = 4,
    VKFX_PRIMARIES_ACES = 5
};

/* An input's peak_nits, to have tone curves follow each scene's measured peak, up to the most that it can be. */
#define VKFX_PEAK_AUTO(most) (-(most))

/* ---- Frames in memory ------------------------------------------------------------------- */

typedef int32_t vkfx_format;
enum {
    VKFX_FORMAT_RGBA8 = 0,
    VKFX_FORMAT_BGRA8 = 1,
    VKFX_FORMAT_RGB8 = 2,
    VKFX_FORMAT_RGBA16 = 3,
    VKFX_FORMAT_RGBA16F = 4,
    VKFX_FORMAT_RGBA32F = 5,
    VKFX_FORMAT_GRAY32F = 6, /* depth or a mask */
    VKFX_FORMAT_GRAY = 7,    /* this and the rest are YUV, with chroma sited as in H.264 */
    VKFX_FORMAT_YUV420 = 8,
    VKFX_FORMAT_YUV422 = 9,
    VKFX_FORMAT_YUV444 = 10,
    VKFX_FORMAT_NV12 = 11,
    VKFX_FORMAT_P010 = 12 /* as NV12, with 10 bits or more in the high bits of 16 */
};

typedef int32_t vkfx_matrix;
enum {
    VKFX_MATRIX_DEFAULT = 0, /* BT.601 up to 576 rows and BT.709 above; BT.2020 for PQ and HLG */
    VKFX_MATRIX_BT601 = 1,
    VKFX_MATRIX_BT709 = 2,
    VKFX_MATRIX_BT2020 = 3
};

typedef struct vkfx_frame {
    size_t size;
    /* NULL for the colour. An input may be "depth", "motion", "mask", "normal", "reactive", "overlay", or one that the
     * chain reads. An output may be a preset's named pass, or a shader's extra result. Any other is an error. */
    const char *name;
    void *planes[3];   /* rows from the top; a later plane that is NULL follows the one before */
    size_t strides[3]; /* in bytes; 0 means no padding */
    uint32_t width;
    uint32_t height;
    vkfx_format format;
    vkfx_alpha alpha;
    vkfx_transfer transfer;
    vkfx_primaries primaries;
    float white_nits;      /* 0 means 203 */
    float peak_nits;       /* an input's brightest light, or that of an output's display */
    float motion_scale[2]; /* as in vkfx_binding */
    uint32_t bits;         /* of YUV: 8 to 16, in the low bits of a sample; 0 means 8, or for P010 10 */
    uint32_t full_range;   /* of YUV */
    vkfx_matrix matrix;
    const struct vkfx_frame *next_output; /* of an output: one more, or NULL. From version 2 */
} vkfx_frame;

/* Gives the size of the result for inputs like these, whose planes are not read. It also builds the
 * pipelines that the first frame would wait for. */
vkfx_result vkfx_program_measure(vkfx_program *program, const vkfx_frame *inputs, size_t count, uint32_t *width, uint32_t *height);

/* Runs one frame, and waits for it. The output has the result's size, and any format. The program
 * has no slots, and its device was opened, not imported. The output may be an input's memory.
 *
 * Where it can, the device uses large frames where they lie, and the CPU copies nothing. That takes ordinary
 * writable memory, best aligned to 16 bytes and with no gap between rows. If it fails, the output may be partly written. */
vkfx_result vkfx_program_run(vkfx_program *program, const vkfx_frame *output, const vkfx_frame *inputs, size_t count);

typedef struct vkfx_job vkfx_job;

/* vkfx_program_run without the wait, so that the transfers of one frame overlap the dispatches of another. Frames
 * run in the order that they were started, and three keep a device busy. The inputs are free once it returns. The
 * outputs' memory must last until the job is waited for. Up to 64 jobs may be open. From version 2. */
vkfx_result vkfx_program_start(vkfx_program *program, const vkfx_frame *output, const vkfx_frame *inputs, size_t count,
                               vkfx_job **job);

/* Returns when the frame is in its outputs, and destroys the job, also on failure. It may overlap other calls on the
 * program. Destroying the program waits for its jobs. */
vkfx_result vkfx_job_wait(vkfx_job *job);

/* ---- Recording into your frame ---------------------------------------------------------- */

typedef struct vkfx_image vkfx_image;

/* A 2D image with optimal tiling, as you created it.
 *
 * Colour is RGBA8 or BGRA8, UNORM or SRGB; RGB10A2 in either order; B10G11R11; RGBA16; RGBA16F or
 * RGBA32F. Depth is any depth format, or R16F or R32F. Motion is RG16F or RG32F, and a mask may be R8.
 * An input needs SAMPLED, and an output STORAGE. TRANSFER_SRC and TRANSFER_DST serve at the cost of a
 * copy, which BGRA and SRGB outputs always take, so ask for that on a swapchain.
 *
 * Video is one multi-planar image: G8_B8R8, G10X6_B10X6R10X6, G12X4_B12X4R12X4 or G16_B16R16 in 4:2:0, or
 * G8_B8_R8 or G16_B16_R16 in 4:2:0, 4:2:2 or 4:4:4. Or else each plane is an image: R8 or R16, and for
 * interleaved chroma R8G8 or R16G16. It needs only TRANSFER_SRC as an input, and TRANSFER_DST as an output. */
typedef struct vkfx_image_params {
    size_t size;
    uint64_t image;  /* (uint64_t) of the VkImage */
    int32_t format;  /* its VkFormat */
    uint32_t usage;  /* its VkImageUsageFlags */
    uint32_t width;  /* of level 0 */
    uint32_t height;
    uint32_t level;  /* the one level and layer that vkfx is to touch */
    uint32_t layer;
    uint32_t samples; /* more than 1 are refused: resolve the image first */
} vkfx_image_params;

/* Wrap an image once. */
vkfx_result vkfx_image_wrap(vkfx_device *device, const vkfx_image_params *params, vkfx_image **image);

/* Destroy the wrapper when the recordings that use it have finished, and before your VkImage. */
vkfx_result vkfx_image_destroy(vkfx_image *image);

/* Where a chroma sample lies among the pixels that share it. */
typedef int32_t vkfx_siting;
enum { VKFX_SITING_LEFT = 0, VKFX_SITING_CENTER = 1, VKFX_SITING_TOP_LEFT = 2 };

typedef int32_t vkfx_fields;
enum { VKFX_FIELDS_PROGRESSIVE = 0, VKFX_FIELDS_TOP_FIRST = 1, VKFX_FIELDS_BOTTOM_FIRST = 2 };

/* An image's part in one recording. vkfx records the barriers from "before" and to "after". */
typedef struct vkfx_binding {
    size_t size;
    const char *name; /* as in vkfx_frame */
    vkfx_image *image;

    int32_t layout_before;  /* a VkImageLayout; an output's may be 0, which gives up its contents */
    uint32_t stages_before; /* the VkPipelineStageFlags of its last use; 0 means any, and is always right */
    uint32_t access_before; /* VkAccessFlags */
    int32_t layout_after;   /* 0 means as before */
    uint32_t stages_after;  /* of its next use */
    uint32_t access_after;

    /* x, y, width and height of the part that is the picture, or zeroes for all. No pixel outside it is
     * read or written. It may change on every frame, and nothing is then allocated or built,
     * unless it gives a video another size. A video's starts on a chroma sample. */
    uint32_t rect[4];

    /* Of a depth attachment: the matrix that it was drawn with, column by column. It may be reversed,
     * infinite or orthographic. Leave it zero for an image of distances. */
    float projection[16];

    /* Motion is where a pixel was in the last frame less where it is, with y down. This multiplies it to
     * give pixels: the size for UV, half of that for clip space. Zeroes mean 1 and 1. */
    float motion_scale[2];

    vkfx_alpha alpha;
    vkfx_transfer transfer;
    vkfx_primaries primaries;
    float white_nits; /* as in vkfx_frame; both may change on any frame */
    float peak_nits;

    /* The rest is for video, from version 2. Unless the image is multi-planar, it is luma, and these are
     * interleaved chroma, or Cb and Cr. The layouts, stages and access above hold for them all. */
    vkfx_image *chroma[2];
    /* Needed where samples take 16 bits and the VkFormat does not tell how many are used. They are the high
     * bits where there are two planes, as in P010, and the low bits where there are three. */
    uint32_t bits;
    uint32_t full_range;
    vkfx_matrix matrix;
    vkfx_siting siting;
    vkfx_fields fields;

    const struct vkfx_binding *next_output; /* as in vkfx_frame */
} vkfx_binding;

/* Adds one frame to a VkCommandBuffer that has been begun, outside any render pass. It never waits for
 * the device, and once each slot has seen the chain, it allocates nothing. The output has the result's
 * size, and may also be an input. After the first frame, a change of numbers builds no pipeline, but for the
 * counts and size classes that docs/embedding.md names.
 *
 * Recording a slot promises that its last recording has finished. Submit each recording once, in order
 * and to one queue. It overwrites the bound compute pipeline and compute descriptor set 0. */
vkfx_result vkfx_program_record(vkfx_program *program, void *command_buffer, uint32_t slot,
                                const vkfx_binding *output, const vkfx_binding *inputs, size_t count);

/* Says that a slot's recording, the newest, will never be submitted. Histories and the clock go back. */
vkfx_result vkfx_program_discard(vkfx_program *program, uint32_t slot);

/* Builds the pipelines for recording a chain on images like these, so that no frame waits for them. It
 * may run on another thread beside your frames. They are kept until the chain or the program is destroyed,
 * or the two are prepared again. */
vkfx_result vkfx_program_prepare(vkfx_program *program, vkfx_chain *chain,
                                 const vkfx_binding *output, const vkfx_binding *inputs, size_t count);

#ifdef __cplusplus
}
#endif
#endif
