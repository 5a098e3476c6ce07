// The test harness. In tests/nn/ops_test.cpp,
//
//   TEST(softmax_sums_to_one) { CHECK_NEAR(sum, 1, 1e-6); }
//
// is the case nn_ops.softmax_sums_to_one, and `ddma_tests nn_ops.soft` runs every case that starts so.
// A case ends at its first failed check.
#pragma once

#include <filesystem>
#include <string>

namespace ddma::test {

bool add_case(const char* name, void (*body)());

[[noreturn]] void fail(const char* file, int line, const std::string& problem);

// Ends the case. If every case that ran was skipped, so is the CTest entry.
[[noreturn]] void skip(const std::string& reason);

void check_near(double actual, double expected, double tolerance, const char* text, const char* file,
                int line);

// While it lives, its text is added to any failure: which row, which task.
class Context {
 public:
  explicit Context(const std::string& text);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
};

// A new, empty folder that is removed with all it holds.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

template <class Error, class Body>
void check_throws(Body body, const std::string& part, const char* text, const char* file, int line) {
  try {
    body();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (message.find(part) != std::string::npos) return;
    fail(file, line, std::string(text) + " threw '" + message + "', which lacks '" + part + "'");
  }
  fail(file, line, std::string(text) + " did not throw");
}

}  // namespace ddma::test

// The build defines DDMA_SUITE for each file.
#define TEST(name)                                                                            \
  static void test_##name();                                                                  \
  static const bool added_##name = ::ddma::test::add_case(DDMA_SUITE "." #name, test_##name); \
  static void test_##name()

#define CHECK(...) ((__VA_ARGS__) ? void() : ::ddma::test::fail(__FILE__, __LINE__, #__VA_ARGS__))

// |actual − expected| ≤ tolerance. NaN fails.
#define CHECK_NEAR(actual, expected, tolerance) \
  ::ddma::test::check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

// The expression throws an Error whose message holds `part`.
#define CHECK_THROWS(expression, Error, part) \
  ::ddma::test::check_throws<Error>([&] { (void)(expression); }, part, #expression, __FILE__, __LINE__)
