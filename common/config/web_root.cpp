#include "common/config/web_root.h"

#include <filesystem>

#include "common/infra/base/text.h"

namespace pb::config {
namespace {

// A front end does not read these sections, so it takes every text in them that names a file for a path.
void collect_paths(const Node& node, const std::filesystem::path& folder, std::vector<std::string>& paths) {
  if (node.key == "fields") return;
  for (const Node& child : node.children) collect_paths(child, folder, paths);
  if (node.type != Node::Type::kString || node.text.empty()) return;
  const std::filesystem::path path = folder / (node.text.starts_with("sqlite:") ? node.text.substr(7) : node.text);
  std::error_code error;
  const bool may_come_later = node.key == "source" && !contains(node.text, "://");
  if (may_come_later || node.key == "keys" || std::filesystem::is_regular_file(path, error)) paths.push_back(path);
}

}  // namespace

std::vector<std::string> private_paths(const Node& root, const std::string& config_path) {
  const std::filesystem::path file = std::filesystem::absolute(config_path);
  // The secrets lie beside the file, even where that is a link to elsewhere.
  std::vector<std::string> paths = {file, file.parent_path()};
  for (const Node& section : root.children) {
    if (section.key != "frontend" && section.key != "search") collect_paths(section, file.parent_path(), paths);
  }
  return paths;
}

void refuse_to_publish(const std::string& web_root, const std::vector<std::string>& paths) {
  if (web_root.empty()) return;
  std::error_code error;
  const std::string root = std::filesystem::weakly_canonical(web_root, error) / "";
  for (const std::string& path : paths) {
    if (path.empty()) continue;
    const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
    if (!error && (real / "").string().starts_with(root)) {
      throw ConfigError(cat("`frontend.web_root` would serve ", real.string(),
                            " to anyone; give the site a folder that holds nothing else"));
    }
  }
}

}  // namespace pb::config
