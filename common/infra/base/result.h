#pragma once

#include <tl/expected.hpp>

#include <string>
#include <utility>

namespace pb {

// An expected failure, worded for the person who has to mend it.
struct Error {
  std::string message;
};

// A value, or the reason why there is none. `Result<void>` is for work that gives no value, and `{}` is its success.
// Reading the absent side is a bug.
template <typename T, typename E = Error>
class [[nodiscard]] Result : public tl::expected<T, E> {
 public:
  using tl::expected<T, E>::expected;
  Result(E error) : tl::expected<T, E>(tl::unexpect, std::move(error)) {}
};

}  // namespace pb
