#include "core/system.h"

#include <cerrno>
#include <fstream>
#include <map>
#include <stdexcept>

#include "tests/check.h"

namespace ddma::test {
namespace {

namespace fs = std::filesystem;

// What a machine with 64 cores and 1,000 bytes allows a process in these groups, given these files.
Limits limits_in(const std::string& groups, const std::map<std::string, std::string>& files) {
  const TempDir root;
  const auto write = [&](const std::string& name, const std::string& text) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << "\n";
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write("sys/fs/cgroup/" + name, text);
  return within_control_groups({64, 1000}, root.path());
}

TEST(the_tightest_group_or_ancestor_sets_each_limit) {
  const Limits limits = limits_in("0::/job/step", {{"job/cpu.max", "250000 100000"},
                                                   {"job/step/cpu.max", "800000 100000"},
                                                   {"job/memory.max", "700"},
                                                   {"job/step/memory.max", "600"},
                                                   {"other/memory.max", "1"}});
  CHECK(limits.cores == 3 && limits.bytes == 600);
}

TEST(memory_high_is_a_limit) {
  CHECK(limits_in("0::/job", {{"job/memory.max", "700"}, {"job/memory.high", "500"}}).bytes == 500);
}

TEST(groups_without_limits_leave_the_whole_machine) {
  const Limits limits = limits_in("1:cpu:/\n0::/", {{"cpu.max", "max 100000"},
                                                    {"memory.max", "max"},
                                                    {"memory.high", "max"},
                                                    {"cpu/cpu.cfs_quota_us", "-1"},
                                                    {"cpu/cpu.cfs_period_us", "100000"}});
  CHECK(limits.cores == 64 && limits.bytes == 1000);
}

TEST(version_1_controllers_are_found_under_a_joint_or_a_single_name) {
  for (const std::string mount : {"cpuacct,cpu", "cpu"}) {
    const Context context(mount);
    const Limits limits =
        limits_in("4:memory:/job\n3:cpuacct,cpu:/job", {{mount + "/job/cpu.cfs_quota_us", "200000"},
                                                        {mount + "/job/cpu.cfs_period_us", "100000"},
                                                        {"memory/job/memory.limit_in_bytes", "300"}});
    CHECK(limits.cores == 2 && limits.bytes == 300);
  }
}

TEST(files_and_folders_are_flushed) {
  const TempDir folder;
  CHECK(!flush_to_disk(folder / "file") && errno == ENOENT);
  std::ofstream(folder / "file") << "bytes";
  CHECK(flush_to_disk(folder / "file") && flush_to_disk(folder.path()));
}

TEST(only_a_folder_is_excused_from_flushing) {
  if (!fs::exists("/proc/self/comm")) skip("there is no /proc, a file system that cannot flush");
  CHECK(flush_to_disk("/proc/self"));
  CHECK(!flush_to_disk("/proc/self/comm") && errno == EINVAL);
}

TEST(a_folder_has_one_holder_at_a_time) {
  const TempDir root;
  for (int turn = 0; turn < 2; ++turn) {
    const FolderLock lock(root / "out");
    CHECK_THROWS(FolderLock(root / "out"), std::runtime_error, "in use by another ddma process");
  }
  CHECK(fs::is_empty(root / "out"));
}

}  // namespace
}  // namespace ddma::test
