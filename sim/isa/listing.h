/* A listing, split into kernels, labels and lines of machine code. See docs/listing.md. */
#ifndef WG_ISA_LISTING_H
#define WG_ISA_LISTING_H

#include "sim/api/base.h"
#include "sim/api/status.h"

typedef struct {
    const char *text; /* such as "@P0 IADD3 R1, R2, R3, RZ" */
    uint64_t encoding[2];
    const char *file; /* the CUDA source that it came from; NULL if the listing does not say */
    uint32_t line;
} WgCodeLine;

typedef struct {
    const char *name;
    uint32_t target; /* an index into the kernel's lines */
} WgLabel;

typedef struct {
    const char *name;
    uint32_t registers, shared_bytes, stack_bytes, barriers, parameter_bytes, max_threads;
    WgDim3 cluster;
    size_t line_count, label_count;
    WgCodeLine *lines;
    WgLabel *labels;
} WgKernelListing;

typedef struct {
    char *text; /* owns every string here */
    const char *architecture;
    size_t kernel_count;
    WgKernelListing *kernels;
} WgListing;

/* The caller frees the listing whatever the status. */
WgStatus wg_listing_parse(WgListing *listing, const char *text, WgError *error);
void wg_listing_free(WgListing *listing);

WgStatus wg_listing_find(const WgListing *listing, const char *name, const WgKernelListing **kernel,
                         WgError *error);

uint64_t wg_code_hash(const WgKernelListing *kernel);

/* "file.cu:12 (the instruction's text)", for messages. */
void wg_describe_line(const WgKernelListing *kernel, uint32_t index, char *text, size_t size);

#endif
