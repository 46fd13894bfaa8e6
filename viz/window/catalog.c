#include "viz/window/catalog.h"

#include "viz/report/format.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

void wg_catalog_init(WgCatalog *catalog) {
    *catalog = (WgCatalog){.shown = WG_NO_ENTRY, .unfolded = WG_NO_ENTRY, .focus = WG_NO_ENTRY};
}

void wg_catalog_free(WgCatalog *catalog) {
    free(catalog->entries);
    wg_catalog_init(catalog);
}

static void copy_member(char *text, size_t size, const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    wg_copy_text(text, size, value == NULL ? "" : value);
}

/* Each parameter as the entry sets it, or else at its default. */
static void complete_parameters(WgCatalogEntry *entry, const json_t *parameters) {
    const WgText settings = wg_format(" %s", entry->settings);
    WgText all = {""};
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = json_array_get(parameters, i);
        char name[WG_NAME_SIZE];
        copy_member(name, sizeof name, parameter, "name");
        const char *set = strstr(settings.text, wg_format(" %s=", name).text);
        const json_int_t value = set != NULL
                                     ? strtoll(strchr(set, '=') + 1, NULL, 10)
                                     : json_integer_value(json_object_get(parameter, "default"));
        all = wg_format("%s%s%s=%" JSON_INTEGER_FORMAT, all.text, i == 0 ? "" : " ", name, value);
    }
    wg_copy_text(entry->parameters, sizeof entry->parameters, all.text);
}

static bool add_workload(WgCatalog *catalog, const json_t *workload) {
    const json_t *variants = json_object_get(workload, "variants");
    const size_t parent = catalog->count;
    for (size_t i = 0; i < json_array_size(variants); i++) {
        WgCatalogEntry *entries = wg_grow(catalog->entries, catalog->count, sizeof *entries);
        if (entries == NULL) {
            return false;
        }
        catalog->entries = entries;
        WgCatalogEntry *entry = &entries[catalog->count++];
        const json_t *variant = json_array_get(variants, i);
        copy_member(entry->workload, sizeof entry->workload, workload, "name");
        copy_member(entry->summary, sizeof entry->summary, workload, "summary");
        copy_member(entry->settings, sizeof entry->settings, variant, "settings");
        complete_parameters(entry, json_object_get(workload, "parameters"));
        copy_member(entry->shipped_path, sizeof entry->shipped_path, variant, "record");
        entry->parent = parent;
    }
    return true;
}

WgStatus wg_catalog_read(WgCatalog *catalog, const char *json_path, WgError *error) {
    json_t *root = json_load_file(json_path, 0, NULL);
    const json_t *workloads = json_object_get(root, "workloads");
    bool stored = true;
    for (size_t i = 0; stored && i < json_array_size(workloads); i++) {
        stored = add_workload(catalog, json_array_get(workloads, i));
    }
    json_decref(root);
    if (!stored) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (catalog->count == 0) {
        return WG_FAIL(error, WG_BAD_INPUT, "warpglass listed no workloads; rebuild it with make");
    }
    return WG_OK;
}

bool wg_catalog_is_listed(const WgCatalog *catalog, size_t entry) {
    const size_t parent = catalog->entries[entry].parent;
    return parent == entry || parent == catalog->unfolded;
}

void wg_catalog_move_focus(WgCatalog *catalog, int32_t direction) {
    if (catalog->count == 0) {
        return;
    }
    if (catalog->focus == WG_NO_ENTRY) {
        catalog->focus = direction > 0 ? catalog->count - 1 : 0;
    }
    do {
        const size_t ahead = direction > 0 ? 1 : catalog->count - 1;
        catalog->focus = (catalog->focus + ahead) % catalog->count;
    } while (!wg_catalog_is_listed(catalog, catalog->focus));
    catalog->focus_moved = true;
}

void wg_catalog_choose(WgCatalog *catalog, size_t entry) {
    catalog->unfolded = catalog->entries[entry].parent;
    catalog->focus = entry;
    catalog->focus_moved = true;
}

void wg_catalog_find_shown(WgCatalog *catalog, const WgRecord *record) {
    catalog->shown = WG_NO_ENTRY;
    for (size_t i = 0; i < catalog->count && catalog->shown == WG_NO_ENTRY; i++) {
        const WgCatalogEntry *entry = &catalog->entries[i];
        if (strcmp(entry->workload, record->workload) == 0 &&
            strcmp(entry->parameters, record->parameters) == 0) {
            catalog->shown = i;
        }
    }
    if (catalog->focus == WG_NO_ENTRY && catalog->shown != WG_NO_ENTRY) {
        wg_catalog_choose(catalog, catalog->shown);
    }
}
