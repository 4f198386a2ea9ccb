#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "services/cli/add/draft.h"
#include "services/cli/add/sample.h"
#include "services/cli/add/site_page.h"
#include "services/worker/dry_run.h"

namespace pb::adding {

enum class Certainty : std::uint8_t { kKnown, kGuessed, kUnknown };

// Settings, and what a worker's source reads with them from one reply of the shop.
struct Trial {
  // "a WooCommerce shop"
  std::string description;
  Draft draft;
  Sample sample;
  // What the reply is the results of.
  std::string query;
  // Set if the sample is instead the page behind one of the results.
  std::string product_url;
  worker::DryRun run;
  // Where that is not known, the draft's currency is at most a suggestion.
  Certainty certainty = Certainty::kKnown;
  std::optional<Currency> currency;
  // What the user should know.
  std::vector<std::string> remarks;

  // The reply has products, although their currency or decimal mark may still be open.
  bool has_products() const { return run.reading.notes.offer_count > 0 || wants("currency") || wants("locale"); }
  // Whether the source asks for this setting, to read the reply or a row of it.
  bool wants(std::string_view setting) const;
  // Of its offers and its rejected rows.
  std::vector<std::string> titles() const;
  std::string why_nothing() const;
};

// Runs trials. They make no request, so they can be repeated at will.
class Tester {
 public:
  // `given` are the user's settings, which go before any other. `folder` is that of the configuration.
  Tester(const matching::Lexicon& lexicon, Draft given, std::string folder)
      : lexicon_(lexicon), given_(std::move(given)), folder_(std::move(folder)) {}

  // With only those of the user's settings that say how a site is reached, which suit every kind.
  config::Retailer load_access(Draft draft) const;
  std::optional<Currency> given_currency() const;
  // These throw ConfigError if the user's settings do not fit the draft's kind.
  config::Retailer load(Draft draft) const { return draft.take(given_).load(folder_); }
  void run(Trial& trial) const;
  // Runs it as often as it takes to work out its currency, and sets that.
  void run_for_currency(Trial& trial, const CurrencyClues& clues) const;

 private:
  Trial with_currency(Trial trial, Currency currency, Certainty certainty) const;
  void settle_shared_sign(Trial& trial, const CurrencyClues& clues) const;

  const matching::Lexicon& lexicon_;
  const Draft given_;
  const std::string folder_;
};

// Those of the offers, the commonest first.
std::vector<Currency> currencies_of(const std::vector<Offer>& offers);

}  // namespace pb::adding
