#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/errors.h"
#include "core/system.h"

namespace ddma {

namespace fs = std::filesystem;

namespace {

std::string without_bom(const std::string& text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace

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
  return without_bom(text);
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
  replace_file(partial, path);
}

void write_text(const fs::path& path, const std::string& text) {
  write_whole(path, [&](std::ostream& out) { out << text; });
}

void flush_folder(const fs::path& folder) {
  if (!flush_to_disk(folder)) throw std::system_error(errno, std::generic_category(), folder.string());
}

void require_replaceable(const fs::path& path, const Marks& marks) {
  if (!fs::exists(path)) return;
  if (!fs::is_regular_file(path)) refuse_to_replace(path);
  std::string start(marks.size() > 1 ? 1 << 22 : 1 << 10, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  std::erase(start, '\r');
  const auto found = [&](const std::string& mark) { return start.find(mark) != std::string::npos; };
  const bool ours =
      without_bom(start).starts_with(marks[0]) && std::all_of(marks.begin(), marks.end(), found);
  std::error_code gone;
  if (!ours && fs::file_size(path, gone) > 0 && !gone) refuse_to_replace(path);
}

void refuse_to_replace(const fs::path& path) {
  throw UsageError(path.string() + " is in the way: this command did not write it, and will not replace it." +
                   " Move it away, or write elsewhere");
}

void require_export(const fs::path& path, const std::string& extension, const Marks& marks) {
  if (!lowercase(path.string()).ends_with(extension)) {
    throw UsageError("cannot export to " + path.string() + "; give a name ending in " + extension);
  }
  require_replaceable(path, marks);
}

}  // namespace ddma
