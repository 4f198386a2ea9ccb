#include "services/lib/basket/list_json.h"

#include "common/domain/measure/contents.h"
#include "common/infra/base/limits.h"
#include "common/infra/json/json.h"

namespace pb::basket {
namespace {

using json::Type;
using json::Value;
using search::BadParameter;

bool is_list_setting(std::string_view name) { return is_one_of(name, {"retailers", "exclude_caveats"}); }
bool is_number_setting(std::string_view name) { return is_one_of(name, {"max_age_s", "max_retailers", "deadline_ms"}); }

// It ends the reading of a list.
struct BadField : std::runtime_error {
  BadField(std::string field, std::string_view complaint)
      : std::runtime_error(cat('`', field, "` ", complaint)), name(std::move(field)) {}
  std::string name;
};

// A value, with its path for messages. Null counts as absent.
class Field {
 public:
  Field(Value value, std::string path) : value_(value), path_(std::move(path)) {}

  Field operator[](std::string_view key) const { return {value_[key], path_to(key)}; }
  bool present() const { return value_.present(); }
  [[noreturn]] void fail(std::string_view complaint) const { throw BadField(path_, complaint); }

  void expect_members(std::span<const std::string_view> known) const {
    if (!value_.is(Type::kObject)) fail("must be an object");
    std::vector<std::string_view> seen;
    for (const Value member : value_) {
      const std::string_view key = clip(member.key(), kNameBytesMax);
      if (!has(known, key))
        throw BadField(path_to(key), cat("is not a field; did you mean `", nearest_name(key, known), "`?"));
      if (has(seen, key)) throw BadField(path_to(key), "is given more than once");
      seen.push_back(key);
    }
  }

  std::vector<Field> elements(std::size_t most) const {
    if (present() && !value_.is(Type::kArray)) fail("must be an array");
    if (present() && value_.size() > most) fail(cat("has more than ", most, " entries"));
    std::vector<Field> all;
    if (!present()) return all;
    for (const Value element : value_) all.emplace_back(element, cat(path_, '[', all.size(), ']'));
    return all;
  }

  // A code may have been written as a number.
  std::string text(std::size_t bytes_max = kQueryBytesMax) const {
    if (present() && !value_.is(Type::kString) && !value_.is(Type::kNumber)) fail("must be a string");
    if (value_.text().size() > bytes_max) fail(cat("is longer than ", bytes_max, " bytes"));
    return std::string(value_.text());
  }

  std::vector<std::string> texts(std::size_t most) const {
    std::vector<std::string> all;
    for (const Field& element : elements(most)) all.push_back(element.text());
    return all;
  }

  std::string digits() const {
    if (!value_.is(Type::kNumber)) fail("must be a number");
    return std::string(value_.text());
  }

  bool flag() const {
    if (present() && !value_.is(Type::kBool)) fail("must be true or false");
    return value_.is_true();
  }

 private:
  std::string path_to(std::string_view key) const { return path_.empty() ? std::string(key) : cat(path_, '.', key); }

