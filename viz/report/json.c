#include "viz/report/json.h"

#include "sim/api/partial.h"
#include "viz/report/compare.h"
#include "viz/report/layout.h"
#include "viz/report/names.h"
#include "viz/report/timeline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static json_t *kept_unless(bool failed, json_t *container) {
    if (failed) {
        json_decref(container);
    }
    return failed ? NULL : container;
}

json_t *wg_json_append(json_t *array, json_t *value) {
    return kept_unless(json_array_append_new(array, value) != 0, array);
}

json_t *wg_json_set(json_t *object, const char *key, json_t *value) {
    return kept_unless(json_object_set_new(object, key, value) != 0, object);
}

json_t *wg_json_text(const char *text) {
    if (text == NULL || text[0] == '\0') {
        return json_null();
    }
    json_t *string = json_string(text);
    char *ascii = string == NULL ? strdup(text) : NULL;
    if (ascii != NULL) {
        for (char *at = ascii; *at != '\0'; at++) {
            *at = (char)((unsigned char)*at > 0x7f ? '?' : *at);
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

static json_t *whole_if(bool is_given, uint64_t value) {
    return is_given ? json_integer((json_int_t)value) : json_null();
}

static json_t *real_if(bool is_given, double value) {
    return is_given ? json_real(value) : json_null();
}

static json_t *validation_of(bool is_validated) {
    return json_string(is_validated ? "validated" : "not validated");
}

static json_t *size_of(WgDim3 size) {
    return json_pack("[III]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
}

static json_t *counts_if(bool are_given, const WgCounterInfo *info, const uint64_t *values,
                         size_t count) {
    json_t *object = are_given ? json_object() : json_null();
    for (size_t i = 0; i < count && are_given; i++) {
        object = wg_json_set(object, info[i].name, whole_if(true, values[i]));
    }
    return object;
}

typedef struct {
    const char *key;
    json_t *value;
} Member;

/* Takes over all the values. */
static json_t *with_members(json_t *object, const Member *members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        object = wg_json_set(object, members[i].key, members[i].value);
    }
    return object;
}

static json_t *kernel_object(const WgRecord *record, const WgKernelRecord *kernel) {
    const bool timed = kernel->duration_ns > 0;
    const bool measured = timed && record->source == WG_SOURCE_GPU;
    const bool counted = timed && kernel->has_counters;
    const WgCounters *counters = &kernel->counters;
    const Member members[] = {
        {"name", wg_json_text(wg_kernel_title(kernel->name).text)},
        {"symbol", wg_json_text(kernel->name)},
        {"grid", size_of(kernel->grid)},
        {"block", size_of(kernel->block)},
        {"cluster", wg_volume(kernel->cluster) > 0 ? size_of(kernel->cluster) : json_null()},
        {"cycles", whole_if(timed, kernel->cycles)},
        {"duration_ns", real_if(timed, kernel->duration_ns)},
        {"warp_instructions",
         whole_if(kernel->has_counters, counters->counts[WG_COUNTER_WARP_INSTRUCTIONS])},
        {"partial", json_boolean(wg_is_partial_kernel(kernel))},
        {"code_hash", json_sprintf("%016" PRIx64, kernel->code_hash)},
        {"registers", json_integer(kernel->registers)},
        {"shared_bytes", json_integer(kernel->shared_bytes)},
        {"blocks_per_sm", json_integer(kernel->blocks_per_sm)},
        {"limited_by", wg_json_text(kernel->limited_by)},
        {"fastest_ns", real_if(measured, kernel->fastest_ns)},
        {"slowest_ns", real_if(measured, kernel->slowest_ns)},
        {"spread_ns", real_if(measured, kernel->spread_ns)},
        {"probed_duration_ns", real_if(kernel->probed_duration_ns > 0, kernel->probed_duration_ns)},
        {"placed_blocks", json_integer(kernel->placed_blocks)},
        {"placement_note", wg_json_text(kernel->placement_note)},
        {"counters", counts_if(counted, wg_counter_info, counters->counts, WG_COUNTER_COUNT)},
        {"stall_cycles", counts_if(counted, wg_stall_info, counters->stall_cycles, WG_STALL_COUNT)},
    };
    return with_members(json_object(), members, WG_COUNT(members));
}

static json_t *placement_object(WgPlacementAgreement agreement) {
    if (agreement.blocks == 0) {
        return json_null();
    }
    const Member members[] = {
        {"first_wave_blocks", json_integer(agreement.blocks)},
        {"same_sm", json_real(wg_ratio(agreement.same_sm, agreement.blocks))},
        {"same_gpc", real_if(agreement.has_gpcs, wg_ratio(agreement.same_gpc, agreement.blocks))},
        {"same_sm_unaligned", json_real(wg_ratio(agreement.same_sm_unaligned, agreement.blocks))},
    };
    return with_members(json_object(), members, WG_COUNT(members));
}

static json_t *with_comparison(json_t *kernel, WgKernelComparison comparison) {
    const Member members[] = {
        {"error", real_if(comparison.is_timed, comparison.error)},
        {"same_code", json_boolean(comparison.same_code)},
        {"same_launch", json_boolean(comparison.same_launch)},
        {"placement", placement_object(comparison.placement)},
    };
    return with_members(kernel, members, WG_COUNT(members));
}

static json_t *operation_object(const WgOperation *operation) {
    const Member members[] = {
        {"kind", json_string(wg_operation_names[operation->kind])},
        {"stream", json_integer(operation->stream)},
        {"kernel", whole_if(operation->kernel != WG_NONE, operation->kernel)},
        {"parent", whole_if(operation->parent != WG_NONE, operation->parent)},
        {"bytes", whole_if(true, operation->bytes)},
        {"start_ns", json_real(operation->start_ns)},
        {"end_ns", json_real(operation->end_ns)},
    };
    return with_members(json_object(), members, WG_COUNT(members));
}

static json_t *timeline_object(const WgRecord *record, const WgRecord *reference) {
    const WgTimelineComparison both =
        reference != NULL ? wg_compare_timelines(record, reference)
                          : (WgTimelineComparison){.note = "", .sides = {wg_stretch(record)}};
    const WgStretch *stretch = &both.sides[0];
    if (stretch->busy_ns <= 0) {
        return json_null();
    }
    json_t *operations = json_array();
    for (size_t i = 0; i < record->operation_count; i++) {
        operations = wg_json_append(operations, operation_object(&record->operations[i]));
    }
    const Member members[] = {
        {"end_to_end_ns", json_real(stretch->length_ns)},
        {"kernel_ns", json_real(stretch->kernel_ns)},
        {"copy_ns", json_real(stretch->copy_ns)},
        {"overlapped_ns", json_real(stretch->overlapped_ns)},
        {"error", real_if(both.note == NULL, both.error)},
        {"pairs", whole_if(both.note == NULL, both.pairs)},
        {"reversed", whole_if(both.note == NULL, both.reversed)},
        {"overlap_on_one_side", whole_if(both.note == NULL, both.overlap_on_one_side)},
        {"paired_children", whole_if(both.note == NULL, both.trees.paired)},
        {"broken_waits", whole_if(both.note == NULL, both.trees.broken_waits)},
        {"operations", operations},
    };
    return with_members(json_object(), members, WG_COUNT(members));
}

static json_t *waits_of(const WgRecord *record) {
    json_t *waits = json_array();
    for (size_t i = 0; i < record->wait_count; i++) {
        const WgWaitSite *site = &record->waits[i];
        const Member members[] = {
            {"kernel", json_integer(site->kernel)},
            {"kind", json_string(wg_wait_names[site->kind])},
            {"code_offset", json_integer(site->offset)},
            {"line", whole_if(site->line != 0, site->line)},
            {"visits", whole_if(true, site->visits)},
            {"cycles", whole_if(true, site->cycles)},
        };
        waits = wg_json_append(waits, with_members(json_object(), members, WG_COUNT(members)));
    }
    return waits;
}

static json_t *run_object(const WgRecord *record, const WgRecord *reference) {
    json_t *kernels = json_array();
    WgLaunchPair pair = {0};
    bool has_pair = reference != NULL && wg_next_launch_pair(record, reference, &pair);
    for (size_t i = 0; i < record->kernel_count; i++) {
        json_t *kernel = kernel_object(record, &record->kernels[i]);
        if (has_pair && pair.kernels[0] == i) {
            kernel = with_comparison(kernel, wg_compare_pair(record, reference, &pair));
            has_pair = wg_next_launch_pair(record, reference, &pair);
        }
        kernels = wg_json_append(kernels, kernel);
    }
    const bool is_model = record->source == WG_SOURCE_MODEL;
    const Member members[] = {
        {"workload", wg_json_text(record->workload)},
        {"parameters", wg_json_text(record->parameters)},
        {"failure", wg_json_text(record->failure)},
        {"partial", json_boolean(wg_is_partial_run(record))},
        {"source", json_string(is_model ? "model" : "gpu")},
        {"device", wg_json_text(record->device)},
        {"validation", is_model ? validation_of(wg_is_validated(record)) : json_null()},
        {"architecture", wg_json_text(record->architecture)},
        {"driver", wg_json_text(record->driver)},
        {"date", wg_json_text(record->date)},
        {"timer", wg_json_text(record->timer)},
        {"repeats", whole_if(!is_model, record->repeats)},
        {"clock_mhz", json_integer(record->clock_mhz)},
        {"simulation_seconds", real_if(is_model, record->simulation_seconds)},
        {"kernels", kernels},
        {"waits", is_model ? waits_of(record) : json_null()},
        {"timeline", timeline_object(record, reference)},
    };
    return with_members(json_object(), members, WG_COUNT(members));
}

json_t *wg_json_run(const WgRecord *record) {
    return run_object(record, NULL);
}

json_t *wg_json_comparison(const WgRecord *first, const WgRecord *second) {
    const Member members[] = {
        {"difference", wg_json_text(wg_compare_difference(first, second))},
        {"reference", wg_json_run(second)},
    };
    return with_members(run_object(first, second), members, WG_COUNT(members));
}

json_t *wg_json_occupancy(const WgMachine *machine, const WgOccupancy *occupancy) {
    json_t *limits = json_object();
    for (uint32_t limit = 0; limit < WG_LIMIT_COUNT; limit++) {
        const uint32_t blocks = occupancy->blocks_within[limit];
        limits = wg_json_set(limits, wg_limit_name(limit), whole_if(blocks != UINT32_MAX, blocks));
    }
    const uint32_t warps = occupancy->blocks_per_sm * occupancy->warps_per_block;
    const Member members[] = {
        {"machine", wg_json_text(machine->chip_name)},
        {"validation", validation_of(machine->chip_validated != 0)},
        {"blocks_per_sm", json_integer(occupancy->blocks_per_sm)},
        {"limited_by", json_string(wg_limit_name(occupancy->limited_by))},
        {"warps_per_sm", json_integer(warps)},
        {"occupancy", json_real(wg_ratio(warps, machine->sm_max_warps))},
        {"blocks_within", limits},
    };
    return with_members(json_object(), members, WG_COUNT(members));
}
