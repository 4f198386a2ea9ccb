#include "common/infra/xml/mend.h"

#include <libxml/HTMLparser.h>

#include <charconv>
#include <map>
#include <memory>
#include <optional>

#include "common/infra/base/encoding.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/xml/html_source.h"

namespace pb::xml {
namespace {

constexpr std::size_t kMendedAtOnceBytes = 16 * kKiB;
constexpr std::size_t kDoctypeBytesMax = 256 * kKiB;
constexpr std::size_t kEntityNameBytesMax = 64;
// Longer entities could make a small file grow without bound.
constexpr std::size_t kEntityBytesMax = 200;

// The text between the first pair of quotation marks; nothing unless the text starts with one.
std::optional<std::string_view> leading_literal(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return std::nullopt;
  return text.substr(1, text.find(text.front(), 1) - 1);
}

std::string declared_encoding(std::string_view start) {
  start = trim(start);
  const std::string_view declaration = start.substr(0, start.starts_with("<?xml") ? start.find('>') : 0);
  const std::size_t value = declaration.find_first_of("\"'", declaration.find("encoding"));
  const std::string label = to_lower(value == std::string::npos ? "" : *leading_literal(declaration.substr(value)));
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  return label.starts_with("utf-16") ? "" : label;
}

bool is_control(unsigned character) {
  return character < ' ' && character != '\t' && character != '\n' && character != '\r';
}

// "#233" or "#xE9"
std::optional<unsigned> character_number(std::string_view name) {
  if (!name.starts_with('#')) return std::nullopt;
  const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
  const std::string_view digits = name.substr(is_hex ? 2 : 1);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, is_hex ? 16 : 10);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  if (is_control(number)) return ' ';
  const bool is_allowed =
      number < 0xD800 || (number >= 0xE000 && number < 0xFFFE) || (number > 0xFFFF && number <= 0x10FFFF);
  return is_allowed ? number : 0xFFFD;
}

// The name in the "&name;" that the text starts with; empty if it starts with none.
std::string_view reference_name(std::string_view text) {
  const auto* const end = std::find_if(text.begin() + 1, text.end(), [](char c) {
    return !is_alphanumeric(c) && c != '#' && c != '_' && c != '-' && c != '.';
  });
  return end != text.end() && *end == ';' ? std::string_view(text.begin() + 1, end) : "";
}

// Takes a number, or a name of HTML, which has all of XML's.
std::optional<unsigned> character_named(std::string_view name) {
  if (const auto number = character_number(name)) return number;
  const htmlEntityDesc* entity = htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(name).c_str()));
  return entity == nullptr ? std::nullopt : std::optional(entity->value);
}

// An entity's value as text that is safe anywhere; nothing if it refers to another entity.
std::optional<std::string> escaped_value(std::string_view value) {
  std::string escaped;
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (value[at] != '&') {
      escaped += contains("<\"'\r\n", value.substr(at, 1)) ? cat("&#", int{value[at]}, ';') : cat(value[at]);
      continue;
    }
    const std::string_view name = reference_name(value.substr(at));
    const auto character = character_named(name);
    if (!character) return std::nullopt;
    escaped += cat("&#", *character, ';');
    at += name.size() + 1;
  }
  return escaped;
}

class Mender {
 public:
  Mender(const Read& bytes, std::string encoding) : bytes_(bytes), encoding_(std::move(encoding)) {}

  std::size_t read(std::span<char> out) {
    if (!text_) {
      const std::string label = encoding_.empty() ? declared_encoding(bytes_.peek(kKiB)) : encoding_;
      text_ = decode_stream(bytes_.reader(), label);
    }
    if (given_ == mended_.size()) {
      mended_.clear();
      given_ = 0;
      while (mended_.size() < kMendedAtOnceBytes && step()) {
      }
    }
    const std::size_t count = mended_.copy(out.data(), out.size(), given_);
    given_ += count;
    return count;
  }

 private:
  // Mends the next piece of text. False at the end.
  bool step() {
    const std::string_view ahead = text_->peek(kKiB);
    if (ahead.empty()) return false;
    const char stop = closing_.empty() ? '<' : closing_.front();
    const auto* const special = std::ranges::find_if(
        ahead, [&](char c) { return c == stop || c == '&' || is_control(static_cast<unsigned char>(c)); });
    if (special != ahead.begin()) {
      copy(static_cast<std::size_t>(special - ahead.begin()));
    } else if (is_control(static_cast<unsigned char>(ahead.front()))) {
      replace(1, " ");
    } else if (!closing_.empty()) {
      copy(ahead.starts_with(closing_) ? std::exchange(closing_, {}).size() : 1);
    } else if (ahead.front() == '&') {
      mend_reference(reference_name(ahead.substr(0, kEntityNameBytesMax)));
    } else {
      mend_markup(ahead);
    }
    return true;
  }

