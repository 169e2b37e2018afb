//go:build cgo

#include "support.h"

#include <pthread.h>

// Go's runtime puts this library's thread-local variables in the little room that dlopen has for
// them, so the messages are on the heap.
static pthread_key_t key;
static pthread_once_t made = PTHREAD_ONCE_INIT;

static void make_key(void) { pthread_key_create(&key, free); }

// A call from C runs on its caller's thread to the end, so Go finds the right one.
char *thread_message(void) {
    pthread_once(&made, make_key);
    if (!pthread_getspecific(key)) pthread_setspecific(key, calloc(MESSAGE_BYTES, 1));
    return pthread_getspecific(key);
}

void call_log(vkfx_log_callback log, uintptr_t user, vkfx_log_level level, const char *text) { log((void *)user, level, text); }

int32_t call_allocate(vkfx_allocate_callback allocate, uintptr_t user, const vkfx_memory_request *request, vkfx_allocation *given) {
    return allocate((void *)user, request, given);
}

void call_free(vkfx_free_callback release, uintptr_t user, const vkfx_allocation *given) { release((void *)user, given); }

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

EXPORTED const char *vkfx_last_error(void) { return thread_message() ? thread_message() : "out of memory"; }

EXPORTED uint32_t vkfx_api_version(void) { return VKFX_API_VERSION; }
