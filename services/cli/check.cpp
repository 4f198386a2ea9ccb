#include <csignal>
#include <iostream>

#include "common/domain/matching/matcher.h"
#include "common/domain/measure/contents.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "services/cli/commands.h"
#include "services/cli/settings.h"
#include "services/cli/table.h"
#include "services/lib/search/offer_json.h"
#include "services/worker/dry_run.h"

namespace pb::cli {
namespace {

using worker::DryRun;
using worker::Notes;

constexpr std::size_t kListedTitleWidth = 60;

void write_notes(json::Writer& out, std::string_view key, const Notes::List& notes) {
  out.key(key).begin_array();
  for (const Notes::Note& note : notes.kept)
    out.begin_object().key("where").text(note.where).key("reason").text(note.reason).end_object();
  out.end_array();
}

std::string dry_run_json(const DryRun& run, const std::string& retailer, const matching::Lexicon& lexicon) {
  const Notes& notes = run.reading.notes;
  json::Writer out;
  out.begin_object().key("status").text(kStatusNames[run.error ? run.error->status : Status::kOk]);
  out.text_if_any("error", run.error ? run.error->what() : "").text_if_any("detail", run.reading.remark);
  out.key("offers").begin_array();
  for (const Offer& offer : run.offers) {
    search::write_listing(out, retailer, offer, {lexicon, offer.title, offer.brand, offer.mpn},
                          run.reading.observed_at);
  }
  write_notes(out.end_array(), "rejected", notes.rejected);
  write_notes(out.key("rejected_count").number(static_cast<std::int64_t>(notes.rejected.count)), "warnings",
              notes.warnings);
  out.key("truncated")
      .boolean(run.reading.truncated || notes.cut_off)
      .text_if_any("format", notes.format)
      .key("mapping")
      .begin_object();
  for (const auto& [field, source] : notes.mapping) out.key(field).text(source);
  out.end_object().key("unread_columns").begin_array();
  for (const worker::UnreadColumn& column : notes.unread)
    out.begin_object().key("column").text(column.name).key("setting").text(column.setting).end_object();
  return out.end_array().end_object().take() + '\n';
}

std::string remarks_on(const Offer& offer, const matching::Title& title) {
  std::vector<std::string> parts;
  const Condition condition = matching::condition_of(offer, title);
  const std::int64_t pack = offer.pack_size.value_or(title.pack.value_or(1));
  if (offer.from_price) parts.emplace_back("from");
  if (offer.sale && offer.price)
    parts.push_back(cat("sale ", Money{offer.sale->price, offer.currency}.amount_text(), " for ",
                        Money{*offer.price, offer.currency}.amount_text()));
  if (condition != Condition::kNew) parts.push_back(cat("condition ", kConditionNames[condition]));
  if (offer.price_guessed) parts.emplace_back("price guessed; set `locale`");
  if (offer.tax_included) parts.emplace_back(*offer.tax_included ? "with tax" : "without tax");
  if (offer.tax_percent) parts.push_back(cat("tax ", offer.tax_percent->to_string(), '%'));
  if (offer.collection_only) parts.emplace_back("collection only");
  if (pack != 1) parts.push_back(cat("pack of ", pack));
  if (offer.min_order != 1) parts.push_back(cat("at least ", offer.min_order));
  if (offer.order_multiple != 1) parts.push_back(cat("in steps of ", offer.order_multiple));
  for (const PriceBreak& step : offer.breaks)
    parts.push_back(cat(step.from_quantity, "+ at ", Money{step.price, offer.currency}.amount_text()));
  if (!offer.seller.empty()) parts.push_back("by " + offer.seller);
  return join(parts, ", ");
}

std::string shipping_of(const Offer& offer) {
  std::vector<std::string> rates;
  rates.reserve(offer.shipping.size());
  for (const ShippingRate& rate : offer.shipping)
    rates.emplace_back(trim(cat(rate.country, ' ', rate.cost ? rate.cost->amount_text() : "?")));
  return join(rates, ", ");
}

std::string measure_text(const Offer& offer) {
  const auto measure = measure_of(offer);
  return measure ? cat(measure->amount.to_string(), ' ', kMeasureUnitNames[measure->unit]) : "";
}

std::string offers_text(const DryRun& run, const matching::Lexicon& lexicon) {
  Table table({{"Id", false, 24},
               {"Title", false, kListedTitleWidth},
               {"Price", true},
               {"Measure", true},
               {"Shipping", false, 24},
               {"Availability"},
               {"Stock", true},
               {"GTIN"},
               {"Notes"}});
  for (const Offer& offer : run.offers) {
    table.add(
        {offer.id, offer.title,
         offer.price ? Money{offer.price_at(offer.min_order, run.reading.observed_at), offer.currency}.to_string() : "",
         measure_text(offer), shipping_of(offer), std::string(kAvailabilityNames[offer.availability]),
         offer.stock ? cat(*offer.stock) : "", offer.gtin,
         remarks_on(offer, {lexicon, offer.title, offer.brand, offer.mpn})});
  }
  return table.render();
}

std::string notes_text(const char* heading, const Notes::List& notes) {
  if (notes.count == 0) return "";
  Table table({{heading}, {"Reason"}});
  for (const Notes::Note& note : notes.kept) table.add({note.where, note.reason});
  return cat('\n', table.render(),
             notes.count > notes.kept.size() ? cat("and ", notes.count - notes.kept.size(), " more\n") : "");
}

std::string unread_text(const Notes& notes) {
  if (notes.unread.empty()) return "";
  Table table({{"Not read, but may change the price"}, {"Setting that would read it"}});
  for (const worker::UnreadColumn& column : notes.unread) table.add({column.name, column.setting});
  return '\n' + table.render();
}

std::string dry_run_text(const DryRun& run, const matching::Lexicon& lexicon) {
  const Notes& notes = run.reading.notes;
  Table mapping({{"Field"}, {"Read from"}});
  for (const auto& [field, source] : notes.mapping) mapping.add({field, source});
  std::string summary =
      cat(run.offers.size(), run.offers.size() == 1 ? " offer, " : " offers, ", notes.rejected.count, " rejected");
  if (!notes.format.empty()) summary += cat("; read as ", notes.format);
  if (notes.cut_off) summary += "; the file ends in the middle of a row";
  if (run.reading.truncated) summary += "; the source has more";
  if (!run.reading.remark.empty()) summary += cat("; ", run.reading.remark);
  return cat(offers_text(run, lexicon), notes_text("Rejected", notes.rejected),
             notes_text("Kept, with a warning", notes.warnings), notes.mapping.empty() ? "" : "\n", mapping.render(),
             unread_text(notes), '\n', printable(summary), '\n');
}

}  // namespace

int run_check(const CheckFlags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  const config::Config settings =
      load_settings({.config = flags.config}, {.workers = true, .retailers = {flags.retailer}});
  log::configure("check", settings.log);
  const config::Retailer& retailer = settings.retailer(flags.retailer);
  Query query = flags.query;
  query.gtin = parse_gtin(query.gtin).value_or("");
  if (query.gtin.empty() && !flags.query.gtin.empty())
    throw UsageError("--gtin must be a GTIN or ISBN with a valid check digit");
  if (!retailer.is_catalogue() && query.text().empty() && flags.sample.empty())
    throw UsageError(cat(retailer.name, " is searched live, so it needs --query"));

  const matching::Lexicon lexicon = load_lexicon(settings);
  const DryRun run = worker::dry_run(settings, retailer, lexicon, query, flags.sample);
  if (flags.json || !run.error)
    std::cout << (flags.json ? dry_run_json(run, retailer.name, lexicon) : dry_run_text(run, lexicon));
  if (run.error)
    throw std::runtime_error(
        cat(retailer.name, ": ",
            kStatusNames[run.error->status] == "error" ? "" : cat(kStatusNames[run.error->status], ": "),
            run.error->what()));
  return kDone;
}

}  // namespace pb::cli
