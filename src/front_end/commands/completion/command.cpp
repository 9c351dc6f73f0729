#include <iostream>
#include "base/error.hpp"
#include "commands/commands.hpp"
#include "commands/completion/candidates.hpp"
#include "launch/installation.hpp"

namespace hopmark {
namespace {

// Both scripts ask the program, so they know the benchmarks and workers that it has now.
constexpr std::string_view bash_script = R"sh(_hopmark() {
  local line=${COMP_LINE:0:COMP_POINT} word kept
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" completion --line "$line" 2>/dev/null)
  # Bash replaces only what follows the last = of a word.
  word=${line##* }
  [[ $COMP_WORDBREAKS == *=* ]] && kept=${word%"${word##*=}"}
  [[ ${COMPREPLY[0]-} == *[=.] ]] && compopt -o nospace 2>/dev/null
  COMPREPLY=("${COMPREPLY[@]#"${kept-}"}")
}
complete -o default -F _hopmark hopmark
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef hopmark
_hopmark() {
  local -a found
  found=(${(f)"$(${~words[1]} completion --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  (($#found)) || { _files; return }
  compadd -Q -S '' -- ${(M)found:#*[=.]}
  compadd -Q -- ${found:#*[=.]}
  return 0
}
if [[ $funcstack[1] == _hopmark ]]; then _hopmark "$@"; else compdef _hopmark hopmark; fi
)sh";

struct CompletionCommand {
  std::string shell;
  std::optional<std::string> line;
};

int complete(const CompletionCommand& command, const CLI::App& app) {
  if (command.line) {
    for (const std::string& word :
         completions_of(*command.line, app, Installation::beside_this_program().libraries()))
      std::cout << word << '\n';
  } else if (command.shell == "bash" || command.shell == "zsh") {
    std::cout << (command.shell == "bash" ? bash_script : zsh_script);
  } else {
    throw UserError("name the shell: 'hopmark completion bash' or 'hopmark completion zsh'.");
  }
  return exit_ok;
}

}  // namespace

Command add_completion(CLI::App& parent) {
  const auto command = std::make_shared<CompletionCommand>();
  CLI::App& app =
      *parent.add_subcommand("completion", "Print a script for completion with the Tab key");
  app.add_option("SHELL", command->shell, "bash or zsh")->type_name("");
  app.add_option("--line", command->line, "for the scripts: what may follow")->group("");
  app.footer("Example:\n  source <(hopmark completion bash)");
  return {&app, [command, &parent] { return complete(*command, parent); }};
}

}  // namespace hopmark
