// An edited policy is refused, or plays an episode without a crash.
#include "tests/fuzz/specimens.h"

using namespace ddma;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fuzz::Folder folder;
  static const auto file = folder.path / kPolicyFile;
  static const auto specimens = [] {
    std::vector<fuzz::Specimen> all;
    for (const RunSettings& settings : fuzz::tiny_runs()) {
      Run run(settings);
      run.finish();
      all.emplace_back(settings, file, "policy",
                       [&](Archive& archive) { run.training().learner().policy_state(archive); });
    }
    return all;
  }();
  if (size == 0) return 0;
  const fuzz::Specimen& specimen = specimens[data[0] % specimens.size()];
  specimen.write_edited(file, {data + 1, size - 1});
  std::ofstream(folder.path / kSettingsFile) << specimen.settings.text();
  try {
    const StoredPolicy policy(folder.path, test::catalogue());
    film_episode(*policy.settings().env, greedy_policy(policy.learner()), &policy.learner(),
                 evaluation_rng(1), 9);
  } catch (const UsageError&) {
  } catch (const DamagedFile&) {
  } catch (const Diverged&) {
  }
  return 0;
}
