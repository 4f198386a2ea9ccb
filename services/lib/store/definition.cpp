#include "services/lib/store/definition.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::store {
namespace {

using json::Type;

constexpr auto kFields = std::to_array<std::string_view>(
    {"name", "search", "urls", "accept", "reject", "every_s", "channels", "alert", "paused"});
// A program may send back what it was given.
constexpr auto kReadOnlyFields =
    std::to_array<std::string_view>({"id", "currency", "best", "problem", "created_at", "checked_at", "next_check_at"});
constexpr auto kRuleFields =
    std::to_array<std::string_view>({"below", "drop_percent", "lowest_in_days", "back_in_stock"});
constexpr Decimal kTargetMax{1'000'000'000'000'000};
constexpr std::int64_t kLowestDaysMax = 3650;
constexpr std::size_t kChannelsPerWatchMax = 20;

// Thrown and caught within this file.
struct FieldError : std::exception {
  FieldError(std::string_view name, std::string_view complaint)
      : fault{std::string(name), cat('`', name, "` ", complaint)} {}

  BadField fault;
};

[[noreturn]] void refuse_unknown(std::string_view prefix, std::string_view key,
                                 std::span<const std::string_view> known) {
  const std::string_view shown = clip(key, kNameBytesMax);
  throw FieldError(cat(prefix, shown), cat("is not a field; did you mean `", nearest_name(shown, known), "`?"));
}

std::string text_field(json::Value value, std::string_view name, std::size_t bytes_max) {
  if (!value.present()) return {};
  if (!value.is(Type::kString) || value.text().size() > bytes_max)
    throw FieldError(name, cat("must be text of at most ", bytes_max, " bytes"));
  return tidy(value.text());
}

bool flag_field(json::Value value, std::string_view name) {
  if (value.present() && !value.is(Type::kBool)) throw FieldError(name, "must be true or false");
  return value.is_true();
}

std::optional<std::int64_t> count_field(json::Value value, std::string_view name, std::int64_t max) {
  if (!value.present()) return std::nullopt;
  const auto count = parse_integer(value.text());
  if (!count || *count < 1 || *count > max) throw FieldError(name, cat("must be a whole number from 1 to ", max));
  return count;
}

std::optional<Decimal> amount_field(json::Value value, std::string_view name, const Decimal& limit,
                                    std::string_view complaint) {
  if (!value.present()) return std::nullopt;
  const auto amount = Decimal::parse(trim(value.text()));
  if (!amount || *amount >= limit || !amount->rounded(6).is_positive()) throw FieldError(name, complaint);
  return amount->rounded(6);
}

template <typename Read>
auto list_field(json::Value value, std::size_t size_max, const Read& read) {
  if (value.present() && (!value.is(Type::kArray) || value.size() > size_max))
    throw FieldError(value.key(), cat("must be a list of at most ", size_max, " entries"));
  std::vector<std::invoke_result_t<Read, json::Value, std::string_view>> list;
  for (const json::Value item : value) {
    if (auto entry = read(item, value.key()); !has(list, entry)) list.push_back(std::move(entry));
  }
  return list;
}

std::string read_page(json::Value item, std::string_view name) {
  std::string url = text_field(item, name, kUrlBytesMax);
  if (!http::is_web_url(url) || http::origin_of(url).empty() || !http::credentials_in(url).empty())
    throw FieldError(name, "must list http:// or https:// addresses, without a password");
  return url;
}

OfferRef read_offer_ref(json::Value item, std::string_view name) {
  OfferRef offer{text_field(item["retailer"], name, kNameBytesMax), text_field(item["id"], name, kUrlBytesMax)};
  if (offer.retailer.empty() || offer.id.empty() || item.size() != 2)
    throw FieldError(name, R"(must list offers as {"retailer": "acme", "id": "17"})");
  return offer;
}

void read_search(json::Value object, Definition& definition) {
  if (object.present() && !object.is(Type::kObject))
    throw FieldError("search", R"(must be an object such as {"q": "orbit x2"})");
  definition.search.clear();
  json::Writer out;
  out.begin_object();
  for (const json::Value member : object) {
    const std::string name = cat("search.", clip(member.key(), kNameBytesMax));
    if (!is_plain_name(member.key())) throw FieldError(name, "is not a parameter");
    if (!member.present()) continue;
    std::vector<std::string_view> texts;
    for (const json::Value item : member) texts.push_back(item.text());
    if (member.is(Type::kObject) || has(texts, "")) throw FieldError(name, "must be text, a number or a list of texts");
    out.key(member.key());
    if (member.is(Type::kArray)) {
      out.texts(texts);
    } else {
      texts = {member.text()};
      member.is(Type::kString) ? out.text(member.text()) : out.raw(member.text());
    }
    definition.search.emplace_back(member.key(), join(texts, ","));
  }
  definition.search_json = out.end_object().take();
}

void read_rules(json::Value object, alerting::Rules& rules) {
  if (!object.present()) rules = {};
  if (object.present() && !object.is(Type::kObject))
    throw FieldError("alert", R"(must be an object such as {"below": "250.00"})");
  for (const json::Value rule : object) {
    const std::string name = cat("alert.", rule.key());
    if (rule.key() == "below") {
      rules.below = amount_field(rule, name, kTargetMax, R"(must be an amount above zero, such as "250.00")");
    } else if (rule.key() == "drop_percent") {
      rules.drop_percent = amount_field(rule, name, Decimal(100), "must be above 0 and under 100");
    } else if (rule.key() == "lowest_in_days") {
      rules.lowest_in_days = count_field(rule, name, kLowestDaysMax);
    } else if (rule.key() == "back_in_stock") {
      rules.back_in_stock = flag_field(rule, name);
    } else {
      refuse_unknown("alert.", rule.key(), kRuleFields);
    }
  }
}

void read_field(json::Value field, Definition& definition) {
  const std::string_view key = field.key();
  if (key == "name") {
    definition.name = text_field(field, key, kNameBytesMax);
  } else if (key == "search") {
    read_search(field, definition);
  } else if (key == "urls") {
    definition.urls = list_field(field, kUrlsPerWatchMax, read_page);
  } else if (key == "accept" || key == "reject") {
    (key == "accept" ? definition.accept : definition.reject) =
        list_field(field, kDecisionsPerWatchMax, read_offer_ref);
  } else if (key == "every_s") {
    definition.every = Seconds(count_field(field, key, kEveryMax.count()).value_or(Definition().every.count()));
  } else if (key == "channels") {
    definition.channels = list_field(field, kChannelsPerWatchMax, [](json::Value item, std::string_view name) {
      return text_field(item, name, kPlainNameBytesMax);
    });
  } else if (key == "alert") {
    read_rules(field, definition.alert);
  } else if (key == "paused") {
    definition.paused = flag_field(field, key);
  } else if (!has(kReadOnlyFields, key)) {
    refuse_unknown("", key, kFields);
  }
}

void write_offer_refs(json::Writer& out, const std::vector<OfferRef>& offers) {
  out.begin_array();
  for (const OfferRef& offer : offers)
    out.begin_object().key("retailer").text(offer.retailer).key("id").text(offer.id).end_object();
  out.end_array();
}

}  // namespace

bool Definition::has_query() const {
  return std::ranges::any_of(search, [](const auto& parameter) {
    return is_one_of(parameter.first, {"q", "gtin", "mpn", "category", "url"}) && !trim(parameter.second).empty();
  });
}

Result<Definition, BadField> read_definition(json::Value object, Definition base) {
  if (!object.is(Type::kObject)) return BadField{"", "a watch must be a JSON object"};
  try {
    for (const json::Value field : object) read_field(field, base);
  } catch (const FieldError& error) {
    return error.fault;
  }
  return base;
}

void write_definition(json::Writer& out, const Definition& definition) {
  out.key("name").text(definition.name).key("search").raw(definition.search_json).key("urls").texts(definition.urls);
  write_offer_refs(out.key("accept"), definition.accept);
  write_offer_refs(out.key("reject"), definition.reject);
  out.key("every_s").number(definition.every.count()).key("channels").texts(definition.channels);
  const alerting::Rules& rules = definition.alert;
  out.key("alert").begin_object();
  if (rules.below) out.key("below").text(rules.below->to_string(2));
  if (rules.drop_percent) out.key("drop_percent").raw(rules.drop_percent->to_string());
  if (rules.lowest_in_days) out.key("lowest_in_days").number(*rules.lowest_in_days);
  out.flag_if_set("back_in_stock", rules.back_in_stock).end_object().key("paused").boolean(definition.paused);
}

}  // namespace pb::store
