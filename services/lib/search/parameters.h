#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/infra/base/enum_names.h"
#include "common/infra/base/text.h"

namespace pb::search {

struct BadParameter {
  std::string name;
  std::string detail;
};

// Reads named texts, such as those of a query string, and keeps the first fault. An empty value, as a form sends it,
// counts as absent. The pairs must outlive it.
class Parameters {
 public:
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  // Any name that is not `known` is a fault.
  Parameters(const Pairs& pairs, std::span<const std::string_view> known);

  // Whether the parameter is a list with commas between its items.
  static bool takes_a_list(std::string_view name) {
    return is_one_of(name, {"retailers", "exclude_caveats", "exclude", "brands"});
  }
  // Many clients send a list by repeating its name. This makes one pair of each such list.
  static Pairs with_lists_joined(const Pairs& pairs);

  std::string_view operator[](std::string_view name) const;
  bool mentions(std::string_view name) const;

  std::string words(std::string_view name, std::size_t bytes_max);
  // Separated by commas.
  std::vector<std::string> list_of_words(std::string_view name);
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t min, std::int64_t max);
  // In lower case; empty if absent.
  std::string one_of(std::string_view name, std::span<const std::string_view> options);

  template <typename Enum, std::size_t N>
  std::optional<Enum> choice(std::string_view name, const EnumNames<Enum, N>& names) {
    return names.find(one_of(name, names.all));
  }

  // `parse` gives nothing for a bad text.
  template <typename Parse>
  std::invoke_result_t<Parse, std::string_view> read(std::string_view name, const Parse& parse,
                                                     std::string_view complaint) {
    const std::string_view text = (*this)[name];
    if (text.empty() || fault_) return std::nullopt;
    auto value = parse(text);
    if (!value) fail(name, complaint);
    return value;
  }

  // `complaint` follows the parameter's name: "must be a number".
  void fail(std::string_view name, std::string_view complaint);
  const std::optional<BadParameter>& fault() const { return fault_; }

 private:
  const Pairs& pairs_;
  std::optional<BadParameter> fault_;
};

}  // namespace pb::search
