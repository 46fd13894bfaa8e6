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
        wg_print_comparison(stdout, &first->record, first->origin, &second->record, second->origin);
    }
    WG_TRY(write_json(arguments, wg_json_comparison(&first->record, &second->record), error));
    return write_record(arguments, &first->record, error);
}

static WgStatus compare(const Arguments *arguments, WgError *error) {
    Pair pair = {0};
    const WgStatus status = compare_pair(&pair, arguments, error);
    free_pair(&pair);
    return status;
}

const Command compare_command = {
    .name = "compare",
    .usage = "TARGET [name=value ...] [OPTIONS] | A.wgr B.wgr [--json FILE]",
    .summary = "Set the model's time and placement beside a measurement's",
    .examples = "  warpglass compare matmul_tiled\n"
                "  warpglass compare vector_add n=100000 --on gpu\n"
                "  warpglass compare before.wgr after.wgr\n",
    .options = DEVICE_OPTIONS | WITH(CAPTURE) | WITH(OUTPUT) | WITH(JSON),
    .takes_target = true,
    .run = compare,
};
