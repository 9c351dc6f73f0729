// The report, as a browser shows it.

#include <fmt/format.h>

#include "browser.hpp"

namespace hopmark::test {
namespace {

const std::string stored = SOURCE_DIRECTORY "/tests/stored/";

class Report : public BrowserTest {
 protected:
  void SetUp() override {
    BrowserTest::SetUp();
    if (!has_browser()) GTEST_SKIP() << "chromium is not on PATH";
  }
};

TEST_F(Report, DrawsVariantsWithBandsFloorAndSwitches) {
  ASSERT_EQ(
      hopmark(fmt::format("report {0}variants.jsonl {0}switches.jsonl -o p.html", stored)).status,
      0);
  const Json page = evaluate("p.html", R"(
    const card = document.querySelector('#benchmark-0 .card');
    const time = () => card.querySelector('figure > svg');
    const seen = {first: texts('#conclusions li')[0], panels: texts('figcaption b', card), labels: texts('text', time()),
                  legend: texts('.legend > *', card), bands: all('[aria-label=area]', time()).length, facts: texts('#provenance dd')};
    await hover(time().querySelector('[aria-label=dot] > *'));
    seen.tip = time().querySelector('[aria-label=tip]').textContent;
    const svg = new DOMParser().parseFromString(saved(card.querySelector('figcaption button')), 'image/svg+xml');
    seen.svgTexts = svg.querySelector('parsererror') ? [] : texts('text', svg);
    seen.csv = saved(card.querySelector('.bar button'));
    card.querySelector('.legend button').click();
    seen.bandsLeft = all('[aria-label=area]', time()).length;
    return seen;)");
  const auto words = [&](const char* key) { return page[key].get<Words>(); };
  EXPECT_THAT(page["first"].get<std::string>(),
              AllOf(HasSubstr("Finding"), HasSubstr("mpich is slower")));
  EXPECT_THAT(words("panels"), testing::ElementsAre("Time", "Rate", "Ratio", "Spread"));
  EXPECT_THAT(words("labels"), testing::IsSupersetOf({"rendezvous from 4041 B", "1 µs"}));
  EXPECT_THAT(words("legend"), testing::Contains(HasSubstr("hardware floor")));
  EXPECT_THAT(words("facts"), testing::Contains("MPICH 4.0.2"));
  EXPECT_THAT(page["tip"].get<std::string>(), AllOf(HasSubstr("8 B"), HasSubstr("launches")));
  EXPECT_THAT(words("svgTexts"), testing::IsSupersetOf({"openmpi", "mpich"}));
  EXPECT_EQ(page["bands"], 3);
  EXPECT_EQ(page["bandsLeft"], 2);

  const Json shown = hopmark("show --format json " + stored + "variants.jsonl").results()[0];
  const Words lines = split(page["csv"].get<std::string>(), '\n');
  const Words keys = split(lines[0], ',');
  const auto column = static_cast<std::size_t>(std::ranges::find(keys, "time_s") - keys.begin());
  EXPECT_EQ(std::stod(split(lines[1], ',').at(column)), shown["time_s"]);
}

TEST_F(Report, PutsFailuresFirstAndFitsAPhone) {
  write_file("osu.txt",
             "# OSU MPI Latency Test v7.4\n# Size Latency (us) Validation\n8 0.21 Pass\n16 0.22 "
             "Fail\n32 0.25 Pass\n");
  EXPECT_EQ(hopmark(fmt::format("report {}many.jsonl osu.txt -o p.html", stored)).status, 1);
  const Json page = evaluate("p.html", R"(
    dispatchEvent(new Event('beforeprint'));
    return {sections: all('section').map((node) => node.id), failure: texts('#failures li')[0], panels: texts('figcaption b'),
            cells: all('[aria-label=cell] rect').length, waiting: all('.waiting').length,
            overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth};)",
                             "--window-size=390,800");
  EXPECT_EQ(page["sections"][0], "conclusions");
  EXPECT_EQ(page["sections"][1], "failures");
  EXPECT_THAT(page["failure"].get<std::string>(), AllOf(HasSubstr("wrong"), HasSubstr("size=16B")));
  EXPECT_THAT(page["panels"].get<Words>(), testing::IsSupersetOf({"Issue", "Sync", "Time"}));
  EXPECT_EQ(page["cells"], 2 * 2 * 3);
  EXPECT_EQ(page["waiting"], 0);
  EXPECT_EQ(page["overflow"], 0);
}

TEST_F(Report, TextFromFilesStaysText) {
  const std::string attack = "=</script><img src=x onerror=alert(1)><!--";
  shell(fmt::format(
      R"(sed 's|"mpich"|"{0}"|g; s|"host":"[^"]*"|"host":"{0}"|' {1}variants.jsonl >r.jsonl)",
      attack, stored));
  ASSERT_EQ(hopmark("report r.jsonl --title '<b>x</b>' -o p.html").status, 0);
  const Json page = evaluate("p.html", R"(
    return {title: texts('h1')[0], images: all('img').length, legend: texts('.legend button'), facts: texts('#provenance dd'),
            csv: saved(document.querySelector('nav button')), svg: saved(document.querySelector('figcaption button'))};)");
  EXPECT_EQ(page["title"], "<b>x</b>");
  EXPECT_EQ(page["images"], 0);
  EXPECT_THAT(page["legend"].get<Words>(), testing::Contains(testing::EndsWith(attack)));
  EXPECT_THAT(page["facts"].get<Words>(), testing::Contains(attack));
  EXPECT_THAT(page["csv"].get<std::string>(), HasSubstr(",'" + attack));
  EXPECT_THAT(page["svg"].get<std::string>(), Not(HasSubstr("<img")));
}

class ReportFile : public SystemTest {};

TEST_F(ReportFile, ReplacesOnlyAnEarlierPage) {
  shell("cp " + stored + "many.jsonl r.jsonl");
  const Outcome refused = hopmark("report r.jsonl -o r.jsonl");
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(read_file("r.jsonl"), read_file(stored + "many.jsonl"));
  for (int time = 0; time < 2; ++time) EXPECT_EQ(hopmark("report r.jsonl -o p.html").status, 0);
  EXPECT_EQ(hopmark("report missing.jsonl -o p.html").status, 2);
  EXPECT_THAT(hopmark("report r.jsonl -o nowhere/p.html").err, HasSubstr("cannot write"));
  EXPECT_EQ(shell("ls").out, "p.html\nr.jsonl\n");
}

}  // namespace
}  // namespace hopmark::test
