#include "services/worker/feed/feed.h"

#include <sys/mman.h>
#include <unistd.h>

#include "common/infra/base/text.h"
#include "proto/reply_codec.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/reading/source_error.h"
#include "tests/fuzz/fuzz.h"

// Whatever a feed yields must be valid on the wire, or one bad row would cost a whole reply.
void pb::fuzz(std::string_view input) {
  static const int file = memfd_create("feed", 0);
  static const auto lexicon = matching::Lexicon::load();
  require(ftruncate(file, 0) == 0 && pwrite(file, input.data(), input.size(), 0) == std::ssize(input));
  worker::Catalogue catalogue(*lexicon);
  try {
    worker::read_feed(cat("/proc/self/fd/", file), {.terms = {.currency = kEuro}}, [&](const Offer& offer) {
      require(static_cast<bool>(wire::decode_offer(wire::encode_offer(offer))));
      catalogue.add(offer);
    });
  } catch (const worker::SourceError&) {
    return;
  }
  catalogue.seal();
  RetailerReply reply;
  catalogue.search({"tin mug 2"}, reply);
}
