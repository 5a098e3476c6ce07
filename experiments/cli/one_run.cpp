// train, eval, play and inspect
#include <iostream>

#include "experiments/batch/scheduler.h"
#include "experiments/cli/commands.h"
#include "experiments/report/animation.h"
#include "experiments/report/curve_plot.h"
#include "experiments/report/inspection.h"

namespace ddma {
namespace {

constexpr const char* kPictureFile = "curve.svg";

// What `eval` and `play` look at: a run's policy, or a yardstick on a task.
struct Subject {
  Subject(const Call& call, std::uint64_t seed, bool best) {
    if (!call.words.empty()) {
      load(call, best);
      return;
    }
    if (call.other_flags.given().empty() || best) {
      throw UsageError("give a run's folder, or --env and --policy");
    }
    Options from = call.settings();
    const std::vector<Task>& tasks = call.catalogue.tasks;
    task = find_named(tasks, from.choice("env", "", names_of(tasks), "the task"));
    from.suggest_lines(task->defaults);
    env = make_world(from);
    const std::string name = from.choice("policy", "", {"random", "still", "scripted"}, "a yardstick");
    from.reject_unread(task->name);
    if (!contains(yardstick_names(*env), name)) from.refuse("policy", "needs a task with a scripted policy");
    policy = yardstick_policy(name, seed);
    title = name + " on " + task->name;
  }

  // The run's own world, with any of its settings changed.
  void load(const Call& call, bool best) {
    stored = std::make_unique<StoredPolicy>(call.words[0], call.catalogue, best);
    const RunSettings& run = stored->settings();
    task = run.task;
    Options from = call.settings();
    Strings changes;
    for (const auto& [name, given] : from.given()) changes.push_back(name + " = " + given.text);
    for (const std::string& name : run.world) from.suggest(name, run.find(name)->value);
    env = make_world(from);
    from.reject_unread("a stored run, of which only the task's can change");
    const auto shape = [](const Spaces& s) {
      return std::tuple(s.agents, s.own, s.others, s.actions, s.discrete);
    };
    if (shape(env->spaces()) != shape(run.spaces)) {
      throw UsageError("the policy cannot play with --" + join(changes, ", --") +
                       ": the agents, observations or actions would differ");
    }
    policy = greedy_policy(stored->learner());
    title = run.title() + (best ? ", best policy" : "") + ", at step " + with_commas(stored->step());
    for (const std::string& change : changes) title += ", " + change;
  }

  std::unique_ptr<Env> make_world(Options& from) const {
    std::unique_ptr<Env> made = task->make(from);
    for (const std::string& name : names_of(from.declared())) {
      if (is_for_pretraining(name)) from.retract(name);
    }
    return made;
  }

