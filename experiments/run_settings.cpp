#include "experiments/run_settings.h"

namespace ddma {
namespace {

#include "experiments/smoke_hashes.inc"

// The first suggestion for a setting stands, so a method's own go over a protocol's, and those over a task's.
void suggest_defaults(const RunSettings& s, Options& from) {
  for (const std::string& line : s.method->defaults) from.suggest_lines(line);
  for (const Protocol::Defaults& some : find_named(s.catalogue->protocols, s.protocol)->defaults) {
    const bool for_task = some.tasks.empty() || contains(s.task->families(), some.tasks);
    if (for_task && (some.methods.empty() || some.methods == s.method->family)) {
      from.suggest_lines(some.lines);
    }
  }
  from.suggest_lines(s.task->defaults);
}

void require_sensible(const Spaces& s, const std::string& task) {
  const bool sensible = s.agents >= 1 && s.agents <= kMaxAgents && s.actions >= 1 &&
                        s.actions <= kMaxActions && s.own >= 1 && s.others >= 0 && s.episode_length >= 1 &&
                        (s.twins == 1 || s.twins == s.agents);
  if (sensible) return;
  throw UsageError("the spaces of " + task + " need 1 to " + to_text(kMaxAgents) + " agents, 1 to " +
                   to_text(kMaxActions) + " actions, an own part, a time limit, and 1 twin or one each");
}

LoopSettings read_loop(Options& from, const Spaces& spaces) {
  return {from.integer("steps", 1'000'000, {0, 1'000'000'000}, "training budget, without pre-training"),
          from.integer("train-episode-length", spaces.episode_length, {1, 100'000},
                       "time limit in training; the default follows --episode-length"),
          from.integer("eval-every", 1000, {1, 1'000'000'000}, "steps between evaluations"),
          from.integer("eval-episodes", 10, {1, 100'000}, "episodes in an evaluation")};
}

Recipe read_recipe(const RunSettings& s, Options& from) {
  Spaces in_training = s.spaces;
  in_training.episode_length = s.loop.episode_length;
  try {
    Recipe recipe = s.method->rule(*s.method, in_training, from);
    if (recipe.pretraining && !s.env->twin(0)) throw Misfit("a twin to pre-train on");
    return recipe;
  } catch (const Misfit& need) {
    throw Misfit(s.method->name + " does not fit " + s.task->name + ": it needs " + need.what());
  }
}

std::optional<RunSettings> read_if_fitting(Options options, const Catalogue& catalogue,
                                           const std::string& task, const std::string& method) {
  options.set("env", task);
  options.set("algo", method);
  try {
    return RunSettings::read(options, catalogue);
  } catch (const Misfit&) {
    return std::nullopt;
  }
}

}  // namespace

int current_arithmetic() { return kArithmetic; }

bool is_for_pretraining(const std::string& name) {
  return name.starts_with("twin-") || name.starts_with("pretrain-");
}

RunSettings RunSettings::read(Options& from, const Catalogue& catalogue) {
  const auto& [tasks, methods, protocols] = catalogue;
  RunSettings s{};
  s.catalogue = &catalogue;
  s.task = find_named(tasks, from.choice("env", "", names_of(tasks), "the task"));
  s.method = find_named(methods, from.choice("algo", "", names_of(methods), "the method"));
  s.protocol = from.choice("protocol", protocols.at(0).name, names_of(protocols), "a bundle of defaults");
  s.seed = from.count("seed", 1, {0, kMaxSeed}, "decides every random draw");
  from.suggest("arithmetic", to_text(kArithmetic));
  s.arithmetic = from.integer("arithmetic", 1, {1, 1'000'000}, "recorded by ddma; not for changing");
  suggest_defaults(s, from);

  const std::size_t before_task = from.declared().size();
  s.env = s.task->make(from);
  const Strings of_task = names_of(std::span(from.declared()).subspan(before_task));
  s.spaces = s.env->spaces();
  require_sensible(s.spaces, s.task->name);
  s.loop = read_loop(from, s.spaces);
  s.recipe = read_recipe(s, from);

  for (const std::string& name : of_task) {
    if (!is_for_pretraining(name)) s.world.push_back(name);
    if (is_for_pretraining(name) && !s.recipe.pretraining) from.retract(name);
  }
  if (s.recipe.pretraining) {
    const std::string source =
        from.text("pretrained", "none", "folder of a run whose pre-training is reused");
    if (source != "none") {
      s.borrowed = source;
      s.borrowed_checksum =
          from.count("pretrained-checksum", 0, {0, kMaxSeed}, "of that run's pretrained.bin");
    }
  }
  s.declared = from.declared();
  return s;
}

RunSettings RunSettings::read_all(Options from, const Catalogue& catalogue) {
  const Options unread = from;
  try {
    RunSettings s = read(from, catalogue);
    from.reject_unread(s.method->name + " on " + s.task->name);
    return s;
  } catch (const Misfit& misfit) {
    const std::string task = find_named(from.declared(), "env")->value;
    Strings fitting;
    for (const Method& method : catalogue.methods) {
      if (read_if_fitting(unread, catalogue, task, method.name)) fitting.push_back(method.name);
    }
    const std::string other_actions = from.declares("actions") ? ", or change --actions" : "";
    throw Misfit(misfit.what() + (". On " + task) + " use one of " + join(fitting, ", ") + other_actions);
  }
}

std::string RunSettings::text() const {
  std::string lines;
  for (const Setting& setting : declared) lines += Options::line(setting.name, setting.value);
  return lines;
}

RunSettings RunSettings::parse(const std::string& text, const std::string& source,
                               const Catalogue& catalogue) {
  return read_all(Options::from_saved(text, source), catalogue);
}

RunSettings RunSettings::with_steps(std::int64_t steps) const {
  RunSettings copy = *this;
  copy.loop.steps = steps;
  copy.declared[find("steps") - declared.data()].value = to_text(steps);
  return copy;
}

std::string RunSettings::title() const {
  return method->name + " on " + task->name + ", seed " + to_text(seed);
}

Strings RunSettings::changes() const {
  Strings lines;
  for (const Setting& s : declared) {
    const bool listed = s.changed() && identifies(s.name) && !contains({"env", "algo", "seed"}, s.name);
    if (listed) lines.push_back(s.name + " = " + s.value);
  }
  return lines;
}

// A borrowed pre-training is identified by its checksum alone, wherever its folder is now.
bool RunSettings::identifies(const std::string& name) const {
  return name != "steps" && (borrowed.empty() || (name != "pretrained" && !is_for_pretraining(name)));
}

// Settings at their fallback are left out, so that a new setting changes no older run's identity.
std::string RunSettings::series() const {
  std::string lines;
  for (const Setting& s : declared) {
    if (s.name != "seed" && s.value != s.fallback && identifies(s.name)) {
      lines += Options::line(s.name, s.value);
    }
  }
  return lines;
}

std::string RunSettings::world_text() const {
  std::string lines = Options::line("env", task->name);
  for (const std::string& name : world) lines += Options::line(name, find(name)->value);
  return lines;
}

std::string RunSettings::difference_from(const RunSettings& stored, const std::string& ignored) const {
  for (const Setting& setting : declared) {
    if (setting.name == ignored || !identifies(setting.name)) continue;
    const Setting* const other = stored.find(setting.name);
    if (other == nullptr || other->value != setting.value) {
      return setting.name + " is " + (other != nullptr ? other->value : "unset") + " there and " +
             setting.value + " here";
    }
  }
  return "";
}

Strings RunSettings::shapes() const {
  Strings facts = {std::string("--env ") + task->name, "a method of the family " + method->family,
                   spaces.discrete ? "discrete actions" : "continuous actions",
                   "an own part of " + to_text(spaces.own) + " numbers", to_text(spaces.twins) + " twin(s)"};
  for (const std::string& name : recipe.pretraining ? recipe.pretraining->shapes : Strings()) {
    facts.push_back("--" + name + " " + find(name)->value);
  }
  return facts;
}

std::string RunSettings::pretraining_identity() const {
  if (!recipe.pretraining || !borrowed.empty()) return "";
  const auto address = [](auto* function) { return to_text(reinterpret_cast<std::uintptr_t>(function)); };
  Strings parts = {address(method->rule), address(method->actor.make), address(method->critic.make)};
  for (const Setting& s : declared) {
    const bool later = contains({"algo", "steps", "eval-every", "eval-episodes"}, s.name);
    if (later || contains(recipe.pretraining->ignores, s.name)) continue;
    parts.push_back(Options::line(s.name, s.value));
  }
  return join(parts, " ");
}

// A twin's step costs about a third of one agent's in the team.
double RunSettings::flops(bool with_pretraining) const {
  constexpr double kEvaluationFlops = 20'000;  // for one agent's step
  const auto steps = static_cast<double>(loop.steps);
  const bool pretrains = with_pretraining && recipe.pretraining && borrowed.empty();
  const double twin_steps = pretrains ? static_cast<double>(recipe.pretraining->steps) * spaces.twins : 0;
  const double episodes = loop.eval_episodes * (steps / loop.eval_every + 1) + 2 * loop.closing_episodes();
  return recipe.cost.flops * (steps + twin_steps / (3 * spaces.agents)) +
         kEvaluationFlops * spaces.distinct_share * episodes * spaces.episode_length * spaces.agents;
}

double RunSettings::bytes() const {
  constexpr double kProgramBytes = 3e7, kCurveBytesPerRow = 300;
  const Cost& cost = recipe.cost;
  const auto steps = static_cast<double>(loop.steps);
  const auto twin_steps = static_cast<double>(recipe.pretraining ? recipe.pretraining->steps : 0);
  return cost.bytes + cost.bytes_per_stored_step * std::min(cost.most_stored_steps, steps + twin_steps) +
         kCurveBytesPerRow * steps / loop.eval_every + kProgramBytes;
}

void require_current_arithmetic(const RunSettings& settings, const std::string& subject,
                                const std::string& remedy) {
  if (settings.arithmetic == kArithmetic) return;
  throw UsageError(subject + " arithmetic " + to_text(settings.arithmetic) + ", and this ddma has " +
                   to_text(kArithmetic) + "; " + remedy);
}

std::vector<RunSettings> every_pair(const Catalogue& catalogue, const Options& settings) {
  std::vector<RunSettings> pairs;
  for (const Task& task : catalogue.tasks) {
    for (const Method& method : catalogue.methods) {
      if (auto pair = read_if_fitting(settings, catalogue, task.name, method.name)) pairs.push_back(*pair);
    }
  }
  return pairs;
}

std::vector<RunSettings> every_pair_of_either_actions(const Catalogue& catalogue, Options settings) {
  std::vector<RunSettings> pairs = every_pair(catalogue, settings);
  settings.set("actions", "discrete");
  for (const RunSettings& pair : every_pair(catalogue, settings)) {
    if (pair.made_discrete()) pairs.push_back(pair);
  }
  return pairs;
}

}  // namespace ddma
