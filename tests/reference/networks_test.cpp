// The critics' and the mixer's values and gradients, against PyTorch running the released code.
#include <map>
#include <sstream>

#include "algos/networks/attention.h"
#include "tests/catalogue.h"
#include "tests/reference/files.h"

namespace ddma::test {
namespace {

// The tensors of one file. Each is taken once, and none may be left over.
class Tensors {
 public:
  explicit Tensors(const std::string& file) {
    for (const std::string& line : reference_lines(file)) {
      std::istringstream in(line);
      std::string name;
      int rows = 0, cols = 0;
      CHECK(static_cast<bool>(in >> name >> rows >> cols));
      Floats values;
      for (double value = 0; in >> value;) values.push_back(static_cast<float>(value));
      CHECK(static_cast<int>(values.size()) == rows * cols);
      tensors_.emplace(name, matrix_of(tape_, cols, values));
    }
  }

  Var take(const std::string& name) {
    const Context context("tensor " + name);
    const auto entry = tensors_.extract(name);
    CHECK(!entry.empty());
    return entry.mapped();
  }

  void rename(const std::string& from, const std::string& to) {
    for (const char* part : {".w", ".b"}) tensors_.emplace(to + part, take(from + part));
  }

  // Cuts a tensor into column blocks <prefix>0<part>, <prefix>1<part>, ...: here each is a layer of its own.
  void cut(const std::string& name, int blocks, const std::string& prefix, const std::string& part) {
    const Vars pieces = take_blocks(name, blocks);
    for (int i = 0; i < blocks; ++i) tensors_.emplace(prefix + to_text(i) + part, pieces[i]);
  }

  Vars take_blocks(const std::string& name, int count) {
    const Var whole = take(name);
    const int width = whole.cols() / count;
    Vars blocks;
    for (int i = 0; i < count; ++i) blocks.push_back(columns(whole, i * width, width));
    return blocks;
  }

  void load(Network& network) {
    for (const Weights::Tensor& ours : network.weights.tensors()) {
      const Context context("tensor " + ours.name);
      const Matrix from = take(ours.name).value(), to = ours.node.value;
      CHECK(from.rows == to.rows && from.cols == to.cols);
      std::copy_n(from.data, from.size(), to.data);
    }
  }

  // Compares q = function(inputs), and the gradient of its sum, which the file has as one matrix.
  void check(const Vars& inputs, const std::string& gradient,
             const std::function<Var(const Vars&)>& function) {
    for (const Var& input : inputs) input.node().wants_gradient = true;
    const Var q = function(inputs);
    compare(q.value(), take("q"));
    tape_.backward(static_cast<float>(q.rows()) * mean(q));
    const Var expected = take(gradient);
    const Var found = tape_.zeros(q.rows(), expected.cols());
    int first = 0;
    for (const Var& input : inputs) {
      for (int r = 0; r < q.rows(); ++r) {
        std::copy_n(&input.gradient()(r, 0), input.cols(), &found.value()(r, first));
      }
      first += input.cols();
    }
    compare(found.value(), expected);
    CHECK(tensors_.empty());
  }

 private:
  static void compare(const Matrix& actual, Var expected) {
    const Floats values = values_of(expected.value());
    check_values(actual, values, 1e-4 * largest_magnitude(values));
  }

  Tape tape_;
  std::map<std::string, Var> tensors_;
};

// The critic or mixer that a method builds by default, with the file's weights.
NetworkPtr load_critic(const std::string& method, std::vector<int> inputs, Tensors& file) {
  Rng rng(1);
  NetworkPtr critic = find_named(catalogue().methods, method)->critic.build(std::move(inputs), 1, rng);
  file.load(*critic);
  return critic;
}

TEST(proliferative_critic) {
  Tensors file("proliferative-critic.txt");
  const NetworkPtr critic = load_critic("ddma", {15, 15, 15}, file);
  file.check(file.take_blocks("pairs", 3), "dq_dpairs", std::cref(*critic));
}

TEST(maac_critic) {
  Tensors file("maac-critic.txt");
  const NetworkPtr critic = load_critic("maac", {15, 15, 15}, file);
  file.check(file.take_blocks("pairs", 3), "dq_dpairs", std::cref(*critic));
}

TEST(g2anet_critic) {
  Tensors file("g2anet-critic.txt");
  file.rename("encoder", "encoder0");
  const NetworkPtr critic = load_critic("g2anet", {15, 15, 15}, file);
  const Vars gumbel = file.take_blocks("gumbel", 2);
  file.check(file.take_blocks("pairs", 3), "dq_dpairs", [&](const Vars& pairs) {
    return dynamic_cast<AttentionCritic&>(*critic).with_gumbel(pairs, gumbel);
  });
}

TEST(qmix_mixer) {
  Tensors file("qmix-mixer.txt");
  file.cut("w1.w", 2, "w1_", ".w");
  file.cut("w1.b", 2, "w1_", ".b");
  file.rename("b2_hidden", "b2_0");
  file.rename("b2_out", "b2_1");
  const NetworkPtr mixer = load_critic("qmix", {2, 24}, file);
  const Var state = file.take("state");
  file.check({file.take("utilities")}, "dq_dutilities", [&](const Vars& q) {
    return (*mixer)({q[0], state});
  });
}

}  // namespace
}  // namespace ddma::test
