/* Device code, in the forms that the two devices load. docs/listing.md describes a listing. */
#ifndef WG_API_MODULE_H
#define WG_API_MODULE_H

#include <stddef.h>

typedef struct {
    const char *file_name; /* the source's name without folders, such as "vector_add.cu" */
    const char *source;    /* CUDA C++: a real GPU compiles it for itself */
    const char *listing;   /* its disassembly: the model executes it */

    /* Code that is compiled already, which a real GPU then takes in place of the source. */
    const void *cubin;
    size_t cubin_bytes;
    const char *ptx; /* that the cubin was made from, for the placement probe; NULL if unknown */
} WgModuleImage;

#endif
