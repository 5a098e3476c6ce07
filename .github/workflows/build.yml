# Builds, tests and packages on every system. The linters and the cross builds are in .ci/run.
name: build
on: [push, pull_request]
permissions:
  contents: read

jobs:
  posix:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-24.04-arm, macos-15] # the first has the oldest g++, 11
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: make test
      - run: make package
      - run: build/package/ddma smoke
      - run: build/package/ddma verify results/published/paper
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: build/ddma-*.tar.gz
          if-no-files-found: error

  windows:
    runs-on: windows-2025
    timeout-minutes: 30
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: make diffutils mingw-w64-ucrt-x86_64-gcc mingw-w64-ucrt-x86_64-cmake mingw-w64-ucrt-x86_64-ninja
      - run: make package
      - run: tests/windows.sh build/package/ddma.exe
      - run: build/package/ddma.exe verify results/published/paper
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/ddma-*.zip
          if-no-files-found: error
