// Tells the user of a packaged binary that the CPU is too old for it, before any newer instruction can run.
// This file is compiled for plain x86-64, and calls nothing that the other files could have compiled.
#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::constructor(101)]] void require_x86_64_v3() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    return;
  }
  std::fputs(
      "ddma: this binary needs an x86-64-v3 CPU (AVX2, FMA and BMI2). Build from source with `make`.\n",
      stderr);
  std::_Exit(1);
}

}  // namespace
