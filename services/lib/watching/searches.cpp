#include "services/lib/watching/searches.h"

#include "common/infra/base/limits.h"

namespace pb::watching {
namespace {

using alerting::PointState;
using alerting::SourceReading;
using ranking::Entry;
using ranking::Reason;
using Outcome = SourceReading::Outcome;
using SearchPairs = search::Parameters::Pairs;

// An item's price keeps the fractions of a cent that parts are sold at.
constexpr int kPriceDecimals = 8;
// A hung shop ends sooner, at its own `timeout_ms`, or is paused. A check that waits so long has been in our queues.
constexpr Duration kLongWait = 50s;

void set_parameter(SearchPairs& pairs, std::string_view name, std::string_view value) {
  std::erase_if(pairs, [&](const auto& pair) { return pair.first == name; });
  pairs.emplace_back(name, value);
}

// A page names the product itself, so only what says how to cost it is kept.
SearchPairs parameters_for_page(SearchPairs pairs, const std::string& page) {
  std::erase_if(pairs, [](const auto& pair) {
    return !is_one_of(pair.first, {"quantity", "currency", "country", "condition", "prices", "exclude_caveats",
                                   "retailers", "max_age_s", "deadline_ms"});
  });
  pairs.emplace_back("url", page);
  return pairs;
}

// The retailer that reads the page of a search by address.
std::string page_reader_of(const search::SearchOptions& options) {
  return options.retailers().at(options.link_reader().value());
}

bool is_listed(const std::vector<store::OfferRef>& offers, const Entry& entry) {
  return std::ranges::any_of(offers, [&](const store::OfferRef& offer) {
    return offer.id == entry.offer->id && offer.retailer == entry.source->retailer;
  });
}

bool is_watched(const Entry& entry, const store::Definition& definition) {
  return !is_listed(definition.reject, entry) && (entry.match.is_same_product() || is_listed(definition.accept, entry));
}

// Nothing for an offer that this buyer cannot use, such as a used one. Ranking gives only an offer's first reason, so
// one that the user has accepted as a match is asked for its stock here.
std::optional<PointState> state_of(const Entry& entry, const ranking::BuyerOptions& buyer) {
  if (!entry.match.is_same_product()) {
    if (buyer.condition && entry.judgement->condition != *buyer.condition) return std::nullopt;
    const Offer& offer = *entry.offer;
    if (!offer.can_be_bought() || (offer.expires_at && *offer.expires_at <= buyer.time)) return PointState::kOutOfStock;
    return entry.total ? std::optional(PointState::kPriced) : std::nullopt;
  }
  const auto is = [&](Reason reason) { return entry.reason == reason; };
  if (is(Reason::kOutOfStock) || is(Reason::kNotYetAvailable) || is(Reason::kInsufficientStock))
    return PointState::kOutOfStock;
  if (!entry.total) return std::nullopt;
  if (is(Reason::kSuspectPrice)) return PointState::kSuspect;
  return !entry.reason || is(Reason::kOutdated) ? std::optional(PointState::kPriced) : std::nullopt;
}

alerting::Sighting sighting_of(const Entry& entry, PointState state) {
  const auto has_caveat = [&](Caveat caveat) { return entry.has(caveat); };
  constexpr std::array kDoubts = {Caveat::kFromPrice, Caveat::kIdentifierAmbiguous, Caveat::kStale, Caveat::kStaleRate};
  return {.offer_id = entry.offer->id,
          .state = state,
          .total = entry.total,
          .assumed = entry.assumed_shipping.value_or(Decimal()) + entry.assumed_tax.value_or(Decimal()),
          .price = entry.total ? entry.converted(entry.cost.value().line.goods, kPriceDecimals) : Decimal(),
          .has_unknown_costs = entry.has(Caveat::kShippingUnknown) || entry.has(Caveat::kTaxUnknown),
          .may_alert = std::ranges::none_of(kDoubts, has_caveat)};
}

SourceReading reading_of_report(const search::RetailerReport& report, bool brokers_up) {
  if (report.status == Status::kOk && !report.stale)
    return {.outcome = report.partial ? Outcome::kPartial : Outcome::kRead};
  const bool has_queued = report.status == Status::kTimeout && report.elapsed >= kLongWait;
  const bool is_deferred =
      !brokers_up || has_queued || report.status == Status::kRateLimited || report.status == Status::kOverloaded;
  const std::string_view fallback = report.stale ? "its prices could not be refreshed" : kStatusNames[report.status];
  return {.outcome = is_deferred ? Outcome::kDeferred : Outcome::kFailed,
          .detail = tidy(report.detail.empty() ? fallback : report.detail),
          .may_recover_soon = report.status == Status::kUnavailable};
}

void add_entry(SourceReading& source, const Entry& entry, const ranking::BuyerOptions& buyer) {
  // An offer that could not be refreshed or converted is not gone.
  if (entry.offer->stale_since || entry.reason == Reason::kNoExchangeRate) {
    source.outcome = Outcome::kPartial;
  } else if (const auto state = state_of(entry, buyer); state && source.find(entry.offer->id) == nullptr) {
    source.offers.push_back(sighting_of(entry, *state));
  }
}

// One for each of the search's retailers, in their order.
alerting::Reading read_result(const std::string& page, const search::SearchResult& result, const store::Watch& watch,
                              bool brokers_up) {
  const std::vector<std::string>& retailers = result.options.retailers();
  alerting::Reading sources;
  for (std::size_t index = 0; index < retailers.size(); ++index) {
    SourceReading& source = sources.emplace_back(reading_of_report(result.reports[index], brokers_up));
    source.retailer = retailers[index];
    const bool is_page = index == result.options.link_reader();
    source.source = is_page ? page : source.retailer;
    if (is_page && source.was_read() && result.reports[index].offer_count == 0) {
      source.outcome = Outcome::kFailed;
      source.detail = "the page shows no price";
    }
  }
  for (const auto* entries : {&result.ranking.offers, &result.ranking.others}) {
    for (const Entry* entry : *entries) {
      SourceReading& source = sources.at(
          static_cast<std::size_t>(std::ranges::lower_bound(retailers, entry->source->retailer) - retailers.begin()));
      if (!source.was_read() || !is_watched(*entry, watch.definition)) continue;
      if (result.ranking.currency == watch.currency) {
        add_entry(source, *entry, result.options.buyer());
      } else {
        source.outcome = Outcome::kDeferred;
        source.detail = "its prices could not yet be had in the watch's currency";
      }
    }
  }
  return sources;
}

// A retailer that several of a watch's searches ask has failed only if all of them did.
void merge_source(SourceReading& into, SourceReading other) {
  if (!into.was_read()) std::swap(into, other);
  if (into.was_read() && other.outcome != Outcome::kRead) into.outcome = Outcome::kPartial;
  for (alerting::Sighting& offer : other.offers) {
    if (into.find(offer.offer_id) == nullptr) into.offers.push_back(std::move(offer));
  }
}

}  // namespace

Result<std::vector<PlannedSearch>, store::BadField> plan_searches(const store::Watch& watch,
                                                                  const config::Config& settings,
                                                                  const search::SearchEngine& engine, Seconds max_age) {
  const std::vector<config::ApiKey>& keys = settings.frontend.api_keys;
  const auto key = std::ranges::find(keys, watch.owner, &config::ApiKey::name);
  if (!watch.owner.empty() && (key == keys.end() || !has(key->scopes, config::KeyScope::kWatch)))
    return store::BadField{"", "its API key has been removed, or has lost the scope \"watch\""};
  const auto directory = engine.retailer_directory(watch.owner.empty() ? nullptr : &*key);
  const store::Definition& definition = watch.definition;
  SearchPairs pairs = definition.search;
  if (watch.currency) set_parameter(pairs, "currency", watch.currency->code());
  set_parameter(pairs, "max_age_s", cat(max_age.count()));
  const auto read = [&](const SearchPairs& parameters) {
    search::Parameters given(parameters, search::SearchOptions::kParameterNames);
    return search::SearchOptions::read(given, settings.search, *directory, utc_now());
  };

  std::vector<PlannedSearch> searches;
  if (definition.has_query() || definition.urls.empty()) {
    auto options = read(pairs);
    if (!options) return store::BadField{"search." + options.error().name, "in `search`, " + options.error().detail};
    std::string page = options->query().url;
    searches.push_back({std::move(page), std::move(*options)});
  }
  for (const std::string& page : definition.urls) {
    SearchPairs for_page = parameters_for_page(pairs, page);
    auto options = read(for_page);
    // The query finds the other retailers' offers already.
    if (options && definition.has_query()) {
      set_parameter(for_page, "retailers", page_reader_of(*options));
      options = read(for_page);
    }
    if (!options) return store::BadField{"urls", cat("for ", quote(page), " in `urls`, ", options.error().detail)};
    searches.push_back({page, std::move(*options)});
  }
  return searches;
}

std::optional<Currency> Findings::currency(const store::Definition& definition) const {
  for (const auto& [page, result] : results_) {
    const auto settles = [&](const Entry* entry) {
      return is_watched(*entry, definition) && entry->reason != Reason::kNoExchangeRate;
    };
    if (std::ranges::any_of(result.ranking.offers, settles) || std::ranges::any_of(result.ranking.others, settles))
      return result.ranking.currency;
  }
  return std::nullopt;
}

alerting::Reading Findings::reading(const store::Watch& watch, bool brokers_up) const {
  alerting::Reading merged;
  bool lacks_page = false;
  for (const auto& [page, result] : results_) {
    alerting::Reading sources = read_result(page, result, watch, brokers_up);
    const auto of_page = std::ranges::find(sources, page, &SourceReading::source);
    // Without the page, the other retailers were not asked for anything.
    if (of_page != sources.end() && !of_page->was_read()) {
      lacks_page = lacks_page || sources.size() > 1;
      sources = alerting::Reading{*of_page};
    }
    for (SourceReading& source : sources) {
      const auto known = std::ranges::find(merged, source.source, &SourceReading::source);
      if (known == merged.end()) {
        merged.push_back(std::move(source));
      } else {
        merge_source(*known, std::move(source));
      }
    }
  }
  for (SourceReading& source : merged) {
    if (lacks_page && source.was_read() && source.source == source.retailer) source.outcome = Outcome::kPartial;
  }
  return merged;
}

std::optional<Findings::Located> Findings::locate(const alerting::Candidate& candidate) const {
  for (const auto& [page, result] : results_) {
    if (candidate.source != candidate.retailer && candidate.source != page) continue;
    for (const auto* entries : {&result.ranking.offers, &result.ranking.others}) {
      const auto found = std::ranges::find_if(*entries, [&](const Entry* entry) {
        return entry->offer->id == candidate.offer.offer_id && entry->source->retailer == candidate.retailer &&
               entry->total == candidate.offer.total;
      });
      if (found != entries->end()) return Located{**found, result.ranking};
    }
  }
  return std::nullopt;
}

}  // namespace pb::watching
