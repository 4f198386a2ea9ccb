#include <algorithm>

#include "common/domain/ranking/products.h"
#include "services/frontend/result_writer.h"
#include "services/lib/search/offer_json.h"

namespace pb::frontend {
namespace {

using ranking::Ranking;

constexpr std::size_t kBytesPerOffer = 1100;
constexpr std::size_t kFacetValuesMax = 100;

void write_count(json::Writer& out, std::string_view key, std::size_t count) {
  out.key(key).number(static_cast<std::int64_t>(count));
}

void write_text_or_null(json::Writer& out, std::string_view key, std::string_view text) {
  text.empty() ? out.key(key).null() : out.key(key).text(text);
}

void write_report(json::Writer& out, std::string_view name, const search::RetailerReport& report) {
  out.begin_object().key("name").text(name).key("status").text(kStatusNames[report.status]);
  out.text_if_any("detail", report.detail);
  if (report.status != Status::kPending) out.key("elapsed_ms").number(to_millis(report.elapsed).count());
  if (report.retry_after) out.key("retry_after_s").number(std::chrono::ceil<Seconds>(*report.retry_after).count());
  if (report.status == Status::kOk) {
    write_count(out, "offer_count", report.offer_count);
    out.key("age_s").number(std::chrono::floor<Seconds>(report.age).count()).key("truncated").boolean(report.truncated);
    out.flag_if_set("stale", report.stale).flag_if_set("partial", report.partial);
  }
  out.end_object();
}

// What the offers were costed and sorted for.
void write_basis(json::Writer& out, const search::SearchOptions& options, const Ranking& ranking) {
  const ranking::BuyerOptions& buyer = options.buyer();
  out.key("currency").text(ranking.currency.code()).key("quantity").number(buyer.quantity);
  write_text_or_null(out, "country", ranking.basis.country);
  out.key("country_guessed")
      .boolean(ranking.basis.country_guessed)
      .key("prices")
      .text(buyer.net_prices ? "net" : "gross");
  out.key("condition").text(buyer.condition ? kConditionNames[*buyer.condition] : "any");
  out.key("sort").text(kSortNames[options.query().filter.sort]);
  write_text_or_null(out, "measure", ranking.measure ? kMeasureUnitNames[*ranking.measure] : "");
}

void write_product(json::Writer& out, const ranking::Product& product, Currency currency) {
  const Offer& described = *product.described_by->offer;
  out.begin_object().key("product").text(cat('p', product.first->product)).key("title").text(described.title);
  write_text_or_null(out, "brand", described.brand);
  write_text_or_null(out, "image", product.image);
  search::write_measure(out, product.described_by->measure);
  write_count(out, "offer_count", product.offer_count);
  search::write_money(out, "lowest", product.lowest->total, currency);
  search::write_money(out, "measure_price", measure_price(*product.first, currency), currency);
  out.key("search").begin_object();
  for (const auto& [name, value] : handle_of(product)) out.key(name).text(value);
  out.end_object().end_object();
}

void write_facet(json::Writer& out, std::string_view key, const Ranking& ranking, std::string Offer::* field) {
  const auto counts = count_by(ranking, field);
  out.key(key).begin_object();
  for (const auto& [value, count] : Page{.limit = kFacetValuesMax}.of(counts)) {
    std::string escaped;
    json::append_escaped(escaped, value);
    write_count(out, escaped, count);
  }
  out.end_object();
}

void write_reasons(json::Writer& out, const Ranking& ranking) {
  std::array<std::size_t, ranking::kReasonNames.all.size()> counts{};
  for (const ranking::Entry* entry : ranking.others) ++counts.at(static_cast<std::size_t>(entry->reason.value()));
  out.key("reasons").begin_object();
  for (std::size_t reason = 0; reason < counts.size(); ++reason) {
    if (counts.at(reason) > 0) write_count(out, ranking::kReasonNames.all.at(reason), counts.at(reason));
  }
  out.end_object();
}

void write_lists(json::Writer& out, const Ranking& ranking, const Page& page) {
  out.key("best");
  if (ranking.offers.empty()) {
    out.null();
  } else {
    search::write_entry(out, *ranking.offers.front(), ranking);
  }
  for (const auto& [key, entries] : {std::pair("offers", &ranking.offers), {"others", &ranking.others}}) {
    out.key(key).begin_array();
    for (const ranking::Entry* entry : page.of(*entries)) search::write_entry(out, *entry, ranking);
    out.end_array();
  }
  const std::vector<ranking::Product> products = products_of(ranking);
  out.key("products").begin_array();
  for (const ranking::Product& product : page.of(products)) write_product(out, product, ranking.currency);
  write_count(out.end_array(), "offset", page.offset);
  write_count(out, "offer_count", ranking.offers.size());
  write_count(out, "other_count", ranking.others.size());
  write_count(out, "product_count", products.size());
  out.key("one_product").boolean(products.size() <= 1);
}

}  // namespace

std::string result_json(const search::SearchResult& result, const Page& page) {
  const Ranking& ranking = result.ranking;
  json::Writer out(kBytesPerOffer * (page.of(ranking.offers).size() + page.of(ranking.others).size() + 2) +
                   128 * result.reports.size());
  out.begin_object().key("search_id").text(result.id).key("complete").boolean(result.complete());
  out.text_if_any("detail", result.detail()).key("deadline_ms").number(result.options.deadline().count());
  write_basis(out, result.options, ranking);
  write_lists(out, ranking, page);
  write_facet(out, "categories", ranking, &Offer::category);
  write_facet(out, "brands", ranking, &Offer::brand);
  write_reasons(out, ranking);
  out.key("retailers").begin_array();
  for (std::size_t i = 0; i < result.reports.size(); ++i)
    write_report(out, result.options.retailers()[i], result.reports[i]);
  out.end_array().key("elapsed_ms").number(to_millis(Clock::now() - result.arrival).count());
  return out.end_object().take();
}

}  // namespace pb::frontend
