#include "services/cli/add/draft.h"

#include "common/config/setting.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/presets.h"

namespace pb::adding {
namespace {

// Besides what TOML demands, it escapes what could steer the terminal or editor that shows the file.
std::string toml_string(std::string_view text) {
  std::string written = "\"";
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)) {
      written += "\\u" + to_hex(c).substr(12);
      continue;
    }
    if (c == '"' || c == '\\') written += '\\';
    append_character(written, c);
  }
  return written + '"';
}

// The variable without a name is never set, so its default stands for itself.
std::string without_variables(std::string_view text) { return replace_all(text, "${", "${:-$}{"); }

}  // namespace

Draft& Draft::set(std::string_view key, std::string_view text) { return set_typed(key, without_variables(text)); }

Draft& Draft::set_typed(std::string_view key, std::string_view text) { return put(key, toml_string(text)); }

Draft& Draft::set_list(std::string_view key, std::string_view only_item) {
  return put(key, cat('[', toml_string(without_variables(only_item)), ']'));
}

Draft& Draft::set_true(std::string_view key) { return put(key, "true"); }

Draft& Draft::take(const Draft& other) {
  for (const auto& [key, value] : other.settings_) put(key, value);
  return *this;
}

Draft& Draft::put(std::string_view key, std::string value) {
  const auto known = std::ranges::find(settings_, key, &http::Pairs::value_type::first);
  (known == settings_.end() ? settings_.emplace_back(key, "") : *known).second = std::move(value);
  return *this;
}

Draft Draft::only(std::initializer_list<std::string_view> keys) const {
  Draft part = *this;
  std::erase_if(part.settings_,
                [&](const auto& setting) { return !is_one_of(split(setting.first, '.').front(), keys); });
  return part;
}

bool Draft::has(std::string_view key) const {
  return std::ranges::find(settings_, key, &http::Pairs::value_type::first) != settings_.end();
}

std::string Draft::table(std::string_view name) const {
  std::string text = cat("[retailers.", contains(name, ".") ? toml_string(name) : std::string(name), "]\n");
  for (const auto& [key, value] : settings_) text += cat(key, " = ", value, '\n');
  return text;
}

config::Retailer Draft::load(const std::string& folder) const {
  try {
    const config::Node root = config::parse_toml(table("new"), "");
    return config::read_retailer(root.children.front().children.front(), {.folder = folder, .runs = true},
                                 preset_files());
  } catch (const config::ConfigError& fault) {
    // The user has seen neither this table's name nor its lines.
    const std::string_view message = fault.what();
    throw config::ConfigError(replace_all(message.substr(message.find(' ') + 1), "`retailers.new.", "`"));
  }
}

}  // namespace pb::adding
