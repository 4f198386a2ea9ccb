#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pb::json {

// Appends `text` as the inside of a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_escaped(std::string& out, std::string_view text);

// Writes compact JSON straight into a string, with no tree between. The caller balances the brackets.
class Writer {
 public:
  explicit Writer(std::size_t expected_bytes = 256) { out_.reserve(expected_bytes); }

  Writer& begin_object() { return raw("{"); }
  Writer& begin_array() { return raw("["); }
  Writer& end_object() { return close('}'); }
  Writer& end_array() { return close(']'); }

  // The name must need no escaping.
  Writer& key(std::string_view name);
  Writer& text(std::string_view value);
  Writer& number(std::int64_t value);
  Writer& boolean(bool value) { return raw(value ? "true" : "false"); }
  Writer& null() { return raw("null"); }
  // A value that is already JSON.
  Writer& raw(std::string_view json);

  // Members that are left out when empty or false.
  Writer& text_if_any(std::string_view name, std::string_view value) {
    return value.empty() ? *this : key(name).text(value);
  }
  Writer& flag_if_set(std::string_view name, bool value) { return value ? key(name).boolean(true) : *this; }

  template <typename Range>
  Writer& texts(const Range& values) {
    begin_array();
    for (const auto& value : values) text(value);
    return end_array();
  }

  std::size_t size() const { return out_.size(); }
  std::string take() { return std::move(out_); }

 private:
  void separate();
  Writer& close(char bracket);

  std::string out_;
};

}  // namespace pb::json
