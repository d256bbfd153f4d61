//! Each shell's script: clap's, which knows the commands and flags, with a hook for our values.

use super::values::flags_with_values;
use crate::cli::Cli;
use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

/// Where clap's scripts for bash and zsh start their main function. A hook takes over its name.
const MAIN_FUNCTION: &str = "_rides() {\n";

/// Bash inserts a value just as it is, so each is quoted. Within quotes, only a plain one is safe.
const BASH_HOOK: &str = r#"_rides() {
    local values value
    if values=$(rides completions --values "${COMP_WORDS[@]:0:COMP_CWORD+1}" 2>/dev/null); then
        COMPREPLY=()
        while IFS= read -r value; do
            [[ -n $value ]] || continue
            if [[ ${COMP_WORDS[COMP_CWORD]} != [\"\']* ]]; then
                printf -v value %q "$value"
                COMPREPLY+=("${value//\\,/,}")
            elif [[ $value != *[\"\'\$\`\\!]* ]]; then
                COMPREPLY+=("$value")
            fi
        done <<<"$values"
        compopt +o default +o bashdefault 2>/dev/null
        return 0
    fi
    _rides_flags "$@"
}

_rides_flags() {
"#;

const ZSH_HOOK: &str = r#"_rides() {
    local values
    if values=$(rides completions --values "${(@)words[1,CURRENT]}" 2>/dev/null); then
        compset -P 1 '--*='
        compadd -U -i "$IPREFIX" -- ${(f)values}
        return
    fi
    _rides_flags "$@"
}

_rides_flags() {
"#;

const FISH_HOOK: &str = r#"
function __fish_rides_values
    set -l word (commandline -ct)
    rides completions --values (commandline -opc) "$word" 2>/dev/null
end
complete -c rides -n '__fish_rides_values >/dev/null' -f -a '(__fish_rides_values)'
"#;

pub fn script(shell: Shell) -> Result<String> {
    // The generator panics if its output is closed, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rides", &mut script);
    let script = String::from_utf8(script)?;
    Ok(match shell {
        Shell::Bash => script.replacen(MAIN_FUNCTION, BASH_HOOK, 1),
        Shell::Zsh => script.replacen(MAIN_FUNCTION, ZSH_HOOK, 1),
        Shell::Fish => with_values_for_fish(&script) + FISH_HOOK,
        _ => script,
    })
}

/// Fish completes a flag's value only from that flag's own line.
fn with_values_for_fish(script: &str) -> String {
    let flags: Vec<String> =
        flags_with_values().iter().map(|flag| format!(" -l {flag} ")).collect();
    let mut hooked = String::new();
    for line in script.lines() {
        hooked += line;
        if line.ends_with(" -r") && flags.iter().any(|flag| line.contains(flag)) {
            hooked += " -f -a '(__fish_rides_values)'";
        }
        hooked.push('\n');
    }
    hooked
}
