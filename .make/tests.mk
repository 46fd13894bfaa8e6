# Each tests/FOLDER/test_NAME.c is one Check program; tests/support is linked into all of them.
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TEST_SOURCES := $(filter-out tests/card/%,$(wildcard tests/*/test_*.c))

# These replay full-size workloads, which would take too long under the sanitizers, or look for what
# those would hide. They run in the plain build, and all others in the sanitized one.
FULL_TESTS := $(filter %_full.c,$(TEST_SOURCES))
SANITIZED := $(BUILD)/sanitized
SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

# What this machine cannot run is left out, unless NO_SKIP is set, as it is in CI.
SKIPPED_TESTS = $(if $(NO_SKIP),,$(if $(HAS_WINDOW),,tests/window/%))

programs = $(patsubst %.c,$(1)/%,$(filter-out $(2),$(TEST_SOURCES)))

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(LIBRARY) $(LIBS) $(shell pkg-config --libs check) -o $@

# These start the real program.
$(filter $(BUILD)/tests/cli/%,$(call programs,$(BUILD))): \
    $(call objects,$(wildcard tests/cli/support/*.c)) | $(WARPGLASS)

$(filter $(BUILD)/tests/memory/%,$(call programs,$(BUILD))): \
    $(call objects,$(wildcard tests/memory/support/*.c))

.PHONY: test run-tests test-threads

# A third build takes minutes, so `make test` leaves it out.
test-threads: racing = $(addprefix $(BUILD)/racing/tests/,chip/test_crew chip/test_async workloads/test_workloads)
test-threads:
	@$(MAKE) $(AGAIN) BUILD=$(BUILD)/racing CFLAGS='-O1 -g -fsanitize=thread' $(racing)
	@TSAN_OPTIONS=halt_on_error=1 .make/run-tests.sh $(JOBS) $(racing)

test:
	@.make/packages.sh build window test
	@echo "Building into $(BUILD)/, plain and with sanitizers"
	@$(MAKE) $(AGAIN) all
	@$(MAKE) --no-print-directory --silent run-tests

run-tests: plain = $(patsubst %.c,$(BUILD)/%,$(filter-out $(SKIPPED_TESTS),$(FULL_TESTS)))
run-tests: sanitized = $(call programs,$(SANITIZED),$(SKIPPED_TESTS) $(FULL_TESTS))
run-tests:
	@$(MAKE) $(AGAIN) $(plain)
	@$(MAKE) $(AGAIN) BUILD=$(SANITIZED) EXTRA_FLAGS= CFLAGS='$(SANITIZER_FLAGS)' $(sanitized)
	@$(if $(filter tests/window/%,$(SKIPPED_TESTS)),echo "Leaving out the window's tests: the window was not built")
	@NO_SKIP=$(NO_SKIP) .make/run-tests.sh $(JOBS) $(plain) $(sanitized)
