// A protocol is a bundle of defaults for ordinary settings.
#pragma once

#include <span>

#include "core/options.h"

namespace ddma {

struct Protocol {
  const char* name;
  const char* summary;
};

std::span<const Protocol> protocols();

void suggest_protocol(const std::string& protocol, const std::string& task, const std::string& method,
                      Options& options);

}  // namespace ddma
