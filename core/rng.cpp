#include "core/rng.h"

#include "core/archive.h"
#include "core/math.h"

namespace ddma {
namespace {

using simd::Bits;
using simd::Vec;

// The finaliser of MurmurHash3.
Bits scramble(Bits z) {
  z = (z ^ (z >> 16)) * 0x85EBCA6B;
  z = (z ^ (z >> 13)) * 0xC2B2AE35;
  return z ^ (z >> 16);
}

// Entries first, first + 1, ... of the sequence in (0, 1) that a key stands for. An entry depends on its
// index alone, so any vector width gives the same sequence.
Vec open_uniform(std::uint64_t key, int first) {
  const Bits counter = Bits(simd::lane_index() + first) + static_cast<std::uint32_t>(key);
  const Bits bits = scramble(scramble(counter) ^ static_cast<std::uint32_t>(key >> 32));
  return (__builtin_convertvector(simd::Ints(bits >> 9), Vec) + 0.5F) * 0x1p-23F;
}

template <class Draw>
void fill(std::span<float> out, Draw draw) {
  const int count = static_cast<int>(out.size());
  int i = 0;
  for (; i + simd::kLanes <= count; i += simd::kLanes) simd::store(&out[i], draw(i));
  if (i == count) return;
  const Vec tail = draw(i);
  for (int lane = 0; i + lane < count; ++lane) out[i + lane] = tail[lane];
}

}  // namespace

int Rng::pick(std::span<const float> probabilities) {
  const float u = uniform();
  float cumulative = 0;
  int index = 0;
  for (const float p : probabilities.first(probabilities.size() - 1)) {
    cumulative += p;
    index += static_cast<int>(cumulative <= u);
  }
  return index;
}

// Box and Muller: √(−2 ln u) sin θ, with θ uniform over half a turn.
void Rng::fill_normal(std::span<float> out) {
  const std::uint64_t radius_key = next();
  const std::uint64_t angle_key = next();
  fill(out, [&](int i) {
    const Vec angle = (open_uniform(angle_key, i) - 0.5F) * std::numbers::pi_v<float>;
    return simd::sqrt(-2 * math::log(open_uniform(radius_key, i))) * math::sin(angle);
  });
}

void Rng::fill_gumbel(std::span<float> out) {
  const std::uint64_t key = next();
  fill(out, [&](int i) { return -math::log(-math::log(open_uniform(key, i))); });
}

void Rng::state(Archive& archive) { archive(state_); }

}  // namespace ddma
