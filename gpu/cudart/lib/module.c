#include "gpu/cudart/lib/module.h"

#include "gpu/cudart/lib/entry_points.h"
#include "gpu/cudart/lib/limits.h"
#include "gpu/toolchain/code.h"

#include <search.h>
#include <stdlib.h>

/* A symbol on one GPU. */
typedef struct {
    WgFunction function; /* zeroed until it is first used */
    WgVariable variable; /* zeroed if the module lacks it */
} Instance;

typedef struct Symbol {
    const void *host;
    struct Symbol *next; /* of its module */
    struct Module *module;
    const char *name;
    enum { KERNEL, VARIABLE, MANAGED } kind; /* a managed one's `host` is where its address goes */
    Instance *instances; /* one for each GPU, once its module has been loaded on any */
} Symbol;

typedef struct {
    bool is_tried, is_used_by_host;
    cudaError_t failure; /* of reading or loading, which is not tried twice */
    WgModuleId id;
} Loading;

typedef struct Module {
    struct Module *next;
    const void *wrapper;
    Symbol *symbols;
    WgCode code;
    bool is_read;
    Loading loadings[WG_MAX_RUNTIME_GPUS];
} Module;

static Module *modules;
static void *symbols_by_host;

static Loading *loading_of(Module *module) {
    return &module->loadings[wg_runtime.gpu];
}

static Instance *instance_of(const Symbol *symbol) {
    return symbol->instances != NULL ? &symbol->instances[wg_runtime.gpu] : NULL;
}

static int compare(const void *left, const void *right) {
    const WgAddress a = wg_address_of(((const Symbol *)left)->host);
    const WgAddress b = wg_address_of(((const Symbol *)right)->host);
    return (a > b) - (a < b);
}

static Symbol *symbol_at(const void *host) {
    Symbol *const *node = tfind(&(Symbol){.host = host}, &symbols_by_host, compare);
    return node != NULL ? *node : NULL;
}

static cudaError_t add_module(const void *wrapper, Module **module) {
    *module = calloc(1, sizeof **module);
    WG_CHECK(*module != NULL, cudaErrorMemoryAllocation);
    (*module)->next = modules;
    (*module)->wrapper = wrapper;
    modules = *module;
    return cudaSuccess;
}

void **__cudaRegisterFatBinary(void *wrapper) {
    Module *module = NULL;
    WG_CALL(WG_HOST_ONLY, add_module(wrapper, &module));
    return (void **)module;
}

void __cudaRegisterFatBinaryEnd(void **module) {
    (void)module;
}

/* Each file that instantiates a template registers the one stub, and the first serves. */
static cudaError_t add_symbol(void **handle, Symbol symbol) {
    Module *module = (Module *)handle;
    Symbol *copy = module != NULL ? malloc(sizeof *copy) : NULL;
    WG_CHECK(copy != NULL, cudaErrorMemoryAllocation);
    *copy = symbol;
    copy->module = module;
    copy->next = module->symbols;
    module->symbols = copy;
    return tsearch(copy, &symbols_by_host, compare) ? cudaSuccess : cudaErrorMemoryAllocation;
}

void __cudaRegisterFunction(void **module, const char *stub, char *unused, const char *name) {
    (void)unused;
    WG_CALL(WG_HOST_ONLY, add_symbol(module, (Symbol){.host = stub, .name = name, .kind = KERNEL}));
}

void __cudaRegisterVar(void **module, char *shadow, char *unused, const char *name) {
    (void)unused;
    WG_CALL(WG_HOST_ONLY,
            add_symbol(module, (Symbol){.host = shadow, .name = name, .kind = VARIABLE}));
}

void __cudaRegisterManagedVar(void **module, void **address, char *unused, const char *name) {
    (void)unused;
    WG_CALL(WG_HOST_ONLY,
            add_symbol(module, (Symbol){.host = address, .name = name, .kind = MANAGED}));
}

/* Its code stays, for the device may refer to that until it is closed. */
static cudaError_t remove_symbols(Module *module) {
    while (module != NULL && module->symbols != NULL) {
        Symbol *symbol = module->symbols;
        module->symbols = symbol->next;
        if (symbol_at(symbol->host) == symbol) {
            tdelete(symbol, &symbols_by_host, compare);
        }
        free(symbol->instances);
        free(symbol);
    }
    return cudaSuccess;
}

void __cudaUnregisterFatBinary(void **module) {
    if (!wg_is_forked_child()) {
        WG_CALL(WG_HOST_ONLY, remove_symbols((Module *)module));
    }
}

/* Kernels can hand a variable's address to the host, so each becomes a region now. */
static cudaError_t place_variable(Symbol *symbol) {
    WgVariable *variable = &instance_of(symbol)->variable;
    WG_CHECK(symbol->kind != MANAGED || wg_runtime.gpu == 0,
             wg_lacks("a __managed__ variable on a second GPU"));
    WgDevice *device = wg_runtime.device;
    const WgStatus status = device->ops->find_variable(device, loading_of(symbol->module)->id,
                                                       symbol->name, variable, &wg_runtime.error);
    if (status != WG_OK) {
        *variable = (WgVariable){0};
        /* The linker drops variables that no kernel uses. */
        return wg_runtime.error.cause == WG_CAUSE_NO_SYMBOL ? cudaSuccess : wg_outcome(status);
    }
    if (symbol->kind == MANAGED) {
        *(void **)symbol->host = wg_pointer_to(variable->address);
    }
    if (variable->bytes == 0 || wg_region_at(wg_pointer_to(variable->address)) != NULL) {
        return cudaSuccess; /* with -rdc, every file that declares it registers it */
    }
    const WgRegion region = {.owner = WG_REGION_BORROWED,
                             .type =
                                 variable->managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice};
    return wg_region_add(region, variable->address, variable->bytes);
}

