// What the standard library cannot ask the operating system. Every system call is in system_posix.cpp or
// system_windows.cpp, and system.cpp holds what they share.
#pragma once

#include <filesystem>

namespace ddma {

// The cores and bytes of memory this process may use, within any affinity mask or container limit.
int usable_cores();
double usable_memory();

struct Limits {
  double cores, bytes;
};
Limits process_limits();

// Lowers `limits` to those of this process's Linux control groups, as root/proc and root/sys describe them.
Limits within_control_groups(Limits limits, const std::filesystem::path& root);

bool stderr_is_terminal();
std::filesystem::path executable_path();

// A package for Linux on x86-64 has a second program, for CPUs with AVX-512. On one of those, this becomes
// that program. `executable_path` still names the first, which runs on any node.
void switch_to_widest_build(char** argv);

// Makes a file's bytes, or the names in a folder, outlast a power cut. On failure, errno says why. A folder
// whose file system cannot do this counts as flushed.
bool flush_to_disk(const std::filesystem::path& path);

// Renames a file, in place of any at `to`. Windows refuses while a reader or a virus scanner has either open,
// so there it keeps trying for some seconds.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

// After this, SIGINT, SIGTERM and SIGHUP only ask for a stop, and `stop_signal` gives their number. On
// Windows, Ctrl-C counts as SIGINT, and closing the console as SIGTERM.
void catch_stop_signals();
void ask_to_stop(int signal);
int stop_signal();

// Makes this process the only writer of a folder, which it creates. The system drops the lock when the
// process dies. Throws if another process holds it. On a file system without locks, warns once and goes on.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  enum class Attempt { kHeld, kInUse, kNoLocks, kFailed };  // after kFailed, errno says why
  Attempt try_to_lock();

  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace ddma
