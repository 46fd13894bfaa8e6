#include "gpu/toolchain/interrupt.h"
#include "viz/cli/child.h"
#include "viz/cli/command.h"
#include "viz/cli/manual.h"
#include "viz/cli/output.h"
#include "viz/cli/target.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const Command *const commands[] = {&list_command,     &run_command,       &check_command,
                                          &compare_command,  &view_command,      &sweep_command,
                                          &export_command,   &occupancy_command, &calibrate_command,
                                          &validate_command, &smi_command,       &doctor_command};

static void print_help(void) {
    puts("Warpglass " PURPOSE ".\n\n"
         "Usage: warpglass COMMAND [ARGUMENTS]\n\nCommands:");
    for (size_t i = 0; i < WG_COUNT(commands); i++) {
        printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
    }
    puts("\nExamples:");
    for (size_t i = 0; i < WG_COUNT(commands); i++) {
        printf("%.*s\n", (int)strcspn(commands[i]->examples, "\n"), commands[i]->examples);
    }
    fputs("\n`warpglass COMMAND --help` lists a command's options; --version gives the version.\n"
          "--man-page and --bash-completion write those files.\n"
          "Exit codes: " ABOUT_EXIT_CODES,
          stdout);
}

static void print_command_help(const Command *command) {
    printf("Usage: warpglass %s%s%s\n\n%s.\n", command->name, command->usage[0] == '\0' ? "" : " ",
           command->usage, command->summary);
    if (strstr(command->usage, "TARGET") != NULL) {
        fputs(ABOUT_TARGET, stdout);
    }
    if (command->options != 0) {
        puts("\nOptions:");
        print_options(stdout, command->options);
    }
    printf("\nExamples:\n%s", command->examples);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static WgStatus find_command(const char *name, const Command **command, WgError *error) {
    char names[WG_TEXT_SIZE] = "";
    for (size_t i = 0; i < WG_COUNT(commands); i++) {
        *command = commands[i];
        if (strcmp(name, commands[i]->name) == 0) {
            return WG_OK;
        }
        WG_APPEND(names, "%s%s", i == 0 ? "" : ", ", commands[i]->name);
    }
    return WG_FAIL(error, WG_BAD_INPUT, "this version has no command '%s'; use one of %s", name,
                   names);
}

static WgStatus start(const Command *command, char *const *words, WgError *error) {
    for (char *const *word = words; *word != NULL && strcmp(*word, "--") != 0; word++) {
        if (asks_for_help(*word)) {
            print_command_help(command);
            return WG_OK;
        }
    }
    Arguments arguments;
    WG_TRY(parse_arguments(&arguments, command->name, command->options, words, error));
    WG_REQUIRE(command->takes_target || arguments.word_count == 0, error,
               "%s does not take '%s'; see `warpglass %s --help`", command->name,
               arguments.words[0], command->name);
    WG_REQUIRE(arguments.rest == NULL || arguments.word_count == 0 ||
                   strchr(arguments.words[0], '/') == NULL || access(arguments.words[0], F_OK) == 0,
               error, "there is no file %s", arguments.words[0]);
    WG_REQUIRE(arguments.rest == NULL || names_own_code(&arguments), error,
               "only code of your own takes arguments after --; set a built-in's parameters as "
               "name=value");
    WG_TRY(spare_inputs(&arguments, command == &calibrate_command ? WITH(MACHINE) : 0, error));
    outlast_closed_pipe(&arguments);
    return command->run(&arguments, error);
}

static WgStatus dispatch(char *const *words, WgError *error) {
    WG_REQUIRE(words[0] != NULL, error,
               "no command given; try `warpglass list`, or see `warpglass --help`");
    if (strcmp(words[0], "--version") == 0) {
        puts("warpglass " WG_VERSION);
        return WG_OK;
    }
    if (strcmp(words[0], "--man-page") == 0) {
        print_man_page(commands, WG_COUNT(commands));
        return WG_OK;
    }
    if (strcmp(words[0], "--bash-completion") == 0) {
        print_bash_completion(commands, WG_COUNT(commands));
        return WG_OK;
    }
    const bool is_help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (is_help && words[1] == NULL) {
        print_help();
        return WG_OK;
    }
    const Command *command = NULL;
    WG_TRY(find_command(words[is_help ? 1 : 0], &command, error));
    if (is_help) {
        print_command_help(command);
        return WG_OK;
    }
    return start(command, words + 1, error);
}

/* A write past the limit on a file's size then fails, as on a full disk. Unlike ignoring the
 * signal, a handler is not passed on to the user's program. */
static void overlook(int number) {
    (void)number;
}

int main(int argc, char **argv) {
    WgError error = {0};
    expect_children();
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = overlook}, NULL);
    WgStatus status = dispatch(argv + WG_MIN(argc, 1), &error);
    if ((fflush(stdout) != 0 || ferror(stdout) != 0) && status == WG_OK) {
        status = WG_FAIL(&error, WG_UNAVAILABLE, "cannot write the output: %s", strerror(errno));
    }
    obey_closed_pipe();
    if (status != WG_OK && error.message[0] != '\0') {
        fprintf(stderr, "warpglass: %s\n", error.message);
    }
    wg_interrupt_obey();
    return (int)status;
}
