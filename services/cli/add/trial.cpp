#include "services/cli/add/trial.h"

#include <algorithm>

#include "common/infra/base/text.h"

namespace pb::adding {
namespace {

// Enough to know a list's currencies, however long it is.
constexpr std::size_t kTrialOffersMax = 20'000;

bool is_rejected_for(const Trial& trial, std::string_view reason) {
  return (trial.run.error && contains(trial.run.error->what(), reason)) ||
         std::ranges::any_of(trial.run.reading.notes.rejected.groups,
                             [&](const worker::Notes::Group& group) { return contains(group.example, reason); });
}

bool is_priced_in(const Trial& trial, Currency currency) {
  const std::vector<Currency> currencies = currencies_of(trial.run.offers);
  return !currencies.empty() && currencies.front() == currency;
}

}  // namespace

bool Trial::wants(std::string_view setting) const { return is_rejected_for(*this, cat("set `", setting, '`')); }

std::vector<std::string> Trial::titles() const {
  std::vector<std::string> titles;
  titles.reserve(run.offers.size());
  for (const Offer& offer : run.offers) titles.push_back(offer.title);
  for (const worker::Notes::Note& note : run.reading.notes.rejected.kept) titles.push_back(note.title);
  return titles;
}

std::string Trial::why_nothing() const {
  if (run.error) return run.error->what();
  const std::string why = run.reading.notes.why_nothing();
  return why.empty() ? "it shows no offer" : why;
}

std::vector<Currency> currencies_of(const std::vector<Offer>& offers) {
  std::vector<std::pair<Currency, std::size_t>> counts;
  for (const Offer& offer : offers) {
    if (!offer.price) continue;
    const auto known = std::ranges::find(counts, offer.currency, [](const auto& count) { return count.first; });
    ++(known == counts.end() ? counts.emplace_back(offer.currency, 0) : *known).second;
  }
  std::ranges::stable_sort(counts, std::greater(), [](const auto& count) { return count.second; });
  std::vector<Currency> currencies;
  currencies.reserve(counts.size());
  for (const auto& count : counts) currencies.push_back(count.first);
  return currencies;
}

config::Retailer Tester::load_access(Draft draft) const {
  return draft.take(given_.only({"proxy", "headers", "timeout_ms", "allow_plain_text", "encoding"})).load(folder_);
}

std::optional<Currency> Tester::given_currency() const {
  return given_.only({"currency"}).set("kind", "links").load(folder_).terms.currency;
}

void Tester::run(Trial& trial) const {
  config::Config settings;
  config::Retailer& retailer = settings.retailers.emplace_back(trial.draft.take(given_).load(folder_));
  settings.running = {retailer.name};
  // The sample is the page as its scripts have built it.
  if (auto* html = std::get_if<config::HtmlSettings>(&retailer.source)) {
    html->render = false;
    if (!trial.product_url.empty()) html->pages = {{.url = trial.product_url}};
  }
  const Query query{.q = retailer.is_catalogue() ? "" : trial.query};
  trial.currency = retailer.terms.currency;
  trial.run = worker::dry_run(settings, retailer, lexicon_, query, trial.sample.path(), kTrialOffersMax);
}

Trial Tester::with_currency(Trial trial, Currency currency, Certainty certainty) const {
  trial.draft.set("currency", currency.code());
  trial.certainty = certainty;
  run(trial);
  return trial;
}

void Tester::run_for_currency(Trial& trial, const CurrencyClues& clues) const {
  run(trial);
  if (trial.currency) return;
  const worker::Notes& notes = trial.run.reading.notes;
  const bool most_lack_one = trial.wants("currency") && notes.rejected.count >= notes.offer_count;
  if (!most_lack_one && !currencies_of(trial.run.offers).empty()) return settle_shared_sign(trial, clues);
  if (trial.run.error && !most_lack_one) return;
  if (clues.stated) {
    trial = with_currency(trial, *clues.stated, Certainty::kKnown);
  } else if (clues.likely) {
    // A country can settle "kr", but is too little for a bare number.
    const bool are_bare = is_rejected_for(trial, "names no currency");
    trial = with_currency(trial, *clues.likely, are_bare ? Certainty::kUnknown : Certainty::kGuessed);
  }
  if (!trial.currency || trial.run.offers.empty()) trial.certainty = Certainty::kUnknown;
  if (trial.has_products() || trial.run.error || trial.draft.has("source") || trial.draft.has("preset")) return;
  for (const Currency currency : kCurrenciesOfSharedSigns) {
    Trial other = with_currency(trial, currency, Certainty::kUnknown);
    if (!is_priced_in(other, currency)) continue;
    trial = std::move(other);
    trial.currency.reset();
    return;
  }
}

// The prices name a currency, but "$" is read as USD only for want of a better idea.
void Tester::settle_shared_sign(Trial& trial, const CurrencyClues& clues) const {
  const Currency read = currencies_of(trial.run.offers).front();
  const std::optional<Currency> expected = clues.stated ? clues.stated : clues.likely;
  if (expected && *expected != read) {
    Trial other = with_currency(trial, *expected, clues.stated ? Certainty::kKnown : Certainty::kGuessed);
    if (is_priced_in(other, *expected)) {
      trial = std::move(other);
      return;
    }
  }
  constexpr Currency kOtherDollar("CAD");
  const bool is_guess = read == kUsDollar && clues.stated != kUsDollar &&
                        is_priced_in(with_currency(trial, kOtherDollar, Certainty::kGuessed), kOtherDollar);
  trial.certainty = is_guess ? Certainty::kGuessed : Certainty::kKnown;
  trial.draft.set("currency", read.code());
  trial.currency = read;
  if (trial.run.reading.notes.rejected.count > 0) run(trial);
}

}  // namespace pb::adding
