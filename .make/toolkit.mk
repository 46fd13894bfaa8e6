# The listing tool does not link the library, which embeds the listings that it writes.
LISTING_TOOL := $(BUILD)/tools/listings
WHOLE_PROGRAMS := tests/cudart/% tests/cli/% tests/card/%
KERNEL_SOURCES = $(sort $(filter-out $(WHOLE_PROGRAMS),$(shell find workloads gpu tests -name '*.cu')))
FOR_EACH_KERNEL_SOURCE = printf '%s\n' $(KERNEL_SOURCES) | xargs -r -n 1 -P "$$(nproc)"

$(LISTING_TOOL): $(call objects,.make/listings.c $(wildcard gpu/toolchain/*.c) $(addprefix sim/api/,base.c file.c status.c))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs libelf) -o $@

.PHONY: toolkit listings check-listings

toolkit:
	.make/toolkit.sh

listings: $(LISTING_TOOL)
	@$(FOR_EACH_KERNEL_SOURCE) $(LISTING_TOOL) write

check-listings: $(LISTING_TOOL)
	@$(FOR_EACH_KERNEL_SOURCE) $(LISTING_TOOL) check
