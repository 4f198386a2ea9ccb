#include "common/infra/json/json.h"

#include <simdjson.h>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/json/faults.h"

namespace pb::json {
namespace {

namespace ondemand = simdjson::ondemand;

// A thread keeps its parser between calls, but not the buffers of a larger text.
constexpr std::size_t kKeptParserBytesMax = 64 * kKiB;

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename Parse>
Result<void> guarded(std::string_view text, const Parse& parse) {
  try {
    parse();
    return {};
  } catch (const simdjson::simdjson_error& error) {
    return Error{describe_syntax_error(text).value_or(cat("not valid JSON: ", error.what()))};
  } catch (const Refusal& refusal) {
    return Error{refusal.what()};
  }
}

bool lists_objects(ondemand::value value) {
  if (value.type() != ondemand::json_type::array) return false;
  ondemand::array array = value.get_array();
  auto first = array.begin();
  return first != array.end() && (*first).type() == ondemand::json_type::object;
}

std::string pointer_to_only_list(ondemand::document& document) {
  if (document.type() == ondemand::json_type::array) return "";
  std::vector<std::string> pointers;
  for (ondemand::field member : document.get_object()) {
    const std::string key(member.unescaped_key().value());
    if (lists_objects(member.value())) pointers.push_back("/" + replace_all(replace_all(key, "~", "~0"), "/", "~1"));
  }
  if (pointers.size() == 1) return pointers.front();
  throw Refusal(cat("set `items` to the JSON Pointer of the list of products",
                    pointers.empty() ? "" : "; the lists are ", join(pointers, ", ")));
}

void expect_end(ondemand::document& document) {
  if (document.current_location().error() != simdjson::OUT_OF_BOUNDS)
    throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
}

}  // namespace

class Builder {
 public:
  Builder(Document& document, std::size_t text_bytes) : document_(document), text_bytes_(text_bytes) {}

  // Gives the document a copy of its text, with the padding that simdjson needs.
  const char* copy_text(std::string_view text) {
    document_.text_ = std::make_unique_for_overwrite<char[]>(text.size() + simdjson::SIMDJSON_PADDING);
    std::fill_n(std::ranges::copy(text, document_.text_.get()).out, simdjson::SIMDJSON_PADDING, ' ');
    document_.nodes_.reserve(text.size() / 14 + 4);
    return document_.text_.get();
  }

  void restart() {
    document_.nodes_.clear();
    free_ = document_.unescaped_.get();
  }

  void add(ondemand::value value, std::string_view key, std::size_t depth) {
    if (depth > kNestingMax) throw Refusal(cat("JSON is nested deeper than the limit of ", kNestingMax));
    const std::size_t index = document_.nodes_.size();
    document_.nodes_.push_back({.key = key});
    const auto [type, text] = read(value, depth);
    Node& node = document_.nodes_[index];
    node.type = type;
    node.text = text;
    node.extent = static_cast<std::uint32_t>(document_.nodes_.size() - index);
  }

 private:
  std::pair<Type, std::string_view> read(ondemand::value& value, std::size_t depth) {
    switch (value.type()) {
      case ondemand::json_type::object:
        for (ondemand::field member : value.get_object()) {
          const std::string_view key = key_of(member);
          add(member.value(), key, depth + 1);
        }
        return {Type::kObject, {}};
      case ondemand::json_type::array:
        for (ondemand::value element : value.get_array()) add(element, {}, depth + 1);
        return {Type::kArray, {}};
      case ondemand::json_type::string:
        return {Type::kString, string_of(value)};
      case ondemand::json_type::number: {
        const std::string_view digits = trim(value.raw_json_token());
        value.get_double().value();  // Only to check the syntax.
        return {Type::kNumber, digits};
      }
      case ondemand::json_type::boolean:
        return {Type::kBool, value.get_bool() ? "true" : "false"};
      default:
        if (!value.is_null()) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
        return {Type::kNull, {}};
    }
  }

