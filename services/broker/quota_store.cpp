#include "services/broker/quota_store.h"

#include <algorithm>
#include <filesystem>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "common/infra/runtime/log.h"
#include "proto/codec.h"

// A file has two lines: the Unix time of writing in milliseconds, and the ledger as in a `welcome` message.
namespace pb::broker {
namespace {

Millis wall_clock() { return std::chrono::floor<Millis>(std::chrono::system_clock::now().time_since_epoch()); }

Result<QuotaStore::Saved> read_ledger(const std::string& path) {
  const auto text = read_file(path, kFrameBytesMax);
  if (!text) return text.error();
  const auto lines = split_any(*text, "\n");
  const auto written = lines.size() == 2 ? parse_integer(lines[0]) : std::nullopt;
  if (!written || *written < 0) return Error{"it does not start with a time"};
  auto message = wire::decode(lines[1], nullptr);
  if (!message) return message.error();
  auto* welcome = std::get_if<wire::Welcome>(&*message);
  if (welcome == nullptr || welcome->retailers.size() != 1) return Error{"it holds no ledger"};
  return QuotaStore::Saved{std::move(welcome->retailers.front()), std::max(wall_clock() - Millis(*written), 0ms)};
}

}  // namespace

QuotaStore::QuotaStore(const std::string& state_dir, std::size_t broker_index)
    : folder_(state_dir + "/quotas"), suffix_(cat('.', broker_index, ".calls")) {}

std::vector<QuotaStore::Saved> QuotaStore::load() const {
  std::vector<Saved> all;
  std::error_code no_folder_yet;
  for (const auto& file : std::filesystem::directory_iterator(folder_, no_folder_yet)) {
    if (file.path().extension() != ".calls") continue;
    auto saved = read_ledger(file.path());
    if (!saved) {
      log::warning("cannot read the saved counts of a quota",
                   {{"file", file.path().native()}, {"error", saved.error().message}});
    } else if (std::ranges::any_of(saved->ledger.usage, [&](const auto& each) { return each.lifetime > saved->age; })) {
      all.push_back(std::move(*saved));
    }
  }
  return all;
}

void QuotaStore::save(wire::RetailerUsage ledger) {
  const std::string path = cat(folder_, '/', ledger.name, suffix_);
  const std::string line = wire::encode(wire::Welcome{.retailers = {std::move(ledger)}}).header;
  const auto written = replace_file(path, cat(wall_clock().count(), '\n', line, '\n'));
  if (!written && !failing_) {
    log::warning("cannot keep the counts of quotas; set `state_dir` to a folder that can be written",
                 {{"error", written.error().message}});
  }
  failing_ = !written;
}

}  // namespace pb::broker
