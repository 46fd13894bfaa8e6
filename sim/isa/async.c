#include "sim/isa/async.h"

#include "sim/isa/lanes.h"

/* A false condition makes a lane write nothing but zeros. */
WG_HANDLER(copy_async) {
    WgAccess *access = &run->access;
    uint64_t destinations[WG_LANES];
    wg_access_begin(run, WG_LOAD);
    access->space = WG_SPACE_GLOBAL;
    access->bypasses_l1 = (in->system.async & WG_ASYNC_BYPASS) != 0;
    access->lanes &= in->condition_count > 0 ? wg_read_condition(run, 0) : WG_ALL_LANES;
    wg_compute_addresses(run->warp, &in->address, WG_SPACE_GLOBAL, access->addresses);
    wg_compute_addresses(run->warp, &in->other_address, WG_SPACE_SHARED, destinations);
    const uint32_t low_bits = (in->system.async & WG_ASYNC_ZERO_FILL) != 0 ? access->bytes - 1 : 0;
    WG_EACH_LANE {
        const uint32_t left_out = (uint32_t)access->addresses[lane] & low_bits;
        access->addresses[lane] -= left_out;
        access->data[WG_COPY_DESTINATION][lane] = (uint32_t)destinations[lane];
        access->data[WG_COPY_READ_BYTES][lane] =
            (access->bytes - left_out) & wg_ones_if(wg_has_lane(access->lanes, lane));
    }
}

WG_HANDLER(signal) {
    wg_access_begin(run, WG_STORE);
    run->access.space = WG_SPACE_SHARED;
    wg_compute_addresses(run->warp, &in->address, WG_SPACE_SHARED, run->access.addresses);
}

WgMbarrierSignal wg_joint_signal(const WgAccess *access, uint32_t lanes) {
    const uint32_t flags = access->instruction->system.async, count = wg_count_lanes(lanes);
    uint32_t sum = 0;
    WG_EACH_LANE {
        sum += access->data[0][lane] & wg_ones_if(wg_has_lane(lanes, lane));
    }
    const uint32_t arrivals = (flags & WG_ASYNC_COUNTED) != 0 ? sum : count;
    const uint32_t size = (flags & WG_ASYNC_ONE_BYTE) != 0 ? count : sum;
    const uint32_t bytes = (flags & WG_ASYNC_COMPLETE) != 0 ? 0 - size : size;
    return (WgMbarrierSignal){.arrivals =
                                  (flags & WG_ASYNC_NO_ARRIVAL) != 0 ? 0 : (int32_t)arrivals,
                              .bytes = (flags & WG_ASYNC_NO_BYTES) != 0 ? 0 : (int32_t)bytes,
                              .drops = (flags & WG_ASYNC_DROP) != 0};
}

WG_INLINE void describe_remote(WgExecution *run, WgAccessKind kind) {
    WgAccess *access = &run->access;
    const WgAddressOperand *address = &run->instruction->address;
    WgRow scratch;
    wg_access_begin(run, kind);
    access->space = WG_SPACE_SHARED;
    wg_compute_addresses(run->warp, address, WG_SPACE_SHARED, access->addresses);
    const uint32_t *mbarriers = wg_read_word(run->warp, &address->lane_base, 1, scratch);
    WG_EACH_LANE {
        access->addresses[lane] |= (uint64_t)mbarriers[lane] << 32;
    }
}

WG_HANDLER(store_async) {
    describe_remote(run, WG_STORE);
}

WG_HANDLER(reduce_async) {
    describe_remote(run, WG_ATOMIC);
}

/* Code borrows a running lane's saved PC as two spare registers. */
WG_HANDLER(move_aside) {
    uint32_t *spare =
        wg_side_row(run->warp, WG_SPARE_ROW + (in->sources[0].value == WG_SPECIAL_SAVED_PC_HIGH));
    if (in->source_count == 2) {
        WgRow scratch;
        wg_write_lanes(spare, wg_read(run, 1, scratch), run->lanes);
    } else {
        wg_write(run, spare);
    }
}
