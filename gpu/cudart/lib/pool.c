#include "gpu/cudart/lib/pool.h"

#include "gpu/cudart/lib/stream.h"

#include <stdlib.h>

typedef struct Spare {
    struct Spare *next;
    struct WgPool *pool;
    WgAddress address;
    uint64_t bytes;
} Spare;

typedef struct WgPool {
    WgObject object;
    int32_t reuse[3]; /* the three policies, which work in order never needs */
    uint64_t threshold, reserved, most_reserved, used, most_used;
    uint64_t max_bytes; /* 0 for no limit */
    bool is_destroyed;  /* it lingers until its last allocation is freed */
} Pool;

static struct {
    Pool *standard, *current;
    Spare *spares;
} pools;

/* Releases the spare blocks that `pool` holds beyond `kept_bytes`; with no pool, those that any
 * holds beyond its threshold. */
static cudaError_t trim(const Pool *pool, uint64_t kept_bytes) {
    cudaError_t result = cudaSuccess;
    for (Spare **link = &pools.spares; *link != NULL;) {
        Spare *spare = *link;
        Pool *owner = spare->pool;
        if (pool == NULL ? owner->reserved <= owner->threshold
                         : owner != pool || owner->reserved <= kept_bytes) {
            link = &spare->next;
            continue;
        }
        const cudaError_t released = WG_OP(release, spare->address);
        result = result != cudaSuccess ? result : released;
        owner->reserved -= spare->bytes;
        *link = spare->next;
        free(spare);
    }
    return result;
}

cudaError_t wg_wait_and_trim(void) {
    WG_PASS(wg_wait());
    return trim(NULL, 0);
}

void wg_pools_reset(void) {
    pools.standard = pools.current = NULL;
}

static cudaError_t release_pool(WgObject *object) {
    return trim((Pool *)object, 0);
}

static Pool *add_pool(void) {
    Pool pool = {.object = {.kind = WG_OBJECT_POOL, .release = release_pool}, .reuse = {1, 1, 1}};
    return wg_object_add(&pool.object, sizeof pool);
}

static cudaMemPool_t standard_pool(void) {
    pools.standard = pools.standard != NULL ? pools.standard : add_pool();
    return (cudaMemPool_t)pools.standard;
}

static cudaMemPool_t current_pool(void) {
    return pools.current != NULL ? (cudaMemPool_t)pools.current : standard_pool();
}

static Pool *find_pool(cudaMemPool_t handle) {
    Pool *pool = wg_object_at(WG_OBJECT_POOL, handle);
    return pool != NULL && !pool->is_destroyed ? pool : NULL;
}

cudaError_t wg_pool_take_back(const WgRegion *region) {
    Pool *pool = region->pool;
    pool->used -= region->object.count;
    Spare *spare = pool->is_destroyed ? NULL : malloc(sizeof *spare);
    if (spare != NULL) {
        *spare = (Spare){pools.spares, pool, region->on_device, region->pooled_bytes};
        pools.spares = spare;
        return cudaSuccess;
    }
    pool->reserved -= region->pooled_bytes;
    if (pool->is_destroyed && pool->used == 0) {
        wg_object_destroy(pool);
    }
    return WG_OP(release, region->on_device);
}

/* A block may be up to twice as large as is needed. */
static bool take_spare(WgRegion *region, uint64_t bytes) {
    for (Spare **link = &pools.spares; *link != NULL; link = &(*link)->next) {
        Spare *spare = *link;
        if (spare->pool == region->pool && spare->bytes >= bytes && spare->bytes / 2 <= bytes) {
            region->on_device = spare->address;
            region->pooled_bytes = spare->bytes;
            *link = spare->next;
            free(spare);
            return true;
        }
    }
    return false;
}

static cudaError_t allocate(void **pointer, size_t bytes, cudaMemPool_t handle) {
    Pool *pool = find_pool(handle);
    WG_VALID(pointer != NULL && pool != NULL);
    *pointer = NULL;
    WG_CHECK(bytes != 0, cudaSuccess);
    WG_CHECK(pool->max_bytes == 0 || bytes <= pool->max_bytes - pool->used,
             cudaErrorMemoryAllocation);
    WgRegion region = {.owner = WG_REGION_POOLED,
                       .type = cudaMemoryTypeDevice,
                       .pool = pool,
                       .pooled_bytes = bytes};
    if (!take_spare(&region, bytes)) {
        cudaError_t result = WG_ALLOCATE(allocate, bytes, &region.on_device);
        if (result == cudaErrorMemoryAllocation && trim(pool, 0) == cudaSuccess) {
            result = WG_ALLOCATE(allocate, bytes, &region.on_device);
        }
        WG_PASS(result);
        pool->reserved += bytes;
        pool->most_reserved = WG_MAX(pool->most_reserved, pool->reserved);
    }
    pool->used += bytes;
    pool->most_used = WG_MAX(pool->most_used, pool->used);
    WG_PASS(wg_region_add(region, region.on_device, bytes));
    *pointer = wg_pointer_to(region.on_device);
    return cudaSuccess;
}

/* These two do not merely queue: success with no memory behind it would be a lie. */
cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    return WG_CALL(WG_SETS_UP, WG_IN_STREAM(stream, allocate(pointer, bytes, current_pool())));
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    return WG_CALL(WG_SETS_UP, WG_IN_STREAM(stream, allocate(pointer, bytes, pool)));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    return WG_QUEUE(stream, wg_free(pointer));
}

