// ddma_tests [prefix ...] runs the cases whose names start with any prefix, or all of them.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "core/text.h"
#include "tests/check.h"

namespace ddma::test {
namespace {

constexpr int kSkippedExit = 77;  // SKIP_RETURN_CODE in CMakeLists.txt

// Not std::exceptions, so that neither CHECK_THROWS nor the code under test can catch them.
struct Failed {
  std::string message;
};
struct Skipped {
  std::string reason;
};

struct Case {
  std::string name;
  void (*body)();
};

std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

Strings& contexts() {
  static Strings open;
  return open;
}

int run(const Strings& prefixes) {
  int passed = 0, failed = 0, skipped = 0;
  for (const Case& test : cases()) {
    const auto matches = [&](const std::string& prefix) { return test.name.starts_with(prefix); };
    if (!prefixes.empty() && std::none_of(prefixes.begin(), prefixes.end(), matches)) continue;
    std::printf("%s: ", test.name.c_str());
    std::fflush(stdout);
    try {
      test.body();
      std::puts("ok");
      ++passed;
    } catch (const Skipped& skip) {
      std::printf("skipped, as %s\n", skip.reason.c_str());
      ++skipped;
    } catch (const Failed& failure) {
      std::printf("FAILED\n  %s\n", failure.message.c_str());
      ++failed;
    } catch (const std::exception& error) {
      std::printf("FAILED\n  unexpected exception: %s\n", error.what());
      ++failed;
    }
  }
  std::printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
  if (failed > 0 || passed + skipped == 0) return EXIT_FAILURE;
  return passed > 0 ? EXIT_SUCCESS : kSkippedExit;
}

}  // namespace

bool add_case(const char* name, void (*body)()) {
  cases().push_back({name, body});
  return true;
}

void fail(const char* file, int line, const std::string& problem) {
  std::string message = std::string(file) + ":" + to_text(line) + ": " + problem;
  for (const std::string& context : contexts()) message += "\n  in " + context;
  throw Failed{message};
}

void skip(const std::string& reason) { throw Skipped{reason}; }

void check_near(double actual, double expected, double tolerance, const char* text, const char* file,
                int line) {
  if (std::abs(actual - expected) <= tolerance) return;
  fail(file, line,
       std::string(text) + " is " + to_text(actual) + ", not within " + to_text(tolerance) + " of " +
           to_text(expected));
}

Context::Context(const std::string& text) { contexts().push_back(text); }
Context::~Context() { contexts().pop_back(); }

TempDir::TempDir() {
  std::string name = (std::filesystem::temp_directory_path() / "ddma-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace ddma::test

int main(int argc, char** argv) { return ddma::test::run({argv + 1, argv + argc}); }
