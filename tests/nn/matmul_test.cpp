// The kernels give exactly the numbers of a plain loop, whatever the shape and however many zeros they skip.
#include "nn/matmul.h"

#include "nn/transpose.h"
#include "tests/helpers.h"

namespace ddma::test {
namespace {

struct Sizes {
  int rows, terms, cols;
};

// Around every vector width, tile height and block size.
constexpr Sizes kSizes[] = {{1, 1, 1},   {1, 14, 64}, {2, 3, 5},    {7, 17, 9},   {9, 33, 31},   {5, 63, 47},
                            {3, 64, 65}, {65, 65, 2}, {64, 32, 17}, {131, 5, 3},  {3, 130, 7},   {11, 7, 133},
                            {13, 9, 21}, {6, 8, 39},  {17, 4, 55},  {66, 129, 1}, {150, 70, 200}};

Matrix sparse_matrix(Arena& arena, int rows, int cols, float density, Rng& rng) {
  const Matrix m = arena.zeros(rows, cols);
  for (int r = 0; r < rows; ++r) {
    for (float& entry : m.row(r)) entry = rng.uniform() < density ? rng.uniform(-1, 1) : 0;
  }
  return m;
}

void check_product(bool transposed, Sizes n, float density, Fused fused, bool biased, Rng& rng) {
  const Context context(to_text(n.rows) + " x " + to_text(n.terms) + " x " + to_text(n.cols) +
                        " at density " + to_text(density));
  Arena arena(1 << 16);
  const Matrix a =
      sparse_matrix(arena, transposed ? n.terms : n.rows, transposed ? n.rows : n.terms, density, rng);
  const Matrix b = sparse_matrix(arena, n.terms, n.cols, 1, rng),
               bias = sparse_matrix(arena, 1, n.cols, 1, rng);
  const Matrix with_guards = sparse_matrix(arena, n.rows + 2, n.cols, 1, rng),
               out = with_guards.slice(1, n.rows);

  Floats expected = values_of(with_guards);
  for (int r = 0; r < n.rows; ++r) {
    for (int c = 0; c < n.cols; ++c) {
      float sum = fused.accumulate ? out(r, c) : biased ? bias(0, c) : 0;
      for (int k = 0; k < n.terms; ++k) sum = std::fma(transposed ? a(k, r) : a(r, k), b(k, c), sum);
      expected[(r + 1) * n.cols + c] = fused.relu ? std::max(sum, 0.0F) : sum;
    }
  }
  if (!fused.accumulate) std::fill_n(out.data, out.size(), NAN);
  if (biased) fused.bias = bias.data;
  (transposed ? matmul_transposed : matmul)(a, b, out, fused);
  check_values(with_guards, expected, 0);
  CHECK(padding_is_zero(with_guards));
}

void check_products(bool transposed) {
  Rng rng(1);
  // Each tile shape is compiled separately. 15 rows split into tiles of every height.
  std::vector<Sizes> all(std::begin(kSizes), std::end(kSizes));
  for (int vectors = 1; vectors <= 9; ++vectors) all.push_back({15, 67, vectors * simd::kLanes - 1});
  for (int vectors = 1; vectors <= 8; ++vectors) all.push_back({15, 9, (8 + vectors) * simd::kLanes});
  for (int cols = 1; cols <= kNarrow + 1; ++cols) all.push_back({37, 35, cols});
  for (const Sizes& sizes : all) {
    for (const float density : {0.0F, 0.05F, 0.4F, 1.0F}) {
      check_product(transposed, sizes, density, {}, false, rng);
      check_product(transposed, sizes, density, {.accumulate = true}, false, rng);
      check_product(transposed, sizes, density, {}, true, rng);
      check_product(transposed, sizes, density, {.relu = true}, true, rng);
    }
  }
}

TEST(product) { check_products(false); }
TEST(transposed_product) { check_products(true); }

TEST(transpose) {
  Rng rng(2);
  Arena arena(1 << 16);
  for (const Sizes& n : kSizes) {
    const Matrix a = sparse_matrix(arena, n.rows, n.cols, 1, rng), out = arena.matrix(n.cols, n.rows);
    std::fill_n(out.data, out.size(), NAN);
    transpose(a, out);
    for (int r = 0; r < a.rows; ++r) {
      for (int c = 0; c < a.cols; ++c) CHECK(out(c, r) == a(r, c));
    }
    CHECK(padding_is_zero(out));
  }
}

TEST(an_arena_reuses_its_memory_after_a_rewind) {
  Arena arena(1024);
  const auto allocate_all = [&] {
    std::vector<float*> starts;
    for (const int count : {10, 200, 5000, 1, 250}) starts.push_back(arena.allocate<float>(count));
    return starts;
  };
  const Arena::Mark start = arena.mark();
  const std::vector<float*> first = allocate_all();
  for (float* const pointer : first) CHECK(reinterpret_cast<std::uintptr_t>(pointer) % 64 == 0);
  arena.rewind(start);
  CHECK(allocate_all() == first);
}

}  // namespace
}  // namespace ddma::test
