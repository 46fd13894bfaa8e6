# The drop-in runtime is a shared library that links the static one, so one build serves both.
BASE_FLAGS += -fPIC -fno-semantic-interposition
$(call objects,$(LIBRARY_SOURCES) $(BUILD)/generated/embedded.c): .make/pic.mk
