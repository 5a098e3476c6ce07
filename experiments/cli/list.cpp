// Descriptions of a program's rows and settings, made from their declarations.
#include <algorithm>
#include <iostream>

#include "experiments/cli/commands.h"

namespace ddma {
namespace {

// Each setting once, in order of declaration, with its different explanations joined.
std::vector<Setting> all_settings(const std::vector<RunSettings>& pairs) {
  std::vector<Setting> all;
  const auto add = [](std::string& list, const std::string& item) {
    if (list.find(item) == std::string::npos) list += "; or " + item;
  };
  for (const RunSettings& pair : pairs) {
    for (Setting setting : pair.declared) {
      for (const std::string start : {"a whole number from ", "a number from ", "one of "}) {
        if (setting.allowed.starts_with(start)) setting.allowed.erase(0, start.size());
      }
      const auto known =
          std::find_if(all.begin(), all.end(), [&](const Setting& s) { return s.name == setting.name; });
      if (known == all.end()) {
        all.push_back(setting);
      } else {
        add(known->help, setting.help);
        add(known->allowed, setting.allowed);
      }
    }
  }
  return all;
}

std::string world_name(const RunSettings& pair) {
  return (pair.made_discrete() ? "discrete " : "") + std::string(pair.task->name);
}

// "ddma*" stands for a whole family of several methods.
std::string name_methods(const Strings& methods, const Catalogue& catalogue) {
  Strings names;
  for (const std::string& name : methods) {
    const std::string& family = find_named(catalogue.methods, name)->family;
    int members = 0, named = 0;
    for (const Method& other : catalogue.methods) {
      members += other.family == family ? 1 : 0;
      named += other.family == family && contains(methods, other.name) ? 1 : 0;
    }
    add_once(names, members > 1 && named == members ? family + "\\*" : name);
  }
  return join(names, ", ");
}

// A family stands for its tasks, where all of them are named.
Strings by_family(const Strings& worlds, const std::vector<RunSettings>& pairs) {
  const auto family_name = [](const RunSettings& pair) {
    return (pair.made_discrete() ? "discrete " : "") + pair.task->families()[0];
  };
  Strings incomplete, names;
  for (const RunSettings& pair : pairs) {
    if (!contains(worlds, world_name(pair))) incomplete.push_back(family_name(pair));
  }
  for (const RunSettings& pair : pairs) {
    if (!contains(worlds, world_name(pair))) continue;
    add_once(names, contains(incomplete, family_name(pair)) ? world_name(pair) : family_name(pair));
  }
  return names;
}

// The shortest way to name these pairs: by task, by method, or by both.
std::string name_pairs(const std::vector<RunSettings>& pairs,
                       const std::function<bool(const RunSettings&)>& chosen) {
  Strings methods, partly;
  for (const RunSettings& pair : pairs) add_once(chosen(pair) ? methods : partly, pair.method->name);
  if (partly.empty()) return "";
  const auto is_partial = [&](const std::string& name) { return contains(partly, name); };
  if (std::none_of(methods.begin(), methods.end(), is_partial)) {
    return name_methods(methods, *pairs[0].catalogue);
  }

  // Lists of methods, each with the tasks on which just those are chosen.
  std::vector<std::pair<std::string, Strings>> groups;
  Strings tasks;
  for (const RunSettings& pair : pairs) add_once(tasks, world_name(pair));
  for (const std::string& task : tasks) {
    Strings names;
    bool all = true;
    for (const RunSettings& pair : pairs) {
      if (world_name(pair) != task) continue;
      if (chosen(pair)) names.emplace_back(pair.method->name);
      all &= chosen(pair);
    }
    if (names.empty()) continue;
    const std::string list = all ? "" : name_methods(names, *pairs[0].catalogue) + " ";
    if (groups.empty() || groups.back().first != list) groups.emplace_back(list, Strings{});
    groups.back().second.push_back(task);
  }
  Strings parts;
  for (const auto& [list, on] : groups) {
    parts.push_back(list + "on " + join(by_family(on, pairs), ", "));
  }
  return trim(join(parts, "; "));
}

// A setting's defaults, each with the pairs it holds for. With `paper`, only where they differ from those.
std::string describe_defaults(const std::string& name, const std::vector<RunSettings>& pairs,
                              const std::vector<RunSettings>* paper = nullptr) {
  const auto default_of = [&](const RunSettings& pair) {
    const Setting* const setting = find_named(pair.declared, name);
    if (setting == nullptr) return std::string();
    const Setting* const usual =
        paper != nullptr ? find_named((*paper)[&pair - pairs.data()].declared, name) : nullptr;
    return usual != nullptr && usual->default_value == setting->default_value ? "" : setting->default_value;
  };
  Strings values, parts;
  for (const RunSettings& pair : pairs) {
    const std::string value = default_of(pair);
    if (value.empty() || contains(values, value)) continue;
    values.push_back(value);
    parts.push_back(trim("`" + value + "` " +
                         name_pairs(pairs, [&](const RunSettings& p) { return default_of(p) == value; })));
  }
  return join(parts, "<br>");
}

std::string describe_rows(const Call& call) {
  const auto& [tasks, methods, protocols] = call.catalogue;
  const std::vector<RunSettings> pairs = every_pair_of_either_actions(call.catalogue);
  Table task_rows, method_rows, figure_rows, protocol_rows;
  for (const Task& task : tasks) task_rows.push_back({task.name, task.summary});
  for (const Method& method : methods) {
    Strings fits;
    for (const RunSettings& pair : pairs) {
      if (pair.method != &method || contains(fits, pair.task->name)) continue;
      fits.push_back(world_name(pair));
    }
    const bool everywhere = fits == names_of(tasks);
    const std::string where = everywhere ? "every task" : fits.empty() ? "none" : join(fits, ", ");
    method_rows.push_back({method.name, method.summary + " (" + where + ")"});
  }
  for (const Figure& figure : call.figures) {
    figure_rows.push_back({figure.name, figure.title + " (" + join(figure.methods, ", ") + ")"});
  }
  for (const Protocol& protocol : protocols) protocol_rows.push_back({protocol.name, protocol.summary});
  return "Tasks (--env)\n" + text_table(task_rows) +
         "\nMethods (--algo), and the tasks they fit; \"discrete\" is with --actions discrete\n" +
         text_table(method_rows) + "\nFigures\n" + text_table(figure_rows) + "\nProtocols (--protocol)\n" +
         text_table(protocol_rows);
}

// docs/settings.md
std::string settings_markdown(const Catalogue& catalogue) {
  const std::vector<RunSettings> paper = every_pair_of_either_actions(catalogue);
  const std::vector<Setting> settings = all_settings(paper);
  std::string page = R"(# Settings

Generated by `ddma list --settings`. A run has a setting only where a default is listed for it. A star means a
method and its variants, and "discrete" means `--actions discrete`.

| Setting | Meaning | Allowed | Default |
|---|---|---|---|
)";
  for (const Setting& s : settings) {
    page += "| `" + s.name + "` | " + s.help + " | " + s.allowed + " | " + describe_defaults(s.name, paper) +
            " |\n";
  }
  for (const Protocol& protocol : std::span(catalogue.protocols).subspan(1)) {
    Options options;
    options.set("protocol", protocol.name);
    const std::vector<RunSettings> pairs = every_pair_of_either_actions(catalogue, options);
    page += std::string("\n## What `--protocol ") + protocol.name +
            "` changes\n\n| Setting | Default |\n|---|---|\n";
    for (const Setting& s : settings) {
      const std::string changed = describe_defaults(s.name, pairs, &paper);
      if (!changed.empty()) page += "| `" + s.name + "` | " + changed + " |\n";
    }
  }
  return page;
}

}  // namespace

Table settings_help(const Catalogue& catalogue) {
  Table rows = {{"--config", "a file of 'name = value' lines; flags override it"}};
  for (const Task& task : catalogue.tasks) {
    if (task.file.read != nullptr) rows.push_back({std::string("--") + task.file.flag, task.file.help});
  }
  for (const Setting& setting : all_settings(every_pair_of_either_actions(catalogue))) {
    rows.push_back({"--" + setting.name, setting.help});
  }
  return rows;
}

Work list_command(Options& flags) {
  const bool settings = flags.boolean("settings", false, "list every setting instead, as Markdown");
  return [=](const Call& call) {
    std::cout << (settings ? settings_markdown(call.catalogue) : describe_rows(call));
    return 0;
  };
}

}  // namespace ddma
