//! Counts and suggestions as messages word them.

const MOST_SUGGESTIONS: usize = 3;

/// `1 ride`, `2 rides`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Offers the first few of `names`, or says `otherwise` if there are none.
pub fn did_you_mean(names: impl Iterator<Item = String>, otherwise: &str) -> String {
    let mut quoted: Vec<String> =
        names.take(MOST_SUGGESTIONS).map(|name| format!("\"{name}\"")).collect();
    quoted.dedup();
    if quoted.is_empty() {
        otherwise.to_owned()
    } else {
        format!("did you mean {}?", quoted.join(" or "))
    }
}
