//! An agent's settings as JSON that can be edited without touching the rest of its text.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use knowhow_base::lines::line_number;

use super::error::SetupError;
use crate::hook::host::Syntax;

/// Anything laxer, and the hook would be added to a file that the agent cannot read.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A parsed file of settings. An addition may parse it anew, so nodes that were taken from it before are then stale.
pub struct Settings {
    root: CstRootNode,
    pub top: CstObject,
}

impl Settings {
    /// An empty text gives an empty object.
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self, SetupError> {
        let options = ParseOptions {
            allow_comments: syntax != Syntax::Strict,
            allow_trailing_commas: syntax == Syntax::CommentsAndTrailingCommas,
            ..JSON_WITH_COMMENTS
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| SetupError::InvalidJson {
            line: line_number(text, error.range().start),
            cause: error.kind().to_string(),
        })?;
        let top = root.object_value_or_create().ok_or(SetupError::NotAnObject)?;
        Ok(Self { root, top })
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    pub fn add_property(&mut self, object: CstObject, key: &str, value: CstInputValue) -> Result<(), SetupError> {
        let node = CstNode::from(object.clone());
        if is_inline(&node) {
            return self.add_inline(&node, &format!("{}:{}", on_one_line(key.into()), on_one_line(value)));
        }
        object.append(key, value);
        Ok(())
    }

    pub fn add_element(&mut self, list: CstArray, value: CstInputValue) -> Result<(), SetupError> {
        let node = CstNode::from(list.clone());
        if is_inline(&node) {
            return self.add_inline(&node, &on_one_line(value));
        }
        // Otherwise the new element would go between the last one and its comment.
        if node.children().iter().any(CstNode::is_comment) && !node.children().iter().any(CstNode::is_newline) {
            list.ensure_multiline();
        }
        list.append(value);
        Ok(())
    }

    /// Edits the text itself, since the parser's `append` would break the user's line into several.
    fn add_inline(&mut self, container: &CstNode, member: &str) -> Result<(), SetupError> {
        let mut text = self.text();
        match container.children_exclude_trivia_and_tokens().last() {
            Some(last) => text.insert_str(offset_of(last) + last.to_string().len(), &format!(",{member}")),
            None => text.insert_str(offset_of(container) + 1, member),
        }
        *self = Self::parse(&text, Syntax::CommentsAndTrailingCommas)?;
        Ok(())
    }
}

/// Whether an object or list has its members on one line. An empty one follows the one that it is in.
fn is_inline(container: &CstNode) -> bool {
    // A comment on the same line as a new member would be removed with it later.
    if container.children().iter().any(|child| child.is_newline() || child.is_comment()) {
        return false;
    }
    if !container.children_exclude_trivia_and_tokens().is_empty() {
        return true;
    }
    let outer = container.ancestors().find(|outer| outer.is_object() || outer.is_array());
    outer.is_some_and(|outer| is_inline(&outer.into()))
}

/// Where a node starts in the text, in bytes.
fn offset_of(node: &CstNode) -> usize {
    let within_parent: usize = node.previous_siblings().map(|sibling| sibling.to_string().len()).sum();
    within_parent + node.parent().map_or(0, |parent| offset_of(&parent.into()))
}

fn on_one_line(value: CstInputValue) -> String {
    let joined = |members: Vec<String>| members.join(",");
    let quoted = |text: String| serde_json::Value::String(text).to_string();
    match value {
        CstInputValue::Null => "null".to_owned(),
        CstInputValue::Bool(flag) => flag.to_string(),
        CstInputValue::Number(digits) => digits,
        CstInputValue::String(text) => quoted(text),
        CstInputValue::Array(elements) => format!("[{}]", joined(elements.into_iter().map(on_one_line).collect())),
        CstInputValue::Object(properties) => {
            let property = |(key, value)| format!("{}:{}", quoted(key), on_one_line(value));
            format!("{{{}}}", joined(properties.into_iter().map(property).collect()))
        }
    }
}
