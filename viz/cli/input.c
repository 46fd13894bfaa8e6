#include "viz/cli/input.h"

#include "gpu/toolchain/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_all(int descriptor, const char *bytes, ssize_t size) {
    for (ssize_t written = 0; size > 0; bytes += written, size -= written) {
        written = write(descriptor, bytes, (size_t)size);
        if (written < 0) {
            return false;
        }
    }
    return true;
}

/* A job in the background must not be stopped for input that its program may never want. */
static _Noreturn void copy_input(int copy, int program) {
    signal(SIGTTIN, SIG_IGN);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    char bytes[1 << 16];
    ssize_t size = 0;
    do {
        size = read(STDIN_FILENO, bytes, sizeof bytes);
    } while (size > 0 && write_all(copy, bytes, size) && write_all(program, bytes, size));
    _exit(0);
}

static bool start_copier(Input *input, const char *path) {
    int ends[2];
    if (pipe(ends) != 0) {
        return false;
    }
    const int copy = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    input->copier = copy >= 0 ? fork() : -1;
    if (input->copier == 0) {
        close(ends[0]);
        copy_input(copy, ends[1]);
    }
    if (copy >= 0) {
        close(copy);
    }
    close(ends[1]);
    input->descriptor = ends[0];
    if (input->copier < 0) {
        close(ends[0]);
    }
    return input->copier > 0;
}

WgStatus open_input(Input *input, const char *folder, WgError *error) {
    char path[WG_PATH_SIZE];
    wg_join_path(path, folder, "input");
    *input = (Input){.descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    if (input->descriptor < 0 && !start_copier(input, path)) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "cannot keep standard input in %s: %s; set TMPDIR to another folder", folder,
                       strerror(errno));
    }
    return WG_OK;
}

void close_input(const Input *input) {
    close(input->descriptor);
    if (input->copier > 0) {
        kill(input->copier, SIGKILL);
        waitpid(input->copier, NULL, 0);
    }
}
