//! The shell commands that run the hook. Each ends with success, since another exit code can block the user's message.

use knowhow_base::path;

/// How the launchers' folder ends, wherever the user's configuration folder is.
pub const LAUNCHER_FOLDER: &str = "knowhow/hook";
/// An apostrophe inside the single quotes of a POSIX shell.
const QUOTED_APOSTROPHE: &str = r"'\''";
/// PowerShell also ends a string at a curly quote.
const POWERSHELL_QUOTES: &str = "'‘’‚‛";

/// The way in which a command finds Knowhow.
#[derive(Debug, PartialEq)]
pub enum Program {
    /// Through the launchers in this folder.
    Launchers(String),
    /// As `knowhow` on the PATH, if it is there.
    OnPath,
}

impl Program {
    /// `arguments` follow `knowhow hook`.
    pub fn posix(&self, arguments: &str) -> String {
        match self {
            Self::Launchers(folder) => {
                let launcher = path::join(folder, "hook.sh").replace('\'', QUOTED_APOSTROPHE);
                format!("sh '{launcher}' {arguments} || true")
            }
            Self::OnPath => format!("command -v knowhow >/dev/null && knowhow hook {arguments} --project || true"),
        }
    }

    pub fn powershell(&self, arguments: &str) -> String {
        match self {
            Self::Launchers(folder) => {
                let doubled = |c: char| std::iter::repeat_n(c, if POWERSHELL_QUOTES.contains(c) { 2 } else { 1 });
                let launcher: String = path::join(folder, "hook.cmd").chars().flat_map(doubled).collect();
                format!("& '{launcher}' {arguments}; exit 0")
            }
            Self::OnPath => {
                format!("if (Get-Command knowhow -ErrorAction Ignore) {{ knowhow hook {arguments} --project }}; exit 0")
            }
        }
    }

    /// The program and the arguments of a command, if it is exactly what `posix` or `powershell` gives for them.
    pub fn parse(command: &str) -> Option<(Self, &str)> {
        let (program, arguments) = if let Some(rest) = command.strip_prefix("sh '") {
            let (quoted, rest) = rest.rsplit_once("/hook.sh' ")?;
            (Self::Launchers(quoted.replace(QUOTED_APOSTROPHE, "'")), rest.strip_suffix(" || true")?)
        } else if let Some(rest) = command.strip_prefix("& '") {
            let (quoted, rest) = rest.rsplit_once("/hook.cmd' ")?;
            let halved = |text: String, quote: char| text.replace(&format!("{quote}{quote}"), &quote.to_string());
            (Self::Launchers(POWERSHELL_QUOTES.chars().fold(quoted.to_owned(), halved)), rest.strip_suffix("; exit 0")?)
        } else {
            (Self::OnPath, command.split_once("knowhow hook ")?.1.rsplit_once(" --project")?.0)
        };
        let is_in_place = match &program {
            Self::Launchers(folder) => folder == LAUNCHER_FOLDER || folder.ends_with(&format!("/{LAUNCHER_FOLDER}")),
            Self::OnPath => true,
        };
        let is_exact = command == program.posix(arguments) || command == program.powershell(arguments);
        (is_in_place && is_exact).then_some((program, arguments))
    }
}
