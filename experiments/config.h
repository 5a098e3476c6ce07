// The files that a command line can name in place of settings.
#pragma once

#include "core/options.h"

namespace ddma {

// The flags over any --config file, with --map and --pretrained resolved.
Options gather_settings(Options flags);

}  // namespace ddma
