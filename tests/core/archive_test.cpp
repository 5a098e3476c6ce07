#include "core/archive.h"

#include "core/errors.h"
#include "core/files.h"
#include "core/rng.h"
#include "tests/check.h"

namespace ddma::test {
namespace {

struct Sample {
  int index = 0;
  double real = 0;
  std::string name;
  std::vector<float> values = {0, 0, 0};
  Rng rng{0};

  void state(Archive& archive) {
    archive.bounded(index, 0, 9);
    archive(real, name, values, rng);
  }
};

Sample filled() { return {7, -0.1, "two\nlines", {1.5F, -2, 1e-30F}, Rng(5)}; }

void save(const std::filesystem::path& path, Sample sample) {
  save_archive(path, "sample", 1, [&](Archive& archive) { archive(sample); });
}

void load(const std::filesystem::path& path, Sample& sample, const std::string& kind = "sample") {
  load_archive(path, kind, [&](Archive& archive) { archive(sample); });
}

std::uint64_t hash(Sample sample) {
  Archive archive;
  archive(sample);
  return archive.checksum();
}

TEST(round_trip) {
  const TempDir dir;
  Sample saved = filled(), loaded;
  save(dir / "file", saved);
  load(dir / "file", loaded);
  CHECK(loaded.index == 7 && loaded.real == -0.1 && loaded.name == saved.name &&
        loaded.values == saved.values);
  CHECK(hash(loaded) == hash(saved));
  CHECK(loaded.rng.next() == saved.rng.next());
  CHECK(hash(saved) != hash(filled()));
}

TEST(any_damage_is_caught_before_anything_is_loaded) {
  const TempDir dir;
  save(dir / "file", filled());
  std::ifstream in(dir / "file", std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(in), {});
  CHECK(!bytes.empty());
  const auto check_refused = [&](const std::string& damaged) {
    std::ofstream(dir / "damaged", std::ios::binary) << damaged;
    Sample sample;
    CHECK_THROWS(load(dir / "damaged", sample), DamagedFile, (dir / "damaged").string());
    CHECK(hash(sample) == hash(Sample{}));
  };
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const Context context("byte " + std::to_string(i));
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << i % 8));
    check_refused(flipped);
    check_refused(bytes.substr(0, i));
  }
  check_refused(bytes + '\0');
}

TEST(a_sound_file_that_does_not_fit_is_refused) {
  const TempDir dir;
  Sample sample = filled();
  CHECK_THROWS(load(dir / "missing", sample), UsageError, "missing");
  save(dir / "file", sample);
  CHECK_THROWS(load(dir / "file", sample, "policy"), UsageError, "not a policy");
  for (const int size : {2, 4}) {
    sample.values.resize(size);
    CHECK_THROWS(load(dir / "file", sample), DamagedFile, "");
  }
  sample = filled();
  sample.index = 10;
  save(dir / "file", sample);
  CHECK_THROWS(load(dir / "file", sample), DamagedFile, "do not fit");
}

TEST(a_checksum_ignores_how_the_stream_is_cut) {
  const std::string text = "The quick brown fox jumps over the lazy dog";
  const auto bytes = std::as_bytes(std::span(text));
  Checksum whole;
  whole.add(bytes);
  for (std::size_t cut = 0; cut < bytes.size(); ++cut) {
    Checksum pieces;
    pieces.add(bytes.first(cut));
    CHECK(pieces.value() != whole.value());
    pieces.add(bytes.subspan(cut));
    CHECK(pieces.value() == whole.value());
  }
}

TEST(a_failed_write_leaves_the_old_file) {
  const TempDir dir;
  write_text(dir / "file", "old");
  const auto give_up = [](std::ostream& out) {
    out << "half" << std::flush;
    throw Diverged("stop");
  };
  CHECK_THROWS(write_whole(dir / "file", give_up), Diverged, "stop");
  CHECK(read_text(dir / "file") == "old");
}

}  // namespace
}  // namespace ddma::test
