#include "sim/chip/channel.h"

/* Records a step that starts at *clock_ns, and moves the clock past it. */
static WgStatus spend(WgChannel *channel, const char *unit, const char *name, double *clock_ns,
                      double duration_ns, WgError *error) {
    WgActivity *activity = wg_record_add_activity(channel->record);
    if (activity == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_copy_text(activity->unit, sizeof activity->unit, unit);
    wg_copy_text(activity->name, sizeof activity->name, name);
    activity->start_ns = *clock_ns;
    activity->end_ns = *clock_ns += duration_ns;
    return WG_OK;
}

static WgStatus call_gsp(WgChannel *channel, WgGspCall call, double *clock_ns, WgError *error) {
    const WgInterval served = wg_gsp_submit(&channel->gsp, call, *clock_ns);
    *clock_ns = served.start_ns;
    return spend(channel, "gsp", wg_gsp_call_name(call), clock_ns, served.end_ns - served.start_ns,
                 error);
}

WgStatus wg_channel_open(WgChannel *channel, const WgMachine *machine, WgRecord *record,
                         WgError *error) {
    *channel = (WgChannel){.gsp = {.machine = machine}, .record = record};
    WG_TRY(wg_channel_set_up(channel, WG_GSP_CONTEXT, error));
    return wg_channel_set_up(channel, WG_GSP_CHANNEL, error);
}

WgStatus wg_channel_set_up(WgChannel *channel, WgGspCall call, WgError *error) {
    return call_gsp(channel, call, &channel->host_ns, error);
}

WgStatus wg_channel_copy(WgChannel *channel, uint64_t bytes, bool to_device, WgError *error) {
    const WgMachine *machine = channel->gsp.machine;
    const double bytes_per_ns = to_device ? machine->copy_to_device : machine->copy_to_host;
    wg_channel_synchronize(channel);
    WG_TRY(spend(channel, "copy_engine", to_device ? "to_device" : "to_host", &channel->host_ns,
                 1000.0 * machine->copy_latency + (double)bytes / bytes_per_ns, error));
    channel->idle_ns = channel->host_ns;
    return WG_OK;
}

WgStatus wg_channel_move(WgChannel *channel, const char *name, uint64_t traffic, WgError *error) {
    const WgMachine *machine = channel->gsp.machine;
    channel->host_ns += machine->launch_pushbuffer;
    channel->idle_ns = WG_MAX(channel->idle_ns, channel->host_ns);
    return spend(channel, "copy_engine", name, &channel->idle_ns,
                 machine->launch_overhead + (double)traffic / machine->dram_bandwidth, error);
}

WgStatus wg_channel_launch(WgChannel *channel, double kernel_ns, WgError *error) {
    const WgMachine *machine = channel->gsp.machine;
    WG_TRY(
        spend(channel, "host", "pushbuffer", &channel->host_ns, machine->launch_pushbuffer, error));
    double arrival = channel->host_ns;
    WG_TRY(spend(channel, "pcie", "doorbell", &arrival, machine->launch_doorbell, error));
    if (machine->launch_path == WG_PATH_GSP) {
        WG_TRY(call_gsp(channel, WG_GSP_LAUNCH, &arrival, error));
    }
    channel->idle_ns = WG_MAX(channel->idle_ns, arrival);
    WG_TRY(
        spend(channel, "front_end", "decode", &channel->idle_ns, machine->launch_front_end, error));
    return spend(channel, "gigathread", "kernel", &channel->idle_ns, kernel_ns, error);
}

void wg_channel_synchronize(WgChannel *channel) {
    channel->host_ns = WG_MAX(channel->host_ns, channel->idle_ns);
}
