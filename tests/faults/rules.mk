# test_exhaustion preloads this library, which it finds beside the program.

$(BUILD)/failing-malloc.so: tests/faults/failing_malloc.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O2 -shared -fPIC -o $@ $<

$(BUILD)/tests/faults/test_exhaustion: $(BUILD)/failing-malloc.so
