#include "experiments/report/stats.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "core/text.h"

namespace ddma {
namespace {

constexpr double kBootstrapConfidence = 0.95, kPrecision = 1e-12;
constexpr int kResamples = 2000;

double count(const Sample& sample) { return static_cast<double>(sample.size()); }

int decimals_for(double magnitude) { return magnitude >= 10 || magnitude == 0 ? 1 : magnitude >= 1 ? 2 : 3; }

// The incomplete beta function is I_x(a, b) = x^a (1 − x)^b / (a B(a, b) F), with the continued fraction
// F = 1 + d₁ / (1 + d₂ / (1 + …)). This is F by Lentz's method, which is quick for x < (a + 1) / (a + b + 2).
double beta_fraction(double x, double a, double b) {
  double fraction = 1, numerators = 1, denominators = 0;  // the last two are ratios of successive ones
  const auto extend = [&](double d) {
    numerators = 1 + d / numerators;
    denominators = 1 / (1 + d * denominators);
    fraction *= numerators * denominators;
  };
  for (int m = 0;; ++m) {
    const double before = fraction;
    extend(-(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)));
    extend((m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)));
    if (!(std::abs(fraction - before) > kPrecision * fraction)) return fraction;
  }
}

// The distribution of |T| for Student's T with ν degrees of freedom.
class Student {
 public:
  explicit Student(double freedom)
      : freedom_(freedom),
        peak_(2 * std::exp(std::lgamma((freedom + 1) / 2) - std::lgamma(freedom / 2)) /
              std::sqrt(freedom * std::numbers::pi)) {}

  // P(|T| > t) = I_x(ν/2, 1/2) at x = ν / (ν + t²). Small tails involve no subtraction, so keep their digits.
  double tail(double t) const {
    const double a = freedom_ / 2, x = freedom_ / (freedom_ + t * t);
    if (x < (a + 1) / (a + 2.5)) return t * density(t) / freedom_ / beta_fraction(x, a, 0.5);
    return 1 - t * density(t) / beta_fraction(1 - x, 0.5, a);
  }

  // The t with this tail. The tail is convex, so Newton's method climbs to it from 0 without overshooting.
  double critical(double alpha) const {
    for (double t = 0;;) {
      const double step = (tail(t) - alpha) / density(t);
      t += step;
      if (!(step > std::sqrt(kPrecision) * t)) return t;
    }
  }

 private:
  double density(double t) const {
    return peak_ * std::exp(-(freedom_ + 1) / 2 * std::log1p(t * t / freedom_));
  }

  double freedom_, peak_;
};

// The uncertainty of one mean, or of the difference of two. At level α the half-width is √(seen² + unseen²).
// `seen` is Welch's: t times the standard error. `unseen` is for outcomes too rare to have come up. If a
// share q of seeds lies a span away, n seeds all miss it with chance (1 − q)ⁿ, so q ≤ 1 − (α/2)^(1/n), as in
// Clopper and Pearson (1934). For k such samples the shares sum to at most k (1 − (α/2)^(1/kn)), with the
// smaller n.
class Uncertainty {
 public:
  Uncertainty(std::initializer_list<std::reference_wrapper<const Sample>> samples, Scale scale) {
    double total = 0, squares = 0, doubted = 0, fewest = kUnbounded;
    for (const Sample& sample : samples) {
      const double of_mean = variance(sample) / count(sample);
      total += of_mean;
      squares += of_mean * of_mean / (count(sample) - 1);
      if (of_mean > 0 && !scale.two_valued) continue;
      ++doubted;
      fewest = std::min(fewest, count(sample));
    }
    error_ = std::sqrt(total);
    if (squares > 0) freedom_ = total * total / squares;
    reach_ = doubted * std::abs(scale.span);
    if (doubted > 0) draws_ = doubted * fewest;
  }

  Estimate around(double value, double confidence) const {
    const double half = half_width(Student(freedom_).critical(1 - confidence), 1 - confidence);
    return {value, value - half, value + half};
  }

  // The α at which the half-width is this distance.
  double level_reaching(double distance) const {
    if (distance == 0) return 1;
    if (error_ == 0) {
      return distance >= reach_ ? 0 : std::min(1.0, 2 * std::pow(1 - distance / reach_, draws_));
    }
    const Student student(freedom_);
    double low = 0, high = distance / error_;
    while (reach_ > 0 && high - low > kPrecision * (1 + high)) {
      const double t = std::midpoint(low, high);
      (half_width(t, student.tail(t)) < distance ? low : high) = t;
    }
    return student.tail(high);
  }

 private:
  double half_width(double t, double alpha) const {
    return std::hypot(t * error_, reach_ * (1 - std::pow(alpha / 2, 1 / draws_)));
  }

  double error_, freedom_ = 1;  // Welch and Satterthwaite's
  double reach_, draws_ = 1;    // k spans, and kn
};

Estimate bootstrap(const Strata& strata, Rng& rng, const std::function<double(const Strata&)>& statistic) {
  if (std::any_of(strata.begin(), strata.end(), [](const Sample& seeds) { return seeds.size() < 2; })) {
    return {statistic(strata), -kUnbounded, kUnbounded};
  }
  Strata drawn = strata;
  Sample values(kResamples);
  for (double& value : values) {
    for (std::size_t task = 0; task < strata.size(); ++task) {
      for (double& score : drawn[task]) {
        score = strata[task][rng.below(static_cast<int>(strata[task].size()))];
      }
    }
    value = statistic(drawn);
  }
  return {statistic(strata), quantile(values, (1 - kBootstrapConfidence) / 2),
          quantile(values, (1 + kBootstrapConfidence) / 2)};
}

