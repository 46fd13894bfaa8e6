BENCH := $(BUILD)/tools/bench
ACCURACY := $(BUILD)/tests/workloads/test_shipped_full

.PHONY: bench accuracy pictures

$(BENCH): $(call objects,tests/bench/bench.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

bench: $(BENCH)
	@$(BENCH)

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
