BUILD ?= build
CFLAGS ?= -O2 -g

# Fused multiply-adds would change the model's bits from host to host.
BASE_FLAGS := -std=c11 -D_XOPEN_SOURCE=700 -I. -ffp-contract=off
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PACKAGES := sqlite3 jansson inih libelf
PACKAGE_FLAGS = $(shell pkg-config --cflags $(PACKAGES))
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm -ldl

LIBRARY_SOURCES := $(wildcard sim/*/*.c gpu/*/*.c workloads/*.c workloads/*/*.c viz/report/*.c)
EMBEDDED := $(wildcard sim/machines/*.ini workloads/*/*.cu workloads/*/*.sass gpu/*/*.cu gpu/*/*.sass)
LIBRARY := $(BUILD)/lib/libwarpglass.a

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.PHONY: all clean
all: $(LIBRARY)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) $(PACKAGE_FLAGS) $(EXTRA_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/generated/embedded.c: .make/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	.make/embed.sh $(EMBEDDED) > $@

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES) $(BUILD)/generated/embedded.c)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

include $(wildcard .make/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)

.DELETE_ON_ERROR:
.SECONDARY:
