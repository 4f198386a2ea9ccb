#include "services/cli/add/config_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"
#include "services/cli/add/address.h"
#include "services/worker/presets.h"

namespace pb::adding {
namespace {

namespace fs = std::filesystem;

constexpr int kSymlinksMax = 40;
constexpr std::string_view kRatesLine = R"(rates = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml")";
constexpr std::string_view kNewFileHeading =
    "# Price Buster. Paths are relative to this file, and ${NAME} in a string reads the environment.\n";

// The file that a symlink leads to, even if it is not there yet.
fs::path behind_symlinks(fs::path path) {
  std::error_code error;
  for (int step = 0; step < kSymlinksMax && fs::is_symlink(path, error); ++step)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

bool states_rates(const config::Node& root) {
  const config::Node* search = root.find("search");
  return search != nullptr && search->find("rates") != nullptr;
}

// Puts `rates` into the table `search`, in whichever of TOML's ways that is written.
std::string with_rates(const std::string& text, const std::string& newline) {
  const config::Node root = config::parse_toml(text, "");
  if (states_rates(root)) return text;
  std::vector<std::pair<std::size_t, std::string>> insertions;
  if (const config::Node* search = root.find("search")) {
    std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (auto line = parse_integer(search->where.substr(1)).value_or(1); line > 1; --line)
      start = text.find('\n', start) + 1;
    const std::size_t brace = std::min(text.find('{', start), text.size() - 1);
    insertions = {{text.find('\n', start) + 1, cat(kRatesLine, newline)},
                  {start, cat("search.", kRatesLine, newline)},
                  {brace + 1, cat(' ', kRatesLine, search->children.empty() ? ' ' : ',')}};
  }
  for (const auto& [at, insertion] : insertions) {
    std::string changed = std::string(text).insert(at, insertion);
    try {
      if (states_rates(config::parse_toml(changed, ""))) return changed;
    } catch (const config::ConfigError&) {
      continue;
    }
  }
  return cat(text, newline, "[search]", newline, kRatesLine, newline);
}

std::string with_addition(std::string text, const ConfigFile::Addition& addition) {
  const std::string newline = contains(text, "\r\n") ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += newline;
  if (addition.needs_rates) text = with_rates(text, newline);
  if (!text.empty() && !text.ends_with(newline + newline)) text += newline;
  return text + replace_all(addition.table, "\n", newline);
}

// A file beside the one that it will replace. It is removed unless it has been renamed.
class Replacement {
 public:
  explicit Replacement(const fs::path& target)
      : target_(target), path_(target.parent_path() / cat('.', target.filename().string(), '.', getpid())) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { unlink(path_.c_str()); }

  bool write(std::string_view text, bool is_private) const {
    struct stat old{};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    if (replaces && access(target_.c_str(), W_OK) != 0) return false;
    const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces || is_private ? 0600 : 0666);
    if (file < 0) return false;
    // Only root can keep another user as the owner, but a service must not lose the group through which it reads.
    const bool has_rights =
        !replaces ||
        ((fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, static_cast<uid_t>(-1), old.st_gid) == 0) &&
         fchmod(file, old.st_mode & ALLPERMS) == 0);
    const bool is_written =
        has_rights && ::write(file, text.data(), text.size()) == std::ssize(text) && fsync(file) == 0;
    return close(file) == 0 && is_written;
  }

  bool commit() const { return std::rename(path_.c_str(), target_.c_str()) == 0; }

 private:
  const std::string target_;
  const std::string path_;
};

