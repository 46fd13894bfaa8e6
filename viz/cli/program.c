#include "viz/cli/program.h"

#include "gpu/toolchain/build.h"
#include "gpu/toolchain/driver_calls.h"
#include "gpu/toolchain/executable.h"
#include "gpu/toolchain/handover.h"
#include "gpu/toolchain/handover_record.h"
#include "gpu/toolchain/interrupt.h"
#include "gpu/toolchain/scratch.h"
#include "viz/cli/child.h"
#include "viz/cli/input.h"
#include "viz/cli/installed.h"
#include "viz/cli/preload.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MACHINE_FILE "machine.ini"

enum { PROGRESS_MS = 3000 };

static const char *name_of(const Program *program) {
    return program->arguments->words[0];
}

WgStatus open_program(Program *program, const Arguments *arguments, bool is_source,
                      WgError *error) {
    *program = (Program){.arguments = arguments, .is_source = is_source};
    for (uint32_t i = 1; i < arguments->word_count; i++) {
        WG_REQUIRE(is_source && access(arguments->words[i], R_OK) == 0, error,
                   "'%s' is no source to build with %s; put the program's own arguments after --",
                   arguments->words[i], name_of(program));
    }
    WG_REQUIRE(access(name_of(program), R_OK) == 0, error, "cannot read %s: %s", name_of(program),
               strerror(errno));
    return wg_scratch_make(program->folder, error);
}

void close_program(Program *program) {
    if (program->folder[0] != '\0') {
        wg_scratch_remove(program->folder);
    }
    *program = (Program){0};
}

static WgStatus build(Program *program, const char *architecture, WgError *error) {
    const Arguments *arguments = program->arguments;
    char stand_in[PATH_MAX];
    const WgBuild wanted = {arguments->words,      arguments->flags,
                            arguments->word_count, arguments->flag_count,
                            architecture,          find_stand_in("", stand_in) ? stand_in : NULL};
    WgBytes messages;
    const WgStatus status =
        wg_build(&wanted, program->folder, program->executable, &messages, error);
    if (messages.data != NULL) {
        fputs(messages.data, stderr);
    }
    wg_bytes_free(&messages);
    return status;
}

static WgStatus prepare(Program *program, const char *architecture, WgError *error) {
    if (!program->is_source) {
        wg_copy_text(program->executable, sizeof program->executable, name_of(program));
    } else if (strcmp(program->architecture, architecture) != 0) {
        WG_TRY(build(program, architecture, error));
        wg_copy_text(program->architecture, sizeof program->architecture, architecture);
    }
    char wanted[WG_NAME_SIZE];
    WG_TRY(wg_check_executable(program->executable, name_of(program), wanted, error));
    WG_TRY(find_runtime(program->runtime, error));
    const char *ours = wg_file_name(program->runtime);
    if (wanted[0] != '\0' && strcmp(wanted, ours) != 0) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "%s needs %s, and Warpglass was built with %s; build both with one toolkit",
                       name_of(program), wanted, ours);
    }
    return WG_OK;
}

/* A program that was built here is called what it would be beside its source, since many look for
 * their data from there. */
