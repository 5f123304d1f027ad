# make run [SOL=path] and make test set everything up first. auditai-hacking(7) has the rest.

VERSION := 0.1.0
PREFIX ?= /usr/local
SOL ?= lib/data/VulnerableBank.sol
CFLAGS ?= -O2 -g

# A variant (sanitize, fuzz) is built in a folder of its own, laid out like the checkout.
VARIANT ?= release
OUT := build/$(VARIANT)
BIN := $(if $(filter release,$(VARIANT)),bin,$(OUT)/bin)
SANITIZERS := -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS_sanitize := $(SANITIZERS)
FLAGS_fuzz := $(SANITIZERS) -fsanitize=fuzzer-no-link

PACKAGES := glib-2.0 libcjson libcurl sqlite3 zlib
INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(PACKAGES)))
LANGUAGE := -std=c11 -D_GNU_SOURCE -DAUDITAI_VERSION='"$(VERSION)"' -Ilib $(INCLUDES)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers $(WERROR)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(FLAGS_$(VARIANT))
# With --as-needed, only the filters that use libcurl or SQLite pay for loading them.
LIBS := -Wl,--as-needed $(shell pkg-config --silence-errors --libs $(PACKAGES)) -lm

LIBRARY_SOURCES := $(sort $(shell find lib -name '*.c'))
LIBRARY := $(OUT)/libauditai.a
FILTERS := $(patsubst filters/%.c,$(BIN)/%,$(wildcard filters/*.c))
PIPELINES := $(patsubst pipelines/%,$(BIN)/%,$(wildcard pipelines/*))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(OUT)/unit/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(OUT)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))

.PHONY: all unit-tests clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(FILTERS) $(PIPELINES) $(BIN)/auditai

$(OUT)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(OUT)/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(FILTERS): $(BIN)/%: $(OUT)/filters/%.o $(LIBRARY) | $(BIN)/auditai
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBS)

$(PIPELINES): $(BIN)/%: pipelines/% | $(BIN)/auditai
	@install $< $@

$(OUT)/bin/auditai: bin/auditai | $(OUT)/data-link
	@install -D $< $@

# Programs find lib/data and lib/toolchain beside their own folder.
$(OUT)/data-link:
	@mkdir -p $(OUT)/lib
	@ln -sfn ../../../lib/data $(OUT)/lib/data
	@ln -sfn ../../../lib/toolchain $(OUT)/lib/toolchain
	@touch $@

unit-tests: $(UNIT_TESTS)

$(OUT)/unit/%: $(OUT)/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY) | $(OUT)/data-link
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

clean:
	rm -rf build $(FILTERS) $(PIPELINES)

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)
