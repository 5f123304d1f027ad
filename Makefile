# make run [SOL=path] and make test set everything up first. auditai-hacking(7) has the rest.

VERSION := 0.2.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-print-directory

# The path reaches the shell through the environment, so it may hold spaces, quotes or $(...).
SOL ?= lib/data/VulnerableBank.sol
override SOL := $(value SOL)
export SOL

# A variant (sanitize, fuzz) is built in a folder of its own, laid out like the checkout.
VARIANT ?= release
OUT := build/$(VARIANT)
BIN := $(if $(filter release,$(VARIANT)),bin,$(OUT)/bin)
SANITIZERS := -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS_sanitize := $(SANITIZERS)
FLAGS_fuzz := $(SANITIZERS) -fsanitize=fuzzer-no-link

PACKAGES := glib-2.0 gmp libcjson libcurl nettle sqlite3 zlib
INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
# The file lib/analysis/rules/GROUP/NAME.c holds the function rule_NAME.
RULE_SOURCES := $(sort $(wildcard lib/analysis/rules/*/*.c))
EACH_RULE := $(subst $() ,,$(patsubst %.c,RULE(%),$(notdir $(RULE_SOURCES))))
LANGUAGE := -std=c11 -D_GNU_SOURCE -DAUDITAI_VERSION='"$(VERSION)"' -DEACH_RULE='$(EACH_RULE)' \
    -iquote lib $(INCLUDES)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers $(WERROR)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(FLAGS_$(VARIANT))
# With --as-needed, only the filters that use libcurl or SQLite pay for loading them.
LIBS := -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lm

LIBRARY_SOURCES := $(sort $(shell find lib -name '*.c'))
LIBRARY := $(OUT)/libauditai.a
FILTERS := $(patsubst filters/%.c,$(BIN)/%,$(wildcard filters/*.c))
PIPELINES := $(patsubst pipelines/%,$(BIN)/%,$(wildcard pipelines/*))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(OUT)/unit/%,$(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(OUT)/obj/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,$(OUT)/fuzz/%,$(wildcard tests/fuzz/*_fuzz.c))
# Outside the fuzz variant, a fuzzer only replays the inputs that are kept as tests.
FUZZ_DRIVER := $(if $(filter fuzz,$(VARIANT)),,$(OUT)/obj/tests/fuzz/replay.o)

# A second make, since pkg-config may only answer once the packages are installed.
BUILD = $(MAKE) --silent $(if $(findstring -j,$(MAKEFLAGS)),,-j$$(($$(nproc) + 1)))

.PHONY: all run packages-for-rules test-setup test test-bare test-live lint fuzz bench
.PHONY: unit-tests fuzzers install uninstall dist clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(FILTERS) $(PIPELINES) $(BIN)/auditai

# If the set-up fails, the audit still runs, names what it lacked, and fails in turn.
# Where set-up has left out the EVM for want of Rust, the audit does without --prove.
run:
	@lib/toolchain/packages build
	@$(BUILD) packages-for-rules all
	@lib/toolchain/first-look $(BIN)/auditai "$$SOL"
	@lib/toolchain/packages engines && $(BIN)/auditai setup --system-packages || true
	@$(BIN)/auditai detect $$($(BIN)/auditai setup --check | sed -n 's/.*,fuzz$$/--prove/p') -- "$$SOL"

# A target, so that Node and npm are installed while the programs compile.
packages-for-rules:
	@lib/toolchain/packages rules

# The tests expect the results of the Aderyn that is built from its crate.
test-setup:
	@lib/toolchain/packages test
	@$(BUILD) all unit-tests fuzzers
	@$(BIN)/auditai setup --system-packages --from-source
	@tests/cli/forge --version >/dev/null

test: test-setup
	@tests/run $(OUT) $(BIN)

test-bare:
	@tests/bare

test-live: test-setup
	@tests/live/run

bench: test-setup
	@tests/bench/run $(ROWS)

fuzz:
	@lib/toolchain/packages lint
	@$(BUILD) VARIANT=fuzz CC=clang fuzzers
	@tests/fuzz/run $(PARSERS)

lint:
	@lib/toolchain/packages lint
	@C_FLAGS='$(subst ',,$(LANGUAGE))' tests/lint $(FILES)

$(OUT)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<" >&2
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(OUT)/obj/lib/analysis/rules/rule.o: $(dir $(RULE_SOURCES))

$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(OUT)/obj/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(FILTERS): $(BIN)/%: $(OUT)/obj/filters/%.o $(LIBRARY) | $(BIN)/auditai
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBS)

$(PIPELINES): $(BIN)/%: pipelines/% | $(BIN)/auditai
	@install $< $@

$(OUT)/bin/auditai: bin/auditai | $(OUT)/links
	@install -D $< $@

# Programs find lib/data, lib/toolchain and lib/evm/shim beside their own folder.
$(OUT)/links: Makefile
	@rm -rf $(OUT)/lib && mkdir -p $(OUT)/lib
	@ln -s ../../../lib/data $(OUT)/lib/data
	@ln -s ../../../lib/toolchain $(OUT)/lib/toolchain
	@ln -s ../../../lib/evm $(OUT)/lib/evm
	@touch $@

unit-tests: $(UNIT_TESTS)

$(OUT)/unit/%: $(OUT)/obj/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY) | $(OUT)/links
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

fuzzers: $(FUZZERS)

$(OUT)/fuzz/%: $(OUT)/obj/tests/fuzz/%_fuzz.o $(FUZZ_DRIVER) $(LIBRARY) | $(OUT)/links
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) $(if $(FUZZ_DRIVER),,-fsanitize=fuzzer) -o $@ $^ $(LIBS)

# The programs and their data keep the checkout's layout, so the folder can be moved.
HOME_FOLDER = $(DESTDIR)$(PREFIX)/libexec/auditai
MANUAL = $(DESTDIR)$(PREFIX)/share/man
COMPLETION = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/auditai

install:
	@lib/toolchain/packages install
	@$(BUILD) all
	@rm -rf "$(HOME_FOLDER)"
	@install -d "$(HOME_FOLDER)/bin" "$(HOME_FOLDER)/lib" "$(DESTDIR)$(PREFIX)/bin"
	@install $(BIN)/auditai $(FILTERS) $(PIPELINES) "$(HOME_FOLDER)/bin"
	@cp -R lib/data lib/toolchain lib/evm "$(HOME_FOLDER)/lib"
	@find "$(HOME_FOLDER)" -name '*.[ch]' -delete
	@chmod -R a+rX "$(HOME_FOLDER)"
	@ln -sf ../libexec/auditai/bin/auditai "$(DESTDIR)$(PREFIX)/bin/auditai"
	@for section in 1 5 7; do install -D -m 644 -t "$(MANUAL)/man$$section" man/*.$$section; done
	@install -D -m 644 lib/data/completion.bash "$(COMPLETION)"
	@echo "Installed $(PREFIX)/bin/auditai. Next, as the user who will audit: auditai setup"

uninstall:
	rm -rf "$(HOME_FOLDER)" "$(DESTDIR)$(PREFIX)/bin/auditai" "$(COMPLETION)"
	@for page in $(notdir $(wildcard man/*)); do rm -f "$(MANUAL)/man$${page##*.}/$$page"; done

dist:
	git archive --prefix=auditai-$(VERSION)/ -o auditai-$(VERSION).tar.gz HEAD

clean:
	rm -rf build $(FILTERS) $(PIPELINES)

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
