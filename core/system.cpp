#include "core/system.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <iostream>
#include <system_error>
#include <vector>

#include "core/text.h"

namespace ddma {
namespace {

namespace fs = std::filesystem;

std::atomic<int> received_signal = 0;  // a signal handler can reach nothing but a global

// This process's control groups and their ancestors; any of them may hold a limit. Empty outside Linux.
std::vector<fs::path> control_groups(const fs::path& root) {
  std::vector<fs::path> groups;
  std::ifstream in(root / "proc/self/cgroup");
  for (std::string line; std::getline(in, line);) {  // id:controllers:/path
    const std::size_t name = line.find(':') + 1, path = line.find(":/");
    if (path == std::string::npos) continue;
    // "cpuacct,cpu" may be mounted as "cpu,cpuacct", with a link from each single name.
    const std::string controllers = line.substr(name, path - name);
    Strings mounts = split(controllers, ',');
    add_once(mounts, controllers);
    for (const std::string& mount : mounts) {
      groups.push_back(root / "sys/fs/cgroup" / mount);
      for (const fs::path& part : fs::path(line.substr(path + 2))) groups.push_back(groups.back() / part);
    }
  }
  return groups;
}

}  // namespace

Limits within_control_groups(Limits limits, const fs::path& root) {
  for (const fs::path& group : control_groups(root)) {
    double quota = 0, period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, std::ceil(quota / period));
    // Past memory.high a process is not killed, but slowed almost to a halt.
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      double bytes = 0;
      if (std::ifstream(group / file) >> bytes) limits.bytes = std::min(limits.bytes, bytes);
    }
  }
  return limits;
}

int usable_cores() { return std::max(1, static_cast<int>(process_limits().cores)); }
double usable_memory() { return process_limits().bytes; }

void ask_to_stop(int signal) { received_signal = signal; }
int stop_signal() { return received_signal; }

FolderLock::FolderLock(const fs::path& folder) : file_(folder / ".lock") {
  fs::create_directories(folder);
  const Attempt attempt = try_to_lock();
  if (attempt == Attempt::kFailed) {
    const std::error_code cause(errno, std::generic_category());
    throw std::system_error(cause, file_.string());
  }
  if (attempt == Attempt::kInUse) {
    throw std::runtime_error(folder.string() +
                             " is in use by another ddma process; wait for it, or choose another --out");
  }
  static std::atomic<bool> warned = false;
  if (attempt == Attempt::kNoLocks && !warned.exchange(true)) {
    std::cerr << "ddma: warning: the file system of " + folder.string() +
                     " has no locks; make sure that no other ddma process writes there\n";
  }
}

}  // namespace ddma