  Value value_;
  std::string path_;
};

Wanted read_wanted(const Field& field) {
  Wanted wanted{tidy(field["q"].text()), tidy(field["gtin"].text()), tidy(field["mpn"].text()),
                tidy(field["brand"].text())};
  if (!wanted.names_product()) field.fail("needs `q`, `gtin` or `mpn`");
  return wanted;
}

std::vector<OfferId> read_offer_ids(const Field& field) {
  std::vector<OfferId> offers;
  for (const Field& offer : field.elements(kDecisionsPerLineMax)) {
    offer.expect_members(std::to_array<std::string_view>({"retailer", "id"}));
    if (!offer["retailer"].present() || !offer["id"].present()) offer.fail("needs `retailer` and `id`");
    offers.push_back({offer["retailer"].text(kNameBytesMax), offer["id"].text(kUrlBytesMax)});
  }
  return offers;
}

ListLine read_json_line(const Field& field) {
  field.expect_members(std::to_array<std::string_view>({"ref", "q", "gtin", "mpn", "brand", "quantity", "amount",
                                                        "alternates", "exclude", "accept", "reject", "only_accepted"}));
  ListLine line{.ref = field["ref"].text(),
                .wanted = read_wanted(field),
                .amount_text = tidy(field["amount"].text(kNameBytesMax)),
                .exclude = field["exclude"].texts(kFilterWordsMax),
                .accept = read_offer_ids(field["accept"]),
                .reject = read_offer_ids(field["reject"]),
                .only_accepted = field["only_accepted"].flag()};
  if (const Field quantity = field["quantity"]; quantity.present()) {
    line.quantity = Decimal::parse(quantity.digits()).value_or(Decimal()).to_integer().value_or(0);
    if (line.quantity < 1 || line.quantity > kQuantityMax)
      quantity.fail(cat("must be a whole number from 1 to ", kQuantityMax));
  }
  if (!line.amount_text.empty()) {
    line.amount = read_contents(line.amount_text);
    if (!line.amount) field["amount"].fail("must be an amount such as 500 g, 2 l or 12 pieces");
  }
  for (const Field& alternate : field["alternates"].elements(kAlternatesMax)) {
    alternate.expect_members(std::to_array<std::string_view>({"q", "gtin", "mpn", "brand"}));
    line.alternates.push_back(read_wanted(alternate));
  }
  if (line.only_accepted && line.accept.empty()) field["only_accepted"].fail("needs an offer in `accept`");
  return line;
}

ListWithSettings read_root(const Field& root) {
  std::vector<std::string_view> known(kSettingNames.begin(), kSettingNames.end());
  known.emplace_back("lines");
  root.expect_members(known);
  ListWithSettings read;
  for (const Field& line : root["lines"].elements(kBasketLinesMax)) read.list.lines.push_back(read_json_line(line));
  if (read.list.lines.empty()) root["lines"].fail("needs at least one line");
  for (const std::string_view name : kSettingNames) {
    const Field setting = root[name];
    if (!setting.present()) continue;
    if (is_list_setting(name)) {
      read.settings.emplace_back(name, join(setting.texts(kRetailersMax), ","));
    } else {
      read.settings.emplace_back(name, is_number_setting(name) ? setting.digits() : setting.text());
    }
  }
  return read;
}

void write_wanted(json::Writer& out, const Wanted& wanted) {
  out.text_if_any("q", wanted.q).text_if_any("gtin", wanted.gtin);
  out.text_if_any("mpn", wanted.mpn).text_if_any("brand", wanted.brand);
}

void write_offer_ids(json::Writer& out, std::string_view key, const std::vector<OfferId>& offers) {
  if (offers.empty()) return;
  out.key(key).begin_array();
  for (const OfferId& offer : offers)
    out.begin_object().key("retailer").text(offer.retailer).key("id").text(offer.id).end_object();
  out.end_array();
}

void write_json_line(json::Writer& out, const ListLine& line) {
  write_wanted(out.begin_object().text_if_any("ref", line.ref), line.wanted);
  out.key("quantity").number(line.quantity).text_if_any("amount", line.amount_text);
  if (!line.alternates.empty()) {
    out.key("alternates").begin_array();
    for (const Wanted& alternate : line.alternates) {
      write_wanted(out.begin_object(), alternate);
      out.end_object();
    }
    out.end_array();
  }
  if (!line.exclude.empty()) out.key("exclude").texts(line.exclude);
  write_offer_ids(out, "accept", line.accept);
  write_offer_ids(out, "reject", line.reject);
  out.flag_if_set("only_accepted", line.only_accepted).end_object();
}

}  // namespace

Result<ListWithSettings, BadParameter> read_list_json(std::string_view text) {
  const auto document = json::parse(text);
  if (!document) return BadParameter{"", "the body is no valid JSON: " + document.error().message};
  if (!document->root().is(Type::kObject)) return BadParameter{"lines", "the body must be an object that has `lines`"};
  try {
    return read_root({document->root(), ""});
  } catch (const BadField& bad) {
    return BadParameter{bad.name, bad.what()};
  }
}

void write_list_json(json::Writer& out, const List& list, const search::Parameters::Pairs& settings) {
  out.begin_object().key("lines").begin_array();
  for (const ListLine& line : list.lines) write_json_line(out, line);
  out.end_array();
  for (const auto& [name, value] : settings) {
    if (is_list_setting(name)) {
      out.key(name).texts(split_any(value, ","));
    } else if (const auto number = parse_integer(trim(value)); number && is_number_setting(name)) {
      out.key(name).number(*number);
    } else {
      out.text_if_any(name, trim(value));
    }
  }
  out.end_object();
}

}  // namespace pb::basket
