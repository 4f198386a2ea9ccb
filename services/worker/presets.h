#pragma once

#include <span>

#include "common/infra/base/embedded_file.h"

namespace pb {

// The files of presets/.
std::span<const EmbeddedFile> preset_files();

}  // namespace pb
