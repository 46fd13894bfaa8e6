#include "viz/cli/command.h"
#include "viz/cli/output.h"
#include "viz/report/terminal.h"

static WgStatus occupancy(const Arguments *arguments, WgError *error) {
    WG_REQUIRE(arguments->text[OPTION_BLOCK_THREADS] != NULL &&
                   arguments->text[OPTION_REGISTERS] != NULL,
               error, "occupancy needs a block's size; give --threads-per-block N --registers N");
    const WgBlockNeeds needs = {.threads = (uint32_t)arguments->number[OPTION_BLOCK_THREADS],
                                .registers = (uint32_t)arguments->number[OPTION_REGISTERS],
                                .shared_bytes = (uint32_t)arguments->number[OPTION_SHARED],
                                .barriers = (uint32_t)arguments->number[OPTION_BARRIERS]};
    WgMachine machine;
    WG_TRY(check_outputs(arguments, error));
    WG_TRY(load_machine(arguments, &machine, error));
    WgOccupancy result;
    const WgStatus fit = wg_occupancy(&machine, needs, &result, error);
    if (fit == WG_OK && wants_report(arguments)) {
        wg_print_occupancy(stdout, &machine, needs, &result);
    }
    /* Also when no block fits: 0 blocks, and the limit, is an answer that a script can use. */
    WG_TRY(write_json(arguments, wg_json_occupancy(&machine, &result), error));
    return fit;
}

const Command occupancy_command = {
    .name = "occupancy",
    .usage = "--threads-per-block N --registers N [--shared BYTES] [OPTIONS]",
    .summary = "Say how many blocks an SM holds at once, and what limits them",
    .examples = "  warpglass occupancy --threads-per-block 256 --registers 64 --shared 16384\n",
    .options = WITH(BLOCK_THREADS) | WITH(REGISTERS) | WITH(SHARED) | WITH(BARRIERS) |
               MACHINE_OPTIONS | WITH(JSON),
    .run = occupancy,
};
