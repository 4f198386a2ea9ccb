#include "common/infra/json/json.h"
#include "proto/batch_codec.h"
#include "services/frontend/result_writer.h"
#include "services/lib/search/gather.h"
#include "tests/fuzz/fuzz.h"

// The input is taken for a header, for a batch, and for a body that goes all the way into an answer.
void pb::fuzz(std::string_view input) {
  const auto body = std::make_shared<const std::string>(input);
  if (const auto message = wire::decode(input, body)) {
    const wire::Frames frames = wire::encode(*message);
    require(static_cast<bool>(wire::decode(frames.header, frames.body)));
  }

  if (const auto batch = wire::split_batch(input)) {
    for (const wire::BatchedFrames& frames : *batch) require(frames.header.size() + frames.body.size() < input.size());
  }

  static const auto lexicon = matching::Lexicon::load();
  const auto rates = std::make_shared<Rates>();
  rates->set(kUsDollar, Decimal(110'345).shifted(5), std::nullopt);
  for (const char* q : {"lark q5", "Lark QT-900 wireless headphones 2 TB black LKQT900BK"}) {
    const search::Parameters::Pairs pairs = {
        {"q", q},          {"quantity", "999999999"}, {"currency", "USD"},
        {"country", "DE"}, {"sort", "measure_price"}, {"prices", q[0] == 'l' ? "net" : "gross"}};
    search::Parameters given(pairs, search::SearchOptions::kParameterNames);
    const search::RetailerDirectory directory(1, {{.name = "a"}, {.name = "b"}});
    search::Gather gather("id", *search::SearchOptions::read(given, {}, directory, {}), {}, *lexicon);
    for (std::size_t retailer = 0; retailer < 2; ++retailer) gather.record(retailer, {.body = body}, {});
    const search::SearchResult result = gather.result(rates);
    require(static_cast<bool>(json::parse(frontend::result_json(result, {}))));
    require(!frontend::result_csv(result, {}).empty());
  }
}
