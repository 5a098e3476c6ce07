// What the standard library cannot ask the operating system. system.cpp is the only file with POSIX calls.
#pragma once

#include <filesystem>

namespace ddma {

// The cores and bytes of memory this process may use, within any affinity mask or container limit.
int usable_cores();
double usable_memory();

bool stderr_is_terminal();
std::filesystem::path executable_path();
bool flush_to_disk(const std::filesystem::path& path);

// After this, SIGINT, SIGTERM and SIGHUP only ask for a stop, and `stop_signal` gives their number.
void catch_stop_signals();
int stop_signal();

// Makes this process the only writer of a folder, which it creates. The system drops the lock when the
// process dies. Throws if another process holds it.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace ddma
