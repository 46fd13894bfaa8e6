BENCH := $(BUILD)/tools/bench
ACCURACY := $(BUILD)/tests/workloads/test_shipped_full

.PHONY: bench check-speed accuracy pictures

$(BENCH): $(call objects,tests/bench/bench.c tests/bench/measure.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

# Built as they were for GPGPU-Sim.
BASELINE := $(patsubst %.cu,$(BUILD)/%,$(wildcard tests/bench/baseline/*.cu))
$(BASELINE): $(BUILD)/%: %.cu tests/bench/baseline/host.h
	@mkdir -p $(@D)
	$(or $(NVCC),nvcc) -O2 -cudart shared $< -o $@

# PARTS chooses among those that docs/performance.md names. Only the baseline needs a toolkit.
bench: $(BENCH) $(WARPGLASS) $(if $(filter baseline,$(or $(PARTS),baseline)),cudart $(BASELINE))
	@$(BENCH) $(WARPGLASS) $(BUILD)/tests/bench/baseline $(PARTS)

check-speed: $(WARPGLASS)
	@.make/check-speed.sh $< tests/bench/host_instructions.txt

accuracy: $(ACCURACY)
	@$(ACCURACY)

pictures: all
	.make/pictures.sh $(BUILD)

# The occupancy test checks against the toolkit's own calculator, where there is one.
OCCUPANCY_HEADER := $(firstword $(wildcard $(addsuffix /cuda_occupancy.h,\
    $(foreach root,.toolkit $(CUDA_HOME) $(dir $(shell command -v nvcc)).. /usr/local/cuda,\
        $(root)/include $(root)/targets/*/include))))
OCCUPANCY_TEST := $(BUILD)/obj/tests/api/test_occupancy
$(OCCUPANCY_TEST).o $(OCCUPANCY_TEST).tidy: BASE_FLAGS += $(addprefix -isystem ,$(dir $(OCCUPANCY_HEADER)))

# Left to itself the compiler moves neighbouring counters, and GCC even single ones, into vectors,
# whose loads then wait for the scalar stores before them. Its own way to clear a struct is slow too.
GCC_TUNING := -mno-stv -mstringop-strategy=libcall
SCALAR_FLAGS := -fno-tree-slp-vectorize \
    $(shell $(CC) $(GCC_TUNING) -E -x c /dev/null >/dev/null 2>&1 && echo $(GCC_TUNING))
$(call objects,$(wildcard sim/chip/*.c sim/memory/*.c) sim/isa/flow.c): BASE_FLAGS += $(SCALAR_FLAGS)
