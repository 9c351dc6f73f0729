#pragma once

#include <unistd.h>

#include "harness.hpp"

namespace hopmark::test {

class BrowserTest : public SystemTest {
 protected:
  // Opens the page in headless Chromium, and gives what `body`, an async function's, returns there.
  // Its helpers are in browser.js.
  static Json evaluate(const std::string& page, const std::string& body,
                       const std::string& options = "") {
    std::string html = read_file(page);
    html.insert(html.find("<script"),
                "<script>" + read_file(SOURCE_DIRECTORY "/tests/system/browser.js") + "</script>");
    write_file("probed.html", html + "<script>report(async () => {" + body + "});</script>");
    const Outcome browsed =
        shell(std::string("chromium --headless --disable-gpu --disable-quic --no-first-run "
                          "--disable-background-networking "
                          "--disable-component-update --disable-sync --disable-breakpad "
                          "--user-data-dir=\"$PWD/profile\" --virtual-time-budget=20000 ") +
              (geteuid() == 0 ? "--no-sandbox " : "") + options +
              " --dump-dom \"file://$PWD/probed.html\" | "
              "sed -n 's/.*<output>\\([A-Za-z0-9+/=]*\\)<.output>.*/\\1/p' | base64 -d");
    EXPECT_NE(browsed.out, "") << browsed;
    const Json answer = browsed.json();
    EXPECT_EQ(answer["errors"], Json::array());
    return answer.value("value", Json());
  }

  static bool has_browser() { return shell("command -v chromium").status == 0; }
};

}  // namespace hopmark::test
