//! The environment variables that a server inherits, beyond the few (`PATH`, `HOME` and so on) that the MCP SDK passes on.
//!
//! None of them holds a secret. A server gets a secret only if its definition, which the user has allowed, names it.

use std::collections::BTreeMap;

/// What it takes to get through a company's network. Each counts in upper and lower case.
const NETWORK_VARIABLES: [&str; 11] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "NODE_USE_ENV_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "NODE_USE_SYSTEM_CA",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
];

/// The proxy and certificate variables among `environment`, without a proxy's user name and password.
pub fn inherited(environment: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let mut inherited = BTreeMap::new();
    for (name, value) in environment {
        let upper_case = name.to_ascii_uppercase();
        if NETWORK_VARIABLES.contains(&upper_case.as_str()) {
            let value = if upper_case.ends_with("_PROXY") { without_credentials(value) } else { value.clone() };
            inherited.insert(name.clone(), value);
        }
    }
    inherited
}

/// A proxy's address may lack a scheme, and its password may hold any character unescaped.
fn without_credentials(proxy: &str) -> String {
    let Some((before, address)) = proxy.rsplit_once('@') else { return proxy.to_owned() };
    match before.split_once("://") {
        Some((scheme, _)) if scheme.chars().all(char::is_alphanumeric) => format!("{scheme}://{address}"),
        _ => address.to_owned(),
    }
}
