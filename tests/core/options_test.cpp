#include "core/options.h"

#include "core/errors.h"
#include "tests/check.h"

namespace ddma::test {
namespace {

Options parse(const Strings& arguments) {
  Strings words;
  return Options::from_flags(arguments, {}, words);
}

std::uint64_t steps(Options from) { return from.count("steps", 7, {1, 1'000'000'000}, ""); }
float rate(Options from) { return from.real("rate", 0.25F, {0, 1}, ""); }
bool focus(Options from) { return from.boolean("focus", false, ""); }
std::string algo(Options from) { return from.choice("algo", "", {"ddma", "noisy-maddpg"}, ""); }

TEST(counts_as_people_type_them) {
  for (const char* text : {"1000000", "1e6", "1E6", "1_000_000", "1000k", "1M", "1.0e6", " 1m "}) {
    const Context context(text);
    CHECK(steps(parse({"--steps", text})) == 1'000'000);
  }
  CHECK(parse_count("100k") == 100'000U && parse_count("1.1k") == 1100U);
  CHECK(parse_count("18446744073709551615") == UINT64_MAX);
  CHECK(!parse_count("18446744073709551616"));
}

TEST(a_bad_count_is_refused_with_its_flag_and_range) {
  for (const char* text :
       {"10x", "-5", "nan", "inf", "maybe", "1.5", "0", "2e9", "1e999", "0x10", "k", "1,000"}) {
    const Context context(text);
    CHECK_THROWS(steps(parse({"--steps", text})), UsageError,
                 "--steps cannot be '" + std::string(text) + "'");
    CHECK_THROWS(steps(parse({"--steps", text})), UsageError, "from 1 to 1000000000");
  }
  CHECK_THROWS(steps(parse({"--steps"})), UsageError, "needs a value");
  CHECK_THROWS(steps(parse({"--steps", "--rate", "1"})), UsageError, "needs a value");
}

TEST(reals) {
  CHECK(rate(parse({})) == 0.25F);
  CHECK(rate(parse({"--rate=1e-3"})) == 1e-3F && rate(parse({"--rate", ".5"})) == 0.5F);
  CHECK(rate(parse({"--rate", "0"})) == 0 && rate(parse({"--rate", "1"})) == 1);
  for (const char* text : {"nan", "inf", "-5", "1.01", "0.5x", "maybe", "."}) {
    const Context context(text);
    CHECK_THROWS(rate(parse({"--rate", text})), UsageError, "from 0 to 1");
  }
  CHECK_THROWS(rate(parse({"--rate", "0,5"})), UsageError, "decimal point");
}

TEST(booleans_and_choices) {
  CHECK(focus(parse({"--focus"})) && focus(parse({"--focus", "Yes"})) && !focus(parse({"--focus=off"})));
  CHECK_THROWS(focus(parse({"--focus", "maybe"})), UsageError, "true or false");
  CHECK(algo(parse({"--ALGO", "Noisy_MADDPG"})) == "noisy-maddpg");
  CHECK_THROWS(algo(parse({"--algo", "ppo"})), UsageError, "'ppo'; it takes one of ddma, noisy-maddpg");
  CHECK_THROWS(algo(parse({})), UsageError, "required");
}

TEST(a_switch_leaves_the_next_word_alone) {
  Strings words;
  const Options from = Options::from_flags({"a", "--focus", "b", "--steps", "3", "c"}, {"focus"}, words);
  CHECK(words == Strings{"a", "b", "c"});
  CHECK(focus(from) && steps(from) == 3);
}

TEST(a_repeated_key_must_agree) {
  CHECK(steps(parse({"--steps", "1k", "--steps=1000"})) == 1000);
  CHECK_THROWS(parse({"--steps", "1", "--steps", "2"}), UsageError, "--steps is given twice");
  CHECK_THROWS(Options::from_lines("rate = 1\n\nrate = 0\n", "f"), UsageError, "f:3: rate is given twice");
}

TEST(a_file_with_comments_and_any_line_ending) {
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    const Strings lines = {"# notes",        "", " Steps = 2k  # short", "rate: 0.5", "grid = #0A/#1B",
                           "algo = \"ddma\""};
    Options from = Options::from_lines(join(lines, ending) + ending, "f");
    CHECK(steps(from) == 2000 && rate(from) == 0.5F && algo(from) == "ddma");
    CHECK(from.text("grid", "", "") == "#0A/#1B");
  }
}

TEST(a_fault_in_a_file_names_its_line) {
  CHECK_THROWS(Options::from_lines("steps = 1\r\nrate\r\n", "f"), UsageError, "f:2: expected 'name = value'");
  CHECK_THROWS(rate(Options::from_lines("\nrate = 0,5", "f")), UsageError, "f:2: rate cannot be '0,5'");
}

TEST(a_flag_beats_a_file_which_beats_a_suggestion) {
  Options from;
  from.suggest("steps", "10");
  from.suggest("steps", "11");
  CHECK(steps(from) == 10);
  from.override_with(Options::from_lines("steps = 20", "f"));
  CHECK(steps(from) == 20);
  from.override_with(parse({"--steps", "30"}));
  CHECK(steps(from) == 30);
}

TEST(a_flag_that_nothing_reads_is_refused_with_those_that_are) {
  Options from = parse({"--stpes", "5"});
  from.integer("steps", 1, {1, 9}, "");
  CHECK_THROWS(from.reject_unread("train"), UsageError, "--stpes is not a setting of train. Valid: steps");
}

TEST(an_empty_value_is_never_read_as_true) {
  for (const Strings& flags : {Strings{"--focus="}, Strings{"--focus", ""}, Strings{"--focus", " "}}) {
    CHECK_THROWS(parse(flags), UsageError, "--focus needs a value");
  }
}

TEST(a_setting_that_saved_text_lacks_ignores_later_suggestions) {
  Options from = Options::from_saved("rate = 0.5", "f");
  from.suggest("steps", "10");
  CHECK(steps(from) == 7 && rate(from) == 0.5F);
}

TEST(a_saved_value_reads_back_exactly) {
  Options from = parse({"--rate", "0.123456789", "--steps", "1_000"});
  const float typed = from.real("rate", 0, {0, 1}, "");
  from.integer("steps", 1, {1, 9999}, "");
  CHECK(rate(parse({"--rate", from.declared()[0].value})) == typed);
  CHECK(from.declared()[1].value == "1000");
}

}  // namespace
}  // namespace ddma::test
