//! Keeps what a server was given in confidence out of all that it sends back.

use serde_json::Value;

pub const HIDDEN: &str = "[hidden]";
const MIN_SECRET_BYTES: usize = 6;
const MIN_TOKEN_BYTES: usize = 20;
const SECRET_NAME_WORDS: [&str; 7] = ["token", "key", "secret", "pass", "auth", "credential", "cookie"];
const PASSWORD_ENDINGS: [&str; 8] = ["password", "passwd", "passphrase", "pass", "pwd", "token", "secret", "apikey"];

/// The values in one server's configuration that must not be shown or sent on.
#[derive(Default)]
pub struct Secrets {
    /// The values whose name or form marks them as secrets. Longest first, since one may hold another.
    likely: Vec<String>,
    /// Every other value that the server was given. A skill may well mention one, but an error need not.
    possible: Vec<String>,
    /// Passwords that are too short or too ordinary to be known by themselves, such as `postgres`.
    weak: Vec<String>,
}

impl Secrets {
    /// `given` are names with their values. Of `args` and the URL, only the parts that look secret count.
    pub fn new<'a>(given: impl Iterator<Item = (&'a str, &'a str)>, args: &'a [String], url: &'a str) -> Self {
        let mut secrets = Self::default();
        for (name, value) in given {
            secrets.add(value, is_secret(name, value));
            // A password may also be a word under a name such as `API_TOKEN`, or a PIN.
            if names_password(name) && is_weak(value) {
                secrets.weak.push(value.to_owned());
            }
            // A server may echo `Bearer abc` as `abc`.
            if names_secret(name)
                && let Some((_, token)) = value.split_once(' ')
            {
                secrets.add(token, true);
            }
            for secret in url_secrets(value) {
                secrets.add(&secret, true);
            }
        }
        let takes_value = |arg: &str| arg.starts_with('-') && !arg.starts_with("--no-") && !arg.contains('=');
        let flags = std::iter::once("").chain(args.iter().map(|arg| if takes_value(arg) { arg } else { "" }));
        let in_args = flags.zip(args).flat_map(|(flag, arg)| arg_secret(flag, arg).into_iter().chain(url_secrets(arg)));
        for secret in in_args.chain(url_secrets(url)) {
            secrets.add(&secret, true);
        }
        for values in [&mut secrets.likely, &mut secrets.possible] {
            values.retain(|value| value.len() >= MIN_SECRET_BYTES && !value.contains("${"));
            values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        }
        secrets
    }

    /// A password such as `postgres` is also a word, which a skill must be free to use.
    fn add(&mut self, value: &str, is_secret: bool) {
        let kind = if is_secret && !is_word(value) { &mut self.likely } else { &mut self.possible };
        kind.push(value.to_owned());
        // `MAX_TOKENS=4096` is a setting.
        let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
        if is_secret && is_weak(value) && !is_number {
            self.weak.push(value.to_owned());
        }
    }

    pub fn hide(&self, text: &str) -> String {
        replace_words(replace_all(text, &self.likely), &self.weak, is_given_as_password)
    }

    pub fn hide_in_error(&self, text: &str) -> String {
        replace_words(replace_all(&self.hide(text), &self.possible), &self.weak, |_, _| true)
    }

    pub fn hide_in_json(&self, json: &mut Value) {
        if self.likely.is_empty() && self.weak.is_empty() {
            return;
        }
        match json {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_in_json(field)),
            _ => {}
        }
    }

    pub fn occur_in(&self, bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        self.hide(&text) != text
    }
}

fn replace_all(text: &str, secrets: &[String]) -> String {
    secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
}

/// Hides each of `words` where it stands alone, if `counts` accepts the text before and after it.
fn replace_words(mut text: String, words: &[String], counts: fn(&str, &str) -> bool) -> String {
    for word in words.iter().filter(|word| !word.is_empty()) {
        let (mut result, mut copied) = (String::new(), 0);
        for (start, _) in text.match_indices(word) {
            let (before, after) = (&text[..start], &text[start + word.len()..]);
            let stands_alone = !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
            if stands_alone && counts(before, after) {
                result.extend([&text[copied..start], HIDDEN]);
                copied = start + word.len();
            }
        }
        text = result + &text[copied..];
    }
    text
}

/// Whether the word between `before` and `after` is presented as a password: `me:x@host`, `DB_PASSWORD=x` or "the token is x".
fn is_given_as_password(before: &str, after: &str) -> bool {
    let words = before.rsplit(|c: char| !c.is_alphanumeric() && !"_-.,".contains(c)).filter(|word| !word.is_empty());
    let label = words.take(2).find(|word| *word != "is");
    (before.ends_with(':') && after.starts_with('@')) || label.is_some_and(names_password)
}

