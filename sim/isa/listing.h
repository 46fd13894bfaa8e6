/* A listing, split into functions, lines of machine code and data. See docs/listing.md. */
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

/* A kernel, or a device function, of which only the name and the code are known. */
typedef struct {
    const char *name;
    bool is_kernel;
    uint32_t registers, shared_bytes, stack_bytes, barriers, parameter_bytes, max_threads;
    WgDim3 cluster;
    size_t line_count, label_count;
    WgCodeLine *lines;
    WgLabel *labels; /* by name */
} WgKernelListing;

typedef struct {
    const char *name;
    uint64_t size;
    uint8_t *bytes; /* NULL if all are zero */
} WgDataSection;

typedef struct {
    const char *name;
    size_t section;
    uint64_t offset, size;
    bool managed;
} WgDataSymbol;

/* Eight bytes of a section that hold a symbol's address. */
typedef struct {
    const char *symbol;
    size_t section;
    uint64_t offset, addend;
} WgRelocation;

typedef struct {
    const char *name;
    char *text;
    size_t length, room;
} WgSourceFile;

typedef struct {
    char *text; /* owns every string here */
    const char *architecture;
    size_t kernel_count;
    WgKernelListing *kernels; /* and device functions */
    size_t section_count, symbol_count, relocation_count, source_count;
    WgDataSection *sections;
    WgDataSymbol *symbols;
    WgRelocation *relocations;
    WgSourceFile *sources;
} WgListing;

/* The caller frees the listing whatever the status. */
WgStatus wg_listing_parse(WgListing *listing, const char *text, WgError *error);
void wg_listing_free(WgListing *listing);

WgStatus wg_listing_find(const WgListing *listing, const char *name, const WgKernelListing **kernel,
                         WgError *error);

/* Each takes a name that need not be terminated, and gives NULL if nothing has it. */
const WgKernelListing *wg_listing_function(const WgListing *listing, const char *name,
                                           size_t length);
const WgLabel *wg_listing_label(const WgKernelListing *function, const char *name, size_t length);
const WgDataSymbol *wg_listing_symbol(const WgListing *listing, const char *name, size_t length);

uint64_t wg_code_hash(const WgKernelListing *kernel);

/* "file.cu:12 (the instruction's text)", for messages. */
void wg_describe_line(const WgKernelListing *kernel, uint32_t index, char *text, size_t size);

#endif
