#include "viz/cli/command.h"
#include "viz/cli/output.h"
#include "viz/cli/pair.h"
#include "viz/cli/target.h"
#include "viz/report/terminal.h"

static WgStatus compare_pair(Pair *pair, const Arguments *arguments, WgError *error) {
    WG_TRY(check_outputs(arguments, error));
    const bool are_files = arguments->word_count > 1 && names_record(arguments->words[0]) &&
                           names_record(arguments->words[1]);
    WG_TRY(are_files ? read_pair(pair, arguments, error) : run_pair(pair, arguments, true, error));
    const Side *first = &pair->sides[0];
    const Side *second = &pair->sides[1];
    if (wants_report(arguments)) {
        wg_print_comparison(report_stream(arguments), &first->record, first->origin,
                            &second->record, second->origin);
    }
    WG_TRY(write_json(arguments, wg_json_comparison(&first->record, &second->record), error));
    return write_record(arguments, &first->record, error);
}

static WgStatus compare(const Arguments *given, WgError *error) {
    /* Nothing but a card can stand beside a user's own code. */
    Arguments arguments = *given;
    if (names_own_code(given)) {
        WG_REQUIRE(given->text[OPTION_ON] == NULL || is_on_gpu(given), error,
                   "your own code can be compared only with a GPU; leave out --on sim");
        arguments.text[OPTION_ON] = "gpu";
    }
    Pair pair = {0};
    const WgStatus status = compare_pair(&pair, &arguments, error);
    free_pair(&pair);
    return status;
}

const Command compare_command = {
    .name = "compare",
    .usage = "TARGET [name=value ...] [OPTIONS] [-- ARGUMENTS] | A.wgr B.wgr [--json FILE]",
    .summary = "Set the model's time and placement beside a measurement's",
    .examples = "  warpglass compare matmul_tiled\n"
                "  warpglass compare vector_add n=100000 --on gpu\n"
                "  warpglass compare mine.cu -- 1024\n"
                "  warpglass compare before.wgr after.wgr\n",
    .options = DEVICE_OPTIONS | OWN_CODE_OPTIONS | WITH(CAPTURE) | WITH(OUTPUT) | WITH(JSON),
    .takes_target = true,
    .run = compare,
};
