#include "core/files.h"

#include <cerrno>
#include <system_error>

#include "core/errors.h"
#include "core/system.h"

namespace ddma {

namespace fs = std::filesystem;

std::ifstream open_for_reading(const fs::path& path) {
  if (fs::is_directory(path)) throw UsageError(path.string() + " is a folder; a file is needed");
  std::ifstream in(path, std::ios::binary);
  if (!in) throw UsageError("cannot read " + path.string() + ": " + std::generic_category().message(errno));
  return in;
}

std::string read_text(const fs::path& path, std::uintmax_t limit) {
  std::ifstream in = open_for_reading(path);
  std::string text;
  for (char block[1 << 14]; in.read(block, sizeof block).gcount() > 0;) {
    text.append(block, in.gcount());
    if (text.size() > limit) {
      throw UsageError(path.string() + " is over the limit of " + std::to_string(limit) +
                       " bytes; check that it is the right file");
    }
  }
  if (text.find('\0') != std::string::npos) {
    throw UsageError(path.string() + " is binary or UTF-16; save it as UTF-8 text");
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

void write_whole(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw UsageError(path.string() + " is not an ordinary file; choose another name");
  }
  const fs::path partial = path.string() + ".partial";
  std::ofstream out(partial, std::ios::binary);
  if (out) write(out);
  out.close();
  if (!out || !flush_to_disk(partial)) {
    const std::string cause = std::generic_category().message(errno);
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw std::runtime_error("cannot write " + path.string() + ": " + cause +
                             "; make room or fix the path, then run the same command again");
  }
  fs::rename(partial, path);
}

void write_text(const fs::path& path, const std::string& text) {
  write_whole(path, [&](std::ostream& out) { out << text; });
}

}  // namespace ddma
