#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/infra/xml/xml.h"

namespace pb::worker {

// The `display` rules of a page's own <style> elements, as far as they select by tag, class and id. Rules for some
// screens or states only are left out. An Outline uses one while it is made.
class StyleSheet {
 public:
  explicit StyleSheet(xml::Node root);

  // Whether a rule hides the element, and none shows it again.
  bool hides(xml::Node element) const;

 private:
  struct Rule {
    // "div.card" and ".badge" for "div.card .badge".
    std::vector<std::string> steps;
    bool hides = false;
  };

  void add(std::string_view css);
  void add_rule(std::string_view selectors, std::string_view declarations, bool is_conditional);

  // By the last class or id of the selector, with its "." or "#".
  std::unordered_map<std::string, std::vector<Rule>> rules_;
};

}  // namespace pb::worker
