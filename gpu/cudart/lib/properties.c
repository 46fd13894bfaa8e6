#include "gpu/cudart/lib/properties.h"

#include "gpu/cudart/lib/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#if CUDART_VERSION >= 13000
#define FIELD_12(attribute, field, value) BARE(attribute, value)
#define FIELD_13 FIELD
#else
#define FIELD_12 FIELD
#define FIELD_13(attribute, field, value) BARE(attribute, value)
#endif

enum { NVIDIA = 0x10de, ATTRIBUTE_COUNT = 148 };

typedef struct {
    uint32_t capability, memory_mhz, bus_bits, double_ratio, pci_device, pci_subsystem;
    bool is_for_servers;
} Card;

/* The H100's figures are its own answers. The others have not been checked against a card. */
static const Card cards[] = {
    {75, 5001, 256, 32, 0x1eb8, 0, true},      /* T4 */
    {80, 1593, 5120, 2, 0x20b2, 0, true},      /* A100 */
    {86, 9751, 384, 64, 0x2204, 0, false},     /* RTX 3090 */
    {89, 10501, 384, 64, 0x2684, 0, false},    /* RTX 4090 */
    {90, 2619, 5120, 2, 0x2330, 0x16c0, true}, /* H100 */
    {120, 14001, 512, 64, 0x2b85, 0, false},   /* RTX 5090 */
};

static int32_t model_attribute(const WgDeviceInfo *info, enum cudaDeviceAttr wanted) {
    const uint32_t capability = (uint32_t)strtoul(info->architecture + strlen("sm_"), NULL, 10);
    const Card *card = cards;
    while (card + 1 < cards + WG_COUNT(cards) && card[1].capability <= capability) {
        card++;
    }
    const uint32_t values[ATTRIBUTE_COUNT] = {
#define BARE(attribute, value) [attribute] = (value),
#define FIELD(attribute, field, value) BARE(attribute, value)
#include "gpu/cudart/lib/attributes.h"
#undef FIELD
#undef BARE
    };
    return (uint32_t)wanted < ATTRIBUTE_COUNT ? (int32_t)values[wanted] : 0;
}

cudaError_t wg_device_attribute(enum cudaDeviceAttr attribute, int32_t *value) {
    const WgDevice *device = wg_runtime.device;
    if (device->ops->attribute != NULL) {
        return WG_OP(attribute, (int32_t)attribute, value);
    }
    *value = model_attribute(&device->info, attribute);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    const bool is_valid = value != NULL && attribute != 0 && attribute < cudaDevAttrMax;
    return WG_CALL(WG_ASKS, WG_ON_DEVICE(device, is_valid ? wg_device_attribute(attribute, value)
                                                          : cudaErrorInvalidValue));
}

static const struct {
    uint32_t attribute;
    size_t offset, size;
} fields[] = {
#define BARE(attribute, value)
#define FIELD(attribute, field, value)                  \
    {attribute, offsetof(struct cudaDeviceProp, field), \
     sizeof(((struct cudaDeviceProp *)0)->field)},
#include "gpu/cudart/lib/attributes.h" /* NOLINT(readability-duplicate-include): a second reading */
#undef FIELD
#undef BARE
};

static cudaError_t get_properties(struct cudaDeviceProp *properties) {
    WG_VALID(properties != NULL);
    const WgDeviceInfo *info = &wg_runtime.device->info;
    memset(properties, 0, sizeof *properties);
    wg_copy_text(properties->name, sizeof properties->name, info->name);
    properties->totalGlobalMem = info->memory_bytes;
    for (size_t i = 0; i < WG_COUNT(fields); i++) {
        int32_t value;
        WG_PASS(wg_device_attribute(fields[i].attribute, &value));
        const size_t wide = (uint32_t)value;
        memcpy((uint8_t *)properties + fields[i].offset,
               fields[i].size == sizeof wide ? (const void *)&wide : &value, fields[i].size);
    }
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    return WG_CALL(WG_ASKS, WG_ON_DEVICE(device, get_properties(properties)));
}

static cudaError_t get_bus_id(char *text, int32_t size) {
    WG_VALID(text != NULL && size > 0);
    int32_t domain;
    int32_t bus;
    int32_t slot;
    WG_PASS(wg_device_attribute(cudaDevAttrPciDomainId, &domain));
    WG_PASS(wg_device_attribute(cudaDevAttrPciBusId, &bus));
    WG_PASS(wg_device_attribute(cudaDevAttrPciDeviceId, &slot));
    return WG_IF_VALID(snprintf(text, (size_t)size, "%04X:%02X:%02X.0", (uint32_t)domain,
                                (uint32_t)bus, (uint32_t)slot) < size);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
    return WG_CALL(WG_ASKS, WG_ON_DEVICE(device, get_bus_id(text, size)));
}

/* The domain or the function may be left out. */
static cudaError_t find_by_bus_id(int *device, const char *text) {
    WG_VALID(text != NULL && strchr(text, ':') != NULL);
    char own[32];
    WG_PASS(get_bus_id(own, sizeof own));
    const char *without_domain = strchr(own, ':') + 1;
    const bool matches =
        strcasecmp(text, own) == 0 || strcasecmp(text, without_domain) == 0 ||
        (strlen(text) == strlen(own) - strlen(".0") && strncasecmp(text, own, strlen(text)) == 0);
    return matches ? WG_GIVE(device, 0) : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text) {
    return WG_CALL(WG_ASKS, find_by_bus_id(device, text));
}