Estimate mean_over_tasks(Strata scores, Rng& rng, const std::function<double(double)>& of_score) {
  for (Sample& task : scores) std::transform(task.begin(), task.end(), task.begin(), of_score);
  return bootstrap(scores, rng, [](const Strata& strata) {
    double sum = 0;
    for (const Sample& task : strata) sum += average(task);
    return sum / static_cast<double>(strata.size());
  });
}

// Replaces each value by the number of values in both samples that are lower.
void rank_together(Sample& a, Sample& b) {
  Sample all = a;
  all.insert(all.end(), b.begin(), b.end());
  std::sort(all.begin(), all.end());
  for (Sample* sample : {&a, &b}) {
    for (double& x : *sample) {
      x = static_cast<double>(std::lower_bound(all.begin(), all.end(), x) - all.begin());
    }
  }
}

// The share of pairs that a wins. Given ranks, a tally finds it in linear time.
double share_won(const Sample& ranks_a, const Sample& ranks_b) {
  std::vector<int> b_below(ranks_a.size() + ranks_b.size() + 1);
  for (const double rank : ranks_b) ++b_below[static_cast<std::size_t>(rank) + 1];
  std::partial_sum(b_below.begin(), b_below.end(), b_below.begin());
  double half_wins = 0;
  for (const double rank : ranks_a) {
    half_wins += b_below[static_cast<std::size_t>(rank)] + b_below[static_cast<std::size_t>(rank) + 1];
  }
  return half_wins / 2 / count(ranks_a) / count(ranks_b);
}

}  // namespace

std::string Estimate::text() const {
  if (!std::isfinite(low)) return rounded_text(value);
  const int decimals = decimals_for(std::max(std::abs(low), std::abs(high)));
  return fixed(value, decimals) + " [" + fixed(low, decimals) + ", " + fixed(high, decimals) + "]";
}

std::string rounded_text(double value) { return fixed(value, decimals_for(std::abs(value))); }

std::string csv_cell(double value) { return std::isfinite(value) ? fixed(value, 4) : ""; }

// Summing offsets from the first value keeps the mean of equal values exact, and their variance zero.
double average(const Sample& sample) {
  double offsets = 0;
  for (const double x : sample) offsets += x - sample[0];
  return sample[0] + offsets / count(sample);
}

double variance(const Sample& sample) {
  const double centre = average(sample);
  double squares = 0;
  for (const double x : sample) squares += (x - centre) * (x - centre);
  return squares / (count(sample) - 1);
}

double quantile(Sample sample, double share) {
  std::sort(sample.begin(), sample.end());
  const double place = share * (count(sample) - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sample[below], sample[std::min(below + 1, sample.size() - 1)], place - std::floor(place));
}

Estimate estimate_mean(const Sample& sample, Scale scale, double confidence) {
  if (sample.size() < 2) return {average(sample), -kUnbounded, kUnbounded};
  return Uncertainty({sample}, scale).around(average(sample), confidence);
}

Estimate estimate_difference(const Sample& a, const Sample& b, Scale scale, double confidence) {
  const double difference = average(a) - average(b);
  if (a.size() < 2 || b.size() < 2) return {difference, -kUnbounded, kUnbounded};
  return Uncertainty({a, b}, scale).around(difference, confidence);
}

double p_value(const Sample& a, const Sample& b, Scale scale) {
  if (a.size() < 2 || b.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  return Uncertainty({a, b}, scale).level_reaching(std::abs(average(a) - average(b)));
}

Sample holm_adjusted(const Sample& p) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (!std::isnan(p[i])) order.push_back(i);
  }
  std::sort(order.begin(), order.end(), [&](std::size_t i, std::size_t j) { return p[i] < p[j]; });
  Sample adjusted = p;
  double largest = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    largest = std::max(largest, static_cast<double>(order.size() - rank) * p[order[rank]]);
    adjusted[order[rank]] = std::min(largest, 1.0);
  }
  return adjusted;
}

Estimate interquartile_mean(const Strata& scores, Rng rng) {
  return bootstrap(scores, rng, [](const Strata& strata) {
    Sample all;
    for (const Sample& task : strata) all.insert(all.end(), task.begin(), task.end());
    std::sort(all.begin(), all.end());
    const std::ptrdiff_t quarter = std::ssize(all) / 4;
    return average(Sample(all.begin() + quarter, all.end() - quarter));
  });
}

Estimate optimality_gap(const Strata& scores, Rng rng) {
  return mean_over_tasks(scores, rng, [](double score) { return std::max(1 - score, 0.0); });
}

Estimate share_above(const Strata& scores, double threshold, Rng rng) {
  return mean_over_tasks(scores, rng, [=](double score) { return score > threshold ? 1.0 : 0.0; });
}

Estimate probability_of_improvement(const Strata& a, const Strata& b, Rng rng) {
  const std::size_t tasks = a.size();
  Strata ranks = a;
  ranks.insert(ranks.end(), b.begin(), b.end());
  for (std::size_t task = 0; task < tasks; ++task) rank_together(ranks[task], ranks[tasks + task]);
  return bootstrap(ranks, rng, [tasks](const Strata& strata) {
    double sum = 0;
    for (std::size_t task = 0; task < tasks; ++task) sum += share_won(strata[task], strata[tasks + task]);
    return sum / static_cast<double>(tasks);
  });
}

}  // namespace ddma
