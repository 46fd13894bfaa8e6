# The listing tool does not link the library, which embeds the listings that it writes.
LISTING_TOOL := $(BUILD)/tools/listings
WHOLE_PROGRAMS := tests/cudart/% tests/cli/% tests/card/% tests/language/% tests/hopper/% tests/bench/% tests/programs/% tests/install/% tests/check/%
KERNEL_SOURCES = $(sort $(filter-out $(WHOLE_PROGRAMS),$(shell find workloads gpu tests -name '*.cu')))
FOR_EACH_KERNEL_SOURCE = printf '%s\n' $(KERNEL_SOURCES) | xargs -r -n 1 -P "$$(nproc)"

$(LISTING_TOOL): $(call objects,.make/listings.c $(filter-out %/handover_record.c,$(wildcard gpu/toolchain/*.c)) $(addprefix sim/api/,base.c file.c status.c))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs libelf) -o $@

.PHONY: toolkit listings check-listings

toolkit:
	.make/toolkit.sh

listings: $(LISTING_TOOL)
	@$(FOR_EACH_KERNEL_SOURCE) $(LISTING_TOOL) write

check-listings: $(LISTING_TOOL)
	@$(FOR_EACH_KERNEL_SOURCE) $(LISTING_TOOL) check

# The fake card, for tests that start whole programs with --on gpu.
FAKE_CARD := $(BUILD)/tests/fake/lib64/libcuda.so.1

$(FAKE_CARD): $(call objects,$(wildcard tests/gpu/fake_*.c))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-Bsymbolic $^ -o $@
	ln -sf $(@F) $(@D)/libcupti.so.13
	ln -sf $(@F) $(@D)/libnvidia-ml.so.1

$(patsubst %.c,$(BUILD)/%,$(wildcard tests/cli/test_own_*.c)): | cudart $(FAKE_CARD)
$(BUILD)/tests/card/test_programs: $(call objects,$(wildcard tests/cli/support/*.c)) | cudart $(WARPGLASS)
