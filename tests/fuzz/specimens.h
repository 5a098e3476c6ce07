// What the fuzzers of binary files share. An input picks a sound file and lists edits to it, so no corpus is
// needed, and the edited file gets a fresh checksum, so the reader behind the checksum is reached.
#pragma once

#include <cstdlib>
#include <fstream>

#include "core/errors.h"
#include "core/files.h"
#include "experiments/store/run_folder.h"
#include "tests/catalogue.h"

namespace ddma::fuzz {

// Every method on every task, so small that a few steps cross updates, a reset and a detector fit.
inline std::vector<RunSettings> tiny_runs() {
  return every_pair(
      test::catalogue(),
      Options::from_lines(
          "steps=40 \n pretrain-steps=12 \n episode-length=3 \n eval-every=5 \n eval-episodes=1 \n agents=2 "
          "\n"
          "replay-size=6 \n batch=2 \n width=2 \n depth=2 \n update-every=3 \n target-every=2 \n rounds=1 \n"
          "phase-episodes=1 \n detector-every=2 \n detector-width=2 \n detector-steps=1 \n detector-batch=2",
          "tiny"));
}

struct Folder {
  Folder() {
    std::string name = (std::filesystem::temp_directory_path() / "ddma-fuzz-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) std::abort();
    path = name;
  }
  ~Folder() { std::filesystem::remove_all(path); }

  std::filesystem::path path;
};

struct Specimen {
  Specimen(const RunSettings& run, const std::filesystem::path& file, const char* kind,
           const StateList& state)
      : settings(run) {
    save_archive(file, kind, Archive::kLatestFormat, [&](Archive& archive) {
      archive(settings.text());
      state(archive);
    });
    std::ifstream in = open_for_reading(file);
    body.assign(std::istreambuf_iterator<char>(in), {});
    body.resize(body.size() - sizeof(std::uint64_t));
  }

  // An edit is two bytes of offset, one of kind and length, and then any new bytes.
  void write_edited(const std::filesystem::path& file, std::span<const std::uint8_t> edits) const {
    std::string bytes = body;
    while (edits.size() >= 3) {
      const std::size_t at = (edits[0] + 256U * edits[1]) % (bytes.size() + 1);
      const std::size_t kind = edits[2] / 8, length = 1 + edits[2] % 8;
      const auto fresh = edits.subspan(3, std::min(length, edits.size() - 3));
      const std::string text(fresh.begin(), fresh.end());
      if (kind < 29) bytes.replace(at, text.size(), text);
      if (kind == 29) bytes.insert(at, text);
      if (kind == 30) bytes.erase(at, length);
      if (kind == 31) bytes.resize(at);
      edits = edits.subspan(3 + fresh.size());
    }
    std::ofstream out(file, std::ios::binary);
    Archive archive(out);
    archive(std::span(bytes));
    archive(archive.checksum());
  }

  RunSettings settings;
  std::string body;  // the file without its checksum
};

}  // namespace ddma::fuzz
