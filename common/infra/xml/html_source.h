#pragma once

#include <string>
#include <string_view>

namespace pb::xml {

// Rewrites the source of a page so that libxml2, which knows only HTML 4, reads it as a browser would and in linear
// time. HTML5's character references are resolved, and a tag's attributes beyond kTagAttributesMax are dropped.
std::string adapt_to_libxml(std::string_view html);

}  // namespace pb::xml
