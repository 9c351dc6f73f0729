#include "campaign/gate_options.hpp"

namespace hopmark {

CLI::Option* add_unclear_option(CLI::App& app, Unclear& policy) {
  return app
      .add_option_function<std::string>(
          "--unclear",
          [&policy](const std::string& word) {
            policy = word == "fail" ? Unclear::fail : Unclear::pass;
          },
          "whether what is unclear gives exit status 3; default: only\nif its own figure is bad, "
          "or if nothing can be judged")
      ->type_name("fail|pass")
      ->transform(CLI::IsMember({"fail", "pass"}, CLI::ignore_case).description(""));
}

void add_tolerance_option(CLI::App& app, double& threshold, bool& is_plain) {
  app.add_option_function<double>(
         "--tolerance",
         [&threshold, &is_plain](double percent) {
           threshold = percent / 100;
           is_plain = true;
         },
         "judge the plain figures and allow them this much, so that\none run is enough")
      ->type_name("PERCENT")
      ->check(number_between(0, 1e6, "a percentage of 0 or more, without the % sign"))
      ->excludes(app.get_option("--threshold"));
}

}  // namespace hopmark
