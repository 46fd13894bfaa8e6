# The window is a program of its own, because GPU servers have no SDL.
WINDOW_PACKAGES := sdl2 SDL2_ttf fontconfig libpng
WINDOW := $(BUILD)/bin/warpglass-window
WINDOW_OBJECTS := $(call objects,$(filter-out %/main.c,$(wildcard viz/window/*.c viz/window/views/*.c)))
WINDOW_TEST_SUPPORT := $(call objects,$(wildcard tests/window/support/*.c))
HAS_WINDOW := $(shell pkg-config --exists '$(WINDOW_PACKAGES) SDL2_ttf >= 2.0.18' 2>/dev/null && echo yes)

# As system headers, theirs are not held to our warnings.
WINDOW_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(WINDOW_PACKAGES)))
WINDOW_LIBS = $(shell pkg-config --libs $(WINDOW_PACKAGES)) -pthread

.PHONY: window bench-window
all: window

ifeq ($(HAS_WINDOW),yes)
window: $(WINDOW)
else
window:
	@echo "The window was left out: it needs SDL2, SDL2_ttf 2.0.18, fontconfig and libpng." \
	      "'make demo' installs them."
endif

$(BUILD)/obj/viz/window/%.o $(BUILD)/obj/tests/window/%.o: PACKAGE_FLAGS += $(WINDOW_FLAGS)

$(WINDOW): $(call objects,viz/window/main.c) $(WINDOW_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) $(WINDOW_LIBS) -o $@

# Some of these drive the real program, which starts the warpglass beside it.
WINDOW_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/window/test_*.c))
$(WINDOW_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(WINDOW_TEST_SUPPORT) $(WINDOW_OBJECTS) \
                 $(TEST_SUPPORT) $(LIBRARY) | all
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) $(WINDOW_LIBS) $(shell pkg-config --libs check) -o $@

$(BUILD)/tools/bench-window: $(call objects,tests/bench/window.c) $(WINDOW_OBJECTS) $(LIBRARY) | all
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) $(WINDOW_LIBS) -o $@

bench-window: $(BUILD)/tools/bench-window
	@$< $(WARPGLASS) $(SHIPPED_RECORDS)