  std::unique_ptr<StoredPolicy> stored;
  const Task* task = nullptr;
  std::unique_ptr<Env> env;
  Policy policy;
  std::string title;
};

bool read_best(Options& flags) {
  return flags.boolean("best", false, "take the policy of the run's best evaluation");
}

// The return and then the task's measures, each with its value in every episode.
std::vector<std::pair<std::string, Sample>> by_measure(const std::vector<Episode>& episodes) {
  std::vector<std::pair<std::string, Sample>> all = {{"return", {}}};
  for (const Measure& measure : episodes[0].measures) all.push_back({measure.name, {}});
  for (const Episode& episode : episodes) {
    all[0].second.push_back(episode.total);
    for (std::size_t k = 1; k < all.size(); ++k) all[k].second.push_back(episode.measures.at(k - 1).value);
  }
  return all;
}

}  // namespace

void require_room_for_picture(const Job& job) {
  require_replaceable(job.folder / kPictureFile, kPictureMarks);
}

void draw_picture(const Job& job, const Record& record) {
  if (record.has("divergence")) return;
  const std::filesystem::path file = job.folder / kPictureFile;
  const std::string picture = draw_run(record);
  if (!std::filesystem::exists(file) || read_text(file) != picture) write_text(file, picture);
}

Work train_command(Options& flags) {
  const std::string out =
      flags.text("out", "", "folder; by default results/runs/<env>-<algo>-<protocol>-seed<S>");
  const SchedulerSettings scheduling = SchedulerSettings::read(flags);
  return [=](const Call& call) {
    const RunSettings s = RunSettings::read_all(call.settings(), call.catalogue);
    const std::string name = join({s.task->name, s.method->name, s.protocol, "seed" + to_text(s.seed)}, "-");
    const Job job = {s, out.empty() ? "results/runs/" + name : out};
    const Scheduler scheduler({job}, scheduling);
    require_room_for_picture(job);
    std::optional<Record> result;
    const int failures = scheduler.run([&](const Job& /*job*/, const Record& record) {
      draw_picture(job, record);
      result = record;
    });
    if (failures > 0) return 1;
    if (result->has("divergence")) throw Diverged(result->divergence() + "; try lower rates");
    if (scheduling.keep_state && !std::filesystem::exists(job.folder / kLastCheckpoint)) {
      std::cerr << "warning: the run had ended without --keep-state, so there is no state to keep\n";
    }
    std::cout << s.title() << (scheduler.has_work() ? "" : ", was already trained") << ": return "
              << to_text(result->returns.back()) << " at step " << result->settings.loop.steps
              << "\nThe files are in " << job.folder.string() << "\n";
    return 0;
  };
}

Work eval_command(Options& flags) {
  const int episodes = flags.integer("episodes", 2000, {1, 1'000'000}, "how many");
  const std::uint64_t seed = flags.count("seed", 1, {0, kMaxSeed}, "which episodes");
  const bool best = read_best(flags);
  const std::string csv = flags.text("csv", "", "also write the table to this file");
  const float least =
      flags.real("min-return", 0, {-1e30F, 1e30F}, "exit with 1 if the mean return is below this");
  const bool gated = flags.given().contains("min-return");
  return [=](const Call& call) {
    const Strings columns = {"measure", "mean", "low", "high", "episodes"};
    if (!csv.empty()) require_export(csv, "", {join(columns, ",")});
    const Subject subject(call, seed, best);
    const auto measures =
        by_measure(play_episodes(*subject.env, subject.policy, evaluation_rng(seed), episodes));
    Table shown = {{"", "mean [95% interval] of " + with_commas(episodes) + " episode(s)"}},
          saved = {columns};
    for (const auto& [name, values] : measures) {
      const Estimate mean = estimate_mean(values);
      shown.push_back({name, mean.text()});
      saved.push_back(
          {name, csv_cell(mean.value), csv_cell(mean.low), csv_cell(mean.high), to_text(episodes)});
    }
    for (const Measure& m :
         subject.stored ? subject.stored->learner().measures(*subject.env) : std::vector<Measure>()) {
      shown.push_back({m.name, fixed(m.value, 3)});
      saved.push_back({m.name, csv_cell(m.value), "", "", ""});
    }
    std::cout << subject.title << "\n" << text_table(shown);
    if (!csv.empty()) write_text(csv, csv_text(saved));
    const auto score = static_cast<float>(average(measures[0].second));
    if (!gated || score >= least) return 0;
    throw std::runtime_error("the return, " + to_text(score) + ", is below --min-return " + to_text(least));
  };
}

Work play_command(Options& flags) {
  const std::string out = flags.text("out", "episode.svg", "the file to write");
  const std::uint64_t seed = flags.count("seed", 1, {0, kMaxSeed}, "which episode");
  const bool best = read_best(flags);
  return [=](const Call& call) {
    constexpr std::size_t kMostFrames = 200;
    require_export(out, ".svg", kAnimationMarks);
    const Subject subject(call, seed, best);
    const Learner* const learner = subject.stored ? &subject.stored->learner() : nullptr;
    const Film film = film_episode(*subject.env, subject.policy, learner, evaluation_rng(seed), kMostFrames);
    if (film.frames[0].shapes.empty()) {
      throw UsageError(std::string("play needs a scene to draw, and ") + subject.task->name +
                       " has none; use eval");
    }
    write_text(out,
               animate(film, subject.title, subject.stored ? subject.stored->settings().recipe.signal : ""));
    std::cout << "Wrote " << out << "\n";
    return 0;
  };
}

Work inspect_command(Options& flags) {
  const std::string out = flags.text("out", "inspection.svg", "the file to write");
  const int agent =
      flags.integer("agent", 0, {0, kMaxAgents - 1}, "whose view to draw; by default agent 0's");
  const std::string cell =
      flags.text("cell", "", "ROW,COL at which to draw the preferences; by default a telling one");
  return [=](const Call& call) {
    require_export(out, ".svg", kInspectionMarks);
    StoredPolicy policy(call.words[0], call.catalogue);
    const RunSettings& s = policy.settings();
    if (s.recipe.legend.empty()) {
      throw UsageError(s.method->name + " has nothing to inspect; give a run with a detector");
    }
    if (agent >= s.spaces.agents) {
      throw UsageError("--agent must be below " + to_text(s.spaces.agents) + " for this run");
    }
    policy.load_probes(call.words[0]);
    const std::string table = inspect(policy.learner(), *s.env, agent);
    if (table.empty()) {
      throw UsageError(std::string("inspect needs surveys, and ") + s.task->name + " has none");
    }
    write_text(out, draw_inspection(table, s, agent, cell));
    std::cout << "Wrote " << out << "\n";
    return 0;
  };
}

}  // namespace ddma
