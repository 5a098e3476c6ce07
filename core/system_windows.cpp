// The system calls of Windows. system_windows.rc makes its arguments and paths UTF-8.
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

#include <codecvt>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/system.h"

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 13
// This library writes a path as UTF-8 but reads one as Latin-1, through the function that is replaced here.
std::codecvt_base::result std::codecvt<wchar_t, char, std::mbstate_t>::do_in(
    std::mbstate_t& state, const char* from, const char* from_end, const char*& from_next, wchar_t* to,
    wchar_t* to_end, wchar_t*& to_next) const {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end, to_next);
}
#endif

namespace ddma {
namespace {

namespace fs = std::filesystem;

// Output is UTF-8 with plain line feeds, as on other systems. The console outlives the program, and gets its
// code page back.
const struct PlainOutput {
  PlainOutput() {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
  }
  ~PlainOutput() { SetConsoleOutputCP(code_page); }
  UINT code_page = GetConsoleOutputCP();
} kPlainOutput;

BOOL WINAPI on_console_event(DWORD event) {
  const bool key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  ask_to_stop(key ? SIGINT : SIGTERM);
  // The window is closing, and returning would end the process before it has saved.
  if (!key) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

Limits process_limits() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return {static_cast<double>(std::thread::hardware_concurrency()), static_cast<double>(memory.ullTotalPhys)};
}

// A console counts once it has agreed to heed escape sequences.
bool stderr_is_terminal() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

fs::path executable_path() {
  std::wstring path(1 << 15, L'\0');  // the longest that Windows allows
  path.resize(GetModuleFileNameW(nullptr, path.data(), path.size()));
  return path;
}

void switch_to_widest_build(char** /*argv*/) {}

bool flush_to_disk(const fs::path& path) {
  if (fs::is_directory(path)) return true;  // replace_file writes its rename through
  const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_BINARY);
  if (descriptor < 0) return false;
  const bool flushed = _commit(descriptor) == 0;
  return _close(descriptor) == 0 && flushed;
}

void replace_file(const fs::path& from, const fs::path& to) {
  constexpr int kTries = 100, kPauseMilliseconds = 50;
  for (int tries = 1;
       !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); ++tries) {
    const DWORD cause = GetLastError();
    if (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION) {
      throw fs::filesystem_error("cannot rename", from, to,
                                 {static_cast<int>(cause), std::system_category()});
    }
    if (tries == kTries) {
      throw std::runtime_error("cannot replace " + to.string() +
                               ", which is read-only or open in another program; free it, then run the same "
                               "command again");
    }
    Sleep(kPauseMilliseconds);
  }
}

void catch_stop_signals() { SetConsoleCtrlHandler(on_console_event, TRUE); }

// The lock is a file that nobody else may open, and that goes when it is closed.
FolderLock::Attempt FolderLock::try_to_lock() {
  descriptor_ = _wsopen(file_.c_str(), _O_CREAT | _O_WRONLY | _O_TEMPORARY | _O_NOINHERIT, _SH_DENYRW,
                        _S_IREAD | _S_IWRITE);
  if (descriptor_ >= 0) return Attempt::kHeld;
  return _doserrno == ERROR_SHARING_VIOLATION ? Attempt::kInUse : Attempt::kFailed;
}

FolderLock::~FolderLock() { _close(descriptor_); }

}  // namespace ddma
