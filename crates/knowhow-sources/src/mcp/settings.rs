//! What the host tells the core about MCP.

use serde::Deserialize;
use tsify::Tsify;

use super::config::policy::Policy;

/// The host's files and folders for MCP, and the editor's policy.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct McpSettings {
    /// The user's own `mcp.json` files, in order of precedence.
    pub user_files: Vec<String>,
    pub config_folder: String,
    pub cache_folder: String,
    /// Only the editor gives a policy. Other hosts follow the copy that the editor has saved.
    #[tsify(optional)]
    pub policy: Option<Policy>,
}
