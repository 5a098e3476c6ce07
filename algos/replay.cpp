#include "algos/replay.h"

#include <algorithm>

namespace ddma {

static_assert(2 * kMaxAgents <= kMaxVars && kMaxActions <= kMaxVars);

Vars Observations::joint() const {
  Vars parts = own;
  for (const Var& part : others) parts.push_back(part);
  return parts;
}

std::vector<int> Observations::joint_widths(const Spaces& spaces) {
  std::vector<int> widths(spaces.agents, spaces.own);
  widths.insert(widths.end(), spaces.agents, spaces.others);
  return widths;
}

Observations Observations::from_joint(const Vars& parts) {
  Observations o;
  for (int k = 0; k < parts.size(); ++k) (2 * k < parts.size() ? o.own : o.others).push_back(parts[k]);
  return o;
}

Observations Observations::from(Tape& tape, const Spaces& spaces, const float* joint, int rows) {
  Observations o;
  const int stride = spaces.agents * spaces.observation();
  for (int i = 0; i < spaces.agents; ++i, joint += spaces.observation()) {
    o.own.push_back(tape.constant(joint, rows, spaces.own, stride));
    o.others.push_back(tape.constant(joint + spaces.own, rows, spaces.others, stride));
  }
  return o;
}

Replay::Replay(const Spaces& spaces, int capacity, std::int64_t most_stored)
    : spaces_(spaces),
      capacity_(capacity),
      reserved_(static_cast<int>(std::min<std::int64_t>(capacity, most_stored))),
      width_(floats_per_transition(spaces)),
      rows_(memory_.allocate<float>(static_cast<std::size_t>(reserved_) * width_)) {}

int Replay::floats_per_transition(const Spaces& spaces) {
  return spaces.agents * (2 * spaces.observation() + spaces.actions + 1) + 1;
}

void Replay::store(const Transition& transition) {
  if (stored_ % capacity_ >= reserved_) throw std::logic_error("the replay is past its reserved size");
  float* to = rows_ + stored_++ % capacity_ * width_;
  for (const auto& field :
       {transition.observations, transition.next_observations, transition.actions, transition.rewards}) {
    to = std::copy(field.begin(), field.end(), to);
  }
  *to = transition.terminal ? 0 : 1;
}

const float* Replay::by_age(int age) const {
  const std::int64_t slot = (stored_ - 1) % capacity_ - age;
  return rows_ + (slot < 0 ? slot + capacity_ : slot) * width_;
}

Batch Replay::sample(Tape& tape, Rng& rng, int count, std::int64_t latest) const {
  const std::span rows(tape.arena().allocate<const float*>(count), count);
  const int choices = static_cast<int>(std::min<std::int64_t>(latest, size()));
  for (const float*& row : rows) {
    row = by_age(rng.below(choices));
    // A full replay is far larger than the caches, so all rows are asked for before any is read.
    for (int i = 0; i < width_; i += simd::kMaxLanes) __builtin_prefetch(row + i);
  }
  return gather(tape, rows);
}

Batch Replay::recent(Tape& tape, int age, int count) const {
  const std::span rows(tape.arena().allocate<const float*>(count), count);
  for (const float*& row : rows) row = by_age(age++);
  return gather(tape, rows);
}

Batch Replay::gather(Tape& tape, std::span<const float*> rows) const {
  int offset = 0;
  const auto next_field = [&](int cols) {
    const Var field = tape.make(static_cast<int>(rows.size()), cols);
    field.value().fill_rows(
        [=](int r, int c) { return simd::first_lanes(simd::load(rows[r] + offset + c), cols - c); });
    offset += cols;
    return field;
  };
  Batch batch;
  for (Observations* o : {&batch.o, &batch.o_next}) {
    for (int i = 0; i < spaces_.agents; ++i) {
      o->own.push_back(next_field(spaces_.own));
      o->others.push_back(next_field(spaces_.others));
    }
  }
  for (int i = 0; i < spaces_.agents; ++i) batch.a.push_back(next_field(spaces_.actions));
  for (int i = 0; i < spaces_.agents; ++i) batch.r.push_back(next_field(1));
  batch.continues = next_field(1);
  return batch;
}

void Replay::state(Archive& archive) {
  archive.bounded(stored_, 0);
  archive.require(size() <= reserved_);
  archive(std::span(rows_, static_cast<std::size_t>(size()) * width_));
}

}  // namespace ddma