static cudaError_t check_place(const struct cudaMemLocation *location,
                               enum cudaMemAllocationType type) {
    WG_VALID(location != NULL && type != cudaMemAllocationTypeInvalid);
    WG_CHECK(type == cudaMemAllocationTypePinned && location->type == cudaMemLocationTypeDevice,
             wg_lacks("a pool of host or managed memory"));
    return WG_IF_VALID(location->id == 0);
}

static cudaError_t create(cudaMemPool_t *handle, const struct cudaMemPoolProps *properties) {
    WG_VALID(handle != NULL && properties != NULL);
    WG_PASS(check_place(&properties->location, properties->allocType));
    Pool *pool = add_pool();
    WG_CHECK(pool != NULL, cudaErrorMemoryAllocation);
#if CUDART_VERSION >= 12020
    pool->max_bytes = properties->maxSize;
#endif
    *handle = (cudaMemPool_t)pool;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) {
    return WG_CALL(WG_SETS_UP, create(pool, properties));
}

static cudaError_t destroy(Pool *pool) {
    WG_VALID(pool != NULL && pool != pools.standard);
    pools.current = pools.current == pool ? NULL : pools.current;
    pool->is_destroyed = true;
    return pool->used == 0 ? wg_object_destroy(pool) : trim(pool, 0);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return WG_CALL(WG_SETS_UP, destroy(find_pool(pool)));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
    return WG_CALL(WG_SETS_UP,
                   find_pool(pool) != NULL ? trim(find_pool(pool), bytes) : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    return WG_CALL(WG_SETS_UP, WG_ON_DEVICE(device, WG_GIVE(pool, standard_pool())));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    return WG_CALL(WG_SETS_UP, WG_ON_DEVICE(device, WG_GIVE(pool, current_pool())));
}

static cudaError_t set_current(Pool *pool) {
    WG_VALID(pool != NULL);
    pools.current = pool;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    return WG_CALL(WG_SETS_UP, WG_ON_DEVICE(device, set_current(find_pool(pool))));
}

static int32_t *policy(Pool *pool, enum cudaMemPoolAttr attribute) {
    const uint32_t index = (uint32_t)attribute - cudaMemPoolReuseFollowEventDependencies;
    return index < WG_COUNT(pool->reuse) ? &pool->reuse[index] : NULL;
}

static cudaError_t get_attribute(Pool *pool, enum cudaMemPoolAttr attribute, void *value) {
    WG_VALID(pool != NULL && value != NULL);
    if (policy(pool, attribute) != NULL) {
        *(int32_t *)value = *policy(pool, attribute);
        return cudaSuccess;
    }
    const uint64_t figures[] = {pool->threshold, pool->reserved, pool->most_reserved, pool->used,
                                pool->most_used};
    const uint32_t index = (uint32_t)attribute - cudaMemPoolAttrReleaseThreshold;
    WG_VALID(index < WG_COUNT(figures));
    *(uint64_t *)value = figures[index];
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value) {
    return WG_CALL(WG_SETS_UP, get_attribute(find_pool(pool), attribute, value));
}

static cudaError_t set_attribute(Pool *pool, enum cudaMemPoolAttr attribute, const void *value) {
    WG_VALID(pool != NULL && value != NULL);
    if (policy(pool, attribute) != NULL) {
        *policy(pool, attribute) = *(const int32_t *)value != 0;
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
        pool->threshold = *(const uint64_t *)value;
    } else if (attribute == cudaMemPoolAttrReservedMemHigh && *(const uint64_t *)value == 0) {
        pool->most_reserved = pool->reserved;
    } else if (attribute == cudaMemPoolAttrUsedMemHigh && *(const uint64_t *)value == 0) {
        pool->most_used = pool->used;
    } else {
        return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value) {
    return WG_CALL(WG_SETS_UP, set_attribute(find_pool(pool), attribute, value));
}

static bool is_the_device(const struct cudaMemLocation *location) {
    return location != NULL && location->type == cudaMemLocationTypeDevice && location->id == 0;
}

/* A pool's own device always has full access, and there is no other. */
static cudaError_t set_access(cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses,
                              size_t count) {
    WG_VALID(find_pool(pool) != NULL && (accesses != NULL || count == 0));
    for (size_t i = 0; i < count; i++) {
        WG_CHECK(is_the_device(&accesses[i].location) &&
                     accesses[i].flags == cudaMemAccessFlagsProtReadWrite,
                 cudaErrorInvalidDevice);
    }
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses,
                                 size_t count) {
    return WG_CALL(WG_SETS_UP, set_access(pool, accesses, count));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location) {
    return WG_CALL(WG_SETS_UP, find_pool(pool) != NULL && is_the_device(location)
                                   ? WG_GIVE(flags, cudaMemAccessFlagsProtReadWrite)
                                   : cudaErrorInvalidValue);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                                     enum cudaMemAllocationType type) {
    WG_PASS(WG_CALL(WG_SETS_UP, check_place(location, type)));
    return cudaDeviceGetDefaultMemPool(pool, 0);
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                              enum cudaMemAllocationType type) {
    WG_PASS(WG_CALL(WG_SETS_UP, check_place(location, type)));
    return cudaDeviceGetMemPool(pool, 0);
}

cudaError_t cudaMemSetMemPool(struct cudaMemLocation *location, enum cudaMemAllocationType type,
                              cudaMemPool_t pool) {
    WG_PASS(WG_CALL(WG_SETS_UP, check_place(location, type)));
    return cudaDeviceSetMemPool(0, pool);
}
#endif
