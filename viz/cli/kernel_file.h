/* One launch of a kernel from a .ptx or .cubin file, with the shape and arguments that the command
 * line gives. Only its first run prints and writes anything. */
#ifndef WG_CLI_KERNEL_FILE_H
#define WG_CLI_KERNEL_FILE_H

#include "gpu/toolchain/code.h"
#include "sim/api/device.h"
#include "viz/cli/kernel_argument.h"
#include "viz/cli/options.h"

/* Zeroed, it is closed. */
typedef struct {
    const char *path, *entry; /* the kernel's name as given; NULL for the only one */
    WgLaunch launch;          /* without its kernel and arguments */
    size_t argument_count;
    KernelArgument *arguments;
    WgAddress *buffers; /* of each argument that is one */
    WgCode code;        /* for the device that it runs on now */
    bool needs_listing;
    uint32_t runs;
} KernelFile;

/* `arguments` must outlive the file. Close it whatever the status. */
WgStatus open_kernel_file(KernelFile *file, const Arguments *arguments, WgError *error);
void close_kernel_file(KernelFile *file);

/* For one device, on which it may be run many times. */
WgProgram kernel_file_program(KernelFile *file, bool needs_listing);

#endif
