#pragma once

#include <span>
#include <vector>

#include "services/lib/search/parameters.h"

namespace pb::frontend {

// The part of each of a result's lists that is written.
struct Page {
  static constexpr std::size_t kUsualLimit = 20;

  static Page read(search::Parameters& given, std::size_t usual_limit = kUsualLimit);

  template <typename T>
  std::span<const T> of(const std::vector<T>& all) const {
    const std::size_t start = std::min(offset, all.size());
    return std::span(all).subspan(start, std::min(limit, all.size() - start));
  }

  std::size_t offset = 0;
  std::size_t limit = kUsualLimit;
};

// The parameters of a search and its page.
std::span<const std::string_view> parameter_names(bool with_format);

}  // namespace pb::frontend
