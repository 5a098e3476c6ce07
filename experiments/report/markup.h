// Writing SVG and HTML. Text and attribute values are escaped here.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/files.h"

namespace ddma {

struct Attribute {
  Attribute(const char* name, std::string value) : name(name), value(std::move(value)) {}
  Attribute(const char* name, double number);

  const char* name;
  std::string value;
};
using Attributes = std::vector<Attribute>;

struct Pixel {
  double x, y;
};

// Narrow enough for its text to be read on a phone, or in one column of a paper.
inline constexpr double kFigureWidth = 500;

inline constexpr const char* kInk = "#222222";
inline constexpr const char* kFaintInk = "#666666";

std::string escaped(const std::string& text);

// Text, escaped, in one element.
std::string text_in(const char* tag, const std::string& text, const Attributes& attributes = {});

// `content` is markup, and is not escaped.
std::string element(const std::string& name, const Attributes& attributes, const std::string& content = "");

// "x,y x,y ..."
std::string points_text(const std::vector<Pixel>& points);

std::string svg_text(Pixel at, const std::string& text, const Attributes& style = {});
std::string svg_line(const std::vector<Pixel>& points, const std::string& colour, double width,
                     const Attributes& style = {});
std::string svg_box(Pixel corner, double width, double height, const std::string& fill,
                    const Attributes& style = {});

// A whole picture, with the title at its top and any notes below. It may be a file or part of a page.
std::string svg_picture(double width, double height, const std::string& title, std::string content,
                        const Strings& notes = {});

inline const Marks kPictureMarks = {"<svg xmlns=", R"(fill="#222222" stroke-linejoin="round"><title>)"};

// Okabe and Ito's colours, which colour-blind readers can tell apart. They repeat after kPaletteSize.
inline constexpr std::size_t kPaletteSize = 7;
std::string palette(std::size_t index);

// From pale at 0 to dark at 1.
std::string shade(double level);

// The key to `shade`, from 0 to `top`.
std::string shade_key(Pixel corner, const std::string& top, const std::string& meaning);

}  // namespace ddma
