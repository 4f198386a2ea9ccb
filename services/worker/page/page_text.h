#pragma once

#include <string>
#include <string_view>

namespace pb::worker {

// The bytes of a page as UTF-8. As in a browser, its encoding is that of a byte-order mark, else of the Content-Type
// header, else of a <meta> element, else UTF-8. The retailer's `encoding`, if set, goes before the last three.
std::string decode_page(std::string_view bytes, std::string_view content_type, const std::string& encoding);

}  // namespace pb::worker
