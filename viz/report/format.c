#include "viz/report/format.h"

#include "sim/api/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

WgText wg_format(const char *format, ...) {
    WgText result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

WgText wg_format_count(uint64_t count) {
    const WgText digits = wg_format("%" PRIu64, count);
    WgText result = {""};
    char *next = result.text;
    for (const char *digit = digits.text; *digit != '\0'; digit++) {
        if (digit != digits.text && strlen(digit) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = *digit;
    }
    return result;
}

WgText wg_format_time(double ns) {
    if (ns < 1e3) {
        return wg_format("%.0f ns", ns);
    }
    return ns < 1e6 ? wg_format("%.2f us", ns / 1e3) : wg_format("%.3f ms", ns / 1e6);
}

WgText wg_format_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < WG_COUNT(units); unit++) {
        amount /= 1024;
    }
    return wg_format("%.*f %s", unit == 0 ? 0 : 1, amount, units[unit]);
}

WgText wg_format_size(WgDim3 size) {
    if (size.z > 1) {
        return wg_format("%ux%ux%u", size.x, size.y, size.z);
    }
    return size.y > 1 ? wg_format("%ux%u", size.x, size.y) : wg_format_count(size.x);
}

WgText wg_format_words(const char *name) {
    WgText result = wg_format("%s", name);
    for (char *at = strchr(result.text, '_'); at != NULL; at = strchr(at, '_')) {
        *at = ' ';
    }
    return result;
}

bool wg_is_validated(const WgRecord *record) {
    return record->machine == NULL || strstr(record->machine, "\nvalidated = yes") != NULL;
}

WgText wg_format_source(const WgRecord *record) {
    if (record->source == WG_SOURCE_MODEL) {
        const bool is_changed =
            record->machine != NULL && strstr(record->machine, "(" WG_OVERRIDE_SOURCE ")") != NULL;
        return wg_format("model of %s%s%s", record->device, is_changed ? ", changed by --set" : "",
                         wg_is_validated(record) ? "" : ", not validated");
    }
    return wg_format("%s, %s, %.*s", record->device, record->driver,
                     (int)strcspn(record->date, "T"), record->date);
}
