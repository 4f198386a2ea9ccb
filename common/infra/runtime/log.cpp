#include "common/infra/runtime/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "common/infra/runtime/line_writer.h"

namespace pb::log {
namespace {

constexpr std::size_t kWaitingLogBytesMax = 256 * kKiB;
constexpr Duration kPatienceAtExit = 1s;

// spdlog's own asynchronous logger would wait for ever, at exit, for a reader that does not read.
class StandardErrorSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  StandardErrorSink() = default;
  StandardErrorSink(const StandardErrorSink&) = delete;
  StandardErrorSink& operator=(const StandardErrorSink&) = delete;
  ~StandardErrorSink() override { writer_.flush(kPatienceAtExit); }

  std::uint64_t dropped() const { return writer_.dropped(); }

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    writer_.write({line.data(), line.size()});
  }
  void flush_() override {}

 private:
  LineWriter& writer_ = LineWriter::start(STDERR_FILENO, kWaitingLogBytesMax);
};

struct State {
  std::string service = "pricebuster";
  std::atomic<Level> level = Level::kInfo;
  Format format = Format::kText;
  std::shared_ptr<StandardErrorSink> sink = std::make_shared<StandardErrorSink>();
  spdlog::logger logger{"", sink};
};

State& state() {
  static State instance;
  return instance;
}

std::string as_text(Level level, std::string_view message, Fields fields) {
  std::string line = cat(kLevelNames[level], ' ', state().service, ": ", message);
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    const bool bare = std::ranges::all_of(value, [](char c) { return is_ascii(c) && c > ' ' && c != '"' && c != '='; });
    line += cat(' ', name, '=', bare ? std::string(value) : json::Writer().text(value).take());
  }
  return line;
}

// The logger's pattern supplies the opening brace and the time.
std::string as_json_tail(Level level, std::string_view message, Fields fields) {
  json::Writer out;
  out.key("level").text(kLevelNames[level]).key("service").text(state().service).key("message").text(message);
  for (const auto& [name, value] : fields) out.text_if_any(name, value);
  return out.end_object().take();
}

}  // namespace

void configure(std::string service, const Options& options) {
  state().service = std::move(service);
  state().level = options.level;
  state().format = options.format;
  const bool json = options.format == Format::kJson;
  state().logger.set_pattern(json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ",%v)" : "%Y-%m-%dT%H:%M:%S.%eZ %v",
                             spdlog::pattern_time_type::utc);
}

void set_level(Level level) { state().level = level; }

bool enabled(Level level) { return level >= state().level.load(std::memory_order_relaxed); }

void write(Level level, std::string_view message, Fields fields) {
  if (!enabled(level)) return;
  const bool json = state().format == Format::kJson;
  const std::string line = json ? as_json_tail(level, message, fields) : as_text(level, message, fields);
  state().logger.log(spdlog::level::info, spdlog::string_view_t(line));
}

std::uint64_t dropped_lines() { return state().sink->dropped(); }

}  // namespace pb::log
