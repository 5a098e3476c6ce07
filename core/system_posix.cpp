// The system calls of Linux and macOS.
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
#include <cerrno>
#include <climits>
#include <csignal>
#include <thread>

#include "core/system.h"

namespace ddma {

namespace fs = std::filesystem;

[[maybe_unused]] constexpr std::string_view kWideSuffix = "-avx512-" DDMA_VERSION;

Limits process_limits() {
  double cores = std::thread::hardware_concurrency();
#ifndef __APPLE__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  const double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return within_control_groups({cores, std::min(bytes, static_cast<double>(address_space.rlim_cur))}, "/");
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) == 1; }

fs::path executable_path() {
#ifdef __APPLE__
  char path[PATH_MAX];
  std::uint32_t size = sizeof path;
  _NSGetExecutablePath(path, &size);
  return fs::canonical(path);
#else
  const std::string path = fs::canonical("/proc/self/exe");
  return path.ends_with(kWideSuffix) ? path.substr(0, path.size() - kWideSuffix.size()) : path;
#endif
}

void switch_to_widest_build([[maybe_unused]] char** argv) {
#ifdef DDMA_HAS_WIDE_BUILD
  if (!__builtin_cpu_supports("avx512vl") || !fs::exists("/proc/self/exe")) return;
  execv((executable_path() += kWideSuffix).c_str(), argv);
#endif
}

bool flush_to_disk(const fs::path& path) {
  const bool folder = fs::is_directory(path);
  const int descriptor = open(path.c_str(), (folder ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
  if (descriptor < 0) return folder && errno == EACCES;  // a folder that may be written but not listed
#ifdef __APPLE__
  // Here fsync leaves the bytes in the drive's cache, but it is all that some file systems have.
  const bool flushed = fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0;
#else
  const bool flushed = fsync(descriptor) == 0;
#endif
  const bool cannot = folder && (errno == EINVAL || errno == EBADF || errno == ENOTSUP || errno == ENOSYS);
  return close(descriptor) == 0 && (flushed || cannot);
}

void replace_file(const fs::path& from, const fs::path& to) { fs::rename(from, to); }

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto previous = std::signal(number, ask_to_stop);
    if (number == SIGHUP && previous == SIG_IGN) std::signal(number, SIG_IGN);  // under nohup
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size quota then fails the write, as a full disk does
}

FolderLock::Attempt FolderLock::try_to_lock() {
  while (true) {
    descriptor_ = open(file_.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0) return Attempt::kFailed;
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      const int cause = errno;
      if (cause == ENOSYS || cause == ENOLCK || cause == EOPNOTSUPP) return Attempt::kNoLocks;
      close(descriptor_);
      errno = cause;
      return cause == EWOULDBLOCK ? Attempt::kInUse : Attempt::kFailed;
    }
    // The last holder may have removed the file between our open and our lock.
    struct stat held {};
    struct stat named {};
    if (fstat(descriptor_, &held) == 0 && stat(file_.c_str(), &named) == 0 && held.st_ino == named.st_ino) {
      return Attempt::kHeld;
    }
    close(descriptor_);
  }
}

FolderLock::~FolderLock() {
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace ddma
