// An edited checkpoint is refused, or trains on without a crash.
#include "tests/fuzz/specimens.h"

using namespace ddma;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fuzz::Folder folder;
  static const auto file = folder.path / "checkpoint.bin";
  static const auto specimens = [] {
    std::vector<fuzz::Specimen> all;
    for (const RunSettings& settings : fuzz::tiny_runs()) {
      Run run(settings);
      const auto keep = [&] { all.emplace_back(settings, file, "checkpoint", [&](Archive& a) { a(run); }); };
      while (run.team_steps() < 10) {
        run.step();
        if (run.pretraining() && run.training().steps() == 10) keep();
      }
      keep();
    }
    return all;
  }();
  if (size == 0) return 0;
  const fuzz::Specimen& specimen = specimens[data[0] % specimens.size()];
  specimen.write_edited(file, {data + 1, size - 1});
  try {
    Run run(specimen.settings);
    load_archive(file, "checkpoint", [&](Archive& archive) {
      check_settings(archive, specimen.settings, file);
      archive(run);
    });
    for (int i = 0; i < 5 && !run.finished(); ++i) run.step();
  } catch (const UsageError&) {
  } catch (const DamagedFile&) {
  } catch (const Diverged&) {
  }
  return 0;
}
