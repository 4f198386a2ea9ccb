#include "common/domain/basket/list_text.h"

#include "common/domain/basket/how_much.h"
#include "common/domain/basket/list_words.h"
#include "common/domain/money/numeral.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::basket {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t")); }
std::string_view after_first_word(std::string_view text) { return trim(text.substr(first_word(text).size())); }

bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text = trim(text.substr(prefix.size()));
    return true;
  }
  return false;
}

std::string_view without_bullet(std::string_view text) {
  take_prefix(text, {"-", "* ", "*\t", "+ ", "•", "·", "–", "—", "◦", "▪", "‣", "●", "○"});
  const std::string_view word = first_word(text);
  const bool is_numbering = (word.ends_with('.') || word.ends_with(')')) && all_digits(word.substr(0, word.size() - 1));
  if (is_numbering) text = after_first_word(text);
  take_prefix(text, {"[ ]", "[]", "☐", "□"});
  return text;
}

bool is_underline(std::string_view text) { return text.size() >= 3 && text.find_first_not_of("=-_") == kNotFound; }

// Why a row holds nothing to buy; empty if it may.
std::string_view why_no_line(std::string_view text, bool is_underlined) {
  const bool is_marked = text.starts_with('#') && (text.size() == 1 || !is_digit(text[1]));
  const bool is_framed = (text.starts_with("**") && text.ends_with("**")) || text.starts_with("==") ||
                         (text.starts_with("--") && text.ends_with("--"));
  if (name_key(text).empty()) return "it has no words";
  if (is_marked || is_framed || is_underlined || text.ends_with(':')) return "it is a heading";
  const std::size_t colon = text.find(':');
  if (text.starts_with("//") || text.starts_with('>') || (text.starts_with('(') && text.find(')') + 1 == text.size()) ||
      (colon != kNotFound && is_word(text.substr(0, colon), Word::kNote))) {
    return "it is a note";
  }
  if (is_word(text.substr(0, text.find_first_of(":\t0123456789")), Word::kTotal) &&
      std::ranges::count_if(text.substr(std::min(text.find_first_of("0123456789"), text.size())), is_letter) <= 5) {
    return "it is a total";
  }
  std::string_view unlisted = without_bullet(text);
  return take_prefix(unlisted, {"[x]", "[X]", "☑", "✓", "✔", "✅"}) ? "it is ticked off" : "";
}

// Reads one row. Each step takes what it understands off an end of the text, and the rest names the product.
class RowReader {
 public:
  explicit RowReader(std::string_view text) : text_(without_bullet(text)) {}

  Result<ListLine> read() {
    drop_remark();
    take_leading_count();
    take_leading_amount();
    take_after_separator();
    if (!has_count_) take_trailing_count();
    if (!has_count_ && !line_.amount) take_bare_number();
    if (error_) return *error_;
    while (!text_.empty() && contains(",;", text_.substr(text_.size() - 1)))
      text_ = trim(text_.substr(0, text_.size() - 1));
    line_.wanted.q = tidy(text_);
    return line_;
  }

 private:
  // Takes the text if it says how much, and nothing has said that yet.
  bool take(std::string_view text) {
    const auto how_much = read_how_much(text);
    if (!how_much) return false;
    if (!*how_much) {
      error_ = how_much->error();
      return true;
    }
    const bool is_amount = (*how_much)->amount.has_value();
    if (is_amount ? line_.amount.has_value() : has_count_) return false;
    has_count_ = has_count_ || !is_amount;
    (*how_much)->apply_to(line_);
    return true;
  }

  void drop_remark() {
    for (const std::string_view mark : {" # ", " // ", " <- "}) text_ = trim(text_.substr(0, text_.find(mark)));
    const std::size_t open = text_.rfind('(');
    if (!text_.ends_with(')') || open == kNotFound || open == 0) return;
    const std::string_view inside = trim(text_.substr(open + 1, text_.size() - open - 2));
    // "Milk (2 l)" and "Resistor (0805)" describe the product.
    const auto how_much = read_how_much(inside);
    const bool is_count = how_much && *how_much && !(*how_much)->amount && (!all_digits(inside) || inside.size() <= 2);
    if (is_word(first_word(inside), Word::kRemark) || (is_count && take(inside))) text_ = trim(text_.substr(0, open));
  }

