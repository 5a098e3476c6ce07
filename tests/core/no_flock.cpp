// Preloaded into a program, this makes every flock fail with the error that FLOCK_ERROR names.
#include <cerrno>
#include <cstdlib>
#include <string_view>

extern "C" int flock(int /*descriptor*/, int /*operation*/) {
  const std::string_view name = std::getenv("FLOCK_ERROR");
  errno = name == "ENOSYS" ? ENOSYS : name == "ENOLCK" ? ENOLCK : name == "EOPNOTSUPP" ? EOPNOTSUPP : EIO;
  return -1;
}