  std::string_view key_of(ondemand::field& member) {
    const char* const start = member.key().raw();
    const char* end = start;
    while (*end != '"' && *end != '\\') ++end;
    return *end == '"' ? std::string_view(start, end) : keep(member.unescaped_key());
  }

  std::string_view string_of(ondemand::value& value) {
    const std::string_view quoted = trim(value.raw_json_token());
    if (quoted.find('\\') != std::string::npos) return keep(value.get_string());
    value.get_raw_json_string().value();  // Only to move past it.
    return quoted.substr(1, quoted.size() - 2);
  }

  // No string is longer than the text that it came from, so the characters never move.
  std::string_view keep(std::string_view text) {
    if (!document_.unescaped_) {
      // Left unfilled, so that a huge file of small elements touches only its start.
      document_.unescaped_ = std::make_unique_for_overwrite<char[]>(text_bytes_);
      free_ = document_.unescaped_.get();
    }
    const std::string_view kept(free_, text.size());
    free_ = std::ranges::copy(text, free_).out;
    return kept;
  }

  Document& document_;
  const std::size_t text_bytes_;
  char* free_ = nullptr;
};

std::optional<std::int64_t> Value::integer() const { return is(Type::kNumber) ? parse_integer(text()) : std::nullopt; }

Value Value::operator[](std::string_view key) const {
  if (!is(Type::kObject)) return {};
  for (const Value member : *this) {
    if (member.key() == key) return member;
  }
  return {};
}

Value Value::at(std::string_view pointer) const {
  if (pointer.empty()) return *this;
  const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
  const std::string_view step = pointer.substr(1, end - 1);
  const std::string_view rest = pointer.substr(end);
  if (is(Type::kArray)) {
    std::int64_t remaining = parse_integer(step).value_or(-1);
    for (const Value element : *this) {
      if (remaining-- == 0) return element.at(rest);
    }
    return {};
  }
  if (has(step, '~')) return (*this)[replace_all(replace_all(step, "~1", "/"), "~0", "~")].at(rest);
  return (*this)[step].at(rest);
}

std::size_t Value::size() const {
  std::size_t count = 0;
  for (Iterator child = begin(); child != end(); ++child) ++count;
  return count;
}

Result<Document> parse(std::string_view text) {
  const std::optional<std::string> mended = mend_escapes(text);
  if (mended) text = *mended;
  thread_local ondemand::parser kept;
  ondemand::parser temporary;
  ondemand::parser& parser = text.size() <= kKeptParserBytesMax ? kept : temporary;

  Document document;
  const auto parsed = guarded(text, [&] {
    Builder builder(document, text.size());
    ondemand::document source =
        parser.iterate(builder.copy_text(text), text.size(), text.size() + simdjson::SIMDJSON_PADDING);
    if (source.is_scalar()) throw Refusal(describe_syntax_error(text).value_or("not a JSON object or array"));
    builder.add(source.get_value(), {}, 1);
    expect_end(source);
  });
  if (!parsed) return parsed.error();
  return document;
}

Result<void> for_each_element(std::string text, std::optional<std::string_view> pointer,
                              const std::function<void(Value)>& visit) {
  if (auto mended = mend_escapes(text)) text = std::move(*mended);
  const std::size_t size = text.size();
  text.append(simdjson::SIMDJSON_PADDING, ' ');
  return guarded(std::string_view(text).substr(0, size), [&] {
    ondemand::parser parser;
    ondemand::document source = parser.iterate(text.data(), size, text.size());
    // Skips through once, to refuse a cut-off file even where the cut lies behind the list.
    source.raw_json().value();
    expect_end(source);
    source.rewind();
    const std::string path = pointer ? std::string(*pointer) : pointer_to_only_list(source);
    source.rewind();
    ondemand::array list;
    if ((path.empty() ? source.get_array() : source.at_pointer(path).get_array()).get(list) != simdjson::SUCCESS) {
      throw Refusal(cat("there is no list at `items` (", path, ")"));
    }
    Document document;
    Builder builder(document, size);
    for (ondemand::value element : list) {
      builder.restart();
      builder.add(element, {}, 1);
      visit(document.root());
    }
  });
}

}  // namespace pb::json
