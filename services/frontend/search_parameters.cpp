#include "services/frontend/search_parameters.h"

#include "common/domain/offer/gtin.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::frontend {
namespace {

constexpr std::array<std::string_view, 14> kNames = {
    "q",         "gtin",        "mpn",       "brand", "quantity", "currency", "country", "condition", "exclude_caveats",
    "retailers", "deadline_ms", "max_age_s", "limit", "format"};

// Keeps the first fault. An empty value, as a form sends it, counts as absent.
class Parameters {
 public:
  explicit Parameters(const http::Pairs& pairs) : pairs_(pairs) {
    for (const auto& [name, value] : pairs) {
      if (!has(kNames, name)) {
        fail(clip(name, kNameBytesMax),
             cat("is not a parameter; did you mean `", nearest_name(clip(name, kNameBytesMax), kNames), "`?"));
      } else if (!is_valid_utf8(value)) {
        fail(name, "is not valid UTF-8");
      } else if (http::find_header(pairs, name) != value) {
        fail(name, "is given more than once");
      }
    }
  }

  std::string_view operator[](std::string_view name) const { return trim(http::find_header(pairs_, name)); }
  bool mentions(std::string_view name) const {
    return std::ranges::any_of(pairs_, [&](const auto& pair) { return pair.first == name; });
  }

  std::string words(std::string_view name, std::size_t bytes_max) {
    const std::string_view value = (*this)[name];
    if (value.size() > bytes_max) fail(name, cat("is longer than ", bytes_max, " bytes"));
    if (!fault && !value.empty() && name_key(value).empty()) fail(name, "has no letter or digit");
    return tidy(value);
  }

  std::optional<std::int64_t> integer(std::string_view name, std::int64_t min, std::int64_t max) {
    const auto in_range = [&](std::string_view text) {
      const auto value = parse_integer(text);
      return value >= min && value <= max ? value : std::nullopt;
    };
    return read(name, in_range, [&] { return cat("must be a whole number from ", min, " to ", max); });
  }

  template <typename Parse, typename Complaint>
  std::invoke_result_t<Parse, std::string_view> read(std::string_view name, const Parse& parse,
                                                     const Complaint& complaint) {
    const std::string_view text = (*this)[name];
    if (text.empty()) return std::nullopt;
    auto value = parse(text);
    if (!value) fail(name, complaint());
    return value;
  }

  void fail(std::string_view name, std::string_view complaint) {
    if (!fault) fault = {std::string(name), cat('`', name, "` ", complaint)};
  }

  std::optional<BadParameter> fault;

 private:
  const http::Pairs& pairs_;
};

Query read_query(Parameters& given) {
  Query query{
      .q = given.words("q", kQueryBytesMax),
      .gtin =
          given.read("gtin", parse_gtin, [] { return "must be a GTIN or ISBN with a valid check digit"; }).value_or(""),
      .mpn = given.words("mpn", kNameBytesMax),
      .brand = given.words("brand", kNameBytesMax)};
  if (query.text().empty()) given.fail("q", "is needed, or else `gtin` or `mpn`");
  return query;
}

std::vector<std::string> read_retailers(Parameters& given, const search::RetailerDirectory& retailer_directory) {
  std::vector<std::string> names;
  for (const std::string_view name : split_any(given["retailers"], ",")) {
    if (retailer_directory.find(name) == nullptr)
      given.fail("retailers", cat("names the unknown retailer ", quote(name), "; see /v1/retailers"));
    names.emplace_back(name);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  if (!names.empty()) return names;
  names.reserve(retailer_directory.retailers().size());
  for (const auto& [name, retailer] : retailer_directory.retailers()) names.push_back(name);
  return names;
}

std::optional<Currency> declared_currency(const search::RetailerDirectory& retailer_directory) {
  std::optional<Currency> shared;
  for (const auto& [name, retailer] : retailer_directory.retailers()) {
    if (!retailer.entry.currency) return std::nullopt;
    if (shared && shared != retailer.entry.currency) return kUsDollar;
    shared = retailer.entry.currency;
  }
  return shared;
}

ranking::BuyerOptions read_buyer(Parameters& given, const config::Search& settings,
                                 const search::RetailerDirectory& retailer_directory) {
  ranking::BuyerOptions buyer{.exclude_caveats = settings.exclude_caveats, .time = utc_now()};
  buyer.quantity = given.integer("quantity", 1, kQuantityMax).value_or(1);
  buyer.limit = static_cast<std::size_t>(given.integer("limit", 1, kListLengthMax).value_or(buyer.limit));
  buyer.country = given.read("country", country_code, [] { return "must be a country code such as DE"; })
                      .value_or(settings.country);
  buyer.currency = given.read("currency", Currency::parse, [] { return "must be a currency code such as EUR"; });
  if (!buyer.currency) buyer.currency = settings.currency ? settings.currency : declared_currency(retailer_directory);

  if (const std::string condition = to_lower(given["condition"]); !condition.empty()) {
    if (!is_one_of(condition, {"new", "used", "refurbished", "any"}))
      given.fail("condition", "must be new, used, refurbished or any");
    buyer.condition = kConditionNames.find(condition);
  }
  if (given.mentions("exclude_caveats")) buyer.exclude_caveats.clear();
  for (const std::string_view name : split_any(given["exclude_caveats"], ",")) {
    const auto caveat = kCaveatNames.find(to_lower(name));
    if (!caveat) given.fail("exclude_caveats", cat("can list ", join(kCaveatNames.all, ", ")));
    if (caveat && !has(buyer.exclude_caveats, *caveat)) buyer.exclude_caveats.push_back(*caveat);
  }
  return buyer;
}

}  // namespace

Result<search::SearchRequest, BadParameter> read_search_request(const http::Pairs& parameters,
                                                                const config::Search& settings,
                                                                const search::RetailerDirectory& retailer_directory) {
  Parameters given(parameters);
  if (given.fault) return *given.fault;
  search::SearchRequest request{
      .query = read_query(given),
      .buyer = read_buyer(given, settings, retailer_directory),
      .retailers = read_retailers(given, retailer_directory),
      .deadline =
          Millis(given.integer("deadline_ms", 1, settings.max_deadline.count()).value_or(settings.deadline.count())),
      .condition_given = !given["condition"].empty()};
  if (const auto age = given.integer("max_age_s", 0, kDurationMsMax / 1000)) request.max_age = Seconds(*age);
  const std::string format = to_lower(given["format"]);
  if (!is_one_of(format, {"", "json", "csv"})) given.fail("format", "must be json or csv");
  request.as_csv = format == "csv";
  if (given.fault) return *given.fault;
  return request;
}

}  // namespace pb::frontend
