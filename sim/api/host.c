#define _GNU_SOURCE // NOLINT: for the affinity mask and anonymous memory
#include "sim/api/host.h"

#include "sim/api/base.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The file holds a quota, or "max", and its period. */
static uint64_t cores_of_quota(void) {
    char text[64] = "", *period;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (file == NULL) {
        return UINT64_MAX;
    }
    const bool was_read = fgets(text, sizeof text, file) != NULL;
    fclose(file);
    const uint64_t quota = strtoull(text, &period, 10), each = strtoull(period, NULL, 10);
    return was_read && quota > 0 && each > 0 ? wg_divide_up(quota, each) : UINT64_MAX;
}

uint32_t wg_host_cores(void) {
    cpu_set_t allowed;
    const uint64_t quota = cores_of_quota();
    const uint64_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint64_t)CPU_COUNT(&allowed) : 1;
    return (uint32_t)WG_MIN(cores, quota);
}

void *wg_host_map(size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return bytes != MAP_FAILED ? bytes : NULL;
}

void wg_host_unmap(void *bytes, size_t size) {
    if (bytes != NULL) {
        munmap(bytes, size);
    }
}

void wg_host_wipe(void *bytes, size_t size) {
    if (madvise(bytes, size, MADV_DONTNEED) != 0) {
        memset(bytes, 0, size);
    }
}
