#include <algorithm>

#include "services/frontend/result_writer.h"
#include "services/lib/search/offer_json.h"

namespace pb::frontend {
namespace {

constexpr std::size_t kBytesPerOffer = 700;

void write_report(json::Writer& out, std::string_view name, const search::Gather::Report& report) {
  out.begin_object().key("name").text(name).key("status").text(kStatusNames[report.status]);
  out.text_if_any("detail", report.detail);
  if (report.status != Status::kPending) out.key("elapsed_ms").number(to_millis(report.elapsed).count());
  if (report.retry_after) out.key("retry_after_s").number(std::chrono::ceil<Seconds>(*report.retry_after).count());
  if (report.status == Status::kOk) {
    out.key("offer_count").number(static_cast<std::int64_t>(report.offer_count));
    out.key("age_s").number(std::chrono::floor<Seconds>(report.age).count()).key("truncated").boolean(report.truncated);
    out.flag_if_set("stale", report.stale);
  }
  out.end_object();
}

}  // namespace

std::string result_json(const search::Gather& gather) {
  const ranking::Ranking ranking = gather.rank();
  const search::SearchRequest& request = gather.request();
  json::Writer out(kBytesPerOffer * (ranking.offers.size() + ranking.others.size() + 2) +
                   128 * request.retailers.size());
  const auto write_entry = [&](const ranking::Entry& entry) {
    search::write_entry(out, entry, ranking.currency, request.buyer.time);
  };
  out.begin_object().key("search_id").text(gather.id()).key("complete").boolean(gather.complete());
  out.key("deadline_ms").number(request.deadline.count()).key("currency").text(ranking.currency.code());
  out.key("quantity").number(request.buyer.quantity).key("best");
  if (ranking.offers.empty()) {
    out.null();
  } else {
    write_entry(ranking.offers.front());
  }
  out.key("offers").begin_array();
  std::ranges::for_each(ranking.offers, write_entry);
  out.end_array().key("others").begin_array();
  std::ranges::for_each(ranking.others, write_entry);
  out.end_array().key("offer_count").number(static_cast<std::int64_t>(ranking.offer_count));
  out.key("other_count").number(static_cast<std::int64_t>(ranking.other_count)).key("retailers").begin_array();
  for (std::size_t i = 0; i < request.retailers.size(); ++i)
    write_report(out, request.retailers[i], gather.reports()[i]);
  out.end_array().key("elapsed_ms").number(to_millis(Clock::now() - gather.arrival()).count());
  return out.end_object().take();
}

std::string retailers_json(const search::RetailerDirectory& retailer_directory) {
  json::Writer out;
  out.begin_object().key("retailers").begin_array();
  for (const auto& [name, retailer] : retailer_directory.retailers()) {
    const wire::DirectoryEntry& entry = retailer.entry;
    out.begin_object().key("name").text(name).key("workers").number(entry.workers).key("queued").number(entry.queued);
    out.key("state").text(wire::kRetailerStateNames[entry.state]).text_if_any("last_error", entry.last_error);
    if (entry.currency) out.key("currency").text(entry.currency->code());
    out.end_object();
  }
  return out.end_array().end_object().take();
}

}  // namespace pb::frontend
