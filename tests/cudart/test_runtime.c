/* Runs programs that were linked with NVIDIA's runtime on the drop-in one. */
#include "sim/api/base.h"
#include "sim/api/file.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRANSCRIPT "tests/cudart/h100.txt"
#define OWN_WORDS "warpglass: "

enum { TEXT_SIZE = 1 << 17, MAX_CASES = 96 };

/* Of the last program: what the drop-in said for itself, and all else on both streams. */
static char diagnoses[TEXT_SIZE], output[TEXT_SIZE];

static char transcript[TEXT_SIZE];
static char case_names[MAX_CASES][WG_NAME_SIZE];

static size_t line_length(const char *text) {
    const size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

static void split_output(const char *path) {
    static char text[TEXT_SIZE];
    read_text_file(path, text, sizeof text);
    diagnoses[0] = output[0] = '\0';
    for (const char *line = text; *line != '\0'; line += line_length(line)) {
        const bool is_own = strncmp(line, OWN_WORDS, strlen(OWN_WORDS)) == 0;
        strncat(is_own ? diagnoses : output, line, line_length(line));
    }
}

/* The programs lie beside this one, and the drop-in in the same build's lib/. */
static void run(const char *program, const char *argument) {
    char folder[WG_PATH_SIZE] = "";
    ck_assert_int_gt(readlink("/proc/self/exe", folder, sizeof folder - 1), 0);
    *strrchr(folder, '/') = '\0';
    char path[WG_PATH_SIZE];
    char libraries[WG_PATH_SIZE];
    ck_assert(wg_join_path(path, folder, program) && wg_join_path(libraries, folder, "../../lib"));
    const char *log = scratch_path("output");
    const pid_t child = fork();
    if (child == 0) {
        const int file = open(log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(file, STDOUT_FILENO);
        dup2(file, STDERR_FILENO);
        setenv("LD_LIBRARY_PATH", libraries, 1);
        execl(path, path, argument, (char *)NULL);
        _exit(127);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    split_output(log);
    ck_assert_msg(status == 0, "%s ended with %#x:\n%.2000s", program, status, output);
}

START_TEST(a_case_prints_what_it_did_on_an_h100) {
    const char *name = case_names[_i];
    char heading[WG_NAME_SIZE + 8];
    snprintf(heading, sizeof heading, "\n# %s\n", name);
    const char *expected = strstr(transcript, heading) + strlen(heading);
    run("calls", name);
    for (const char *got = output; *got != '\0' || (*expected != '#' && *expected != '\0');) {
        const size_t length = line_length(got);
        ck_assert_msg(length == line_length(expected) && memcmp(got, expected, length) == 0,
                      "%s printed\n%.*sand on the H100\n%.*s%.1000s", name, (int)length, got,
                      (int)line_length(expected), expected, diagnoses);
        got += length;
        expected += length;
    }
}
END_TEST

START_TEST(the_transcript_has_every_case) {
    run("calls", NULL);
    for (const char *line = output; *line != '\0'; line += line_length(line)) {
        char heading[WG_NAME_SIZE];
        snprintf(heading, sizeof heading, "\n# %.*s", (int)line_length(line), line);
        ck_assert_msg(strstr(transcript, heading) != NULL,
                      "no%s; run `make cudart-transcript` on an H100", heading);
    }
}
END_TEST

static const struct {
    const char *name, *output;
    const char *diagnosis; /* words of the one line, if there is one */
} model_cases[] = {
    {"managed", "", NULL},
    {"advice", "", NULL},
    {"by_location", "", NULL},
    {"stale_handles", "", NULL},
    {"unserved", "", "cudaIpcGetMemHandle is not supported"},
    {"queued_behind_a_fault", "", "out of bounds"},
    {"refused_launch", "", "its block is 2000 x 1 x 1; use 1 to 1024 threads"},
    {"callback_behind_a_fault", "cudaErrorIllegalAddress\n", "out of bounds"},
    {"per_thread_default",
     "digraph dot {\nnode [shape=box];\nn1 [label=\"0\\n_Z5scalePi\\n<<<(1,1,1),(1,1,1),0>>>\"];\n"
     "n2 [label=\"1\\nMEMSET\\n4 bytes\"];\nn1 -> n2;\n}\n",
     NULL},
    {"host_function_that_blocks", "", NULL},
    {"fork_beside_a_call", "forked\n", NULL},
    {"exit", "leaving\nlast words\n", "call cudaDeviceSynchronize"},
};

START_TEST(a_case_for_the_model_finds_nothing_wrong) {
    run("model_only", model_cases[_i].name);
    ck_assert_str_eq(output, model_cases[_i].output);
    if (model_cases[_i].diagnosis == NULL) {
        ck_assert_str_eq(diagnoses, "");
    } else {
        ck_assert_msg(strstr(diagnoses, model_cases[_i].diagnosis) != NULL, "%s", diagnoses);
        ck_assert_uint_eq(line_length(diagnoses), strlen(diagnoses));
    }
}
END_TEST

START_TEST(a_program_uses_two_gpus) {
    const char *machine =
        scratch_write("two.ini", "[chip]\nbase = h100\n[nvlink]\ngpus = 2 GPUs (a test)\n");
    setenv("WARPGLASS_MACHINE", machine, 1);
    run("model_only", "several_gpus");
    unsetenv("WARPGLASS_MACHINE");
    ck_assert_str_eq(output, "");
    ck_assert_str_eq(diagnoses, "");
}
END_TEST

static int read_transcript(void) {
    FILE *file = fopen(TRANSCRIPT, "r");
    if (file != NULL) {
        transcript[fread(transcript, 1, sizeof transcript - 1, file)] = '\0';
        fclose(file);
    }
    int count = 0;
    for (const char *at = transcript; count < MAX_CASES && (at = strstr(at, "\n# ")) != NULL;) {
        at += strlen("\n# ");
        snprintf(case_names[count++], WG_NAME_SIZE, "%.*s", (int)strcspn(at, "\n"), at);
    }
    return count;
}

/* Error codes and register counts differ between releases. */
static bool is_the_transcripts_release(void) {
    WgTool nvcc;
    WgError error;
    return wg_tool_find(WG_TOOL_NVCC, &nvcc, &error) == WG_OK &&
           strncmp(nvcc.version, "13.0.", strlen("13.0.")) == 0;
}

void add_tests(TCase *tests) {
    if (!has_toolkit()) {
        return;
    }
    tcase_add_loop_test(tests, a_case_for_the_model_finds_nothing_wrong, 0, WG_COUNT(model_cases));
    tcase_add_test(tests, a_program_uses_two_gpus);
    if (!is_the_transcripts_release()) {
        fputs("Leaving out the comparison with NVIDIA's runtime: it needs CUDA 13.0\n", stderr);
        return;
    }
    tcase_add_test(tests, the_transcript_has_every_case);
    tcase_add_loop_test(tests, a_case_prints_what_it_did_on_an_h100, 0, read_transcript());
}
