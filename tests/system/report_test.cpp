// The report, as a browser shows it.

#include <fmt/format.h>

#include <set>
#include "browser.hpp"
#include "protocol/records.hpp"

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
    const card = document.querySelector('#card-0');
    const time = () => card.querySelector('figure > svg');
    const seen = {first: texts('#conclusions li')[0], panels: texts('figcaption b', card), labels: texts('text', time()),
                  legend: texts('.legend > *', card), bands: all('[aria-label=area]', time()).length, facts: texts('#how-it-was-measured dd')};
    await hover(time().querySelector('[aria-label=dot] > *'));
    seen.tip = time().querySelector('[aria-label=tip]').textContent;
    const svg = new DOMParser().parseFromString(saved(card.querySelector('figcaption button')), 'image/svg+xml');
    seen.svgTexts = svg.querySelector('parsererror') ? [] : texts('text', svg);
    seen.csv = saved(card.querySelector('.bar button'));
    card.querySelector('.legend button').click();
    seen.bandsLeft = all('[aria-label=area]', time()).length;
    seen.labelsLeft = texts('text', time());
    return seen;)");
  const auto words = [&](const char* key) { return page[key].get<Words>(); };
  EXPECT_THAT(page["first"].get<std::string>(),
              AllOf(HasSubstr("Finding"), HasSubstr("mpich is slower")));
  EXPECT_THAT(words("panels"), testing::ElementsAre("Time", "Bandwidth", "Ratio", "Spread"));
  EXPECT_THAT(words("labels"), testing::IsSupersetOf({"rendezvous from 4041 B", "1 µs"}));
  EXPECT_THAT(words("legend"), testing::Contains(HasSubstr("hardware floor")));
  EXPECT_THAT(words("facts"), testing::Contains("MPICH 4.0.2"));
  EXPECT_THAT(page["tip"].get<std::string>(), AllOf(HasSubstr("8 B"), HasSubstr("launches")));
  EXPECT_THAT(words("svgTexts"), testing::IsSupersetOf({"openmpi", "mpich", "MPICH 4.0.2",
                                                        "Time: half the round trip"}));
  // The search is no series of its own, and its switches go with their library's curve.
  EXPECT_EQ(page["bands"], 2);
  EXPECT_EQ(page["bandsLeft"], 1);
  EXPECT_THAT(words("labelsLeft"), Not(testing::Contains(HasSubstr("rendezvous"))));

  const Json shown = hopmark("show --format json " + stored + "variants.jsonl").results()[0];
  const Words lines = split(page["csv"].get<std::string>(), '\n');
  const Words keys = split(lines[0], ',');
  const auto column = static_cast<std::size_t>(std::ranges::find(keys, "time_s") - keys.begin());
  EXPECT_EQ(std::stod(split(lines[1], ',').at(column)), shown["time_s"]);
}

TEST_F(Report, PlotsTheBusBandwidthOfNcclTests) {
  write_file("nccl.txt",
             "# size count type redop root time algbw busbw #wrong\n"
             "1000000 250000 float sum -1 100.0 10.00 17.50 0\n"
             "2000000 500000 float sum -1 100.0 20.00 35.00 0\n");
  EXPECT_EQ(hopmark("report nccl.txt -o p.html").status, 0);
  const Json page =
      evaluate("p.html", "return {panels: texts('figcaption b'), cells: texts('#card-0 td')};");
  EXPECT_THAT(page["panels"].get<Words>(), testing::Contains("Bus bandwidth"));
  EXPECT_THAT(page["cells"].get<Words>(), testing::Contains("35.0 GB/s"));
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
    return {title: texts('h1')[0], images: all('img').length, legend: texts('.legend button'), facts: texts('#how-it-was-measured dd'),
            csv: saved(document.querySelector('nav button')), svg: saved(document.querySelector('figcaption button'))};)");
  EXPECT_EQ(page["title"], "<b>x</b>");
  EXPECT_EQ(page["images"], 0);
  EXPECT_THAT(page["legend"].get<Words>(), testing::Contains(testing::EndsWith(attack)));
  EXPECT_THAT(page["facts"].get<Words>(), testing::Contains(attack));
  EXPECT_THAT(page["csv"].get<std::string>(), HasSubstr(",'" + attack));
  EXPECT_THAT(page["svg"].get<std::string>(), Not(HasSubstr("<img")));
}

// Variants a and b of a ping-pong, of which b takes `factor` times as long at the `slow` sizes.
void write_variants(const std::string& path, const std::set<std::int64_t>& slow, double factor) {
  std::string text;
  const auto add = [&](const Record& record) { text += encode(record) + "\n"; };
  const std::vector<std::int64_t> sizes{0, 4, 8, 64, 8192, 16384, 65536};
  add(record::Run{.hopmark = "", .started = "", .command = {}, .vary = "mpi"});
  for (const std::size_t side : {0U, 1U})
    add(record::Setup{side, side, side == 0 ? "a" : "b", "mpi", "", {}, {}});
  record::Section all;
  for (const std::int64_t size : sizes) {
    add(record::Planned{
        all.cases.emplace_back(all.cases.size()), "p2p.pingpong", {{"size", size}}});
  }
  add(all);
  for (std::size_t launch = 0; launch < 20; ++launch) {
    record::Launch started;
    std::tie(started.id, started.setup, started.round) = std::tuple(launch, launch % 2, launch / 2);
    add(started);
    for (const std::size_t id : all.cases) {
      record::Visit visit;
      std::tie(visit.launch, visit.case_id) = std::pair(launch, id);
      visit.times_s = {1e-6 * (1 + 0.001 * static_cast<double>(launch % 7)) *
                       (launch % 2 == 1 && slow.contains(sizes[id]) ? factor : 1)};
      add(visit);
    }
  }
  add(record::End{});
  write_file(path, text);
}