  void copy(std::size_t bytes) { replace(bytes, text_->peek(bytes)); }

  void replace(std::size_t bytes, std::string_view with) {
    mended_ += with;
    text_->skip(bytes);
  }

  // Leaves only the line breaks.
  void drop(std::string_view text) {
    replace(text.size(), std::string(static_cast<std::size_t>(std::ranges::count(text, '\n')), '\n'));
  }

  void mend_reference(std::string_view name) {
    const auto declared = entities_.find(name);
    if (declared != entities_.end() && declared->second) return replace(name.size() + 2, *declared->second);
    if (const auto character = character_named(name)) return replace(name.size() + 2, cat("&#", *character, ';'));
    if (declared != entities_.end())
      throw ReadError(cat("it uses ", quote(name), ", an external, nested or long entity, which is not loaded"));
    // libxml2 has only the names of HTML 4.
    const std::string reference = cat('&', name, ';');
    const std::string resolved =
        name.size() > 1 && std::ranges::all_of(name, is_alphanumeric) ? adapt_to_libxml(reference) : reference;
    resolved == reference ? replace(1, "&amp;") : replace(reference.size(), resolved);
  }

  void mend_markup(std::string_view ahead) {
    const char next = ahead.size() > 1 ? ahead[1] : '/';
    if (is_letter(next) || next == '/' || next == '_' || !is_ascii(next)) return copy(1);
    if (next != '!' && next != '?') return replace(1, "&lt;");
    if (ahead.starts_with("<?xml") && ahead.size() > 5 && is_space(ahead[5]))
      return drop(ahead.substr(0, std::min(ahead.find('>'), ahead.size() - 1) + 1));
    if (to_upper(ahead.substr(0, 9)) == "<!DOCTYPE") return drop_doctype();
    if (ahead.starts_with("<![CDATA[")) closing_ = "]]>";
    if (ahead.starts_with("<!--")) closing_ = "-->";
    if (next == '?') closing_ = "?>";
    copy(2);
  }

  void drop_doctype() {
    const std::string_view ahead = text_->peek(kDoctypeBytesMax);
    std::size_t depth = 0;
    for (std::size_t at = 0; at < ahead.size(); ++at) {
      const std::string_view rest = ahead.substr(at);
      if (rest.starts_with("<!--")) {
        at += std::min(rest.find("-->"), rest.size()) + 2;
      } else if (const auto literal = leading_literal(rest)) {
        at += literal->size() + 1;
      } else if (rest.front() == '<') {
        ++depth;
        if (rest.starts_with("<!ENTITY")) declare(trim(rest.substr(8, 2 * kEntityBytesMax)));
      } else if (rest.front() == '>' && --depth == 0) {
        return drop(ahead.substr(0, at + 1));
      }
    }
    throw ReadError(cat("its DOCTYPE is cut off, or longer than the limit of ", kDoctypeBytesMax / kKiB, " KiB"));
  }

  void declare(std::string_view declaration) {
    const std::size_t name_end = std::min(declaration.find_first_of(" \t\r\n"), declaration.size());
    const auto value = leading_literal(trim(declaration.substr(name_end)));
    entities_.emplace(declaration.substr(0, name_end),
                      value && value->size() <= kEntityBytesMax ? escaped_value(*value) : std::nullopt);
  }

  Stream bytes_;
  const std::string encoding_;
  std::optional<Stream> text_;
  std::string mended_;
  std::size_t given_ = 0;
  // What ends the comment, CDATA section or instruction that is being copied; else empty.
  std::string_view closing_;
  // Those that the DOCTYPE declares. One that is not loaded has no value.
  std::map<std::string, std::optional<std::string>, std::less<>> entities_;
};

}  // namespace

Read mend(const Read& bytes, const std::string& encoding) {
  return [mender = std::make_shared<Mender>(bytes, encoding)](std::span<char> out) { return mender->read(out); };
}

}  // namespace pb::xml
