#include <filesystem>
#include <fstream>
#include <iostream>

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "proto/transport/keys.h"
#include "services/cli/commands.h"
#include "services/cli/table.h"
#include "services/worker/presets.h"

namespace pb {

std::span<const EmbeddedFile> starter_files();

namespace cli {

int run_init(const std::string& folder) {
  const std::filesystem::path base = folder;
  for (const EmbeddedFile& file : starter_files()) {
    const std::filesystem::path path = (base / file.name).lexically_normal();
    if (std::filesystem::exists(path))
      throw std::runtime_error(cat(path.string(), " exists already; nothing was written"));
  }
  std::filesystem::create_directories(base);
  for (const EmbeddedFile& file : starter_files()) {
    const std::string path = (base / file.name).lexically_normal();
    if (!(std::ofstream(path) << file.content << std::flush))
      throw std::runtime_error(cat("cannot write ", path, ": ", last_system_error()));
    std::cout << "Wrote " << path << '\n';
  }
  std::cout << "Next: pricebuster up --config " << (base / "pricebuster.toml").lexically_normal().string() << '\n';
  return kDone;
}

int run_keygen(const std::string& folder) {
  const auto made = wire::generate_keys(folder);
  if (!made) throw std::runtime_error(made.error().message);
  std::cout << (made->empty() ? cat(folder, " has all its keys already\n")
                              : cat("Made keys in ", folder, " for: ", join(*made, ", "), '\n'));
  return kDone;
}

int run_preset(const std::string& name) {
  if (const auto content = find_embedded(preset_files(), name + ".toml")) {
    std::cout << *content;
    return kDone;
  }
  if (!name.empty()) throw UsageError(cat("there is no preset ", quote(name), "; `pricebuster preset` lists them"));
  Table table({{"Preset"}, {"For"}});
  for (const EmbeddedFile& file : preset_files()) {
    // Each starts with a comment that says what it is.
    table.add({std::string(file.name.substr(0, file.name.rfind('.'))),
               std::string(file.content.substr(2, file.content.find('\n') - 2))});
  }
  std::cout << table.render();
  return kDone;
}

}  // namespace cli
}  // namespace pb