TEST_F(Report, EachFileKeepsItsComparisonAndAFindingLeadsToItsPoints) {
  write_variants("up1.jsonl", {}, 1);
  write_variants("up2.jsonl", {0, 4, 8, 8192, 16384}, 3.35);
  ASSERT_EQ(hopmark("report up1.jsonl up2.jsonl -o p.html").status, 0);
  const Json page = evaluate("p.html", R"(
    const link = document.querySelector('#conclusions a');
    const plot = document.querySelector(link.hash + ' figure > svg');
    return {conclusions: texts('#conclusions li'), link: link.textContent, advice: texts('#advice-for-programmers .tag'),
            rings: all('[aria-description^=slower] > *', plot).length, findings: all('.tag.finding').length};)");
  const auto conclusions = page["conclusions"].get<Words>();
  EXPECT_THAT(conclusions[0], HasSubstr("b (up2) is slower than a (up2) in 5 of 7 cases."));
  EXPECT_THAT(conclusions, testing::Contains(HasSubstr("b (up1) is the same as a (up1) in every")));
  const std::string where = "p2p.pingpong at 0 to 8 B and 8 to 16 KiB, by a factor of up to 3.35";
  EXPECT_EQ(page["link"], "slower in " + where);
  EXPECT_THAT(hopmark("compare up2.jsonl").out, HasSubstr(where));
  EXPECT_EQ(page["rings"], 5);
  // Slow small messages also break a rule, which is advice and no second finding.
  EXPECT_THAT(page["advice"].get<Words>(), testing::Contains("monotone"));
  EXPECT_EQ(page["findings"], 1);
}

TEST_F(Report, SeriesAreNamedByWhatDiffers) {
  shell(fmt::format(R"(cp {}allreduce.jsonl one.jsonl; cp one.jsonl again.jsonl
    sed 's/"environment":{{/&"UCX_TLS":"tcp"/' one.jsonl >tcp.jsonl; sed 's/4[.]0[.]2/9.9/g' one.jsonl >new.jsonl)",
                    stored));
  const auto legend_of = [](const std::string& files) {
    EXPECT_EQ(hopmark("report -o p.html " + files).status, 0);
    return evaluate("p.html", "return all('.legend button').map((node) => node.lastChild.data);")
        .get<Words>();
  };
  EXPECT_EQ(legend_of("one.jsonl new.jsonl"), Words({"MPICH 4.0.2", "MPICH 9.9"}));
  EXPECT_EQ(legend_of("one.jsonl tcp.jsonl"), Words({"UCX_TLS unset", "UCX_TLS=tcp"}));
  EXPECT_EQ(legend_of("one.jsonl again.jsonl"), Words({"one", "again"}));
}

TEST_F(Report, ConclusionsAndTablesNeedNoScript) {
  ASSERT_EQ(hopmark("report " + stored + "variants.jsonl -o p.html").status, 0);
  const std::string html = read_file("p.html");
  write_file("plain.html",
             html.substr(0, html.find("<script")) + "<script></script>" +
                 html.substr(html.find("<style>"), html.find("</main>") - html.find("<style>")));
  const std::string shown = evaluate("plain.html", "return document.body.innerText;");
  EXPECT_THAT(shown, AllOf(HasSubstr("mpich is slower"), HasSubstr("95% interval"),
                           ContainsRegex("8 B, mpich\t[0-9.]+ ns"), HasSubstr("MPICH 4.0.2")));
}

TEST_F(Report, TablesKeepTheirHeadersAndFilesHaveTheirOwnNames) {
  ASSERT_EQ(
      hopmark(fmt::format("report {0}many.jsonl {0}variants.jsonl -o site.html", stored)).status,
      0);
  const Json page = evaluate("site.html", R"(
    dispatchEvent(new Event('beforeprint'));
    const box = document.querySelector('#p2p-pingpong .scroll');
    box.parentNode.open = true;
    box.style.maxHeight = '60px';
    box.scrollTo(100, 30);
    const offset = (node, edge) => Math.round(node.getBoundingClientRect()[edge] - box.getBoundingClientRect()[edge]);
    return {scrolled: box.scrollLeft * box.scrollTop, top: offset(box.querySelector('thead th'), 'top'), left: offset(box.querySelector('tbody th'), 'left'),
            names: all('button.export').map((node) => node.title), csv: saved(document.querySelector('nav button')),
            keys: all('[aria-label=cell]').map((cells) => cells.parentNode.lastChild.textContent),
            headline: texts('#conclusions li').find((text) => text.includes('rma.many'))};)",
                             "--window-size=390,800");
  EXPECT_GT(page["scrolled"], 0);
  EXPECT_EQ(page["top"], 0);
  EXPECT_EQ(page["left"], 0);
  const auto are_distinct = [](const Words& all) {
    return std::set(all.begin(), all.end()).size() == all.size();
  };
  EXPECT_TRUE(are_distinct(page["names"]));
  EXPECT_THAT(page["names"].get<Words>(), testing::Each(testing::StartsWith("Save as site-")));
  EXPECT_THAT(split(page["csv"].get<std::string>(), '\n')[0], HasSubstr("issue_share"));
  EXPECT_THAT(page["keys"].get<Words>(), testing::Each(page["keys"].at(0)));
  EXPECT_THAT(page["headline"].get<std::string>(),
              ContainsRegex("for each of [0-9]{2,} operations"));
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
