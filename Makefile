# CMake does the building. build/ is the optimised build, and build/checked/ has the sanitizers and the IR verifier.
BUILD ?= build
PORT ?= 8000
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
export TERCET := $(BUILD)/tercet
# Where scripts/setup.sh puts Node, if the system has none that is new enough.
export PATH := $(CURDIR)/.cache/node/bin:$(PATH)

.PHONY: all package playground demo test fuzz coverage lint update-golden bench install clean test-programs

all:
	@test -f $(BUILD)/cmake_install.cmake || cmake -S . -B $(BUILD)
	@cmake --build $(BUILD) -j $(JOBS)

# The npm package, in dist/, as its tarball holds it.
package:
	@node scripts/package.mjs wasm

playground:
	@scripts/setup.sh playground
	@$(MAKE) package
	@node playground/build.mjs $(BUILD)/playground --serve $(PORT)

demo:
	@scripts/setup.sh build
	@$(MAKE) all
	$(TERCET) explain examples/lit.ts
	$(TERCET) build examples/lit.ts
	$(TERCET) build examples/lit.ts --minify && echo

test-programs:
	@scripts/setup.sh test
	@$(MAKE) all package
	@cmake -S . -B $(BUILD)/checked -DTERCET_CHECKED=ON -DCMAKE_C_COMPILER=clang --log-level=WARNING
	@cmake --build $(BUILD)/checked -j $(JOBS)

# `make test ONLY=minify` runs the suites whose path has that text.
test: test-programs
	@node tests/run.mjs $(ONLY)

# Twenty minutes for each target. `make fuzz ONLY="wgsl -max_total_time=60"` picks a target and gives libFuzzer a flag.
fuzz: test-programs
	@node tests/fuzz/long-run.mjs $(ONLY)

# Fails if the suites reach less than 90% of the lines in src/.
coverage:
	@scripts/setup.sh test
	@$(MAKE) package
	@cmake -S . -B $(BUILD)/coverage/checked -DTERCET_CHECKED=ON -DTERCET_COVERAGE=ON -DCMAKE_C_COMPILER=clang --log-level=WARNING
	@cmake --build $(BUILD)/coverage/checked -j $(JOBS)
	@node tests/coverage.mjs $(BUILD)/coverage $(ONLY)

lint:
	@scripts/setup.sh test
	@node tests/run.mjs tests/lint/

update-golden: test-programs
	@UPDATE=1 node tests/run.mjs $(ONLY)

# `make bench EXAMPLES=FOLDER` also times TypeGPU's examples.
bench:
	@scripts/setup.sh test
	@$(MAKE) all package
	node bench/compile.mjs $(EXAMPLES)
	node bench/package.mjs
	node bench/plugin.mjs
	node bench/minify.mjs
	node bench/parse.mjs $(EXAMPLES)
	node bench/threads.mjs
	node bench/scaling.mjs
	node bench/gpu.mjs
	node tests/limits/extremes.test.mjs 2

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

clean:
	rm -rf $(BUILD) dist