fn names_password(name: &str) -> bool {
    let name = name.to_lowercase().replace(['_', '-'], "");
    PASSWORD_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a value is short or a plain word, and more than a switch such as `USE_TOKEN=true`.
fn is_weak(value: &str) -> bool {
    let is_switch = ["true", "false", "yes", "no", "on", "off", "0", "1"].contains(&value.to_lowercase().as_str());
    (is_word(value) || value.len() < MIN_SECRET_BYTES) && !is_switch && !value.contains("${")
}

fn names_secret(name: &str) -> bool {
    let name = name.to_lowercase().replace("authori", "auth").replace("author", "").replace("keyword", "");
    SECRET_NAME_WORDS.iter().any(|word| name.contains(word))
}

fn is_secret(name: &str, value: &str) -> bool {
    let is_random = |word: &str| {
        word.len() >= MIN_TOKEN_BYTES
            && word.contains(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let is_token = !value.contains(['/', '\\', ' ']) && value.split(['-', '_', '.']).any(is_random);
    // `AUTH_MODE=bearer` and `KEY_FILE=/etc/a.pem` are settings.
    let is_file = value.starts_with('/') && value.contains('.');
    is_token || (names_secret(name) && !is_file && (!is_word(value) || name.to_lowercase().contains("pass")))
}

fn is_word(value: &str) -> bool {
    value.len() < 12 && value.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// The secret in `--password x`, `--token=x` or `Authorization: Basic x`.
fn arg_secret(flag: &str, arg: &str) -> Option<String> {
    let mut splits = arg.match_indices([':', '=']).map(|(at, _)| (&arg[..at], &arg[at + 1..]));
    let named = splits.clone().find(|(name, _)| names_secret(name) && !name.contains('/'));
    let (name, value) = match named.or_else(|| splits.next_back()) {
        Some(pair) if !names_secret(flag) => pair,
        _ => (flag, arg),
    };
    let scheme = value.trim().split_once(' ').filter(|(scheme, _)| scheme.chars().all(char::is_alphabetic));
    let value = scheme.map_or(value.trim(), |(_, credentials)| credentials);
    // A script must not pass for a secret, or the user would be asked to allow what they cannot see.
    let is_script = value.contains(|c: char| c.is_whitespace() || "(`|;".contains(c));
    (!is_script && is_secret(name, value)).then(|| value.to_owned())
}

/// The password, and whatever looks secret in the path and the query.
fn url_secrets(url: &str) -> Vec<String> {
    let Some((_, rest)) = url.split_once("://") else { return Vec::new() };
    let user = rest.split('/').next().and_then(|authority| authority.rsplit_once('@')).map(|(user, _)| user);
    let password = user.map(|user| user.split_once(':').map_or(user, |(_, password)| password));
    let parts = rest.split(['/', '?', '&']).skip(1).map(|part| part.split_once('=').unwrap_or(("", part)));
    let values = parts.filter(|(name, value)| is_secret(name, value)).map(|(_, value)| value);
    password.into_iter().chain(values).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_by_name_look_or_place() {
        let given = [("Authorization", "Bearer abc-123"), ("MODE", "production"), ("DB", "pg://me:hunter22@db/x")];
        let args = ["--api-key", "k-45678", "skills-server"].map(str::to_owned);
        let secrets = Secrets::new(given.into_iter(), &args, "https://example.test/mcp?token=t-90123&team=platform");
        let echo = "abc-123 hunter22 k-45678 t-90123 in production of skills-server for platform";
        assert_eq!(
            secrets.hide(echo),
            "[hidden] [hidden] [hidden] [hidden] in production of skills-server for platform"
        );
        assert_eq!(secrets.hide_in_error("in production"), "in [hidden]");
    }

    #[test]
    fn arguments_hold_secrets_in_many_forms() {
        let args = [
            "--password",
            "S3!a:b=c#1",
            "-H",
            "Authorization: Basic dXNlcg==",
            "--header=X-Api-Key:abc123",
            "--no-auth",
            "a-package",
        ];
        let secrets = Secrets::new([("DB_PASSWORD", "postgres")].into_iter(), &args.map(str::to_owned), "");
        assert_eq!(
            secrets.hide("S3!a:b=c#1 dXNlcg== abc123 a-package postgres"),
            "[hidden] [hidden] [hidden] a-package postgres"
        );
        assert_eq!(secrets.hide_in_error("postgres"), "[hidden]");
    }

    #[test]
    fn a_weak_password_is_hidden_in_errors_and_where_it_is_given_as_one() {
        let given = [("DB_PASSWORD", "postgres"), ("API_KEY", "x1!"), ("PIN_PASSWORD", "4711"), ("MAX_TOKENS", "4096")];
        let secrets = Secrets::new(given.into_iter(), &[], "");
        for text in ["pg://me:postgres@db", "The password is `postgres`.", "PGPASSWORD=postgres", "--api-key x1!"] {
            assert!(secrets.hide(text).contains(HIDDEN) && secrets.occur_in(text.as_bytes()), "{text}");
        }
        assert!(!secrets.occur_in(b"Tune postgres. Keep the password. postgres://db takes max_token: 4096"));
        assert_eq!(secrets.hide_in_error("x1! or 4711, not 47110 or 4096"), "[hidden] or [hidden], not 47110 or 4096");
    }

    #[test]
    fn settings_and_scripts_are_no_secrets() {
        let given = [("GIT_AUTHOR_NAME", "Jo Bloggs"), ("KEY_FILE", "/etc/a.pem")];
        let args = ["-e", "key=launch(1234)"].map(str::to_owned);
        let text = "Jo Bloggs /etc/a.pem key=launch(1234)";
        assert_eq!(Secrets::new(given.into_iter(), &args, "").hide(text), text);
    }
}
