#include "common/infra/base/text.h"
#include "services/frontend/batch_request.h"
#include "services/lib/basket/basket_request.h"
#include "services/lib/store/definition.h"
#include "tests/fuzz/fuzz.h"

namespace pb {
namespace {

void read_as_query_string(std::string_view input, const search::RetailerDirectory& directory) {
  search::Parameters::Pairs pairs;
  for (const std::string_view pair : split_any(input, "&")) {
    const std::string_view name = pair.substr(0, pair.find('='));
    pairs.emplace_back(name, pair.substr(std::min(name.size() + 1, pair.size())));
  }
  pairs = search::Parameters::with_lists_joined(pairs);
  search::Parameters given(pairs, search::SearchOptions::kParameterNames);
  const auto options = search::SearchOptions::read(given, {}, directory, {});
  require(options ? options->deadline() > Millis(0) : !options.error().detail.empty());
}

// The store keeps a watch as it is written here, so that must be readable again.
void read_as_watch(std::string_view input) {
  const auto document = json::parse(input);
  if (!document) return;
  const auto definition = store::read_definition(document->root());
  if (!definition) return;
  json::Writer out;
  out.begin_object();
  store::write_definition(out, *definition);
  out.end_object();
  const auto stored = json::parse(out.take());
  require(stored && store::read_definition(stored->root()));
}

}  // namespace

// The input is taken for a search's query string, and for the body of a batch, a basket and a watch.
void fuzz(std::string_view input) {
  const search::RetailerDirectory directory(1, {{.name = "a"}, {.name = "b"}});
  read_as_query_string(input, directory);
  if (const auto batch = frontend::BatchRequest::read(input, {}, directory, {}))
    require(batch->searches.size() <= frontend::kSearchesPerCallMax);
  if (const auto basket = basket::BasketRequest::read(input, "application/json", {}, {}, directory, {}))
    require(!basket->searches.empty());
  read_as_watch(input);
}

}  // namespace pb
