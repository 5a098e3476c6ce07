# Short aliases. Compiler flags live in CMakeLists.txt.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

.PHONY: all configure examples test quick reproduce record-hashes install package clean

all: configure
	cmake --build $(BUILD) --target ddma -j $(JOBS)

configure:
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

examples: configure
	cmake --build $(BUILD) --target examples -j $(JOBS)

test: configure
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

quick: all
	$(BUILD)/ddma reproduce --quick

reproduce: all
	$(BUILD)/ddma reproduce

record-hashes: all
	$(BUILD)/ddma smoke --record experiments/smoke_hashes.inc
	$(MAKE) all

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package:
	cmake -S . -B $(BUILD)/package -DDDMA_PACKAGE=ON
	cmake --build $(BUILD)/package --target package -j $(JOBS)

clean:
	rm -rf $(BUILD)
