#include "gpu/cudart/session.h"

#include "gpu/driver/gpu.h"
#include "gpu/toolchain/driver_calls.h"
#include "gpu/toolchain/handover.h"
#include "gpu/toolchain/handover_record.h"
#include "gpu/toolchain/interrupt.h"
#include "sim/api/capture.h"
#include "sim/api/host.h"
#include "sim/chip/model.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_MACHINE "h100"
#define LONGEST_SILENCE_SECONDS 60.0

struct WgSession {
    pid_t process;
    char folder[WG_PATH_SIZE]; /* empty if nobody waits for an answer */
    WgMachine machine;
    WgModel model;
    WgRecord record;
    WgDevice *device, *model_device; /* the second lies under any capture */
    WgMeter meter;
    WgBytes time_only;  /* a copy, as the program may change its environment */
    WgChecker *checker; /* NULL unless the run is checked */
    double progress_seconds, next_progress;
};

static bool make_new_file(const char *folder, const char *name) {
    char path[WG_PATH_SIZE];
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const int descriptor = wg_join_path(path, folder, name) ? open(path, flags, 0600) : -1;
    return descriptor >= 0 && close(descriptor) == 0;
}

static void claim_folder(WgSession *session, const char *folder) {
    if (folder != NULL && make_new_file(folder, WG_HANDOVER_OPENED)) {
        wg_copy_text(session->folder, sizeof session->folder, folder);
    } else if (folder != NULL) {
        make_new_file(folder, WG_HANDOVER_OTHERS);
    }
}

/* A long run must not look like a hang. Whole lines leave the program's own output intact, and come
 * ever less often. */
static bool show_progress(void *context, const WgHeadway *headway) {
    WgSession *session = context;
    if (session->progress_seconds > 0) {
        const double now = wg_wall_seconds();
        wg_meter_update(&session->meter, headway, now);
        if (now >= session->next_progress) {
            char text[WG_METER_TEXT_SIZE];
            wg_meter_describe(&session->meter, now, text);
            fprintf(stderr, "warpglass: simulating %s\n", text);
            session->progress_seconds =
                WG_MIN(session->progress_seconds * 1.25, LONGEST_SILENCE_SECONDS);
            session->next_progress = now + session->progress_seconds;
        }
    }
    return !wg_is_interrupted();
}

static WgStatus open_model(WgSession *session, const WgRequest *request, WgHostProbe may_host_act,
                           WgError *error) {
    const char *name = request->machine != NULL ? request->machine : DEFAULT_MACHINE;
    WG_TRY(wg_machine_load(&session->machine, name, error));
    if (request->time_only != NULL) {
        WG_TRY(wg_bytes_copy(&session->time_only, request->time_only, strlen(request->time_only),
                             error));
    }
    session->progress_seconds = (double)request->progress_ms / 1e3;
    session->next_progress = wg_wall_seconds() + session->progress_seconds;
    if (request->check) {
        WG_TRY(wg_checker_create(&session->checker, error));
    }
    session->model =
        (WgModel){&session->machine,
                  {.functional = request->functional,
                   .max_cycles = request->max_cycles,
                   .observer = wg_checker_observer(session->checker),
                   .threads = request->threads != 0 ? (uint32_t)WG_MIN(request->threads, UINT32_MAX)
                                                    : wg_host_cores(),
                   .time_only = session->time_only.data,
                   .attend = show_progress,
                   .attend_context = session,
                   .may_host_act = may_host_act}};
    return wg_model_open(&session->model, &session->record, &session->device, error);
}

static WgStatus open_device(WgSession *session, WgHostProbe may_host_act, WgError *error) {
    WgRequest request;
    WG_TRY(wg_request_import(&request, error));
    claim_folder(session, request.folder);
    if (request.on_gpu) {
        const WgGpuPass timed = request.probed ? WG_PASS_PROBED : WG_PASS_TIMED;
        return wg_gpu_open(request.functional ? WG_PASS_PLAIN : timed, &session->record,
                           &session->device, error);
    }
    WG_TRY(open_model(session, &request, may_host_act, error));
    session->model_device = session->device;
    return request.capture
               ? wg_capture_open(session->device, &session->record, &session->device, error)
               : WG_OK;
}

