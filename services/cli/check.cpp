#include <csignal>
#include <iostream>

#include "common/domain/matching/matcher.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "services/cli/commands.h"
#include "services/cli/offer_table.h"
#include "services/cli/settings.h"
#include "services/cli/table.h"
#include "services/lib/search/offer_json.h"
#include "services/worker/dry_run.h"

namespace pb::cli {
namespace {

using worker::DryRun;
using worker::Notes;

constexpr std::size_t kOffersListed = 20;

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

// Each reason once, with its count and its first row.
// What the field that a reason names was read from; empty if it names none.
std::string_view column_of(std::string_view reason, const Notes& all) {
  for (const auto& [field, source] : all.mapping) {
    if (reason.starts_with(cat("the ", field, ' ')) || reason == "no " + field) return source;
  }
  return "";
}

std::string notes_text(const char* heading, const Notes::List& notes, const Notes& all) {
  if (notes.count == 0) return "";
  Table table({{heading, true}, {"First of them"}, {"Read from"}});
  for (const Notes::Group& group : notes.commonest(notes.groups.size()))
    table.add({cat(group.count), group.example, std::string(column_of(group.reason, all))});
  return '\n' + table.render();
}

std::string all_notes_text(const char* heading, const Notes::List& notes) {
  if (notes.count == 0) return "";
  Table table({{heading}, {"Title", false, kListedTitleWidth}, {"Reason"}});
  for (const Notes::Note& note : notes.kept) table.add({note.where, note.title, note.reason});
  return cat('\n', table.render(),
             notes.count > notes.kept.size() ? cat("and ", notes.count - notes.kept.size(), " more\n") : "");
}

std::string terms_text(const Terms& terms) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view before, const std::optional<Decimal>& amount, std::string_view after = "") {
    if (amount) parts.push_back(cat(before, amount->to_string(after.empty() ? 2 : 0), after));
  };
  if (terms.currency) parts.push_back(cat("in ", terms.currency->code()));
  if (!terms.discount_percent.is_zero()) add("", terms.discount_percent, "% discount");
  if (terms.prices_are_net && !terms.add_tax_percent) parts.emplace_back("prices without tax");
  add("", terms.add_tax_percent, "% tax added");
  add("", terms.included_tax_percent, "% tax included");
  for (const auto& [country, rate] : terms.shipping_by_country) add(cat("shipping to ", country, ' '), rate);
  add("shipping ", terms.shipping);
  if (!terms.shipping && terms.shipping_by_country.empty()) parts.emplace_back("no flat `shipping`");
  add("free shipping from ", terms.free_shipping_from);
  add("minimum order ", terms.min_order_value);
  if (!terms.ships_to.empty()) parts.push_back("ships to " + join(terms.ships_to, " "));
  return printable(cat("Terms: ", join(parts, ", "))) + '\n';
}

// Why a worker could not serve what was read; else empty. A search that finds nothing is no fault.
std::string why_unfit(const DryRun& run, const config::Retailer& retailer, const Query& query) {
  const Notes& notes = run.reading.notes;
  if (std::string why = notes.why_nothing(); !why.empty()) return why;
  return retailer.is_catalogue() && query.text().empty() && notes.offer_count == 0 ? "it has no offers" : "";
}

std::string unread_text(const Notes& notes) {
  if (notes.unread.empty()) return "";
  Table table({{"Not read, but may change the price"}, {"Setting that would read it"}});
  for (const worker::UnreadColumn& column : notes.unread) table.add({column.name, column.setting});
  return '\n' + table.render();
}

std::string dry_run_text(const DryRun& run, const Terms& terms, const matching::Lexicon& lexicon, bool all) {
  const Notes& notes = run.reading.notes;
  Table mapping({{"Field"}, {"Read from"}});
  for (const auto& [field, source] : notes.mapping) mapping.add({field, source});
  std::string summary =
      cat(run.offers.size(), run.offers.size() == 1 ? " offer, " : " offers, ", notes.rejected.count, " rejected");
  if (!notes.format.empty()) summary += cat("; read as ", notes.format);
  if (notes.cut_off) summary += "; the file ends in the middle of a row";
  if (run.reading.truncated) summary += "; the source has more";
  if (!run.reading.remark.empty()) summary += cat("; ", run.reading.remark);
  const auto offers = std::span(run.offers).first(all ? run.offers.size() : std::min(run.offers.size(), kOffersListed));
  const std::size_t more = run.offers.size() - offers.size();
  const auto list = [&](const char* heading, const Notes::List& some) {
    return all ? all_notes_text(heading, some) : notes_text(heading, some, notes);
  };
  return cat(printable(summary), '\n', terms_text(terms), notes.mapping.empty() ? "" : "\n", mapping.render(),
             unread_text(notes), list("Rejected", notes.rejected), list("Kept, with a warning", notes.warnings),
             offers.empty() ? "" : "\n", offers_text(offers, run.reading.observed_at, lexicon),
             more > 0 ? cat("and ", more, " more; --all lists them\n") : "");
}

}  // namespace

int run_check(const CheckFlags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  const config::Config settings = load_settings(
      {.config = flags.config}, {.workers = true, .retailers = {flags.retailer}, .even_if_disabled = true});
  log::configure("check", settings.log);
  const config::Retailer& retailer = settings.retailer(flags.retailer);
  if (retailer.is_external)
    throw UsageError(cat(retailer.name, " is served by a worker of your own, so there is nothing to check"));
  Query query = flags.query;
  query.gtin = parse_gtin(query.gtin).value_or("");
  if (query.gtin.empty() && !flags.query.gtin.empty())
    throw UsageError("--gtin must be a GTIN or ISBN with a valid check digit");
  if (!retailer.is_catalogue() && query.text().empty() && flags.sample.empty())
    throw UsageError(cat(retailer.name, " is searched live, so it needs --query"));

  const matching::Lexicon lexicon = load_lexicon(settings);
  DryRun run = worker::dry_run(settings, retailer, lexicon, query, flags.sample);
  if (!flags.json && !run.error) std::cout << dry_run_text(run, retailer.terms, lexicon, flags.all);
  if (const std::string why = why_unfit(run, retailer, query); !run.error && !why.empty()) run.error.emplace(why);
  if (flags.json) std::cout << dry_run_json(run, retailer.name, lexicon);
  if (run.error)
    throw std::runtime_error(
        cat(retailer.name, ": ",
            kStatusNames[run.error->status] == "error" ? "" : cat(kStatusNames[run.error->status], ": "),
            run.error->what()));
  return kDone;
}

}  // namespace pb::cli
