/* Writes cudaGetErrorName and cudaGetErrorString as C. Programs print these texts, which change
 * from release to release, so they are asked of the toolkit's own runtime. That needs no GPU. */
#include <cuda_runtime_api.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void write_return(const char *text) {
    fputs("        return \"", stdout);
    for (; *text != '\0'; text++) {
        printf(strchr("\"\\?", *text) != NULL ? "\\%c" : "%c", *text);
    }
    puts("\";");
}

static void write_function(const char *name, const char *(*text_of)(cudaError_t)) {
    const char *unknown = text_of((cudaError_t)INT32_MAX);
    printf("\nconst char *%s(cudaError_t error) {\n    switch ((int)error) {\n", name);
    for (int32_t code = 0; code <= cudaErrorApiFailureBase; code++) {
        if (strcmp(text_of((cudaError_t)code), unknown) != 0) {
            printf("    case %d:\n", code);
            write_return(text_of((cudaError_t)code));
        }
    }
    puts("    default:");
    write_return(unknown);
    puts("    }\n}");
}

int main(void) {
    puts("#include <cuda_runtime_api.h>");
    write_function("cudaGetErrorName", cudaGetErrorName);
    write_function("cudaGetErrorString", cudaGetErrorString);
    return fflush(stdout) != 0 || ferror(stdout);
}
