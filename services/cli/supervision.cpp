#include "services/cli/supervision.h"

#include <nlohmann/json.hpp>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "common/infra/base/hash.h"
#include "common/infra/runtime/files.h"
#include "services/cli/commands.h"

namespace pb::cli {
namespace {

// The orders start with their checksum, by which a reader notices that they are being rewritten.
constexpr std::size_t kChecksumBytes = 16;
constexpr Duration kOrdersPatience = 5s;
constexpr Duration kOrdersRetry = 5ms;

std::optional<Orders> try_reading_orders(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  if (bytes.size() < kChecksumBytes || pread(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    return std::nullopt;
  const std::string_view packed = std::string_view(bytes).substr(kChecksumBytes);
  if (!bytes.starts_with(to_hex(stable_hash(packed)))) return std::nullopt;
  const nlohmann::json fields = nlohmann::json::from_cbor(packed);
  Orders orders;
  fields.at("path").get_to(orders.source.path);
  fields.at("text").get_to(orders.source.text);
  fields.at("text_at_start").get_to(orders.source.text_at_start);
  fields.at("had_api_keys").get_to(orders.source.had_api_keys);
  fields.at("refusal").get_to(orders.refusal);
  fields.at("groups").get_to(orders.groups);
  return orders;
}

bool send_whole(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

}  // namespace

Result<void> write_orders(int descriptor, const Orders& orders) {
  // CBOR, because a path need not be UTF-8.
  std::string packed;
  nlohmann::json::to_cbor({{"path", orders.source.path},
                           {"text", orders.source.text},
                           {"text_at_start", orders.source.text_at_start},
                           {"had_api_keys", orders.source.had_api_keys},
                           {"refusal", orders.refusal},
                           {"groups", orders.groups}},
                          packed);
  const std::string bytes = to_hex(stable_hash(packed)) + packed;
  if (pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes) &&
      ftruncate(descriptor, std::ssize(bytes)) == 0) {
    return {};
  }
  return Error{"cannot pass the configuration on: " + last_system_error()};
}

Orders read_orders(int descriptor) {
  for (const TimePoint limit = Clock::now() + kOrdersPatience; Clock::now() < limit;) {
    if (auto orders = try_reading_orders(descriptor)) return std::move(*orders);
    std::this_thread::sleep_for(kOrdersRetry);
  }
  throw UsageError("--supervised is for the processes that `up` starts");
}

MetricsResponder::~MetricsResponder() {
  stop();
  close(socket_);
}

void MetricsResponder::on_start() {
  thread_ = std::thread([this] {
    for (char request = 0; recv(socket_, &request, 1, 0) == 1;) {
      if (!send_whole(socket_, metrics_() + '\0')) return;
    }
  });
}

void MetricsResponder::on_stop() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
}

MetricsLink::~MetricsLink() { close(socket_); }

void MetricsLink::ask() {
  // A child that is frozen has at most one old request before this one.
  if (unanswered_ < 2 && send(socket_, "?", 1, MSG_NOSIGNAL | MSG_DONTWAIT) == 1) ++unanswered_;
}

std::optional<std::string> MetricsLink::await_answer(TimePoint limit) {
  std::array<char, 16384> block{};
  while (unanswered_ > 0) {
    pollfd readable{.fd = socket_, .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(std::max(to_millis(limit - Clock::now()), 0ms).count())) <= 0) break;
    const ssize_t count = recv(socket_, block.data(), block.size(), 0);
    if (count <= 0) break;
    for (const char byte : std::string_view(block.data(), static_cast<std::size_t>(count))) {
      if (byte != '\0') {
        received_ += byte;
        continue;
      }
      std::string answer = std::exchange(received_, {});
      if (--unanswered_ == 0) return answer;
    }
  }
  return std::nullopt;
}

}  // namespace pb::cli