static WgStatus start(const Program *program, int input, int *ending, WgError *error) {
    const Arguments *arguments = program->arguments;
    const char **words = (const char **)calloc(arguments->rest_count + 2, sizeof(char *));
    if (words == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const char *given = name_of(program);
    char name[WG_PATH_SIZE];
    snprintf(name, sizeof name, "%s%.*s", strchr(given, '/') == NULL ? "./" : "",
             (int)(program->is_source ? (size_t)(strrchr(given, '.') - given) : strlen(given)),
             given);
    words[0] = name;
    for (size_t i = 0; i < arguments->rest_count; i++) {
        words[i + 1] = arguments->rest[i];
    }
    const int failure = wait_for_child(
        &(Child){program->executable, words, input, program->runs > 0 ? "/dev/null" : NULL},
        ending);
    free((void *)words);
    WG_REQUIRE(failure == 0, error, "cannot start %s: %s; %s", given, strerror(failure),
               program->is_source ? "set TMPDIR to a folder whose programs may run"
                                  : "give a .cu file or an executable");
    return WG_OK;
}

static WgStatus start_preloaded(const Program *program, int input, int *ending, WgError *error) {
    Preload runtime;
    Preload driver;
    WG_TRY(begin_preload(&runtime, program->runtime, error));
    const bool has_driver = program->driver[0] != '\0';
    WgStatus status = has_driver ? begin_preload(&driver, program->driver, error) : WG_OK;
    if (status == WG_OK) {
        status = start(program, input, ending, error);
        if (has_driver) {
            end_preload(&driver);
        }
    }
    end_preload(&runtime);
    return status;
}

static WgStatus start_with_input(const Program *program, int *ending, WgError *error) {
    if (!program->is_repeated) {
        return start_preloaded(program, STDIN_FILENO, ending, error);
    }
    Input input;
    WG_TRY(open_input(&input, program->folder, error));
    const WgStatus status = start_preloaded(program, input.descriptor, ending, error);
    close_input(&input);
    return status;
}

static bool has_file(const char *folder, const char *name, char path[WG_PATH_SIZE]) {
    return wg_join_path(path, folder, name) && access(path, F_OK) == 0;
}

static WgStatus judge_ending(const Program *program, int ending, WgError *error) {
    if (WIFSIGNALED(ending)) {
        return WG_FAIL(error, WG_FAILED, "%s was ended by signal %d (%s)", name_of(program),
                       WTERMSIG(ending), strsignal(WTERMSIG(ending)));
    }
    if (WEXITSTATUS(ending) != 0) {
        return WG_FAIL(error, WG_FAILED, "%s exited with code %d", name_of(program),
                       WEXITSTATUS(ending));
    }
    return WG_OK;
}

static WgStatus explain_silence(const Program *program, const char *folder, int ending,
                                WgError *error) {
    char path[WG_PATH_SIZE];
    const bool was_opened = has_file(folder, WG_HANDOVER_OPENED, path);
    WgError failure;
    if (judge_ending(program, ending, &failure) != WG_OK) {
        return WG_FAIL(error, WG_FAILED, "%s%s", failure.message,
                       was_opened ? ", and left no record of its kernels"
                                  : " before it reached the CUDA runtime");
    }
    WG_REQUIRE(was_opened, error,
               "%s never reached Warpglass's CUDA runtime, so no kernel ran on it; if it makes "
               "CUDA calls, link all that makes them with `nvcc -cudart shared`",
               name_of(program));
    return WG_FAIL(error, WG_FAILED,
                   "%s ended without its exit handlers, and so left no record; return from main, "
                   "or call exit",
                   name_of(program));
}

/* What the device has to say comes first: it is likely why the program failed. */
static WgStatus collect(const Program *program, const char *folder, int ending, WgRecord *record,
                        WgError *error) {
    WgStatus status = WG_OK;
    WgError message;
    char path[WG_PATH_SIZE];
    const bool has_outcome = wg_outcome_read(folder, &status, &message);
    if (has_outcome || program->is_checked) {
        WG_TRY(wg_handover_read_record(folder, record, error));
    }
    if (!has_outcome) {
        return explain_silence(program, folder, ending, error);
    }
    if (program->runs == 0 && has_file(folder, WG_HANDOVER_OTHERS, path)) {
        fprintf(stderr, "warpglass: several processes used CUDA; the report is of the first\n");
    }
    *error = message;
    return status != WG_OK ? status : judge_ending(program, ending, error);
}

static bool was_interrupted(int ending) {
    return WIFSIGNALED(ending) && (WTERMSIG(ending) == SIGINT || WTERMSIG(ending) == SIGTERM ||
                                   WTERMSIG(ending) == SIGHUP);
}

static WgStatus run_once(Program *program, WgRequest request, WgRecord *record, WgError *error) {
    char folder[WG_PATH_SIZE];
    WG_TRY(wg_scratch_make(folder, error));
    request.folder = folder;
    int ending = 0;
    WgStatus status = wg_request_export(&request, error);
    if (status == WG_OK) {
        status = start_with_input(program, &ending, error);
    }
    if (status == WG_OK) {
        status = collect(program, folder, ending, record, error);
    }
    program->runs++;
    program->is_interrupted = was_interrupted(ending);
    if (program->is_interrupted) {
        wg_interrupt_note(WTERMSIG(ending));
    }
    wg_scratch_remove(folder);
    return status;
}

WgStatus run_program_on_model(Program *program, const Arguments *arguments,
                              const WgMachine *machine, WgRecord *record, WgError *error) {
    WG_TRY(prepare(program, machine->chip_architecture, error));
    char needed[WG_NAME_SIZE];
    if (wg_find_needed_library(program->executable, WG_DRIVER_LIBRARY, needed) &&
        !find_stand_in(WG_DRIVER_LIBRARY, program->driver)) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "%s needs %s, and the model's stand-in for it was not built; run `make`",
                       name_of(program), needed);
    }
    char *text = NULL;
    WG_TRY(wg_machine_format(machine, &text, error));
    const WgStatus status =
        wg_scratch_write(program->folder, MACHINE_FILE, text, strlen(text), error);
    free(text);
    WG_TRY(status);
    char path[WG_PATH_SIZE];
    wg_join_path(path, program->folder, MACHINE_FILE);
    const WgRequest request = {.machine = path,
                               .time_only = arguments->text[OPTION_TIME_ONLY],
                               .max_cycles = arguments->number[OPTION_MAX_CYCLES],
                               .threads = threads_of(arguments),
                               .progress_ms = isatty(STDERR_FILENO) ? PROGRESS_MS : 0,
                               .functional = arguments->text[OPTION_FUNCTIONAL] != NULL ||
                                             program->is_checked,
                               .check = program->is_checked,
                               .capture = arguments->text[OPTION_CAPTURE] != NULL};
    return run_once(program, request, record, error);
}

static WgStatus run_pass(void *context, WgGpuPass pass, WgRecord *record, WgError *error) {
    Program *program = context;
    if (program->is_interrupted) {
        return WG_FAIL(error, WG_FAILED, "%s was interrupted", name_of(program));
    }
    const WgRequest request = {
        .on_gpu = true, .functional = pass == WG_PASS_PLAIN, .probed = pass == WG_PASS_PROBED};
    return run_once(program, request, record, error);
}

WgStatus run_program_on_gpu(Program *program, const WgGpuOptions *options, WgRecord *record,
                            WgError *error) {
    WgDeviceInfo card;
    WG_TRY(wg_gpu_describe(&card, error));
    WG_TRY(prepare(program, card.architecture, error));
    program->driver[0] = '\0';
    program->is_repeated = !options->functional;
    WG_TRY(wg_gpu_repeat(options, (WgProcess){run_pass, program}, record, error));
    if (program->is_interrupted) {
        return WG_FAIL(error, WG_FAILED, "%s was interrupted", name_of(program));
    }
    return WG_OK;
}
