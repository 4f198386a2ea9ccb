#include "services/worker/page/style_sheet.h"

#include <algorithm>

#include "common/infra/base/text.h"

namespace pb::worker {
namespace {

constexpr std::size_t kRulesForOneNameMax = 20;
constexpr std::size_t kSelectorBytesMax = 200;

// `step` is a compound such as "span.badge.red".
bool is_selected(xml::Node element, std::string_view step) {
  while (!step.empty()) {
    const std::string_view part = step.substr(0, step.find_first_of(".#", 1));
    step.remove_prefix(part.size());
    if (part.starts_with('.')) {
      if (!has(split_any(element.attribute("class"), " \t\r\n"), part.substr(1))) return false;
    } else if (part.starts_with('#') ? element.attribute("id") != part.substr(1) : element.name() != part) {
      return false;
    }
  }
  return true;
}

bool is_selected(xml::Node element, const std::vector<std::string>& steps) {
  if (!is_selected(element, steps.back())) return false;
  std::size_t left = steps.size() - 1;
  for (xml::Node above = element.parent(); above && left > 0; above = above.parent())
    left -= is_selected(above, steps[left - 1]) ? 1U : 0U;
  return left == 0;
}

std::string without_comments(std::string_view css) {
  std::string plain;
  for (std::size_t at = css.find("/*"); at != std::string::npos; at = css.find("/*")) {
    plain += css.substr(0, at);
    css.remove_prefix(std::min(css.find("*/", at + 2), css.size() - 2) + 2);
  }
  return plain.append(css);
}

}  // namespace

StyleSheet::StyleSheet(xml::Node root) {
  root.walk([&](xml::Node node) {
    if (node.name() == "style" && is_one_of(node.attribute("media"), {"", "all", "screen"}))
      add(without_comments(node.text()));
    return node.name() != "noscript";
  });
}

void StyleSheet::add(std::string_view css) {
  // The texts before the braces that are open: a selector, inside any number of "@media".
  std::vector<std::string_view> open;
  for (std::size_t at = css.find_first_of("{}"); at != std::string::npos; at = css.find_first_of("{}")) {
    const std::string_view text = css.substr(0, at);
    if (css[at] == '{') {
      open.push_back(text.substr(text.rfind(';') + 1));
    } else if (!open.empty()) {
      add_rule(open.back(), text, open.size() > 1);
      open.pop_back();
    }
    css.remove_prefix(at + 1);
  }
}

void StyleSheet::add_rule(std::string_view selectors, std::string_view declarations, bool is_conditional) {
  if (!contains(declarations, "display")) return;
  const std::string compact = replace_all(tidy(to_lower(declarations)), " ", "");
  const bool hides = contains(compact, "display:none");
  if (hides && is_conditional) return;
  for (const std::string_view selector : split_any(selectors, ",")) {
    if (selector.size() > kSelectorBytesMax || selector.find_first_of(":[+~*") != std::string::npos) continue;
    const auto steps = split_any(selector, " >\t\r\n");
    const std::size_t name = steps.empty() ? std::string::npos : steps.back().find_last_of(".#");
    if (name == std::string::npos) continue;
    std::vector<Rule>& rules = rules_[std::string(steps.back().substr(name))];
    if (rules.size() < kRulesForOneNameMax) rules.push_back({{steps.begin(), steps.end()}, hides});
  }
}

bool StyleSheet::hides(xml::Node element) const {
  if (rules_.empty() || contains(element.attribute("style"), "display")) return false;
  std::vector<std::string> names = {cat('#', element.attribute("id"))};
  for (const std::string_view name : split_any(clip(element.attribute("class"), kSelectorBytesMax), " \t\r\n"))
    names.push_back(cat('.', name));
  // The selector with more classes and ids wins. In a tie the element counts as shown.
  std::size_t hiding = 0;
  std::size_t showing = 0;
  for (const std::string& name : names) {
    const auto found = rules_.find(name);
    if (found == rules_.end()) continue;
    for (const Rule& rule : found->second) {
      if (!is_selected(element, rule.steps)) continue;
      const std::string selector = join(rule.steps, "");
      std::size_t& weight = rule.hides ? hiding : showing;
      weight = std::max(weight, selector.size() - replace_all(replace_all(selector, ".", ""), "#", "").size());
    }
  }
  return hiding > showing;
}

}  // namespace pb::worker
