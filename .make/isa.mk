# The conformance cases and random kernels that docs/instructions.md describes.
ISA_SUPPORT := $(call objects,$(wildcard tests/isa/support/*.c))
ANSWERS := $(BUILD)/tools/answers
MACHINE ?= h100

$(patsubst %.c,$(BUILD)/%,$(wildcard tests/isa/test_recorded*.c)): $(ISA_SUPPORT)

$(ANSWERS): $(call objects,tests/isa/answers.c tests/support/answers.c tests/support/compiled.c) \
    $(ISA_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

.PHONY: answers replay-answers

answers: $(ANSWERS)
	@$(ANSWERS) list | xargs -n 1 $(ANSWERS) record

replay-answers: $(ANSWERS)
	@$(ANSWERS) list | xargs -P $(JOBS) -I SUITE $(ANSWERS) replay SUITE $(MACHINE)
