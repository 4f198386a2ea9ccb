#include "common/config/setting.h"

#include <cstdlib>
#include <filesystem>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"

namespace pb::config {
namespace {

std::string child_name(const std::string& parent, std::string_view key) {
  return parent.empty() ? std::string(key) : cat(parent, '.', key);
}

}  // namespace

void Setting::fail(std::string_view complaint) const {
  throw ConfigError(cat(node_->where, ": ", name_.empty() ? "the file" : cat('`', name_, '`'), ' ', complaint));
}

std::optional<std::string> Setting::text() const {
  if (!present()) return std::nullopt;
  if (is(Node::Type::kList) || is(Node::Type::kTable)) fail("must be a single value");
  std::string_view rest = node_->text;
  std::string expanded;
  for (std::size_t at = rest.find("${"); at != std::string::npos; at = rest.find("${")) {
    const std::size_t end = rest.find('}', at);
    if (end == std::string::npos) fail("has a `${` without its `}`");
    if (!runs()) return std::nullopt;
    const std::string_view reference = rest.substr(at + 2, end - at - 2);
    const std::size_t fallback = reference.find(":-");
    const std::string variable(reference.substr(0, fallback));
    const char* value = std::getenv(variable.c_str());  // NOLINT(concurrency-mt-unsafe): nothing sets one.
    expanded.append(rest.substr(0, at));
    if (fallback != std::string::npos && (value == nullptr || *value == '\0')) {
      expanded.append(reference.substr(fallback + 2));
    } else if (value == nullptr) {
      fail(cat("needs the environment variable ", variable, ", which is not set"));
    } else {
      expanded.append(scope_->resolved.emplace_back(value));
    }
    rest.remove_prefix(end + 1);
  }
  return expanded.append(rest);
}

std::optional<bool> Setting::flag() const {
  const auto value = text();
  if (!value) return std::nullopt;
  if (!is_one_of(*value, {"true", "false"})) fail("must be true or false");
  return *value == "true";
}

std::optional<std::int64_t> Setting::integer(std::int64_t min, std::int64_t max) const {
  const auto value = text();
  if (!value) return std::nullopt;
  const auto number = parse_integer(*value);
  if (!number || *number < min || *number > max) fail(cat("must be a whole number from ", min, " to ", max));
  return number;
}

std::optional<std::size_t> Setting::count(std::int64_t min, std::int64_t max) const {
  const auto number = integer(min, max);
  return number ? std::optional(static_cast<std::size_t>(*number)) : std::nullopt;
}

std::optional<Millis> Setting::milliseconds(std::int64_t min) const {
  const auto number = integer(min, to_millis(24h).count());
  return number ? std::optional(Millis(*number)) : std::nullopt;
}

std::optional<Seconds> Setting::seconds(std::int64_t min) const {
  const auto number = integer(min, kDurationMsMax / 1000);
  return number ? std::optional(Seconds(*number)) : std::nullopt;
}

std::optional<Decimal> Setting::amount() const {
  const auto value = text();
  if (!value) return std::nullopt;
  const auto number = Decimal::parse(trim(*value));
  if (!number || number->is_negative() || *number > Decimal(999'999'999'999) || number->rounded(9) != *number) {
    fail("must be an amount such as \"4.95\": not negative, with a decimal point and no currency");
  }
  return number;
}

std::optional<Currency> Setting::currency() const {
  const auto value = text();
  if (value && !Currency::parse(*value)) fail("must be an ISO 4217 code such as \"EUR\"");
  return value ? Currency::parse(*value) : std::nullopt;
}

std::optional<std::string> Setting::country() const {
  const auto value = text();
  if (value && !country_code(*value)) fail("must be an ISO 3166 code such as \"DE\"");
  return value ? country_code(*value) : std::nullopt;
}

std::optional<std::string> Setting::path() const {
  const auto value = text();
  if (!value) return std::nullopt;
  std::string resolved = (std::filesystem::path(scope_->folder) / *value).string();
  std::error_code error;
  if (runs() && !scope_->files_may_be_missing && !std::filesystem::exists(resolved, error))
    fail(cat("names ", resolved, ", which does not exist"));
  return resolved;
}

std::optional<std::string> Setting::path_or_url() const {
  auto value = text();
  if (!value || !contains(*value, "://")) return path();
  if (http::origin_of(*value).empty()) fail("must be a path, or an http or https URL");
  return value;
}

std::optional<std::string> Setting::one_of(std::span<const std::string_view> names) const {
  auto value = text();
  if (value && !has(names, *value)) {
    fail(cat("cannot be ", quote(*value), "; did you mean \"", nearest_name(*value, names), "\"? The choices are ",
             join(names, ", ")));
  }
  return value;
}

std::vector<Setting> Setting::items() const {
  if (!present()) return {};
  if (!is(Node::Type::kList)) return {*this};
  std::vector<Setting> items;
  items.reserve(node_->children.size());
  for (const Node& child : node_->children) items.emplace_back(&child, name_, *scope_);
  return items;
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> texts;
  for (const Setting& item : items()) {
    if (auto value = item.text()) texts.push_back(std::move(*value));
  }
  return texts;
}

std::vector<Setting> Setting::members() const {
  if (!present()) return {};
  if (!is(Node::Type::kTable)) fail("must be a table");
  std::vector<Setting> members;
  members.reserve(node_->children.size());
  for (const Node& child : node_->children) members.emplace_back(&child, child_name(name_, child.key), *scope_);
  return members;
}

Section::Section(Setting table) : table_(std::move(table)) {
  if (table_.present() && !table_.is(Node::Type::kTable)) table_.fail("must be a table");
}

Setting Section::operator[](std::string_view key) {
  known_.push_back(key);
  return {table_.present() ? table_.node_->find(key) : nullptr, child_name(table_.name_, key), *table_.scope_};
}

void Section::finish() const {
  for (const Setting& member : table_.members()) {
    if (has(known_, member.key())) continue;
    member.fail(cat("is not a setting here; did you mean `", nearest_name(member.key(), known_), "`?"));
  }
}

void Section::require(std::string_view key) const {
  if (table_.node_->find(key) == nullptr) table_.fail(cat("needs `", key, '`'));
}

}  // namespace pb::config
