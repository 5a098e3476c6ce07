#include "experiments/report/animation.h"

#include <algorithm>

#include "experiments/report/stats.h"

namespace ddma {
namespace {

constexpr double kSide = 400, kMargin = 16, kSceneTop = 40;

using Frame = Film::Frame;

// Fits everything that an episode shows into the picture.
struct Camera {
  double left, top, scale, height;

  explicit Camera(const std::vector<Frame>& frames) {
    Sample xs = {0}, ys = {0};
    for (const Frame& frame : frames) {
      for (const Shape& shape : frame.shapes) {
        xs.insert(xs.end(), {shape.x - shape.radius, shape.x + shape.radius});
        ys.insert(ys.end(), {shape.y - shape.radius, shape.y + shape.radius});
      }
    }
    const auto [x0, x1] = std::minmax_element(xs.begin(), xs.end());
    const auto [y0, y1] = std::minmax_element(ys.begin(), ys.end());
    scale = kSide / std::max({*x1 - *x0, *y1 - *y0, 1e-6});
    left = (*x0 + *x1 - kSide / scale) / 2;
    top = *y0;
    height = (*y1 - *y0) * scale;
  }

  Pixel at(const Shape& shape) const {
    return {kMargin + (shape.x - left) * scale, kSceneTop + (shape.y - top) * scale};
  }
};

// Nothing if the value never changes.
std::string animation(const char* tag, Attributes attributes, const Strings& values, double seconds) {
  if (std::count(values.begin(), values.end(), values[0]) == std::ssize(values)) return "";
  attributes.insert(
      attributes.end(),
      {{"values", join(values, ";")}, {"dur", fixed(seconds, 2) + "s"}, {"repeatCount", "indefinite"}});
  return element(tag, attributes);
}

std::string animate_shape(const std::vector<Frame>& frames, std::size_t index, const Camera& camera,
                          double seconds) {
  Strings places, fills;
  for (const Frame& frame : frames) {
    const Shape& shape = frame.shapes[index];
    const bool shaded =
        shape.kind == Shape::Kind::kLearner && shape.owner >= 0 && shape.owner < std::ssize(frame.signals);
    places.push_back(points_text({camera.at(shape)}));
    fills.push_back(shaded ? shade(frame.signals[shape.owner]) : palette(std::max(shape.owner, 0)));
  }
  return element("g", {{"transform", "translate(" + places[0] + ")"}, {"fill", fills[0]}},
                 draw_shape(frames[0].shapes[index], camera.scale) +
                     animation("animateTransform", {{"attributeName", "transform"}, {"type", "translate"}},
                               places, seconds) +
                     animation("animate", {{"attributeName", "fill"}}, fills, seconds));
}

}  // namespace

std::string draw_shape(const Shape& shape, double scale) {
  using Kind = Shape::Kind;
  const double r = std::max(2.0, shape.radius * scale);
  const std::string owner = shape.owner >= 0 ? palette(shape.owner) : kFaintInk;
  const auto tile = [&](const char* fill) {
    return svg_box({-r, -r}, 2 * r, 2 * r, fill, {{"stroke", "#cccccc"}});
  };
  switch (shape.kind) {
    case Kind::kFloor:
      return tile("white");
    case Kind::kWall:
      return tile("#555555");
    case Kind::kCorridor:
      return tile("#dcecf7");
    case Kind::kLandmark:
      return element(
          "circle",
          {{"r", r}, {"fill", "none"}, {"stroke", owner}, {"stroke-width", 2}, {"stroke-dasharray", "3 2"}});
    case Kind::kObstacle:
      return element("circle", {{"r", r}, {"fill", "#bbbbbb"}});
    case Kind::kScripted:
      return element("circle", {{"r", r}, {"fill", "#444444"}});
    case Kind::kLearner:
      break;
  }
  return element("circle", {{"r", r}, {"stroke", owner}, {"stroke-width", std::min(3.0, r / 2)}});
}

std::string animate(Film film, const std::string& title, const std::string& signal) {
  std::vector<Frame>& frames = film.frames;
  const Frame latest = frames.back();
  frames.insert(frames.end(), frames.size() / 8 + 1, latest);  // a pause before it starts again
  const double seconds = std::min(10.0, 0.4 * static_cast<double>(frames.size()));

  const Camera camera(frames);
  std::string svg = svg_box({kMargin - 4, kSceneTop - 4}, kSide + 8, camera.height + 8, "#f6f6f6");
  for (std::size_t i = 0; i < latest.shapes.size(); ++i) svg += animate_shape(frames, i, camera, seconds);
  double y = kSceneTop + camera.height + 10;
  svg += element("rect", {{"x", kMargin}, {"y", y}, {"width", 0.0}, {"height", 3}, {"fill", kFaintInk}},
                 animation("animate", {{"attributeName", "width"}}, {"0", to_text(kSide)}, seconds));
  svg += svg_text({kMargin, y += 20},
                  "Return " + rounded_text(film.episode.total) + " in " + to_text(latest.step) + " steps");
  if (!latest.signals.empty()) svg += shade_key({kMargin, (y += 20) - 10}, "1", "a learner's " + signal);
  return svg_picture(kSide + 2 * kMargin, y + 14, title, svg,
                     {"Coloured: learners. Dark: scripted. Dashed: goals. Grey: obstacles."});
}

}  // namespace ddma
