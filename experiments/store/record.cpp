#include "experiments/store/record.h"

#include <algorithm>
#include <cmath>

#include "core/files.h"

namespace ddma {
namespace {

const std::string kFirstLine = std::string(kRecordMark) + " 2\n";

// Every record shows the same episode.
Rng film_rng() { return evaluation_rng(1); }

std::string policy_row(const char* name, std::int64_t step, const RunSettings& s, const Learner& learner) {
  const int episodes = s.loop.closing_episodes();
  return csv_line({name, to_text(step),
                   to_text(evaluation_return(*s.env, greedy_policy(learner), s.seed, -1, episodes))});
}

}  // namespace

Record Record::of_finished(Run& run) {
  Training& training = run.training();
  Record record = {run.settings(), training.returns(), training.env().tables()};
  if (run.settings().recipe.pretraining) record.tables["pretraining"] = run.experts().scores;
  record.add_policy(training.learner());
  for (const Measure& measure : training.learner().measures(*run.settings().env)) {
    std::string& table = record.tables.try_emplace("measures", "measure,value\n").first->second;
    table += csv_line({measure.name, to_text(static_cast<float>(measure.value))});
  }
  // One seed is enough for the page's picture, and a large one would swell the record.
  const std::string inspection =
      run.settings().seed == 1 ? inspect(training.learner(), *run.settings().env, 0) : "";
  if (!inspection.empty() && inspection.size() < 50'000) record.tables["inspection"] = inspection;
  if (training.best().policy.empty()) return record;
  Workspace work(*run.settings().env, 0, Rng(0), run.experts().each);
  const std::unique_ptr<Learner> best = run.settings().recipe.make(work);
  load_state_bytes(training.best().policy, [&](Archive& archive) { best->policy_state(archive); });
  record.tables["policies"] += policy_row("best", training.best().step, run.settings(), *best);
  return record;
}

Record Record::of_diverged(Run& run, const std::string& cause) {
  const Strings row = {run.pretraining() ? "pre-training" : "training", to_text(run.training().steps()),
                       cause};
  return {run.settings(), run.training().returns(), {{"divergence", "stage,step,cause\n" + csv_line(row)}}};
}

void Record::add_policy(const Learner& learner) {
  tables["policies"] = "policy,step,return\n" + policy_row("final", settings.loop.steps, settings, learner);
  const std::size_t most_frames = 2000 / settings.spaces.agents;
  add_film(film_episode(*settings.env, greedy_policy(learner), &learner, film_rng(), most_frames));
}

// A shape that never moves is left out, as the task's reset gives it back.
void Record::add_film(const Film& film) {
  tables["outcome"] =
      "measure,value\n" + csv_line({"return", to_text(static_cast<float>(film.episode.total))});
  for (const Measure& measure : film.episode.measures) {
    tables["outcome"] += csv_line({measure.name, to_text(static_cast<float>(measure.value))});
  }
  const Film::Frame& first = film.frames[0];
  if (first.shapes.empty()) return;
  Table table(1 + film.frames.size());
  const auto add_column = [&](const std::string& name, const auto& value_of) {
    table[0].push_back(name);
    for (std::size_t row = 0; const Film::Frame& frame : film.frames) {
      table[++row].push_back(to_text(value_of(frame)));
    }
  };
  const auto rounded = [](float place) { return std::round(place * 500) / 500 + 0.0F; };
  add_column("step", [](const Film::Frame& f) { return f.step; });
  for (std::size_t k = 0; k < first.shapes.size(); ++k) {
    const auto moved = [&](const Film::Frame& f) {
      return f.shapes.at(k).x != first.shapes[k].x || f.shapes[k].y != first.shapes[k].y;
    };
    if (std::none_of(film.frames.begin(), film.frames.end(), moved)) continue;
    add_column("x" + to_text(k), [&](const Film::Frame& f) { return rounded(f.shapes[k].x); });
    add_column("y" + to_text(k), [&](const Film::Frame& f) { return rounded(f.shapes[k].y); });
  }
  for (std::size_t i = 0; i < first.signals.size(); ++i) {
    add_column("p" + to_text(i), [&](const Film::Frame& f) { return f.signals[i]; });
  }
  tables["episode"] = csv_text(table);
}

std::optional<Film> Record::film() const {
  if (!has("episode")) return std::nullopt;
  const std::unique_ptr<Env> env = settings.env->clone();
  Rng rng = film_rng().fork(0);
  env->reset(rng);
  const auto number = [&](const std::string& cell) { return csv_number(cell, file_name(settings)); };
  const std::string& text = tables.at("episode");
  const Strings header = csv_header(text);
  Film film;
  for (const Strings& row : rows("episode", {"step"})) {
    Film::Frame frame = {static_cast<int>(number(row[0])), env->scene(), {}};
    for (std::size_t c = 1; c < header.size(); ++c) {
      const auto value = static_cast<float>(number(row[c]));
      const auto index = static_cast<std::size_t>(number(header[c].substr(1)));
      if (header[c][0] == 'x') frame.shapes.at(index).x = value;
      if (header[c][0] == 'y') frame.shapes.at(index).y = value;
      if (header[c][0] == 'p') frame.signals.push_back(value);
    }
    film.frames.push_back(frame);
  }
  for (const Strings& row : rows("outcome", {"measure", "value"})) {
    if (row[0] == "return") film.episode.total = number(row[1]);
    film.episode.measures.push_back({row[0], number(row[1])});
  }
  return film;
}

Table Record::rows(const std::string& name, const Strings& header) const {
  return has(name) ? parse_csv(tables.at(name), header, file_name(settings)) : Table();
}

bool Record::diverged_by(std::int64_t step) const {
  const Table found = rows("divergence", {"stage", "step"});
  return !found.empty() &&
         (found[0][0] != "training" || csv_number(found[0][1], "a record") <= static_cast<double>(step));
}

std::string Record::divergence() const {
  const Table found = rows("divergence", {"stage", "step", "cause"});
  if (found.empty()) return "";
  return settings.title() + ", diverged at " + (found[0][0] == "training" ? "" : "pre-training ") + "step " +
         found[0][1] + ": " + found[0][2];
}

Strings Record::failed_pretrainings() const {
  Strings lines;
  for (const Strings& row : rows("pretraining", {"twin", "steps", "return", "random_return"})) {
    if (parse_real(row[2]) > parse_real(row[3])) continue;
    lines.push_back(settings.title() + ": pre-training of twin " + row[0] + " ended at " + row[2] +
                    ", no better than a random policy's " + row[3] + "; the run went on");
  }
  return lines;
}

std::string Record::difference_from(const Record& other) const {
  for (std::size_t i = 0; i < std::min(returns.size(), other.returns.size()); ++i) {
    if (step_of(i) != other.step_of(i) || returns[i] == other.returns[i]) continue;
    return "at step " + to_text(step_of(i)) + " the return is " + to_text(other.returns[i]) + " there and " +
           to_text(returns[i]) + " here";
  }
  const std::int64_t shared = std::min(settings.loop.steps, other.settings.loop.steps);
  if (diverged_by(shared) != other.diverged_by(shared)) return "only one diverged";
  if (settings.loop.steps != other.settings.loop.steps) return "";
  for (const auto& [name, blank] : settings.env->tables()) {
    if (has(name) && other.has(name) && tables.at(name) != other.tables.at(name)) {
      return "its " + name + " differ";
    }
  }
  return "";
}

std::string Record::file_name(const RunSettings& s) {
  return join({s.task->name, s.method->name, checksum_text(s.series()).substr(0, 10),
               "seed" + to_text(s.seed), to_text(s.loop.steps) + ".txt"},
              "-");
}

std::string Record::text() const {
  std::string body = kFirstLine + settings.text() + "[returns]\n";
  for (const float value : returns) body += to_text(value) + "\n";
  for (const auto& [name, table] : tables) body += "[" + name + "]\n" + table;
  return body + "[checksum]\n" + checksum_text(body) + "\n";
}

Record Record::load(const std::filesystem::path& file, const Catalogue& catalogue) {
  std::string body, section;
  Tables sections;
  Strings lines;
  try {
    lines = split_lines(read_text(file, std::uintmax_t{1} << 32));
  } catch (const UsageError& unreadable) {
    throw DamagedFile(unreadable.what());
  }
  for (const std::string& line : lines) {
    if (line.empty()) continue;
    if (line.starts_with('[') && line.ends_with(']')) {
      section = line.substr(1, line.size() - 2);
    } else {
      sections[section] += line + "\n";
    }
    if (section != "checksum") body += line + "\n";
  }
  if (trim(sections["checksum"]) != checksum_text(body)) {
    throw DamagedFile(file.string() + " is damaged: its checksum does not match");
  }
  if (!body.starts_with(kFirstLine)) throw UsageError(file.string() + " is from a later ddma; use that one");
  Record record = {RunSettings::parse(sections[""], file.string(), catalogue), {}, {}};
  for (const std::string& line : split_lines(sections["returns"])) {
    record.returns.push_back(static_cast<float>(csv_number(line, file.string())));
  }
  for (const char* name : {"", "returns", "checksum"}) sections.erase(name);
  record.tables = std::move(sections);
  return record;
}

}  // namespace ddma
