#include "common/infra/json/json.h"
#include "proto/codec.h"
#include "services/frontend/result_writer.h"
#include "tests/fuzz/fuzz.h"

// The input is taken for a header, and for a body that goes all the way into an answer.
void pb::fuzz(std::string_view input) {
  const auto body = std::make_shared<const std::string>(input);
  if (const auto message = wire::decode(input, body)) {
    const wire::Frames frames = wire::encode(*message);
    require(static_cast<bool>(wire::decode(frames.header, frames.body)));
  }

  static const auto lexicon = matching::Lexicon::load();
  const auto rates = std::make_shared<Rates>();
  rates->set(kUsDollar, Decimal(110'345).shifted(5), std::nullopt);
  for (const char* q : {"lark q5", "Lark QT-900 wireless headphones 2 TB black LKQT900BK"}) {
    const ranking::BuyerOptions buyer{.quantity = 999'999'999, .currency = kUsDollar, .country = "DE"};
    search::Gather gather("id", {.query = {q}, .buyer = buyer, .retailers = {"a", "b"}}, {}, *lexicon, rates);
    for (std::size_t retailer = 0; retailer < 2; ++retailer) gather.record(retailer, {.body = body}, {});
    require(static_cast<bool>(json::parse(frontend::result_json(gather))));
    require(!frontend::result_csv(gather).empty());
  }
}
