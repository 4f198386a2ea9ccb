#include "services/worker/reading/usual_names.h"

#include <algorithm>
#include <vector>

#include "common/domain/money/currency_signs.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

// Each row is "field = other names".
constexpr std::string_view kUsualNames =
    "id = offer id, sku, product id, item id, article number, article no, item number, item no, item code,"
    "  product code, product number, stock code, code, artikelnummer, artikel nr, art nr, reference, ref, referencia, "
    "货号;"
    "title = product name, product title, item name, item title, name, article name, produktname, artikelname,"
    "  artikelbezeichnung, bezeichnung, titel, designation, nom du produit, nom, libelle, nombre, nome, naam, nazwa,"
    "  商品名称, 名称, 品名, наименование, название, product, produkt, produit, producto, prodotto;"
    "brand = brand name, manufacturer, manufacturer name, mfr, make, marke, hersteller, marque, marca, merk, 品牌;"
    "gtin = ean, eans, upc, isbn, barcode, gtin13, gtin14, gtin12, gtin8, ean13, ean code, upc code, ean upc, upc ean,"
    "  ean gtin, gtin ean, isbn13, code barre, codigo de barras, 条码;"
    "mpn = manufacturer part number, manufacturer part no, mfr part number, mfr part no, mfr part, mfg part number,"
    "  part number, part no, model number, han, hans, herstellernummer, herstellerartikelnummer;"
    "url = link, product url, product link, deep link, permalink;"
    "image = image link, image url, image urls, images, img url, picture, photo, bild;"
    "seller = seller name, merchant name, merchant;"
    "currency = currency code, price currency, währung, devise, moneda, valuta, 货币;"
    "price_per = price unit, preiseinheit;"
    "sale_price = angebotspreis, aktionspreis;"
    "availability = in stock, stock status, available, is in stock, verfügbarkeit, lieferbar, disponibilite, "
    "disponibilidad;"
    "stock = stock quantity, stock qty, stock level, quantity in stock, qty in stock, quantity available, qty "
    "available,"
    "  available quantity, inventory, inventory quantity, on hand, qty on hand, lagerbestand, bestand, existencias, "
    "库存,"
    "  qty, quantity;"
    "condition = item condition, zustand, etat;"
    "pack_size = multipack, pack qty, pack quantity, units per pack, vpe;"
    "min_order = moq, min qty, min order qty, min order quantity, minimum order, minimum order qty,"
    "  minimum order quantity, minimum quantity, mindestmenge, mindestbestellmenge;"
    "order_multiple = multiple, order increment";

constexpr std::string_view kPriceWords =
    "price preis prix precio prezzo prijs preco cena цена 价格 单价 售价 cost rrp msrp uvp";
constexpr std::string_view kPriceNames = "pris net netto gross brutto vk ek pvp tarif retail wholesale";
// A column with one of these says something about a price, and is none.
constexpr std::string_view kAboutWords =
    "date valid updated group type currency code restriction range html text note label comment pricelist preisliste "
    "measure symbol includes costume center centre";
constexpr std::string_view kReferenceWords =
    "rrp msrp uvp list old former was compare original previous regular recommended suggested cost base grund streich "
    "unitprice priceperkg priceperl display formatted";

bool mentions(std::string_view key, std::string_view words) {
  return std::ranges::any_of(split(words, ' '), [&](std::string_view word) { return contains(key, word); });
}

PerField<std::vector<std::string>> read_usual_names() {
  PerField<std::vector<std::string>> names;
  for (const Field field : kFields) {
    // These serve mappings. A column that happens to have such a name means something else.
    if (field >= Field::kFromPrice || field == Field::kPriceDecimals) continue;
    names[field].push_back(name_key(kFieldNames[field]));
  }
  for (const std::string_view row : split(kUsualNames, ';')) {
    const auto sides = split(row, '=');
    for (const auto name : split(sides[1], ',')) names[kFieldNames.find(sides[0]).value()].push_back(name_key(name));
  }
  return names;
}

std::string_view without_closing(std::string_view text) { return text.substr(0, text.find_last_not_of(" )]*:") + 1); }

}  // namespace

std::span<const std::string> usual_names(Field field) {
  static const auto names = read_usual_names();
  return names[field];
}

bool names_shipping(std::string_view name) {
  const std::string key = name_key(name.substr(0, name.find('(')));
  if (key.starts_with("deliverycosts")) return !contains(key, "pickup");
  return is_one_of(key,
                   {"shipping", "shippingcost", "shippingcosts", "shippingprice", "shippingfee", "deliverycost",
                    "deliveryprice", "deliverycharge", "postage", "versandkosten", "fraisdeport", "gastosdeenvio"});
}

std::optional<PriceHeading> read_price_heading(std::string_view name, std::optional<Currency> expected) {
  const std::string folded = replace_all(fold(name), "_", " ");
  std::string_view words = without_closing(folded);
  PriceHeading heading{.currency_sign = std::string(trailing_currency_sign(words, expected))};
  words = without_closing(words.substr(0, words.size() - heading.currency_sign.size()));
  heading.key = name_key(words);
  const bool is_price = mentions(heading.key, kPriceWords) || has(split(kPriceNames, ' '), heading.key);
  if (!is_price || mentions(heading.key, kAboutWords)) return std::nullopt;
  heading.is_reference = mentions(heading.key, kReferenceWords);

  const std::string spaced = replace_all(words, "/", " per ");
  const auto parts = split_any(spaced, " ()");
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (is_one_of(parts[i - 1], {"per", "pro", "je", "par", "por"}) && is_digit(parts[i].front())) {
      heading.per = join(std::span(parts).subspan(i), " ");
    }
  }
  return heading;
}

}  // namespace pb::worker
