/* One argument of a kernel, as the command line gives it. docs/own-kernel.md has the forms:
 * TYPE=VALUE, bytes=HEX, and the buffer TYPE:COUNT[,seed=N][,in=FILE][,out=FILE][,print]. */
#ifndef WG_CLI_KERNEL_ARGUMENT_H
#define WG_CLI_KERNEL_ARGUMENT_H

#include "gpu/toolchain/bytes.h"

typedef struct ElementType ElementType;

/* Zeroed, it is empty. */
typedef struct {
    const ElementType *type;
    WgBytes content; /* the value, or what the buffer starts with */
    bool is_buffer, is_printed;
    char output_path[WG_PATH_SIZE]; /* empty for none */
} KernelArgument;

/* The caller frees `content` whatever the status. */
WgStatus parse_kernel_argument(KernelArgument *argument, const char *word, WgError *error);

/* Prints or writes a buffer's last content, as its argument asked. */
WgStatus deliver_buffer(const KernelArgument *argument, const void *content, WgError *error);

#endif
