// Text is read as a settings file, as flags or as a map. It is refused, or gives settings that are saved and
// read back the same, and a task that resets and steps.
#include <cstdlib>

#include "core/errors.h"
#include "envs/corridor/grid.h"
#include "tests/catalogue.h"

using namespace ddma;

namespace {

// A byte over 191 stands for the start of a setting, so that no dictionary is needed.
std::string spelled_out(std::span<const std::uint8_t> bytes, const RunSettings& pair, const char* before) {
  std::string text;
  for (const std::uint8_t byte : bytes) {
    text += byte < 192 ? std::string(1, static_cast<char>(byte))
                       : before + pair.declared[(byte - 192) % pair.declared.size()].name + "=";
  }
  return text;
}

void use(const RunSettings& settings) {
  if (!(settings.bytes() > 0 && settings.flops() >= 0)) std::abort();
  const std::unique_ptr<Env> env = settings.env->clone();
  const Spaces spaces = env->spaces();
  std::vector<float> actions(static_cast<std::size_t>(spaces.agents) * kActions), rewards(spaces.agents);
  std::vector<float> observations(static_cast<std::size_t>(spaces.agents) * spaces.observation());
  Rng rng(settings.seed);
  env->reset(rng);
  env->scripted(actions);
  env->step(actions, rewards, rng);
  env->observe(observations);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<RunSettings> pairs = every_pair(test::catalogue());
  if (size < 2) return 0;
  const RunSettings& pair = pairs[data[0] % pairs.size()];
  const std::span rest(data + 2, size - 2);
  Options options;
  options.set("env", pair.task->name);
  options.set("algo", pair.method->name);
  std::optional<RunSettings> settings;
  try {
    Strings words;
    if (data[1] % 3 == 0) {
      options.override_with(Options::from_lines(spelled_out(rest, pair, "\n"), "file"));
    } else if (data[1] % 3 == 1) {
      options.override_with(
          Options::from_flags(split(spelled_out(rest, pair, " --"), ' '), {"transfer"}, words));
    } else {
      options.set("grid", Grid(split_lines(std::string(rest.begin(), rest.end())), "map").text());
    }
    settings = RunSettings::read_all(options, test::catalogue());
  } catch (const UsageError&) {
    return 0;
  }
  const std::string saved = settings->text();
  if (RunSettings::parse(saved, "saved", test::catalogue()).text() != saved) std::abort();
  use(*settings);
  return 0;
}
