#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/config/node.h"
#include "common/domain/money/money.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/time.h"

namespace pb::config {

// What reading one part of the file needs to know.
struct Scope {
  // The folder of the file, for relative paths.
  std::string folder;
  // Whether this process runs the part. If not, no variable is resolved and no file is opened.
  bool runs = false;
  // The values that variables had, on which the digest of the settings depends.
  std::vector<std::string> resolved;
  // A file that does not exist is no error here, and is reported when it is read.
  bool files_may_be_missing = false;
};

// One setting, which may be absent. Readers give nothing for an absent or unresolved one, and throw for a bad one.
class Setting {
 public:
  Setting(const Node* node, std::string name, Scope& scope) : node_(node), name_(std::move(name)), scope_(&scope) {}

  bool present() const { return node_ != nullptr; }
  bool is(Node::Type type) const { return present() && node_->type == type; }
  const std::string& key() const { return node_->key; }
  const Node& node() const { return *node_; }
  bool runs() const { return scope_->runs; }

  std::optional<std::string> text() const;
  std::optional<bool> flag() const;
  std::optional<std::int64_t> integer(std::int64_t min, std::int64_t max) const;
  std::optional<std::size_t> count(std::int64_t min, std::int64_t max) const;
  std::optional<Millis> milliseconds(std::int64_t min = 1) const;
  std::optional<Seconds> seconds(std::int64_t min = 0) const;
  // Not negative.
  std::optional<Decimal> amount() const;
  std::optional<Currency> currency() const;
  std::optional<std::string> country() const;
  // Relative to the file. It must exist if this process runs the part.
  std::optional<std::string> path() const;
  std::optional<std::string> path_or_url() const;

  template <typename Enum, std::size_t N>
  std::optional<Enum> choice(const EnumNames<Enum, N>& names) const {
    const auto name = one_of(names.all);
    return name ? names.find(*name) : std::nullopt;
  }
  std::optional<std::string> one_of(std::span<const std::string_view> names) const;

  // The items of a list; a lone value counts as a list of one.
  std::vector<Setting> items() const;
  std::vector<std::string> texts() const;
  // The members of a table whose keys are the user's to choose.
  std::vector<Setting> members() const;

  // `complaint` follows the setting's name: "must be a number".
  [[noreturn]] void fail(std::string_view complaint) const;

 private:
  friend class Section;

  const Node* node_;
  std::string name_;
  Scope* scope_;
};

// A table with fixed keys. Ask for every key that it may have, then call finish().
class Section {
 public:
  explicit Section(Setting table);

  Setting operator[](std::string_view key);
  // Throws for a key that was never asked for, naming the nearest that was.
  void finish() const;
  void require(std::string_view key) const;
  const Setting& table() const { return table_; }

 private:
  Setting table_;
  std::vector<std::string_view> known_;
};

}  // namespace pb::config
