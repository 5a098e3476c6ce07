// Running the real program from a shell, in a folder of its own.
#pragma once

#include <cstdlib>
#include <fstream>
#include <map>

#include "core/files.h"
#include "core/text.h"
#include "tests/check.h"

namespace ddma::test {

namespace fs = std::filesystem;

// Settings that make a run take milliseconds: for any method, and then for one with a detector.
inline const std::string kTiny =
    " --width 6 --batch 4 --replay-size 150 --episode-length 10 --eval-every 50 "
    "--eval-episodes 1 ";
inline const std::string kTinyDdma = kTiny +
                                     "--pretrain-steps 60 --detector-width 4 --detector-steps 2 "
                                     "--detector-batch 4 --detector-every 10 --detector-window 20 ";
inline const std::string kMaddpg = "ddma train --env navigation --algo maddpg" + kTiny;
inline const std::string kDdma = "ddma train --env navigation --algo ddma" + kTinyDdma;

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// Starts a command in the background, and waits until a test holds. Its process is $!.
inline std::string started_until(const std::string& command, const std::string& test) {
  return command + " &\nn=0; until " + test + " || [ $((n += 1)) -gt 6000 ]; do sleep 0.01; done\n";
}

class Shell {
 public:
  explicit Shell(const std::string& name = "work") : folder_(root_ / name) { fs::create_directory(folder_); }

  // Runs a script in which `ddma` and the examples are commands. It must end with this status and print these
  // parts, on stderr if it fails. Returns its stdout.
  std::string run(const std::string& script, int status = 0, const Strings& parts = {}) const {
    const auto quoted = [](const fs::path& path) { return shell_quote(path.string()); };
    const std::string command = "PATH=" + quoted(fs::path(DDMA_BINARY).parent_path()) + ":" +
                                quoted(DDMA_EXAMPLES_DIR) + ":$PATH; cd " + quoted(root_.path()) +
                                " && { (cd " + quoted(folder_) + " || exit\n" + script +
                                "\n) >stdout 2>stderr; printf $? >status; }";
    CHECK(std::system(command.c_str()) == 0);
    std::string out = read_text(root_ / "stdout");
    const std::string err = read_text(root_ / "stderr");
    const Context context(script + "\n" + out + err);
    CHECK(read_text(root_ / "status") == to_text(status));
    for (const std::string& part : parts) {
      const Context wanted("looking for: " + part);
      CHECK(has(status == 0 ? out + err : err, part));
    }
    return out;
  }

  // The script exits with 2 and changes no file.
  void refuses(const std::string& script, const Strings& parts) const {
    const auto before = files();
    run(script, 2, parts);
    const Context context(script);
    CHECK(files() == before);
  }

  fs::path operator/(const std::string& name) const { return folder_ / name; }

  std::string read(const std::string& name) const {
    std::ifstream in = open_for_reading(folder_ / name);
    return {std::istreambuf_iterator<char>(in), {}};
  }

  void write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
  }

  // Everything under a folder, with the bytes of each file.
  std::map<std::string, std::string> files(const std::string& name = ".") const {
    std::map<std::string, std::string> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_ / name)) {
      found[entry.path().lexically_relative(folder_ / name)] = entry.is_directory() ? "" : read(entry.path());
    }
    return found;
  }

  // The files of a report, which are those at the top of its folder.
  std::map<std::string, std::string> views(const std::string& name) const {
    auto found = files(name);
    std::erase_if(found, [](const auto& file) {
      return has(file.first, "/") || file.second.empty() ||
             contains({"listed.csv", "settings.txt"}, file.first);
    });
    return found;
  }

  void check_same(const std::string& one, const std::string& other, bool only_views = false) const {
    const auto left = only_views ? views(one) : files(one), right = only_views ? views(other) : files(other);
    CHECK(!left.empty());
    const Context folders(one + " and " + other);
    for (const auto* side : {&left, &right}) {
      for (const auto& file : *side) {
        const Context context(file.first);
        CHECK(left.contains(file.first) && right.contains(file.first));
        CHECK(left.at(file.first) == right.at(file.first));
      }
    }
  }

 private:
  TempDir root_;
  fs::path folder_;
};

}  // namespace ddma::test
