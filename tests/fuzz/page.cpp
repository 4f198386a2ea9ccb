#include "services/worker/page/page.h"

#include "common/infra/base/unicode.h"
#include "proto/reply_codec.h"
#include "services/worker/reading/offer_reader.h"
#include "services/worker/reading/source_error.h"
#include "tests/fuzz/fuzz.h"

// The input is taken for a page of results, and for a product's own page.
void pb::fuzz(std::string_view input) {
  if (!is_valid_utf8(input)) return;
  const config::Retailer retailer{.source = config::HtmlSettings{}, .terms = {.currency = kEuro}};
  const std::string url = "https://shop.example/";
  worker::OfferReader offers(retailer, url, [](const Offer& offer) {
    require(static_cast<bool>(wire::decode_offer(wire::encode_offer(offer))));
  });
  try {
    for (const worker::PageRequest& request : {worker::PageRequest{retailer, url, "jam"}, {retailer, url, "", true}}) {
      for (const worker::Record& record : worker::read_page(input, request).records) offers.add(record);
    }
  } catch (const worker::SourceError&) {
    return;
  }
  offers.finish();
}
