#include "experiments/report/comparisons.h"

#include <algorithm>

#include "core/errors.h"

namespace ddma {
namespace {

const Strings kHeader = {"method", "measure", "seeds", "difference [95%]", "Holm's p", "P(better)", "higher"};

auto by_world(const std::vector<Variant>& variants) {
  std::map<std::pair<const Task*, std::string>, std::vector<const Variant*>> worlds;
  for (const Variant& v : variants) {
    worlds[{v.blank.settings->task, v.blank.settings->world_text()}].push_back(&v);
  }
  return worlds;
}

// The survivors of a series with diverged seeds would flatter it.
std::string obstacle_in(const Series& series) {
  if (!series.diverged.empty()) return series.divergence();
  return series.curves().empty() ? series.title() + " has no curve that ends at this step" : "";
}

void add_comparisons(const Series& own, const std::vector<const Variant*>& baselines, std::size_t rivals,
                     std::vector<Comparison>& all) {
  const std::optional<Series> baseline =
      baselines.size() == 1 ? std::optional(baselines[0]->at(own.steps)) : std::nullopt;
  std::string obstacle = baselines.empty() ? "the baseline has no runs there"
                         : !baseline       ? "the baseline could be any of " + list_labels(baselines) +
                                           "; choose again with --baseline"
                                     : obstacle_in(*baseline);
  if (obstacle.empty()) obstacle = obstacle_in(own);
  for (const auto& [name, measure] : {std::pair("end", &Curve::end), std::pair("area", &Curve::area)}) {
    Comparison& c = all.emplace_back(Comparison{own, baseline, name, obstacle});
    if (!obstacle.empty()) continue;
    const Sample a = own.per_seed(measure), b = baseline->per_seed(measure);
    c.difference = estimate_difference(a, b, own.scale());
    c.p = p_value(a, b, own.scale());
    c.improvement = probability_of_improvement({a}, {b}, bootstrap_rng());
    c.margin = own.margin();
    if (std::ssize(a.size() < b.size() ? a : b) < own.settings->task->fewest_seeds()) continue;
    // Any one baseline can sink "higher than all", so a verdict against it is corrected for their number.
    c.higher = rule_on(Test::kHigher, a, std::vector(rivals, b), c.margin, own.scale()).verdict;
    c.level = rule_on(Test::kLevel, a, {b}, c.margin, own.scale()).verdict;
  }
}

// Against baseline k, every variant but the baselines up to it. A short run is the start of a long one, so
// the longer side is cut to the other's budget.
void compare_in_world(const std::vector<const Variant*>& world, const Strings& labels, std::size_t k,
                      std::vector<Comparison>& all) {
  const std::vector<const Variant*> baselines = labelled(trim(labels[k]), world);
  const Variant* const only = baselines.size() == 1 ? baselines[0] : nullptr;
  std::map<std::int64_t, std::set<const Variant*>, std::greater<>> by_budget;
  for (const Variant* variant : world) {
    const auto is_it = [&](const std::string& label) {
      return labelled(trim(label), world) == std::vector{variant};
    };
    if (std::any_of(labels.data(), &labels[k] + 1, is_it)) continue;
    for (const std::int64_t steps : variant->budgets()) {
      by_budget[only != nullptr ? std::min(steps, only->budgets()[0]) : steps].insert(variant);
    }
  }
  for (const auto& [steps, others] : by_budget) {
    for (const Variant* other : others) add_comparisons(other->at(steps), baselines, labels.size(), all);
  }
}

// With 4 significant digits, as a p may be tiny.
std::string p_cell(double p) {
  char buffer[32];
  return {buffer, std::isnan(p)
                      ? buffer
                      : std::to_chars(buffer, std::end(buffer), p, std::chars_format::general, 4).ptr};
}

std::string tex_escaped(const std::string& text) {
  static const std::map<char, std::string> kCommands = {{'\\', "backslash"},  {'~', "asciitilde"},
                                                        {'^', "asciicircum"}, {'<', "less"},
                                                        {'>', "greater"},     {'|', "bar"}};
  std::string safe;
  for (const char c : text) {
    if (kCommands.contains(c)) {
      safe += "\\text" + kCommands.at(c) + "{}";
    } else {
      if (std::string_view("{}$&#%_").find(c) != std::string_view::npos) safe += '\\';
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

// The variants that a label means, one at most in each world.
std::vector<const Variant*> require_baseline(const std::vector<Variant>& variants, const std::string& label) {
  std::vector<const Variant*> all, found;
  for (const auto& [key, world] : by_world(variants)) {
    const std::vector<const Variant*> meant = labelled(label, world);
    if (meant.size() > 1) {
      throw UsageError("--baseline '" + label + "' is ambiguous on " + meant[0]->blank.world() +
                       ". Give one of " + list_labels(meant));
    }
    found.insert(found.end(), meant.begin(), meant.end());
    all.insert(all.end(), world.begin(), world.end());
  }
  if (!found.empty()) return found;
  throw UsageError("--baseline '" + label + "' has no runs here. Valid: " + list_labels(all));
}

}  // namespace

void require_baselines(const std::vector<Variant>& variants, const std::string& labels) {
  std::set<const Variant*> named;
  for (const std::string& label : split(labels, ',')) {
    for (const Variant* variant : require_baseline(variants, trim(label))) {
      if (named.insert(variant).second) continue;
      throw UsageError("--baseline names " + variant->blank.label_in_world() + " twice; leave one out");
    }
  }
}

std::vector<Comparison> compare(const std::vector<Variant>& variants, const std::string& labels) {
  const Strings each = split(labels, ',');
  std::vector<Comparison> all;
  for (std::size_t k = 0; k < each.size(); ++k) {
    for (const auto& [key, world] : by_world(variants)) compare_in_world(world, each, k, all);
  }
  Sample p;
  for (const Comparison& c : all) p.push_back(c.p);
  for (std::size_t i = 0; const double adjusted : holm_adjusted(p)) all[i++].holm = adjusted;
  return all;
}

ComparisonTables::ComparisonTables(const std::vector<Comparison>& comparisons) {
  for (const Comparison& c : comparisons) {
    if (!c.obstacle.empty()) {
      add_once(left_out, "Not compared on " + c.own.place() + ": " + c.obstacle + ".");
      continue;
    }
    const std::string heading = c.own.place() + ", against " + c.baseline->title() +
                                " (n = " + to_text(c.baseline->runs.size()) + ")";
    if (tables.empty() || tables.back().first != heading) tables.push_back({heading, {kHeader}});
    const std::string holm = std::isnan(c.holm) ? "" : c.holm < 0.001 ? "<0.001" : fixed(c.holm, 3);
    tables.back().second.push_back({c.own.settings->method->title + c.own.spelled(c.own.varied_part(false)),
                                    c.measure, to_text(c.own.runs.size()), c.difference.text(), holm,
                                    fixed(c.improvement.value, 2), verdict_name(c.higher)});
  }
}

std::string comparisons_csv(const std::vector<Comparison>& comparisons) {
  std::string csv = kComparisonsColumns + std::string(",margin,higher,level\n");
  const auto seeds = [](const Series& s) { return to_text(s.runs.size() + s.diverged.size()); };
  for (const Comparison& c : comparisons) {
    const auto verdict = [&](Verdict v) { return c.obstacle.empty() ? verdict_name(v) : ""; };
    csv += csv_line({c.own.world(), to_text(c.own.steps), c.own.label_in_world(),
                     c.baseline ? c.baseline->label_in_world() : "", c.measure, seeds(c.own),
                     c.baseline ? seeds(*c.baseline) : "", csv_cell(c.difference.value),
                     csv_cell(c.difference.low), csv_cell(c.difference.high), p_cell(c.p), p_cell(c.holm),
                     csv_cell(c.improvement.value), csv_cell(c.improvement.low), csv_cell(c.improvement.high),
                     c.obstacle, csv_cell(c.margin), verdict(c.higher), verdict(c.level)});
  }
  return csv;
}

// A row starts with a group, so that the \\ before it cannot take a method's [ or * for its own.
std::string comparisons_tex(const ComparisonTables& shown) {
  Strings header;
  for (const std::string& name : kHeader) header.push_back(tex_escaped(name));
  std::string tex = kComparisonsTexMark +
                    std::string(" It needs \\usepackage{booktabs}.\n\\begin{tabular}{llrrrrl}\n\\toprule\n") +
                    join(header, " & ") + " \\\\\n";
  for (const auto& [heading, table] : shown.tables) {
    tex += "\\midrule\n\\multicolumn{7}{l}{\\emph{" + tex_escaped(heading) + "}} \\\\\n";
    for (const Strings& row : std::span(table).subspan(1)) {
      tex += "{" + tex_escaped(row[0]) + "} & " + row[1];
      for (const std::string& number : std::span(row).subspan(2, row.size() - 3)) {
        tex += " & ${" + join(split(number, ' '), "\\ ") + "}$";
      }
      tex += " & " + row.back() + " \\\\\n";
    }
  }
  tex += "\\bottomrule\n";
  for (const std::string& line : shown.left_out) {
    tex += "\\multicolumn{7}{p{12cm}}{\\footnotesize " + tex_escaped(line) + "} \\\\\n";
  }
  return tex + "\\end{tabular}\n";
}

}  // namespace ddma
