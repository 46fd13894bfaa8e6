#include "tests/window/support/samples.h"

#include "tests/support/made_up_record.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "viz/report/format.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 256, PATIENCE_SECONDS = 90, PAUSE_NS = 10 * 1000 * 1000 };

static const char stand_in[] =
    "#!/bin/sh\n"
    "here=$(dirname \"$0\")\n"
    "for output; do :; done\n"
    "case \"$1 $2 $3\" in\n"
    "'list --json '*) sed \"s|HERE|$here|g\" \"$here/list.json\" > \"$output\" ;;\n"
    "'run made_up n=1') cp \"$here/shipped.wgr\" \"$output\"; test \"$4\" = --on=gpu ;;\n"
    "'run made_up n=2') cp \"$here/model-2.wgr\" \"$output\" ;;\n"
    "'run made_up '*) cp \"$here/model-1.wgr\" \"$output\" ;;\n"
    "'run broken '*) echo 'warpglass: it fell over' >&2; exit 1 ;;\n"
    "'run endless '*) : > \"$output.draft\"; echo $$ > \"$here/pid\"; exec sleep 600 ;;\n"
    "esac\n";

static const char catalog[] =
    "{\"workloads\": ["
    "{\"name\": \"made_up\", \"summary\": \"Adds nothing\","
    "  \"parameters\": [{\"name\": \"n\", \"default\": 1}], \"variants\": ["
    "  {\"settings\": \"\", \"record\": \"HERE/shipped.wgr\"},"
    "  {\"settings\": \"n=2\", \"record\": \"HERE/shipped.wgr\"},"
    "  {\"settings\": \"n=3\", \"record\": \"HERE/stale.wgr\"}]},"
    "{\"name\": \"broken\", \"variants\": [{\"settings\": \"\"}]},"
    "{\"name\": \"endless\", \"variants\": [{\"settings\": \"\"}]}]}";

WgRecord sample_model(void) {
    WgRecord record = made_up_record(WG_SOURCE_MODEL);
    made_up_kernel(&record, "first", SAMPLE_BLOCKS, THREADS);
    return record;
}

static void stretch(uint64_t *start_ns, uint64_t *end_ns) {
    *start_ns = *start_ns * 5 / 4;
    *end_ns = *end_ns * 5 / 4;
}

WgRecord sample_card(void) {
    WgRecord record = made_up_record(WG_SOURCE_GPU);
    WgKernelRecord *kernel = made_up_kernel(&record, "first", SAMPLE_BLOCKS, THREADS);
    kernel->duration_ns = 8000;
    kernel->fastest_ns = 7900;
    kernel->slowest_ns = 8300;
    kernel->probed_duration_ns = 8500;
    for (uint32_t i = 0; i < kernel->placed_blocks; i++) {
        WgBlockSpan *block = &kernel->blocks[i];
        block->sm = (block->sm + SAMPLE_SM_SHIFT) % record.topology.sm_count;
        stretch(&block->start_ns, &block->end_ns);
    }
    for (uint32_t i = 0; i < kernel->placed_blocks * kernel->warps_per_block; i++) {
        stretch(&kernel->warps[i].start_ns, &kernel->warps[i].end_ns);
    }
    return record;
}

const char *save_sample(WgRecord record, const char *name) {
    WgError error;
    const char *path = scratch_path(name);
    ASSERT_OK(wg_record_write(&record, path, &error));
    wg_record_free(&record);
    return path;
}

const char *install_stand_in(void) {
    WgRecord second = sample_model();
    wg_copy_text(second.parameters, sizeof second.parameters, "n=2");
    WgRecord stale = sample_card();
    stale.kernels[0].code_hash++;
    save_sample(sample_model(), "model-1.wgr");
    save_sample(second, "model-2.wgr");
    save_sample(sample_card(), "shipped.wgr");
    save_sample(stale, "stale.wgr");
    scratch_write("list.json", catalog);
    scratch_write("pid", "");

    const char *program = scratch_write("warpglass", stand_in);
    const char *temporary = scratch_path("temporary");
    ck_assert_int_eq(chmod(program, S_IRWXU), 0);
    ck_assert_int_eq(mkdir(temporary, S_IRWXU), 0);
    setenv("TMPDIR", temporary, 1);
    return program;
}

int32_t endless_process(void) {
    char text[WG_NAME_SIZE];
    read_text_file(wg_format("%s/../pid", getenv("TMPDIR")).text, text, sizeof text);
    return (int32_t)strtol(text, NULL, 10);
}

void assert_nothing_left_behind(void) {
    const int32_t process = endless_process();
    ck_assert_int_gt(process, 0);
    ck_assert_msg(kill(process, 0) != 0, "the run is still going");
    ck_assert_msg(rmdir(scratch_path("temporary")) == 0, "temporary files are left");
}

double deadline_from_now(void) {
    return wg_wall_seconds() + PATIENCE_SECONDS;
}

void keep_waiting(double deadline, const char *what) {
    ck_assert_msg(wg_wall_seconds() < deadline, "gave up waiting for %s", what);
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
}
