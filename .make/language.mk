$(BUILD)/tests/language/test_language $(BUILD)/tests/language/test_builds_full: \
    $(call objects,tests/language/transcript.c $(wildcard tests/cli/support/*.c)) | $(WARPGLASS) cudart

# On an H100, records what the language tests expect, with NVIDIA's own runtime.
.PHONY: language-answers
language-answers:
	@mkdir -p $(BUILD)/tests
	nvcc -O2 -arch=sm_90 -DHAS_CLUSTERS tests/language/language.cu -o $(BUILD)/tests/language-card
	{ echo "# Printed on $$(nvidia-smi --query-gpu=name,driver_version --format=csv,noheader), $$(date +%F)" && \
	    $(BUILD)/tests/language-card; } >$(BUILD)/tests/language.txt
	mv $(BUILD)/tests/language.txt tests/language/h100.txt
