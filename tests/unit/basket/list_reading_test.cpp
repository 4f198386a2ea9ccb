#include <gmock/gmock.h>

#include "common/infra/base/text.h"
#include "services/lib/basket/list_file.h"

namespace pb::basket {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string shown(const Wanted& wanted) {
  return tidy(cat(wanted.q, wanted.mpn.empty() ? "" : " #", wanted.mpn, ' ', wanted.gtin,
                  wanted.brand.empty() ? "" : " by ", wanted.brand));
}

// "2|butter|500 g" for each line, then "row 3: why" for each row that is skipped, with a "!" if that is a fault.
std::vector<std::string> reading_of(std::string_view bytes, std::string_view type = "text/plain") {
  const auto list = read_list_file(bytes, type);
  if (!list) return {list.error().message};
  std::vector<std::string> all;
  for (const ListLine& line : list->lines) {
    all.push_back(cat(line.quantity, '|', shown(line.wanted), line.amount ? "|" : "", line.amount_text));
    for (const Wanted& alternate : line.alternates) all.back() += " or " + shown(alternate);
  }
  for (const SkippedRow& row : list->skipped)
    all.push_back(cat("row ", row.row, row.is_fault ? "! " : ": ", row.reason));
  return all;
}

TEST(ListText, ReadsHowMuchOfWhat) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"2 x milk 2l", "2|milk 2l"},
      {"12x 330R 0402", "12|330R 0402"},
      {"3× lemons", "3|lemons"},
      {"butter, 500 g", "1|butter|500 g"},
      {"flour: 1,5 kg", "1|flour|1,5 kg"},
      {"2 x butter, 250g", "2|butter|250g"},
      {"500 g mince", "1|mince|500 g"},
      {"1,5 l milk", "1|milk|1,5 l"},
      {"2kg of potatoes", "1|potatoes|2kg"},
      {"relay 5V 3pcs", "3|relay 5V"},
      {"330R 0402 12 pcs", "12|330R 0402"},
      {"330R 0402 x12", "12|330R 0402"},
      {"bananas x 6", "6|bananas"},
      {"eggs - 12", "12|eggs"},
      {"eggs (12)", "12|eggs"},
      {"6 eggs", "6|eggs"},
      {"2 tins of chopped tomatoes", "2|chopped tomatoes"},
      {"4\tAA batteries", "4|AA batteries"},
      {"AA batteries\t4", "4|AA batteries"},
      {"- [ ] bread (for the weekend)", "1|bread"},
      {"• rice", "1|rice"},
      {"3. rice", "1|rice"},
      {"0805 resistor", "1|0805 resistor"},
      {"1206 resistor", "1|1206 resistor"},
      {"555 timer", "1|555 timer"},
      {"resistor, 0805", "1|resistor, 0805"},
      {"screws, 144", "144|screws"},
      {"2x40 pin header", "1|2x40 pin header"},
      {"5 x 2x40 pin header", "5|2x40 pin header"},
      {"pin header 2 x 40", "1|pin header 2 x 40"},
      {"40 pin header", "1|40 pin header"},
      {"2 m usb cable", "1|2 m usb cable"},
      {"4G modem", "1|4G modem"},
      {"Orbit X2", "1|Orbit X2"},
      {"2 x orbit x2", "2|orbit x2"},
      {"salt, coarse", "1|salt, coarse"},
      {"Total Greek yoghurt", "1|Total Greek yoghurt"},
      {"4006381333931", "1|4006381333931"},
      {"27\" monitor", "1|27\" monitor"},
  };
  for (const auto& [text, expected] : cases) EXPECT_THAT(reading_of(text), ElementsAre(expected)) << text;
}

TEST(ListText, ReportsEveryRowThatIsNoLine) {
  EXPECT_THAT(reading_of("Saturday\r\n=====\r\n\r\nDairy:\r\nmilk\r\n[x] cheese\r\nNote: pay cash\r\n0 x jam\r\n"
                         "1.5 x bread\r\n1.000 x screws\r\nTotal: 12.50\r\n"),
              ElementsAre("1|milk", "row 1: it is a heading", "row 2: it has no words", "row 4: it is a heading",
                          "row 6: it is ticked off", "row 7: it is a note", "row 8: its quantity is 0",
                          HasSubstr("row 9! the quantity"), HasSubstr("may mean 1 or 1000"), "row 11: it is a total"));
}

