//! Quoting the words of a command that the user may paste.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell {
    Posix,
    /// Its words suit `cmd` too, unless they hold a sign that one of the two expands within double quotes.
    PowerShell,
}

/// PowerShell takes the curly quotes for plain ones.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const ACTIVE_IN_DOUBLE_QUOTES: [char; 8] = ['"', '“', '”', '„', '$', '`', '%', '!'];

impl Shell {
    /// Git Bash and its kin announce themselves by `MSYSTEM`.
    pub fn of_user() -> Shell {
        if cfg!(windows) && std::env::var_os("MSYSTEM").is_none() { Shell::PowerShell } else { Shell::Posix }
    }

    pub fn quote(self, word: &str) -> String {
        match self {
            Shell::Posix => shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into(),
            Shell::PowerShell => for_powershell(word),
        }
    }
}

fn for_powershell(word: &str) -> String {
    let is_plain = |symbol: char| symbol.is_alphanumeric() || "_-./\\:=+".contains(symbol);
    // PowerShell would split such a word at its point or colon.
    let is_odd_flag = word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !is_odd_flag {
        return word.into();
    }
    if !word.contains(ACTIVE_IN_DOUBLE_QUOTES) {
        // A backslash would take the closing quote for text, unless it is doubled.
        let last_backslashes = &word[word.trim_end_matches('\\').len()..];
        return format!("\"{word}{last_backslashes}\"");
    }
    let mut quoted = String::from('\'');
    for symbol in word.chars() {
        if SINGLE_QUOTES.contains(&symbol) {
            quoted.push(symbol);
        }
        quoted.push(symbol);
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stay_text_in_a_posix_shell() {
        for word in ["a b'$(c)", "`x` \"y\"", "*;", ""] {
            assert_eq!(shlex::split(&Shell::Posix.quote(word)), Some(vec![word.to_owned()]));
        }
    }

    #[test]
    fn words_stay_text_in_powershell() {
        for (word, quoted) in [
            (r"C:\Users\zoë\night", r"C:\Users\zoë\night"),
            ("--for", "--for"),
            ("--set=a.b", r#""--set=a.b""#),
            (r"C:\My runs\it's", r#""C:\My runs\it's""#),
            (r"my runs\", r#""my runs\\""#),
            ("origin,center=2", r#""origin,center=2""#),
            ("night@candidate", r#""night@candidate""#),
            ("a&b;(c)", r#""a&b;(c)""#),
            ("$(calc)", "'$(calc)'"),
            ("it's ‘100%’", "'it''s ‘‘100%’’'"),
            ("“;calc", "'“;calc'"),
        ] {
            assert_eq!(Shell::PowerShell.quote(word), quoted);
        }
    }
}
