#include "sim/chip/module.h"

#include <stdlib.h>
#include <string.h>

enum { STACK_POINTER = 1 };

static WgPlacedListing placed(const WgModule *module) {
    return (WgPlacedListing){&module->listing, module->section_addresses};
}

static WgStatus place_section(WgModule *module, size_t index, WgSpaceMap *space, WgError *error) {
    const WgListing *listing = &module->listing;
    const WgDataSection *section = &listing->sections[index];
    WgBacking backing = WG_BACKING_DEVICE;
    for (size_t i = 0; i < listing->symbol_count; i++) {
        if (listing->symbols[i].section == index && listing->symbols[i].managed) {
            backing = WG_BACKING_SHARED;
        }
    }
    WgAddress *address = &module->section_addresses[index];
    WG_TRY(wg_space_allocate(space, backing, section->size, address, error));
    if (section->bytes != NULL) {
        memcpy(wg_space_bytes(space, *address, section->size), section->bytes, section->size);
    }
    return WG_OK;
}

static WgStatus relocate(const WgModule *module, const WgRelocation *relocation,
                         const WgSpaceMap *space, WgError *error) {
    const char *name = relocation->symbol;
    const WgAddress symbol = wg_symbol_address(placed(module), name, strlen(name));
    if (symbol == 0) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_UNSUPPORTED,
                          "it uses %s, which it does not define and the model lacks", name);
    }
    const WgAddress value = symbol + relocation->addend;
    const WgAddress place = module->section_addresses[relocation->section] + relocation->offset;
    memcpy(wg_space_bytes(space, place, sizeof value), &value, sizeof value);
    return WG_OK;
}

WgStatus wg_module_place(WgModule *module, const char *listing, WgSpaceMap *space, WgError *error) {
    *module = (WgModule){0};
    WG_REQUIRE(listing != NULL, error, "the model needs its listing");
    const WgListing *parsed = &module->listing;
    WG_TRY(wg_listing_parse(&module->listing, listing, error));
    module->target = wg_target(parsed->architecture);
    if (module->target == NULL) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_UNSUPPORTED,
                          "it holds %s code; the model executes only " WG_TARGET_NAMES,
                          parsed->architecture);
    }
    module->uses_heap = strstr(listing, ".wg.address malloc ") != NULL ||
                        strstr(listing, "(malloc)") != NULL || strstr(listing, "Malloc)") != NULL;
    module->awaits_runtime = strstr(listing, "__cudaCDP2") != NULL;
    module->section_addresses = calloc(parsed->section_count + 1, sizeof(WgAddress));
    module->kernels = calloc(parsed->kernel_count + 1, sizeof(WgKernelCode));
    if (module->section_addresses == NULL || module->kernels == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < parsed->section_count; i++) {
        WG_TRY(place_section(module, i, space, error));
    }
    for (size_t i = 0; i < parsed->relocation_count; i++) {
        WG_TRY(relocate(module, &parsed->relocations[i], space, error));
    }
    return WG_OK;
}

void wg_module_release(WgModule *module) {
    for (size_t i = 0; module->kernels != NULL && i < module->listing.kernel_count; i++) {
        wg_linked_free(&module->kernels[i].code);
    }
    free(module->kernels);
    free(module->section_addresses);
    wg_listing_free(&module->listing);
}

static void survey(WgKernelCode *kernel, const WgIsaTarget *target) {
    const WgInstruction *code = kernel->code.instructions;
    kernel->uses_stack = kernel->code.joined.stack_bytes > 0;
    for (const WgInstruction *in = code; in < code + kernel->code.joined.line_count; in++) {
        const bool reads_constant =
            in->effect == WG_EFFECT_CONSTANT || in->effect == WG_EFFECT_UNIFORM_CONSTANT;
        kernel->uses_reserved_shared |= reads_constant && in->address.bank == 0 &&
                                        in->address.offset == target->reserved_scratch;
        kernel->uses_cluster_barrier |= in->effect == WG_EFFECT_CLUSTER_ARRIVE;
        kernel->lowers_clock |= in->pipe == WG_PIPE_TENSOR && in->opcode != WG_OP_DMMA;
        kernel->has_services |= in->effect == WG_EFFECT_SERVICE;
        /* Debug code moves the stack pointer, and reaches its stack by generic addresses. */
        kernel->uses_stack |=
            in->opcode == WG_OP_STL || in->opcode == WG_OP_LDL ||
            (in > code && in->destination.kind == WG_REGISTER &&
             in->destination.index == STACK_POINTER && in->effect == WG_EFFECT_NONE);
        kernel->has_calls |= in->opcode == WG_OP_CALL;
    }
}

WgStatus wg_module_decode(WgModule *module, const WgKernelListing *kernel, WgVectors vectors,
                          const WgKernelCode **decoded, WgError *error) {
    WgKernelCode *entry = &module->kernels[kernel - module->listing.kernels];
    *decoded = entry;
    if (entry->code.instructions != NULL) {
        return WG_OK;
    }
    WgStatus status = wg_link(&entry->code, &module->listing, kernel, error);
    if (status == WG_OK) {
        status = wg_decode(&entry->code, placed(module), vectors, error);
    }
    if (status != WG_OK) {
        wg_linked_free(&entry->code);
        return status;
    }
    entry->hash = wg_code_hash(kernel);
    survey(entry, module->target);
    return WG_OK;
}

/* A bank's section is .nv.constantN for the whole module, or .nv.constantN.KERNEL for one kernel.
 */
WgAddress wg_module_banks(const WgModule *module, const char *kernel, const WgSpaceMap *space,
                          WgModuleBank banks[WG_CONSTANT_BANKS]) {
    static const char prefix[] = ".nv.constant";
    WgAddress variables = 0;
    for (size_t i = 0; i < module->listing.section_count; i++) {
        const WgDataSection *section = &module->listing.sections[i];
        if (strncmp(section->name, prefix, strlen(prefix)) != 0) {
            continue;
        }
        char *rest;
        const uint64_t bank = strtoull(section->name + strlen(prefix), &rest, 10);
        const uint8_t *bytes = wg_space_bytes(space, module->section_addresses[i], section->size);
        if (bank < WG_CONSTANT_BANKS && bytes != NULL &&
            (*rest == '\0' || strcmp(rest + 1, kernel) == 0)) {
            banks[bank] = (WgModuleBank){bytes, (uint32_t)WG_MIN(section->size, WG_BANK_BYTES)};
            variables = bank == WG_VARIABLE_BANK ? module->section_addresses[i] : variables;
        }
    }
    return variables;
}