TEST(ListTable, KiCadsPartsAreBoughtOnceThoughListedTwice) {
  const std::string header = "\"Item\",\"Qty\",\"Reference(s)\",\"Value\",\"Footprint\",\"MPN\",\"DNP\"\n";
  EXPECT_THAT(
      reading_of("\"Source:\",\"board.sch\"\n\"Component Count:\",\"5\"\n\n\"Individual Components:\"\n\n" + header +
                     ",,R1,10k,Resistor_SMD:R_0402_1005Metric,,\n\n\"Collated Components:\"\n\n" + header +
                     "1,3,\"R1, R2, R3,\",10k,Resistor_SMD:R_0402_1005Metric,,R2\n"
                     "2,1,U1,MCU,QFN,QX8842A,\n3,1,J1,Header,,,DNP\n",
                 "text/csv"),
      ElementsAre("2|10k 0402", "1|#QX8842A", HasSubstr("row 1: "), HasSubstr("row 2: "), HasSubstr("row 4: "),
                  HasSubstr("row 7: it is listed again"), "row 14: it is marked as not fitted"));
}

TEST(ListTable, WithoutQuantitiesTheDesignatorsAreCounted) {
  EXPECT_THAT(
      reading_of(
          "Comment,Designator,Footprint,LCSC Part #\n100nF,\"C1,C2,C5-C7\",C0603,C14663\nQX555,U3-U4,SOP-8,C7593\n"),
      ElementsAre("5|100nF 0603", "2|QX555"));
}

TEST(ListTable, ReadsUtf16WithTabs) {
  std::string bytes = "\xFF\xFE";
  for (const char c : std::string("ID\tName\tDesignator\tQuantity\tManufacturer Part\tManufacturer\n"
                                  "1\t470\tR1,R2\t2\t\t\n2\tMCU\tU1\t1\tQX8842A\tnull\n"))
    bytes.append({c, '\0'});
  EXPECT_THAT(reading_of(bytes, "text/csv"), ElementsAre("2|470", "1|#QX8842A"));
}

TEST(ListTable, ALibraryNameIsAPartNumberOnlyIfItLooksLikeOne) {
  EXPECT_THAT(
      reading_of("Comment,Description,Designator,LibRef,Quantity\nSocket,,J1,61300411121,1\n1k,Resistor,R1,Res1,1\n"),
      ElementsAre("1|#61300411121", "1|1k"));
}

TEST(ListTable, RepeatedColumnsAreAlternates) {
  EXPECT_THAT(reading_of("References,Qty,Description,Manufacturer,MPN,Manufacturer,MPN\n"
                         "H1,4,Holder,Quillon,1552.2602,Nimbo,NB-77\nH2,1,Clip,,,Nimbo,NB-78\n"),
              ElementsAre("4|#1552.2602 by Quillon or #NB-77 by Nimbo", "1|#NB-78 by Nimbo"));
}

TEST(ListTable, ASheetMadeByHand) {
  EXPECT_THAT(
      reading_of(
          "Party\n\nItem;Qty;Unit;Price\nFlour;1,5;kg;2,00\nLemons;6;;\nNapkins;;;\nSalt;some;;\n;;;\nTotal;7;;9,50\n"),
      ElementsAre("1|Flour|1,5 kg", "6|Lemons", "row 1: it stands above the header", "row 6! it has no quantity",
                  HasSubstr("row 7! "), "row 9: it is a total"));
  EXPECT_THAT(reading_of("\"milk, whole\",2\n3,bread\n", "text/csv"), ElementsAre("2|milk, whole", "3|bread"));
  EXPECT_THAT(reading_of("mpn,quantity\n6.13004E+10,1\n"), ElementsAre(HasSubstr("row 2! a spreadsheet has rounded")));
}

TEST(ListFile, WhatCannotBeReadIsRefusedWithItsCause) {
  EXPECT_THAT(reading_of("a,b,c,d\n1,2,3,4\n", "text/csv"), ElementsAre(HasSubstr("no row names its columns")));
  EXPECT_THAT(reading_of("M\xFCsli"), ElementsAre(HasSubstr("UTF-8")));
  EXPECT_THAT(reading_of("M\xFCsli", "text/plain; charset=latin1"), ElementsAre("1|Müsli"));
  std::string lines;
  for (std::size_t i = 0; i <= kBasketLinesMax; ++i) lines += "milk\n";
  EXPECT_THAT(reading_of(lines), ElementsAre(HasSubstr("more than 2000 lines")));
}

}  // namespace
}  // namespace pb::basket
