# `make` builds build/mesicc. The other goals are listed in docs/testing.md.

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS ?= -Wall -Wextra
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LIBRARIES = -lisl -l:libjansson.a -ldl -lm

files_in = $(sort $(shell find $(1) -name "*.$(2)"))

FOLDERS = support lexer parser ir analysis kernel codegen driver
SCANNERS = $(call files_in,$(FOLDERS),l)
GRAMMARS = $(call files_in,$(FOLDERS),y)
GENERATED = $(SCANNERS:%.l=$(BUILD)/%.lex.c) $(GRAMMARS:%.y=$(BUILD)/%.tab.c)
OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(call files_in,$(FOLDERS),c)) $(GENERATED:.c=.o)
RUNTIME_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(call files_in,rt,c))

# What mesicc gives to the programs that it builds. It looks for this folder beside itself.
RUNTIME = $(BUILD)/lib/mesicc
RUNTIME_FILES = $(RUNTIME)/libmc.a $(patsubst rt/%,$(RUNTIME)/%,$(wildcard rt/mc*.h rt/openacc.h))

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all objects clean ready sanitized demo test test-gpu fuzz golden bench replay

all: $(BUILD)/mesicc $(RUNTIME_FILES)

objects: $(OBJECTS) $(RUNTIME_OBJECTS)

# `mesicc devices` asks the runtime's own back ends.
$(BUILD)/mesicc: $(OBJECTS) $(filter $(BUILD)/rt/device/% $(BUILD)/rt/support/base.o,$(RUNTIME_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(RUNTIME)/libmc.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcsD $@ $^

$(RUNTIME)/%: rt/%
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/rt/%.o: rt/%.c
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fopenmp -c $< -o $@

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(GENERATED:.c=.o): %.o: %.c | $(GENERATED)
	$(COMPILE) -c $< -o $@

$(BUILD)/%.lex.c $(BUILD)/%.lex.h: %.l
	@mkdir -p $(@D)
	flex --header-file=$(BUILD)/$*.lex.h -o $(BUILD)/$*.lex.c $<

$(BUILD)/%.tab.c $(BUILD)/%.tab.h: %.y
	@mkdir -p $(@D)
	bison -Wall -d -o $(BUILD)/$*.tab.c $<

clean:
	rm -rf $(BUILD)

include packaging/rules.mk

# ---- Trying it. With MESICC=PATH, these use that compiler and build nothing.

PREBUILT := $(MESICC)
MESICC ?= $(BUILD)/mesicc
DEVICES ?= cuda
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -DLARGEST_POOLED=0
SUBMAKE = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

ready:
ifeq ($(PREBUILT),)
	@scripts/setup build
	@$(MAKE) -s $(SUBMAKE) all
endif

sanitized: ready
	@$(MAKE) -s $(SUBMAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O0 -g $(SANITIZERS)' all

demo: ready
	@mkdir -p $(BUILD)
	$(MESICC) --explain samples/matmul.mc -o $(BUILD)/matmul
	MC_PROFILE=1 $(BUILD)/matmul

test: sanitized
	@scripts/setup test
	@$(MAKE) -s $(SUBMAKE) replay
	tests/run.py --mesicc $(MESICC) --sanitized $(BUILD)/sanitized/mesicc $(TESTS)

test-gpu: ready
	tests/run.py --mesicc $(MESICC) --devices $(DEVICES) --kinds run,command $(TESTS)

FUZZ_SECONDS ?= 3600
FRONT_END = $(filter $(BUILD)/support/% $(BUILD)/lexer/% $(BUILD)/parser/%,$(OBJECTS))

$(BUILD)/front_end_fuzzer: $(BUILD)/tests/fuzz/front_end.o $(FRONT_END)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $^ -lm -o $@

fuzz:
	@scripts/setup build fuzz
	@$(MAKE) -s $(SUBMAKE) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link $(SANITIZERS)' $(BUILD)/fuzz/front_end_fuzzer
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS)

golden: ready
	tests/run.py --mesicc $(MESICC) --kinds golden --renew

bench: ready
	bench/run.py --mesicc $(MESICC) --out $(BUILD)/bench $(BENCH)

$(BUILD)/replay: $(BUILD)/bench/tuning/replay.o $(filter $(BUILD)/support/% %/driver/files.o \
		%/tune/explorer.o %/results/json.o %/results/records.o %/settings/setting.o,$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

replay: $(BUILD)/replay
	$< bench/tuning/*.tune.json

-include $(BUILD)/bench/tuning/replay.d $(OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d)
