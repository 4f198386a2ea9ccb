#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace pb::json {

// Appends `text` as the inside of a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_escaped(std::string& out, std::string_view text);

// Writes compact JSON straight into a string, with no tree between. The caller balances the brackets.
class Writer {
 public:
  explicit Writer(std::size_t expected_bytes = 256) : out_(expected_bytes, ' ') {}

  Writer& begin_object() { return open('{'); }
  Writer& begin_array() { return open('['); }
  Writer& end_object() { return close('}'); }
  Writer& end_array() { return close(']'); }

  // The name must need no escaping. Inlined, a constant name is copied in a few instructions.
  [[gnu::always_inline]] Writer& key(std::string_view name) {
    char* const at = start_value(name.size() + 3);
    at[0] = at[name.size() + 1] = '"';
    std::memcpy(at + 1, name.data(), name.size());
    at[name.size() + 2] = ':';
    needs_comma_ = false;
    return *this;
  }
  Writer& text(std::string_view value);
  Writer& number(std::int64_t value);
  Writer& boolean(bool value) { return raw(value ? "true" : "false"); }
  Writer& null() { return raw("null"); }
  // A value that is already JSON.
  Writer& raw(std::string_view json) {
    json.copy(start_value(json.size()), json.size());
    return *this;
  }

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

  std::size_t size() const { return size_; }
  std::string take() {
    out_.resize(size_);
    return std::move(out_);
  }

 private:
  // These are inline and write through pointers, as an answer is thousands of tiny pieces.
  char* extend(std::size_t bytes) {
    if (size_ + bytes > out_.size()) out_.resize(2 * (size_ + bytes));
    size_ += bytes;
    return out_.data() + size_ - bytes;
  }
  char* start_value(std::size_t bytes);
  Writer& open(char bracket) {
    *start_value(1) = bracket;
    needs_comma_ = false;
    return *this;
  }
  Writer& close(char bracket) {
    *extend(1) = bracket;
    needs_comma_ = true;
    return *this;
  }

  std::string out_;
  std::size_t size_ = 0;
  bool needs_comma_ = false;
};

}  // namespace pb::json
