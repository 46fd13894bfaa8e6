/* Device code, in the forms that the two devices load. docs/listing.md describes a listing. */
#ifndef WG_API_MODULE_H
#define WG_API_MODULE_H

typedef struct {
    const char *file_name; /* the source's name without folders, such as "vector_add.cu" */
    const char *source;    /* CUDA C++: a real GPU compiles it for itself */
    const char *listing;   /* its disassembly: the model executes it */
} WgModuleImage;

#endif
