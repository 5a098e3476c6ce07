#include "experiments/report/markup.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"

namespace ddma {
namespace {

std::string short_number(double value, double parts) {
  return to_text(std::round(value * parts) / parts + 0.0);
}

Attributes joined(Attributes first, const Attributes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Attribute::Attribute(const char* name, double number) : name(name), value(short_number(number, 100)) {}

std::string escaped(const std::string& text) {
  static const std::map<char, std::string> kEntities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
  std::string safe;
  for (const char c : text) {
    if (kEntities.contains(c)) {
      safe += kEntities.at(c);
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;  // XML allows no control characters
    }
  }
  return safe;
}

std::string element(const std::string& name, const Attributes& attributes, const std::string& content) {
  std::string markup = "<" + name;
  for (const Attribute& attribute : attributes) {
    markup += std::string(" ") + attribute.name + "=\"" + escaped(attribute.value) + "\"";
  }
  return markup + ">" + content + "</" + name + ">\n";
}

std::string text_in(const char* tag, const std::string& text, const Attributes& attributes) {
  return element(tag, attributes, escaped(text));
}

std::string points_text(const std::vector<Pixel>& points) {
  Strings pairs;
  for (const Pixel& point : points) {
    pairs.push_back(short_number(point.x, 10) + "," + short_number(point.y, 10));
  }
  return join(pairs, " ");
}

std::string svg_text(Pixel at, const std::string& text, const Attributes& style) {
  return text_in("text", text, joined({{"x", at.x}, {"y", at.y}}, style));
}

std::string svg_line(const std::vector<Pixel>& points, const std::string& colour, double width,
                     const Attributes& style) {
  const Attributes line = {
      {"points", points_text(points)}, {"fill", "none"}, {"stroke", colour}, {"stroke-width", width}};
  return element("polyline", joined(line, style));
}

std::string svg_box(Pixel corner, double width, double height, const std::string& fill,
                    const Attributes& style) {
  const Attributes box = {
      {"x", corner.x}, {"y", corner.y}, {"width", width}, {"height", height}, {"fill", fill}};
  return element("rect", joined(box, style));
}

std::string svg_picture(double width, double height, const std::string& title, std::string content,
                        const Strings& notes) {
  for (const std::string& note : notes) {
    for (const std::string& line : split_lines(wrapped(note, static_cast<std::size_t>((width - 32) / 5.6)))) {
      content += svg_text({16, (height += 14) - 12}, line, {{"fill", kFaintInk}, {"font-size", 11}});
    }
  }
  const double title_size = std::min(15.0, 1.8 * (width - 32) / static_cast<double>(title.size() + 1));
  const double top = title.empty() ? 28 : 0;  // the title's room is cut off
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"width", width},
                  {"height", height - top},
                  {"viewBox", points_text({{0, top}, {width, height - top}})},
                  {"role", "img"},
                  {"font-family", "Helvetica, Arial, sans-serif"},
                  {"font-size", 12},
                  {"fill", kInk},
                  {"stroke-linejoin", "round"}},
                 text_in("title", title) + svg_box({0, 0}, width, height, "white") +
                     svg_text({16, 24}, title, {{"font-size", title_size}, {"font-weight", "bold"}}) +
                     content);
}

std::string palette(std::size_t index) {
  constexpr const char* kColours[kPaletteSize] = {"#d55e00", "#0072b2", "#009e73", "#cc79a7",
                                                  "#000000", "#e69f00", "#56b4e9"};
  return kColours[index % kPaletteSize];
}

std::string shade(double level) {
  const auto channel = [&](double pale, double dark) {
    return to_text(std::lround(std::lerp(pale, dark, std::clamp(level, 0.0, 1.0))));
  };
  return "rgb(" + channel(255, 110) + "," + channel(247, 0) + "," + channel(220, 70) + ")";
}

std::string shade_key(Pixel corner, const std::string& top, const std::string& meaning) {
  constexpr int kSteps = 20;
  constexpr double kStepWidth = 5;
  std::string key = svg_text({corner.x, corner.y + 10}, "0");
  for (int i = 0; i < kSteps; ++i) {
    key +=
        svg_box({corner.x + 12 + i * kStepWidth, corner.y}, kStepWidth + 0.5, 12, shade(i / (kSteps - 1.0)));
  }
  return key + svg_text({corner.x + 18 + kSteps * kStepWidth, corner.y + 10}, top + ": " + meaning);
}

}  // namespace ddma
