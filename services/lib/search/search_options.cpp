#include "services/lib/search/search_options.h"

#include "common/domain/measure/contents.h"
#include "common/domain/money/country_currency.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"

namespace pb::search {
namespace {

constexpr Decimal kTotalMax{1'000'000'000'000'000};

Filter read_filter(Parameters& given) {
  return {.exclude = given.list_of_words("exclude"),
          .brands = given.list_of_words("brands"),
          .category = given.words("category", kNameBytesMax),
          .contents = given.read("contents", read_contents, "must be an amount such as 500 g or 6 x 330 ml"),
          .sort = given.choice("sort", kSortNames).value_or(Sort::kTotal),
          .measure = given.choice("measure", kMeasureUnitNames)};
}

bool reads_links(const RetailerDirectory::Retailer& retailer) { return retailer.entry.kind == wire::kLinksKind; }

// A link that was pasted where words go counts too, if there is a retailer to read it.
std::string read_page_link(Parameters& given, const RetailerDirectory& directory) {
  const std::string_view name = given["url"].empty() ? "q" : "url";
  std::string link(trim(given[name]));
  if (name == "q" && (!http::is_web_url(link) || contains(link, " "))) return {};
  if (std::ranges::none_of(directory.retailers(), [](const auto& named) { return reads_links(named.second); })) {
    if (name == "url") given.fail(name, R"(needs a retailer with `kind = "links"`, and none is configured)");
    return {};
  }
  if (link.size() > kUrlBytesMax || !is_valid_utf8(link) || http::origin_of(link).empty())
    given.fail(name, cat("must be an http or https address of at most ", kUrlBytesMax, " bytes"));
  if (!http::credentials_in(link).empty()) given.fail(name, "must not hold a user name or password");
  for (const std::string_view other : {"q", "gtin", "mpn", "brand"}) {
    if (other != name && !given[other].empty())
      given.fail(other, "cannot go with a link, whose page names the product");
  }
  return link;
}

// The first whose `hosts` allow the link, of those that were named or else of all. If none does, the first says so.
std::string link_reader_for(const std::string& link, const std::vector<std::string>& named,
                            const RetailerDirectory& directory) {
  std::string chosen;
  int best = -1;
  for (const auto& [name, retailer] : directory.retailers()) {
    if (!reads_links(retailer)) continue;
    const int fit = (has(named, name) ? 2 : 0) + (http::is_host_among(link, retailer.entry.link_hosts) ? 1 : 0);
    if (fit > best) chosen = name;
    best = std::max(best, fit);
  }
  return chosen;
}

Query read_query(Parameters& given, const RetailerDirectory& directory) {
  if (std::string link = read_page_link(given, directory); !link.empty())
    return {.filter = read_filter(given), .url = std::move(link)};
  Query query{.q = given.words("q", kQueryBytesMax),
              .gtin = given.read("gtin", parse_gtin, "must be a GTIN or ISBN with a valid check digit").value_or(""),
              .mpn = given.words("mpn", kNameBytesMax),
              .brand = given.words("brand", kNameBytesMax),
              .filter = read_filter(given)};
  if (!query.text().empty()) return query;
  if (query.filter.category.empty()) given.fail("q", "is needed, or else `gtin`, `mpn`, `category` or `url`");
  query.q = query.filter.category;
  query.filter.whole_category = true;
  // With no words to match, a brand can only narrow the category.
  if (!query.brand.empty() && query.filter.brands.empty()) query.filter.brands = {std::exchange(query.brand, {})};
  return query;
}

std::vector<std::string> read_retailers(Parameters& given, const RetailerDirectory& directory) {
  std::vector<std::string> names;
  for (const std::string_view name : split_any(given["retailers"], ",")) {
    if (directory.find(name) == nullptr)
      given.fail("retailers", cat("names the unknown retailer ", quote(name), "; see /v1/retailers"));
    names.emplace_back(name);
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  if (!names.empty()) return names;
  names.reserve(directory.retailers().size());
  for (const auto& [name, retailer] : directory.retailers()) names.push_back(name);
  return names;
}

Currency currency_without_offers(const RetailerDirectory& directory, std::string_view country) {
  std::optional<Currency> shared;
  for (const auto& [name, retailer] : directory.retailers()) {
    if (!shared) shared = retailer.entry.currency;
    if (retailer.entry.currency && retailer.entry.currency != shared) {
      return currency_of_country(country).value_or(*retailer.entry.currency);
    }
  }
  return shared.value_or(kUsDollar);
}

std::optional<Decimal> read_total(Parameters& given, std::string_view name) {
  const auto parse = [](std::string_view text) {
    const auto amount = Decimal::parse(text);
    return amount && !amount->is_negative() && *amount <= kTotalMax ? std::optional(amount->rounded(6)) : std::nullopt;
  };
  return given.read(name, parse, "must be an amount such as 12.50");
}

std::vector<Caveat> read_caveats(Parameters& given, const config::Search& settings) {
  if (!given.mentions("exclude_caveats")) return settings.exclude_caveats;
  std::vector<Caveat> caveats;
  for (const std::string_view name : split_any(given["exclude_caveats"], ",")) {
    const auto caveat = kCaveatNames.find(to_lower(name));
    if (!caveat) given.fail("exclude_caveats", cat("can list ", join(kCaveatNames.all, ", ")));
    if (caveat && !has(caveats, *caveat)) caveats.push_back(*caveat);
  }
  return caveats;
}

ranking::BuyerOptions read_buyer(Parameters& given, const config::Search& settings, UtcTime time) {
  constexpr auto kConditions = std::to_array<std::string_view>({"new", "used", "refurbished", "any"});
  constexpr auto kBases = std::to_array<std::string_view>({"gross", "net"});
  constexpr auto kShippingChoices = std::to_array<std::string_view>({"counted", "ignored"});
  constexpr auto kFlags = std::to_array<std::string_view>({"true", "false"});
  ranking::BuyerOptions buyer{
      .quantity = given.integer("quantity", 1, kQuantityMax).value_or(1),
      .currency = given.read("currency", Currency::parse, "must be a currency code such as EUR"),
      .country = given.read("country", country_code, "must be a country code such as DE").value_or(settings.country),
      .exclude_caveats = read_caveats(given, settings),
      .time = time,
      .goods_alone = given.one_of("shipping", kShippingChoices) == "ignored",
      .min_total = read_total(given, "min_total"),
      .max_total = read_total(given, "max_total"),
      .exact = given.one_of("exact", kFlags) == "true"};
  if (!buyer.currency) buyer.currency = settings.currency;
  if (const std::string condition = given.one_of("condition", kConditions); !condition.empty())
    buyer.condition = kConditionNames.find(condition);
  const std::string prices = given.one_of("prices", kBases);
  buyer.net_prices = prices.empty() ? settings.net_prices : prices == "net";
  if (buyer.max_total && buyer.min_total > buyer.max_total) given.fail("min_total", "must not exceed `max_total`");
  return buyer;
}

}  // namespace

Result<SearchOptions, BadParameter> SearchOptions::read(Parameters& given, const config::Search& settings,
                                                        const RetailerDirectory& directory, UtcTime time) {
  SearchOptions options;
  Query& query = options.query_ = read_query(given, directory);
  ranking::BuyerOptions& buyer = options.buyer_ = read_buyer(given, settings, time);
  options.retailers_ = read_retailers(given, directory);
  const std::string reader = query.url.empty() ? "" : link_reader_for(query.url, options.retailers_, directory);
  std::erase_if(options.retailers_, [&](const std::string& name) {
    const RetailerDirectory::Retailer* retailer = directory.find(name);
    return retailer != nullptr && reads_links(*retailer);
  });
  if (!reader.empty()) {
    const auto place = options.retailers_.insert(std::ranges::lower_bound(options.retailers_, reader), reader);
    options.link_reader_ = static_cast<std::size_t>(place - options.retailers_.begin());
  }
  options.deadline_ =
      Millis(given.integer("deadline_ms", 1, settings.max_deadline.count()).value_or(settings.deadline.count()));
  if (const auto age = given.integer("max_age_s", 0, kDurationMsMax / 1000)) options.max_age_ = Seconds(*age);
  if (buyer.exact && query.filter.whole_category) given.fail("exact", "needs `q`, `gtin` or `mpn`");
  if (const auto& fault = given.fault()) return *fault;

  options.condition_given_ = !given["condition"].empty();
  if (!buyer.currency) buyer.fallback_currency = currency_without_offers(directory, buyer.country);
  query.condition = buyer.condition;
  query.country = buyer.country;
  if (buyer.min_total)
    query.filter.least_total = {*buyer.min_total, buyer.currency, buyer.quantity, buyer.country, buyer.net_prices};
  return options;
}

SearchOptions SearchOptions::in_background(Millis deadline) const {
  SearchOptions options = *this;
  options.deadline_ = std::clamp(deadline, 1ms, Millis(kDurationMsMax));
  options.is_background_ = true;
  return options;
}

void SearchOptions::look_for(const Offer& offer) {
  query_.q = offer.title;
  query_.gtin = offer.identifier_ambiguous ? "" : offer.gtin;
  query_.mpn = offer.mpn;
  query_.brand = offer.brand;
  query_.url.clear();
  if (offer.condition && offer.condition != Condition::kUnknown) default_condition_to(*offer.condition);
}

SearchOptions SearchOptions::asking_only(std::vector<std::string> retailers) const {
  SearchOptions options = *this;
  options.retailers_ = std::move(retailers);
  return options;
}

SearchOptions SearchOptions::cutting_replies(CutReply cut) const {
  SearchOptions options = *this;
  options.cut_reply_ = std::move(cut);
  return options;
}

void SearchOptions::default_condition_to(Condition condition) {
  if (!condition_given_) query_.condition = buyer_.condition = condition;
}

}  // namespace pb::search