bool wg_session_is_model(const WgSession *session) {
    return session->record.source == WG_SOURCE_MODEL;
}

bool wg_session_is_reported(const WgSession *session) {
    return session->folder[0] != '\0';
}

WgChecker *wg_session_checker(const WgSession *session) {
    return session->checker;
}

void wg_session_leave_findings(WgSession *session) {
    if (session == NULL || !wg_checker_has_news(session->checker) ||
        !wg_session_is_reported(session) || session->process != getpid()) {
        return;
    }
    /* The session's own record is not sound while work runs. Any failure comes again at the end. */
    WgRecord findings = {0};
    WgError ignored;
    (void)wg_checker_report(session->checker, &findings, &ignored);
    (void)wg_handover_write_record(session->folder, &findings, &ignored);
    wg_record_free(&findings);
}

bool wg_session_leave_fault(const WgSession *session, const char *message) {
    WgError failure;
    return wg_session_is_reported(session) && session->process == getpid() &&
           wg_outcome_write(session->folder, WG_FAILED, message, &failure) == WG_OK;
}

static WgStatus answer(WgSession *session, WgStatus status, WgError *error) {
    WgError failure;
    if (session->checker != NULL &&
        wg_checker_report(session->checker, &session->record, &failure) != WG_OK &&
        status == WG_OK) {
        *error = failure;
        status = WG_UNAVAILABLE;
    }
    if (session->device != NULL && wg_session_is_reported(session) &&
        wg_handover_write_record(session->folder, &session->record, &failure) != WG_OK &&
        status == WG_OK) {
        *error = failure;
        status = WG_UNAVAILABLE;
    }
    /* The command line takes a missing outcome as a failure too. */
    (void)wg_outcome_write(session->folder, status, error->message, &failure);
    return status;
}

void wg_session_obey_interrupt(WgSession *session) {
    if (wg_is_interrupted() && session->process == getpid()) {
        WgError error = {0};
        (void)answer(session, wg_model_abandon(session->model_device, &error), &error);
        wg_interrupt_obey();
    }
}

/* Such as through a library that has a runtime of its own, which no look at the executable finds.
 */
static bool has_gone_past_the_model(const WgSession *session) {
    void *driver = session->device != NULL && wg_session_is_model(session)
                       ? dlopen(WG_DRIVER_LIBRARY, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    return driver != NULL && dlsym(driver, WG_STAND_IN_MARK) == NULL;
}

static WgStatus finish(WgSession *session, WgStatus status, WgError *error) {
    if (status == WG_OK && has_gone_past_the_model(session)) {
        status =
            WG_FAIL(error, WG_BAD_INPUT,
                    "the program loaded the GPU's driver itself, so some of its work may have "
                    "gone past the model; link all of its libraries with `nvcc -cudart shared`");
    }
    if (session->device != NULL) {
        status = session->device->ops->close(session->device, status, error);
    }
    if (wg_session_is_reported(session)) {
        status = answer(session, status, error);
    }
    wg_record_free(&session->record);
    wg_checker_free(session->checker);
    wg_bytes_free(&session->time_only);
    free(session);
    return status;
}

WgStatus wg_session_open(WgHostProbe may_host_act, WgSession **session, WgDevice **device,
                         WgError *error) {
    WgSession *opened = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    opened->process = getpid();
    const WgStatus status = open_device(opened, may_host_act, error);
    if (status != WG_OK) {
        return finish(opened, status, error);
    }
    *session = opened;
    *device = opened->device;
    return WG_OK;
}

WgStatus wg_session_close(WgSession *session, WgStatus status, WgError *error) {
    return session->process == getpid() ? finish(session, status, error) : status;
}
