//! The library's own words at the prompt, and what is sent to a terminal.

use super::in_shell;
use crate::support::{Home, short_ride};

fn library() -> Home {
    let home = Home::new();
    home.write("rides/ride.gpx", short_ride("Ride", 0));
    let edit = ["edit", "last", "--add-tag", "audax,Malaga,$(touch run)", "--set-gear", "Old bike"];
    home.run(edit).expect(0);
    home.rides("places add home 52.68,-1.4").expect(0);
    home.rides("view long --distance 1..").expect(0);
    home
}

#[test]
fn bash_is_offered_the_librarys_words_and_still_the_flags() {
    let home = library();
    let offered = |words: &str| {
        let script = format!(
            r#"eval "$(rides completions bash)"
            COMP_WORDS=(rides {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _rides rides "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"
            IFS='|'; printf %s "${{COMPREPLY[*]}}""#
        );
        in_shell(&home, "bash", &script).expect(0).stdout
    };
    for (words, expected) in [
        ("find --tag ''", r"\$\(touch\ run\)|Malaga|audax"),
        ("find --tag audax,mal", "audax,Malaga"),
        ("edit last --remove-tag = au", "audax"),
        ("list --gear 'Old\\ b'", r"Old\ bike"),
        ("list --gear '\"Old'", "Old bike"),
        ("list --tag '\"$'", ""),
        ("stats --sport ''", "cycling|ride"),
        ("find --east-of -0.7 --near h", "home"),
        ("passes ''", "home"),
        ("places remove ''", "home"),
        ("view --remove l", "long"),
        ("find --date last-m", "last-month"),
        ("list --sort hea", "heart_rate_bpm"),
        ("--library elsewhere find --tag ''", ""),
        ("find --starts-n", "--starts-near"),
        ("east", "east-of"),
    ] {
        assert_eq!(offered(words), expected, "{words}");
    }
    assert!(!home.path("run").exists());
}

#[test]
#[ignore = "needs zsh and fish"]
fn zsh_and_fish_ask_for_them_too() {
    let home = library();
    let fish = "rides completions fish | source; complete -C 'rides find --gear '; complete -C 'rides view l'";
    let offered = in_shell(&home, "fish", fish).expect(0).stdout;
    let words: Vec<_> = offered.lines().filter_map(|line| line.split('\t').next()).collect();
    assert_eq!(words, ["Old bike", "long"]);
    // These three exist only while zsh is completing a line.
    let zsh = r#"compdef() {}; compset() {}; compadd() { print -r -- "${@[-1]}" }
        eval "$(rides completions zsh)"; words=(rides find --gear ''); CURRENT=4; _rides"#;
    assert_eq!(in_shell(&home, "zsh", zsh).expect(0).stdout, "Old bike\n");
}

#[test]
#[cfg(target_os = "linux")]
fn no_raw_escape_reaches_a_terminal() {
    let home = Home::new();
    home.write("rides/a\x1b[2J.gpx", short_ride("b\u{9b}2J", 0));
    for line in ["find", "find -0", "east-of -l -5 rides", "test -L rides --commute", "list --csv"]
    {
        let on_a_terminal = in_shell(&home, "sh", &format!("script -qc 'rides {line}' /dev/null"));
        let shown = on_a_terminal.prints("a\\u{1b}[2J.gpx").stdout;
        assert!(!shown.contains(['\x1b', '\u{9b}']), "{line}: {shown:?}");
    }
    assert_eq!(home.rides("east-of -l -5 rides").stdout, "rides/a\x1b[2J.gpx\n");
}
