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

# For this system, or with FOR=windows for Windows, by Debian's or Ubuntu's MinGW-w64.
CROSS_windows = -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 \
  -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
package:
	$(if $(FOR),$(if $(CROSS_$(FOR)),,$(error FOR can only be windows)))
	cmake -S . -B $(BUILD)/package$(FOR:%=-%) -DDDMA_PACKAGE=ON $(CROSS_$(FOR)) $(CMAKE_FLAGS)
	cmake --build $(BUILD)/package$(FOR:%=-%) --target package -j $(JOBS)

clean:
	rm -rf $(BUILD)