  void drop_of() { take_prefix(text_, {"of "}); }

  // "12x 330R", "2 x milk", "3 pcs relay", "2 tins of beans", "x2 milk", or a first cell. "2x40 pin header" has none.
  void take_leading_count() {
    if (has_count_ || text_.empty()) return;
    if (!is_digit(text_.front())) {
      const std::string_view word = first_word(text_);
      if (!word.starts_with('X') && word.size() < text_.size() && take(word)) text_ = after_first_word(text_);
      return;
    }
    const std::string_view number = text_.substr(0, text_.find_first_not_of("0123456789.,"));
    const std::string_view rest = text_.substr(number.size());
    const std::string_view word = first_word(trim(rest));
    std::string_view product = after_first_word(trim(rest));
    const bool is_counted =
        after_times_sign(word) == "" || is_word(word, Word::kCount) || is_word(word, Word::kContainer);
    if (number.size() > 1 && number.starts_with('0') && is_digit(number[1])) return;
    if (is_counted && !product.empty() && !has_digit(word)) {
      take_prefix(product, {",", "-", ";"});
      if (take(number)) text_ = product;
      drop_of();
    } else if (rest.starts_with('\t') || rest.starts_with(';') || (number.ends_with(',') && !rest.empty())) {
      const std::string_view digits = number.substr(0, number.size() - (number.ends_with(',') ? 1 : 0));
      if (digits.size() <= 6 && take(digits)) text_ = trim(rest.substr(rest.starts_with(';') ? 1 : 0));
    }
  }

  // "500 g butter", "2kg of potatoes". A length, as in "2 m cable", describes the product, and so does "4G".
  void take_leading_amount() {
    if (text_.empty() || !is_digit(text_.front())) return;
    const std::size_t digits = std::min(text_.find_first_not_of("0123456789.,"), text_.size());
    const std::string_view unit = first_word(trim(text_.substr(digits)));
    if (unit.empty() || (digits == 1 && is_one_of(text_.substr(1, 2), {"g ", "G "}))) return;
    const auto length = static_cast<std::size_t>(unit.data() + unit.size() - text_.data());
    const auto how_much = read_how_much(text_.substr(0, length));
    if (!how_much || !*how_much || !(*how_much)->amount || length == text_.size()) return;
    const MeasureUnit measured = (*how_much)->amount->unit;
    if (measured != MeasureUnit::kKilogram && measured != MeasureUnit::kLitre) return;
    if (take(text_.substr(0, length))) text_ = trim(text_.substr(length));
    drop_of();
  }

  // "butter, 500 g", "eggs - 12", "flour: 1,5 kg", "milk, 2 l, 3"
  void take_after_separator() {
    for (std::size_t at = text_.size(); at-- > 1;) {
      const bool is_decimal_comma = text_[at] == ',' && is_digit(text_[at - 1]) && at + 1 < text_.size() &&
                                    is_digit(text_[at + 1]) && !all_digits(text_.substr(at + 1));
      const bool is_dash = text_[at] == '-' && text_.substr(at - 1, 3) == " - ";
      const bool is_colon = text_[at] == ':' && !is_digit(text_[at - 1]);
      if (!is_dash && !is_colon && (is_decimal_comma || !contains(",;\t", text_.substr(at, 1)))) continue;
      std::string_view tail = trim(text_.substr(at + 1));
      take_prefix(tail, {"qty:", "qty", "Qty:", "Qty"});
      if (!tail.empty() && (is_size_or_code(tail) || !take(tail))) return;
      text_ = trim(text_.substr(0, at));
      at = text_.size();
    }
  }

