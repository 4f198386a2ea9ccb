#include "common/domain/offer/vocabulary.h"

#include <vector>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

// Phrases as name_key() writes them.
class Phrases {
 public:
  explicit Phrases(std::string_view list) {
    for (const std::string_view phrase : split(list, ',')) keys_.push_back(name_key(phrase));
  }
  bool found_in(std::string_view key) const {
    return std::ranges::any_of(keys_, [&](const std::string& phrase) { return contains(key, phrase); });
  }
  bool hold(std::string_view key) const { return has(keys_, key); }

 private:
  std::vector<std::string> keys_;
};

std::string key_without_schema(std::string_view text) {
  const std::size_t host = text.find("schema.org/");
  return name_key(host == std::string::npos ? text : text.substr(host + 11));
}

}  // namespace

std::optional<bool> read_yes_or_no(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const std::string word = fold(trim(text));
  if (is_one_of(word, {"true", "1", "yes", "y", "t", "ja", "j", "oui", "si", "wahr", "vrai", "是"})) return true;
  if (is_one_of(word, {"false", "0", "no", "n", "f", "nein", "nee", "non", "falsch", "faux", "否"})) return false;
  return std::nullopt;
}

Availability read_availability(std::string_view text) {
  static const Phrases preorder(
      "preorder, presale, coming soon, not yet, vorbestell, precommande, preventa, 预售, 预订");
  static const Phrases backorder(
      "backorder, made to order, available for order, on order, back in stock, available soon, available from,"
      "nachbestell, im zulauf, lieferbar ab, bald, sur commande, reapprovision, bientot, bajo pedido, proximamente");
  static const Phrases sold_out(
      "out of stock, sold out, not in stock, no stock, not available, unavailable, no longer, discontinued,"
      "in store only, reserved, ausverkauft, vergriffen, nicht, rupture, epuise, indisponible, non disponib,"
      "pas disponible, plus disponible, pas en stock, hors stock, agotado, sin stock, sin existencias, no disponible,"
      "esaurito, esgotado, indisponivel, uitverkocht, niet, niedostepny, brak, vyprodano, neni, нет в наличии,"
      "缺货, 无货, 售罄, 售完, 在庫切れ, 在庫なし");
  static const Phrases in_stock(
      "in stock, available, limited availability, online only, low stock, limited stock, auf lager, lagernd, lieferbar,"
      "verfügbar, vorrätig, sofort, en stock, disponib, em estoque, op voorraad, dostepny, skladem, в наличии,"
      "有货, 现货, 在庫あり");
  if (text.empty()) return Availability::kUnknown;
  if (const auto exact = kAvailabilityNames.find(text)) return *exact;
  if (const auto yes = read_yes_or_no(text)) return *yes ? Availability::kInStock : Availability::kOutOfStock;
  if (const auto count = parse_integer(trim(text))) {
    return *count > 0 ? Availability::kInStock : Availability::kOutOfStock;
  }
  const std::string key = key_without_schema(text);
  // "Not available" holds "available", so the bad news is looked for first.
  if (preorder.found_in(key)) return Availability::kPreorder;
  if (backorder.found_in(key)) return Availability::kBackorder;
  if (sold_out.found_in(key) || is_one_of(key, {"oos", "out", "gone", "none"})) return Availability::kOutOfStock;
  if (!in_stock.found_in(key)) return Availability::kUnknown;
  return key.starts_with('0') ? Availability::kOutOfStock : Availability::kInStock;
}

std::optional<Condition> read_condition(std::string_view text) {
  static const Phrases refurbished(
      "refurb, renewed, remanufactured, recertified, reconditi, überholt, wiederaufbereitet, reacondicionado,"
      "ricondizionato, 翻新");
  static const Phrases used(
      "used, pre-owned, second hand, like new, open box, damaged, for parts, gebraucht, wie neu, neuwertig, b-ware,"
      "occasion, comme neuf, usado, segunda mano, como nuevo, usato, gebruikt, bazar, 二手, 中古");
  static const Phrases brand_new(
      "new, new condition, brand new, new with tags, new with box, new in box, factory new, unused, neu, neuware,"
      "fabrikneu, neuf, neuve, nouveau, nuevo, nueva, nuovo, novo, nieuw, nowy, novy, ny, новый, 全新, 新品");
  const std::string key = key_without_schema(text);
  if (key.empty()) return std::nullopt;
  if (brand_new.hold(key)) return Condition::kNew;
  if (refurbished.found_in(key)) return Condition::kRefurbished;
  return used.found_in(key) ? Condition::kUsed : Condition::kUnknown;
}

}  // namespace pb
