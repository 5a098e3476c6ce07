// Random numbers that are the same on every system, unlike the standard library's distributions.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace ddma {

class Archive;

inline constexpr std::uint64_t kMaxSeed = std::numeric_limits<std::uint64_t>::max();

// Each use of randomness has its own stream, so changing one leaves the others alone.
enum class Stream : std::uint8_t {
  kWeights,
  kWorld,
  kActing,
  kSampling,
  kLayerNoise,
  kEvaluation,
  kDetector,
  kPretraining,
  kBootstrap,
};

// The SplitMix64 generator of Steele, Lea and Flood.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : state_(mix(seed + kIncrement)) {}

  // An independent generator for this key. It leaves this one unchanged.
  Rng fork(std::uint64_t key) const { return Rng(state_ ^ mix(key + 1)); }
  Rng fork(Stream stream) const { return fork(~static_cast<std::uint64_t>(stream)); }

  std::uint64_t next() { return mix(state_ += kIncrement); }

  // For jumping over draws: how far this has moved from an earlier copy, and a copy moved so far.
  std::uint64_t distance_from(const Rng& earlier) const { return state_ - earlier.state_; }
  Rng advanced(std::uint64_t distance) const {
    Rng moved = *this;
    moved.state_ += distance;
    return moved;
  }
  void skip(std::uint64_t draws) { state_ += draws * kIncrement; }

  // In [0, 1).
  float uniform() { return static_cast<float>(next() >> 40) * 0x1p-24F; }
  float uniform(float low, float high) { return low + (high - low) * uniform(); }

  // In 0, ..., count − 1.
  int below(int count) { return static_cast<int>(static_cast<unsigned __int128>(next()) * count >> 64); }

  // An index drawn with the given probabilities.
  int pick(std::span<const float> probabilities);

  void fill_normal(std::span<float> out);
  void fill_gumbel(std::span<float> out);

  void state(Archive& archive);

 private:
  static constexpr std::uint64_t kIncrement = 0x9E3779B97F4A7C15;

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace ddma
