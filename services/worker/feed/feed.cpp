#include "services/worker/feed/feed.h"

#include <algorithm>

#include "services/worker/feed/formats.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kSampleBytes = 4 * kKiB;

std::string only_feed_in(std::vector<std::string> members) {
  if (has(members, "content.xml") && has(members, "mimetype"))
    throw SourceError("it is an OpenDocument file; save it as xlsx or CSV");
  std::erase_if(members, [](const std::string& path) {
    const std::string name = to_lower(path.substr(path.rfind('/') + 1));
    return name.starts_with('.') || name.starts_with("readme") || name.starts_with("licen") || name == "thumbs.db";
  });
  if (members.size() == 1) return members.front();
  members.resize(std::min<std::size_t>(members.size(), 10));
  throw SourceError(
      cat("a zip must hold one feed, and this one holds ", members.empty() ? "none" : join(members, ", ")));
}

// The first characters that tell a format, in any encoding.
std::string opening_of(std::string_view bytes) {
  std::string opening = to_lower(bytes);
  std::erase_if(opening, [](char c) { return c <= ' ' || !is_ascii(c); });
  return opening;
}

void read_content(Stream& bytes, OfferReader& offers) {
  const std::string_view sample = bytes.peek(kSampleBytes);
  if (sample.starts_with("\xD0\xCF\x11\xE0"))
    throw SourceError("it is an old or encrypted Excel file; save it as xlsx or CSV");
  if (sample.starts_with("%PDF")) throw SourceError("it is a PDF, which cannot be read");
  if (sample.starts_with("PK\x03\x04"))
    throw SourceError("it is a zip or workbook that is packed again; unpack it once");
  const std::string opening = opening_of(sample);
  if (opening.starts_with("<!doctypehtml") || opening.starts_with("<html"))
    throw SourceError("it is a web page, not a feed");
  if (opening.starts_with('<')) {
    // Nothing may stand before an XML declaration, yet exports often start with an empty line.
    bytes.skip(sample.find_first_not_of(" \t\r\n"));
    read_xml(bytes, offers);
    return;
  }
  Stream text = decode_stream(bytes.reader(), offers.retailer().encoding);
  if (is_one_of(opening.substr(0, 2), {"{\"", "{}", "[{", "[]", "[["})) {
    read_json(text, offers);
  } else {
    read_csv(text, offers);
  }
}

}  // namespace

Notes read_feed(const std::string& path, const config::Retailer& retailer, const OfferSink& sink) try {
  const auto& settings = std::get<config::FeedSettings>(retailer.source);
  const std::string& shop = settings.shop_url;
  OfferReader offers(retailer, shop.empty() || shop.ends_with('/') ? shop : shop + '/', sink);
  const Package package(path);
  if (has(package.members(), "xl/workbook.xml")) {
    read_xlsx(package, settings.sheet, offers);
  } else {
    Stream bytes(package.open(package.members().empty() ? "" : only_feed_in(package.members())));
    read_content(bytes, offers);
  }
  return offers.finish();
} catch (const ReadError& error) {
  throw SourceError(error.what());
}

}  // namespace pb::worker
