#include "services/worker/feed/feed.h"

#include <algorithm>

#include "common/infra/base/encoding.h"
#include "common/infra/json/faults.h"
#include "services/worker/feed/formats.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kSampleBytes = 4 * kKiB;

// The first characters, in lower case and without spaces.
std::string opening_of(std::string_view text) {
  std::string opening = to_lower(text.substr(0, kKiB));
  std::erase_if(opening, is_space);
  return opening;
}

bool opens_json(std::string_view text) {
  return is_one_of(opening_of(text).substr(0, 2), {"{\"", "{}", "{/", "{'", "[{", "[]", "[[", "[/"});
}

// JSON that was copied out of a chat or a manual would otherwise be taken for a table without a header.
void refuse_wrapped_json(std::string_view text) {
  const auto preamble = json::describe_preamble(text);
  if (!preamble) return;
  for (std::size_t at = text.find_first_of("\r\n"); at != std::string::npos; at = text.find_first_of("\r\n", at + 1)) {
    if (opens_json(text.substr(at))) throw SourceError(*preamble);
  }
}

void read_content(Stream& bytes, OfferReader& offers) {
  const std::string& encoding = offers.retailer().encoding;
  const std::string_view start = bytes.peek(kSampleBytes);
  if (start.starts_with("%PDF")) throw SourceError("it is a PDF, which cannot be read");
  if (start.starts_with("PK\x03\x04"))
    throw SourceError("it is a zip or workbook that is packed again; unpack it once");
  const std::string sample = or_throw(decode_text(start, encoding, Invalid::kReplace));
  const std::string opening = opening_of(trim(sample));
  if (opening.starts_with("<!doctypehtml") || opening.starts_with("<html"))
    throw SourceError("it is a web page, not a feed");
  if (opening.starts_with('<')) return read_xml(bytes, offers);
  refuse_wrapped_json(sample);
  Stream text = decode_stream(bytes.reader(), encoding);
  if (opens_json(trim(sample))) {
    read_json(text, offers);
  } else {
    read_csv(text, offers);
  }
}

}  // namespace

Notes read_feed(const std::string& path, const config::Retailer& retailer, const OfferSink& sink) {
  const auto& settings = std::get<config::FeedSettings>(retailer.source);
  const std::string& shop = settings.shop_url;
  OfferReader offers(retailer, shop.empty() || shop.ends_with('/') ? shop : shop + '/', sink);
  try {
    const tables::Package package(path);
    if (const auto workbook = tables::open_workbook(package)) {
      read_workbook(*workbook, settings.sheet, offers);
    } else {
      Stream bytes(package.open_content());
      read_content(bytes, offers);
    }
  } catch (const ReadError& error) {
    throw SourceError(error.what());
  }
  return offers.finish();
}

}  // namespace pb::worker
