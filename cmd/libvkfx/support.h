// What the Go side needs of C. cgo has no const, so the types that have one get names.
#pragma once

#include <stdlib.h>

#include "../../include/vkfx.h"

typedef const char const_char;
typedef const float const_float;
typedef const double const_double;
typedef const vkfx_device_params const_device_params;
typedef const vkfx_host const_host;
typedef const vkfx_program_params const_program_params;
typedef const vkfx_file const_file;
typedef const vkfx_frame const_frame;
typedef const vkfx_image_params const_image_params;
typedef const vkfx_binding const_binding;

enum { MESSAGE_BYTES = 2048 };

#pragma GCC visibility push(hidden)
char *thread_message(void);
void call_log(vkfx_log_callback log, uintptr_t user, vkfx_log_level level, const char *message);
int32_t call_allocate(vkfx_allocate_callback allocate, uintptr_t user, const vkfx_memory_request *request, vkfx_allocation *given);
void call_free(vkfx_free_callback release, uintptr_t user, const vkfx_allocation *given);
#pragma GCC visibility pop
