/* Kernel durations from CUPTI's activity records. One thread of a process may trace at a time. */
#ifndef WG_DRIVER_CUPTI_H
#define WG_DRIVER_CUPTI_H

#include "gpu/toolchain/bytes.h"

/* As cupti.h has them; a test checks that. */
enum {
    WG_CUPTI_SUCCESS = 0,
    WG_CUPTI_ERROR_MAX_LIMIT_REACHED = 12,
    WG_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL = 10,
    WG_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED = 1,
};

/* The start that all versions of CUpti_ActivityKernel share, from 4 on. */
typedef struct {
    uint32_t kind;
    uint32_t unused[3];
    uint64_t start_ns, end_ns;
} WgCuptiKernel;

typedef void WgCuptiRequest(uint8_t **buffer, size_t *size, size_t *max_records);
typedef void WgCuptiComplete(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                             size_t valid_size);

// clang-format off
#define WG_CUPTI_FUNCTIONS(X) \
    X(cuptiGetResultString, int32_t result, const char **text) \
    X(cuptiActivityRegisterCallbacks, WgCuptiRequest *request, WgCuptiComplete *complete) \
    X(cuptiActivityEnable, int32_t kind) \
    X(cuptiActivityDisable, int32_t kind) \
    X(cuptiActivityFlushAll, uint32_t flags) \
    X(cuptiActivityGetNextRecord, uint8_t *buffer, size_t valid_size, WgCuptiKernel **record)
// clang-format on

#define WG_CUPTI_MEMBER(name, ...) int32_t (*(name))(__VA_ARGS__);
typedef struct {
    WG_CUPTI_FUNCTIONS(WG_CUPTI_MEMBER)
    char path[WG_PATH_SIZE];
} WgCupti;
#undef WG_CUPTI_MEMBER

WgStatus wg_cupti_load(WgCupti *cupti, WgError *error);

WgStatus wg_cupti_start(const WgCupti *cupti, WgError *error);

/* The durations of the kernels since the last call, in the order that they started. They must have
 * finished, and there must be `count` of them. */
WgStatus wg_cupti_collect(const WgCupti *cupti, double *durations_ns, size_t count, WgError *error);

/* Drops the records of the kernels that have finished. */
WgStatus wg_cupti_forget(const WgCupti *cupti, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_cupti_stop(const WgCupti *cupti, WgStatus status, WgError *error);

#endif
