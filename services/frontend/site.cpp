#include "services/frontend/site.h"

#include <filesystem>
#include <map>

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "common/infra/runtime/files.h"

namespace pb {
std::span<const EmbeddedFile> page_files();
std::span<const EmbeddedFile> api_files();
}  // namespace pb

namespace pb::frontend {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSiteFileBytesMax = 64 * kMiB;
constexpr std::string_view kPagePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' http: https:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

http::Response file_response(const fs::path& name, std::string content) {
  static const std::map<std::string, std::string> types = {{".html", "text/html; charset=utf-8"},
                                                           {".css", "text/css; charset=utf-8"},
                                                           {".js", "text/javascript; charset=utf-8"},
                                                           {".mjs", "text/javascript; charset=utf-8"},
                                                           {".txt", "text/plain; charset=utf-8"},
                                                           {".json", "application/json"},
                                                           {".yaml", "application/yaml"},
                                                           {".xml", "application/xml"},
                                                           {".pdf", "application/pdf"},
                                                           {".wasm", "application/wasm"},
                                                           {".svg", "image/svg+xml"},
                                                           {".png", "image/png"},
                                                           {".jpg", "image/jpeg"},
                                                           {".jpeg", "image/jpeg"},
                                                           {".gif", "image/gif"},
                                                           {".webp", "image/webp"},
                                                           {".avif", "image/avif"},
                                                           {".ico", "image/x-icon"},
                                                           {".woff2", "font/woff2"}};
  const auto type = types.find(to_lower(name.extension().string()));
  return {.content_type = type == types.end() ? "application/octet-stream" : type->second,
          .body = std::move(content),
          .headers = {{"Cache-Control", "no-cache"}}};
}

std::optional<http::Response> from_web_root(const std::string& web_root, const std::string& path) {
  // This refuses ".." along with hidden files.
  if (contains(path, "/.") || has(path, '\0')) return std::nullopt;
  std::error_code error;
  const fs::path root = fs::canonical(web_root, error);
  fs::path file = root.string() + path;
  if (fs::is_directory(file, error)) file /= "index.html";
  const fs::path real = fs::canonical(file, error);
  if (error || !real.string().starts_with((root / "").string()) || !fs::is_regular_file(real, error))
    return std::nullopt;
  auto content = read_file(real, kSiteFileBytesMax);
  if (!content) return std::nullopt;
  return file_response(file, std::move(*content));
}

std::optional<http::Response> from_page(const config::Config& all, const std::string& path) {
  if (path == "/page.json") {
    const config::Frontend& settings = all.frontend;
    json::Writer out;
    out.begin_object().key("examples").texts(settings.examples).key("needs_key").boolean(settings.needs_key);
    out.key("has_watches").boolean(all.watches.store.has_value());
    out.text_if_any("example_list", settings.example_list);
    return file_response(path, out.end_object().take());
  }
  const std::string name = path == "/" ? "index.html" : path.substr(1);
  const auto content = find_embedded(page_files(), name);
  if (!content) return std::nullopt;
  http::Response response = file_response(name, std::string(*content));
  response.headers.emplace_back("Content-Security-Policy", kPagePolicy);
  response.headers.emplace_back("Referrer-Policy", "no-referrer");
  return response;
}

}  // namespace

http::Response api_description() { return file_response("openapi.yaml", std::string(api_files().front().content)); }

http::Response serve_site(const config::Config& settings, const std::string& path) {
  if (path.starts_with('/')) {
    const std::string& web_root = settings.frontend.web_root;
    auto response = web_root.empty() ? from_page(settings, path) : from_web_root(web_root, path);
    if (response) return std::move(*response);
  }
  return http::problem(404, "there is no such route; /openapi.yaml lists them");
}

}  // namespace pb::frontend