// Equal for two settings that read one source.
std::vector<std::string> sources_of(const config::Retailer& retailer) {
  if (const auto* feed = std::get_if<config::FeedSettings>(&retailer.source)) {
    if (feed->source.empty()) return {};
    std::error_code error;
    return {cat(
        http::is_web_url(feed->source) ? comparable(feed->source) : fs::weakly_canonical(feed->source, error).string(),
        '\n', feed->sheet)};
  }
  std::vector<std::string> sources;
  if (const auto* html = std::get_if<config::HtmlSettings>(&retailer.source)) {
    for (const config::ProductPage& page : html->pages) sources.push_back(comparable(page.url));
  }
  const config::RequestTemplate* request = retailer.request();
  if (request == nullptr || !http::is_web_url(request->url)) return sources;
  // Two ways into one search often differ in their further fields.
  const bool is_search = request->mentions("{query}");
  sources.push_back(comparable(request->url.substr(0, is_search ? request->url.find('?') : std::string::npos)));
  return sources;
}

}  // namespace

ConfigFile::ConfigFile(std::string path) : path_(std::move(path)), exists_(fs::exists(path_)) {
  if (!exists_) return;
  const config::Source source = config::read_source(path_);
  disabled_ = config::load(source, {}, preset_files()).disabled;
  settings_ = config::load(source, {.retailers = disabled_, .even_if_disabled = true}, preset_files());
  root_ = config::parse_toml(source.text, path_);
}

bool ConfigFile::is_readable_by_all() const {
  return exists_ && (fs::status(path_).permissions() & fs::perms::others_read) != fs::perms::none;
}

std::string ConfigFile::folder() const { return fs::absolute(path_).parent_path(); }

bool ConfigFile::has_retailer(std::string_view name) const {
  const config::Node* retailers = root_.find("retailers");
  return retailers != nullptr && retailers->find(name) != nullptr;
}

bool ConfigFile::is_disabled(std::string_view name) const { return has(disabled_, name); }

std::string ConfigFile::free_name(const std::string& wanted) const {
  std::string name = wanted;
  for (int number = 2; has_retailer(name); ++number) name = cat(wanted, '-', number);
  return name;
}

std::string ConfigFile::retailer_like(const config::Retailer& retailer) const {
  const std::vector<std::string> sources = sources_of(retailer);
  for (const config::Retailer& other : settings_.retailers) {
    if (std::ranges::any_of(sources_of(other), [&](const std::string& source) { return has(sources, source); }))
      return other.name;
  }
  return {};
}

bool ConfigFile::lacks_rates_for(std::span<const Currency> currencies) const {
  if (states_rates(root_)) return false;
  std::vector<Currency> all(currencies.begin(), currencies.end());
  if (settings_.search.currency) all.push_back(*settings_.search.currency);
  for (const config::Retailer& retailer : settings_.retailers) {
    // Its offers may be in any currency, and rates are only fetched once two meet.
    if (!retailer.terms.currency) return true;
    all.push_back(*retailer.terms.currency);
  }
  const auto has_rate = [&](Currency currency) {
    return currency == kEuro ||
           std::ranges::any_of(settings_.search.extra_rates, [&](const auto& rate) { return rate.first == currency; });
  };
  return std::ranges::adjacent_find(all, std::not_equal_to()) != all.end() && !std::ranges::all_of(all, has_rate);
}

Result<void> ConfigFile::append(const Addition& addition) const {
  const auto failure = [&] { return Error{cat("cannot write ", path_, ": ", last_system_error())}; };
  const fs::path target = behind_symlinks(fs::absolute(path_));
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  // The file itself cannot hold the lock, as it is replaced.
  const Handle<DIR, closedir> lock(opendir(target.parent_path().c_str()));
  if (!lock) return failure();
  flock(dirfd(lock.get()), LOCK_EX);

  std::string text;
  try {
    text = with_addition(fs::exists(target) ? config::read_source(path_).text : std::string(kNewFileHeading), addition);
    config::load(config::Source{path_, text, text}, {}, preset_files());
  } catch (const config::ConfigError& fault) {
    return Error{cat("the file would not be valid with the new table: ", fault.what())};
  }
  const Replacement replacement(target);
  if (!replacement.write(text, addition.holds_secret) || !replacement.commit()) return failure();
  return {};
}

}  // namespace pb::adding