static cudaError_t load_now(Module *module) {
    const WgDevice *device = wg_runtime.device;
    if (!module->is_read) {
        const WgStatus status =
            wg_code_from_wrapper(module->wrapper, device->info.architecture, wg_is_on_model(),
                                 &module->code, &wg_runtime.error);
        WG_CHECK(status == WG_OK, wg_fall_short(status));
        module->is_read = true;
    }
    WG_PASS(WG_OP(load_module, &module->code.image, &loading_of(module)->id));
    for (Symbol *symbol = module->symbols; symbol != NULL; symbol = symbol->next) {
        if (symbol->instances == NULL) {
            symbol->instances = calloc(wg_gpu_count(), sizeof(Instance));
            WG_CHECK(symbol->instances != NULL, cudaErrorMemoryAllocation);
        }
        WG_PASS(symbol->kind != KERNEL ? place_variable(symbol) : cudaSuccess);
    }
    return cudaSuccess;
}

static cudaError_t load(Module *module) {
    WG_CHECK(module != NULL, cudaErrorMemoryAllocation);
    Loading *loading = loading_of(module);
    if (!loading->is_tried) {
        loading->is_tried = true;
        loading->failure = load_now(module);
    }
    return loading->failure;
}

static cudaError_t load_for_host(Module *module) {
    WG_PASS(load(module));
    loading_of(module)->is_used_by_host = true;
    return cudaSuccess;
}

/* Called before the host first touches a managed variable. */
char __cudaInitModule(void **module) {
    return (char)(WG_CALL(WG_SETS_UP, load_for_host((Module *)module)) == cudaSuccess);
}

cudaError_t wg_function_find(const void *stub, WgFunction **function) {
    WG_CHECK(stub != NULL, cudaErrorInvalidDeviceFunction);
    Symbol *symbol = symbol_at(stub);
    WG_CHECK(symbol != NULL && symbol->kind == KERNEL, CUDART_VERSION >= 13000
                                                           ? cudaErrorInvalidResourceHandle
                                                           : cudaErrorInvalidDeviceFunction);
    Module *module = symbol->module;
    WG_PASS(load(module));
    *function = &instance_of(symbol)->function;
    WG_CHECK((*function)->kernel == NULL, cudaSuccess);
    const WgCubinKernel *kernel = wg_cubin_kernel(&module->code.cubin, symbol->name);
    WG_CHECK(kernel != NULL, cudaErrorSymbolNotFound);
    **function = (WgFunction){.cubin = &module->code.cubin,
                              .kernel = kernel,
                              .module = loading_of(module)->id,
                              .max_dynamic_shared_bytes =
                                  WG_PLAIN_SHARED_BYTES -
                                  WG_MIN(kernel->shared_bytes, WG_PLAIN_SHARED_BYTES),
                              .carveout = cudaSharedmemCarveoutDefault,
                              .needs_cluster = wg_volume(kernel->cluster) != 0,
                              .cluster = kernel->cluster};
    return cudaSuccess;
}

static Symbol *managed_variable_at(const void *address) {
    for (Module *module = modules; module != NULL && address != NULL; module = module->next) {
        for (Symbol *symbol = module->symbols; symbol != NULL; symbol = symbol->next) {
            if (symbol->kind == MANAGED && symbol->instances != NULL &&
                instance_of(symbol)->variable.address == wg_address_of(address)) {
                return symbol;
            }
        }
    }
    return NULL;
}

cudaError_t wg_variable_find(const void *shadow, WgVariable *variable) {
    Symbol *symbol = symbol_at(shadow);
    symbol = symbol != NULL ? symbol : managed_variable_at(shadow);
    WG_CHECK(symbol != NULL && symbol->kind != KERNEL, cudaErrorInvalidSymbol);
    WG_PASS(load(symbol->module));
    *variable = instance_of(symbol)->variable;
    return variable->address != 0 ? cudaSuccess : cudaErrorInvalidSymbol;
}

void wg_modules_unload(void) {
    for (Module *module = modules; module != NULL; module = module->next) {
        loading_of(module)->is_tried = false;
        for (Symbol *symbol = module->symbols; symbol != NULL; symbol = symbol->next) {
            if (symbol->instances != NULL) {
                instance_of(symbol)->function.kernel = NULL;
            }
        }
    }
}

void wg_modules_revive(void) {
    for (Module *module = modules; module != NULL; module = module->next) {
        if (loading_of(module)->is_used_by_host && module->symbols != NULL) {
            load(module);
        }
    }
}

void wg_modules_free(void) {
    for (Module *module = modules; module != NULL; module = module->next) {
        wg_code_free(&module->code);
    }
}
