#include "core/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cmath>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>
#include <vector>

namespace ddma {
namespace {

namespace fs = std::filesystem;

std::atomic<int> received_signal = 0;  // a signal handler can reach nothing but a global

// This process's control group and its ancestors; any of them may hold a limit. Empty outside Linux.
std::vector<fs::path> control_groups() {
  std::vector<fs::path> groups;
  std::ifstream in("/proc/self/cgroup");
  for (std::string line; std::getline(in, line);) {  // id:controllers:/path
    const std::size_t name = line.find(':') + 1, path = line.find(":/");
    if (path == std::string::npos) continue;
    groups.push_back("/sys/fs/cgroup" / fs::path(line.substr(name, path - name)));
    for (const fs::path& part : fs::path(line.substr(path + 2))) groups.push_back(groups.back() / part);
  }
  return groups;
}

}  // namespace

int usable_cores() {
  double cores = std::thread::hardware_concurrency();
#ifndef __APPLE__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  for (const fs::path& group : control_groups()) {
    double quota = 0, period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(quota / period));
  }
  return std::max(1, static_cast<int>(cores));
}

double usable_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  bytes = std::min(bytes, static_cast<double>(address_space.rlim_cur));
  for (const fs::path& group : control_groups()) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      double limit = 0;
      if (std::ifstream(group / file) >> limit) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) == 1; }

fs::path executable_path() {
#ifdef __APPLE__
  char path[PATH_MAX];
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
  return fs::canonical(path);
#else
  return fs::canonical("/proc/self/exe");
#endif
}

bool flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY);
  if (descriptor < 0) return false;
  const bool flushed = fsync(descriptor) == 0;
  return close(descriptor) == 0 && flushed;
}

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto previous = std::signal(number, [](int received) { received_signal = received; });
    if (number == SIGHUP && previous == SIG_IGN) std::signal(number, SIG_IGN);  // under nohup
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size quota then fails the write, as a full disk does
}

int stop_signal() { return received_signal; }

FolderLock::FolderLock(const fs::path& folder) : file_(folder / ".lock") {
  fs::create_directories(folder);
  while (true) {
    descriptor_ = open(file_.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      const int cause = errno;
      if (descriptor_ >= 0) close(descriptor_);
      if (cause != EWOULDBLOCK) throw std::system_error(cause, std::generic_category(), file_.string());
      throw std::runtime_error(folder.string() +
                               " is in use by another ddma process; wait for it, or choose another --out");
    }
    // The last holder may have removed the file between our open and our lock.
    struct stat held {};
    struct stat named {};
    if (fstat(descriptor_, &held) == 0 && stat(file_.c_str(), &named) == 0 && held.st_ino == named.st_ino) {
      return;
    }
    close(descriptor_);
  }
}

FolderLock::~FolderLock() {
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace ddma