  // "resistor, 0805" and "cable, 2 m" describe the product.
  static bool is_size_or_code(std::string_view text) {
    if (all_digits(text)) return !is_likely_count(text) && text.size() != 3;
    const auto how_much = read_how_much(text);
    return how_much && *how_much && (*how_much)->amount && (*how_much)->amount->unit == MeasureUnit::kMetre;
  }

  // Long numbers are counts only if they are round, unlike those of "1206 resistor" and "555 timer".
  static bool is_likely_count(std::string_view digits) {
    if (digits.size() > 1 && digits.starts_with('0')) return false;
    return digits.size() <= 2 || (digits.size() <= 6 && (digits.ends_with("00") || digits.ends_with("50")));
  }

  // "relay 3pcs", "milk x2", "milk x 2", "milk 2x". "Orbit X2" and "header 2 x 40" have none.
  void take_trailing_count() {
    const std::size_t last = text_.find_last_of(" \t");
    if (last == kNotFound) return;
    const std::size_t second_last = trim(text_.substr(0, last)).find_last_of(" \t");
    for (const std::size_t start : {second_last, last}) {
      if (start == kNotFound) continue;
      const std::string_view head = trim(text_.substr(0, start));
      std::string_view tail = trim(text_.substr(start));
      const bool is_labelled = take_prefix(tail, {"qty:", "qty", "Qty:", "Qty"});
      const auto how_much = read_how_much(tail);
      if (!how_much || (*how_much && (*how_much)->amount)) continue;
      const bool is_bare = numeral_length(tail) == tail.size();
      const bool is_dimension = after_times_sign(tail) && all_digits(head.substr(head.find_last_of(" \t") + 1)) &&
                                head.size() - head.find_last_of(" \t") <= 3;
      const bool is_model = tail.starts_with('X') && start == last;
      // In "330R 0402 12 pcs", only the last number is the count.
      if ((is_bare && !is_labelled) || is_dimension || is_model || (start == second_last && tail.starts_with('0')))
        continue;
      if (start == second_last && is_digit(tail.front()) && has_digit(text_.substr(last))) continue;
      if (take(tail)) text_ = head;
      return;
    }
  }

  // "6 eggs", but not "40 pin header".
  void take_bare_number() {
    const std::string_view number = first_word(text_);
    const std::string_view rest = after_first_word(text_);
    if (!all_digits(number) || !is_likely_count(number) || rest.empty()) return;
    const std::string_view next = first_word(rest);
    if (is_word(next, Word::kSpecification) || next.starts_with('%') || after_times_sign(next) == "") return;
    if (take(number)) text_ = rest;
  }

  std::string_view text_;
  ListLine line_;
  bool has_count_ = false;
  std::optional<Error> error_;
};

}  // namespace

List read_text_list(std::span<const TextRow> rows) {
  List list;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // Tabs part cells, so each is tidied by itself.
    std::vector<std::string> cells;
    for (const std::string_view cell : split_any(rows[i].text, "\t")) cells.push_back(tidy(cell));
    const std::string joined = join(cells, "\t");
    const std::string_view text = trim(joined);
    if (text.empty()) continue;
    const auto skip = [&](std::string_view reason, bool is_fault) {
      list.skipped.push_back({rows[i].number, tidy(clip(text, kNameBytesMax)), std::string(reason), is_fault});
    };
    if (text.size() > kQueryBytesMax) {
      skip(cat("it is longer than ", kQueryBytesMax, " bytes"), true);
      continue;
    }
    // A rule under the last of several things is no heading's underline.
    const bool starts_block = i == 0 || trim(rows[i - 1].text).empty();
    const bool is_underlined =
        starts_block && !has_digit(text) && i + 1 < rows.size() && is_underline(trim(rows[i + 1].text));
    if (const std::string_view reason = why_no_line(text, is_underlined); !reason.empty()) {
      skip(reason, false);
    } else if (auto line = RowReader(text).read(); !line) {
      skip(line.error().message, true);
    } else if (line->quantity == 0) {
      skip("its quantity is 0", false);
    } else {
      line->row = rows[i].number;
      list.lines.push_back(std::move(*line));
    }
  }
  return list;
}

}  // namespace pb::basket
