/* Calls that nvcc's generated code makes, and calls whose headers are for C++ or may be missing.
 * Trailing parameters that this runtime has no use for are left off, as the C ABI allows. */
#ifndef WG_CUDART_ENTRY_POINTS_H
#define WG_CUDART_ENTRY_POINTS_H

#include "gpu/cudart/lib/context.h"

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);
void __cudaUnregisterFatBinary(void **module);
void __cudaRegisterFunction(void **module, const char *stub, char *unused, const char *name);
void __cudaRegisterVar(void **module, char *shadow, char *unused, const char *name);
void __cudaRegisterManagedVar(void **module, void **address, char *unused, const char *name);
char __cudaInitModule(void **module);

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream);
cudaError_t __cudaGetKernel(const void **kernel, const void *stub);
cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream);

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

#endif
