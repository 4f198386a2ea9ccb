#include "common/config/startup_settings.h"

#include <algorithm>
#include <array>

#include "common/infra/base/text.h"

namespace pb::config {
namespace {

constexpr auto kStartupSettings = std::to_array<std::string_view>(
    {"state_dir", "frontend.listen", "frontend.max_open_searches", "frontend.min_threads", "frontend.max_threads",
     "frontend.queue_length", "frontend.response_sockets", "broker.endpoints", "broker.listen", "broker.insecure",
     "broker.keys", "search.words", "log.format", "store"});

bool says_the_same(const Node& a, const Node& b) {
  return a.key == b.key && a.text == b.text && std::ranges::equal(a.children, b.children, says_the_same);
}

const Node* find_path(const Node* node, const std::vector<std::string_view>& path) {
  for (const std::string_view key : path) node = node == nullptr ? nullptr : node->find(key);
  return node;
}

Node& table_in(Node& root, std::string_view key) {
  const auto found = std::ranges::find(root.children, key, &Node::key);
  if (found != root.children.end()) return *found;
  return root.children.emplace_back(Node{.key = std::string(key), .where = root.where});
}

}  // namespace

std::vector<std::string> restore_startup_settings(Node& root, const Node& at_start) {
  std::vector<std::string> changed;
  for (const std::string_view name : kStartupSettings) {
    const std::vector<std::string_view> path = split(name, '.');
    const Node* before = find_path(&at_start, path);
    const Node* now = find_path(&root, path);
    if (before != nullptr && now != nullptr ? says_the_same(*before, *now) : before == now) continue;
    changed.emplace_back(name);
    Node& table = path.size() == 1 ? root : table_in(root, path.front());
    std::erase_if(table.children, [&](const Node& member) { return member.key == path.back(); });
    if (before != nullptr) table.children.push_back(*before);
  }
  return changed;
}

}  // namespace pb::config
