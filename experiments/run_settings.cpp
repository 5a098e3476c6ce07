#include "experiments/run_settings.h"

#include "core/errors.h"
#include "experiments/protocols.h"

namespace ddma {
namespace {

#include "experiments/smoke_hashes.inc"

constexpr std::uint64_t kMaxSteps = 1'000'000'000;

std::int64_t read_steps(Options& from, const std::string& name, std::uint64_t fallback,
                        const std::string& help) {
  return static_cast<std::int64_t>(from.count(name, fallback, {0, kMaxSteps}, help));
}

LoopSettings read_loop(Options& from, const Spaces& spaces) {
  const bool grid = spaces.discrete;
  return {read_steps(from, "steps", grid ? 250'000 : 1'000'000, "training budget, without pre-training"),
          from.integer("train-episode-length", spaces.episode_length, {1, 100'000},
                       "time limit in training; the default follows --episode-length"),
          from.integer("eval-every", grid ? 500 : 1000, {1, 1'000'000'000}, "steps between evaluations"),
          from.integer("eval-episodes", grid ? 1 : 10, {1, 100'000}, "episodes in an evaluation")};
}

// Pre-training is the base method on the twin, under the run's own settings but for these.
Pretraining read_pretraining(Options& from, const RunSettings& run) {
  Pretraining p = {run.loop, run.learner.rule, "", 0};
  p.loop.eval_every = 0;
  p.loop.steps =
      read_steps(from, "pretrain-steps", run.spaces.discrete ? 50'000 : 100'000, "budget of each twin");
  p.rule.actor_rate = from.real("pretrain-actor-rate", p.rule.actor_rate, {0, 1e30F},
                                "--actor-rate in pre-training; the default follows it");
  p.rule.epsilon.start = from.real("pretrain-epsilon-start", p.rule.epsilon.start, {0, 1},
                                   "--epsilon-start in pre-training; the default follows it");
  p.source = from.text("pretrained", "none", "folder of an earlier DDMA run, whose pre-training is reused");
  if (p.source == "none") {
    p.source = "";
  } else {
    p.checksum = from.count("pretrained-checksum", 0, {0, kMaxSeed}, "of that run's pretrained.bin");
  }
  return p;
}

Strings methods_fitting(const Spaces& spaces) {
  Strings names;
  for (const Method& method : methods()) {
    if (method.fits(spaces)) names.emplace_back(method.name);
  }
  return names;
}

}  // namespace

int current_arithmetic() { return kArithmetic; }

RunSettings RunSettings::read(Options& from, std::span<const Task> known_tasks) {
  RunSettings s{};
  s.task = find_named(known_tasks, from.choice("env", "", names_of(known_tasks), "the task"));
  s.method = find_named(methods(), from.choice("algo", "", names_of(methods()), "the method"));
  s.protocol = from.choice("protocol", "paper", names_of(protocols()), "a bundle of defaults");
  s.seed = from.count("seed", 1, {0, kMaxSeed}, "decides every random draw");
  s.arithmetic =
      from.integer("arithmetic", kArithmetic, {1, 1'000'000}, "recorded by ddma; not for changing");
  suggest_protocol(s.protocol, s.task->name, s.method->name, from);
  s.env = s.task->make(from);
  s.spaces = s.env->spaces();
  if (!s.method->fits(s.spaces)) {
    throw UsageError(std::string(s.method->name) + " does not fit " + s.task->name + ", whose actions are " +
                     (s.spaces.discrete ? "discrete" : "continuous") + ". On " + s.task->name +
                     " use one of " + join(methods_fitting(s.spaces), ", ") +
                     "; `ddma list` shows every pair");
  }
  s.loop = read_loop(from, s.spaces);
  s.learner = MethodSettings::read(*s.method, s.spaces, from);
  if (s.learner.ddma) s.pretraining = read_pretraining(from, s);
  s.declared = from.declared();
  return s;
}

RunSettings RunSettings::read_all(Options from, std::span<const Task> known_tasks) {
  RunSettings s = read(from, known_tasks);
  from.reject_unread(std::string(s.method->name) + " on " + s.task->name);
  return s;
}

std::string RunSettings::text() const {
  std::string lines;
  for (const Setting& setting : declared) lines += Options::line(setting.name, setting.value);
  return lines;
}

RunSettings RunSettings::parse(const std::string& text, const std::filesystem::path& file) {
  return read_all(Options::from_lines(text, file.string()));
}

std::string RunSettings::title() const {
  return std::string(method->name) + " on " + task->name + ", seed " + to_text(seed);
}

std::string RunSettings::difference_from(const RunSettings& stored) const {
  for (const Setting& setting : declared) {
    // A pre-training is identified by its checksum, wherever its folder is now.
    if (setting.name == "steps" || (setting.name == "pretrained" && setting.value != "none" &&
                                    stored.pretraining && !stored.pretraining->source.empty())) {
      continue;
    }
    const Setting* const other = find_named(stored.declared, setting.name);
    if (other == nullptr || other->value != setting.value) {
      return setting.name + " is " + (other != nullptr ? other->value : "unset") + " there and " +
             setting.value + " here";
    }
  }
  return "";
}

void require_current_arithmetic(const RunSettings& settings, const std::string& subject,
                                const std::string& remedy) {
  if (settings.arithmetic == kArithmetic) return;
  throw UsageError(subject + " arithmetic " + to_text(settings.arithmetic) + ", and this ddma has " +
                   to_text(kArithmetic) + "; " + remedy);
}

std::vector<RunSettings> every_pair(const Options& settings) {
  std::vector<RunSettings> pairs;
  for (const Task& task : tasks()) {
    Options defaults;
    for (const std::string& method : methods_fitting(task.make(defaults)->spaces())) {
      Options options = settings;
      options.set("env", task.name);
      options.set("algo", method);
      pairs.push_back(RunSettings::read(options));
    }
  }
  return pairs;
}

}  // namespace ddma
