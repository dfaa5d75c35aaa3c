//! Adds entries to a list in JSON text, and removes them. Comments, layout and line ends stay as they are.
//!
//! `keys` lead to the list, as `["triggers", "deploy"]` does. Both functions give `None` if the text is not valid JSON,
//! or has a value on the way that the edit would destroy.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use knowhow_sources::config::meant;

/// The text with `entry` at the end of the list, unless the list has it already.
pub fn add(text: &str, keys: &[&str], entry: &str) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    let (key, parents) = keys.split_last()?;
    let mut object = root.object_value_or_create()?;
    for parent in parents {
        object = match properties(&object, parent).pop() {
            Some(property) if property.value()?.as_null_keyword().is_some() => property.object_value_or_set(),
            Some(property) => property.object_value()?,
            None => object.object_value_or_set(parent),
        };
    }
    let Some(property) = properties(&object, key).pop() else {
        object.append(key, CstInputValue::Array(vec![entry.into()]));
        return Some(root.to_string());
    };
    let value = property.value()?;
    if let Some(array) = value.as_array() {
        if !array.elements().iter().any(|element| entry_of(element).as_deref() == Some(entry)) {
            array.append(entry.into());
        }
    } else if value.as_null_keyword().is_some() {
        property.set_value(CstInputValue::Array(vec![entry.into()]));
    } else {
        let lone = entry_of(&value)?;
        if lone != entry {
            property.set_value(CstInputValue::Array(vec![lone.into(), entry.into()]));
        }
    }
    Some(root.to_string())
}

/// The text without the list's unwanted entries.
pub fn remove(text: &str, keys: &[&str], is_unwanted: impl Fn(&str) -> bool) -> Option<String> {
    let is_unwanted = |node: &CstNode| entry_of(node).is_some_and(|entry| is_unwanted(&entry));
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    let (key, parents) = keys.split_last()?;
    let mut objects = Vec::from_iter(root.object_value());
    for parent in parents {
        let children = objects.iter().flat_map(|object| properties(object, parent));
        objects = children.filter_map(|child| child.object_value()).collect();
    }
    for property in objects.iter().flat_map(|object| properties(object, key)) {
        let value = property.value()?;
        if let Some(array) = value.as_array() {
            remove_elements(&array, is_unwanted);
        } else if is_unwanted(&value) {
            property.set_value(CstInputValue::Array(Vec::new()));
        }
    }
    Some(root.to_string())
}

/// Every property of that name, since a file may repeat a key.
fn properties(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    object.properties().into_iter().filter(|property| property.decoded_name().as_deref() == Some(key)).collect()
}

fn remove_elements(array: &CstArray, is_unwanted: impl Fn(&CstNode) -> bool) {
    let padding = || array.children().get(1).and_then(CstNode::as_whitespace);
    let was_padded = padding().is_some();
    array.elements().into_iter().filter(is_unwanted).for_each(CstNode::remove);
    // Removing the first element leaves the space that followed its comma.
    while !was_padded && let Some(space) = padding() {
        space.remove();
    }
}

fn entry_of(node: &CstNode) -> Option<String> {
    match node.as_string_lit() {
        Some(string) => Some(meant(&string.raw_value(), &string.decoded_value().ok()?)),
        None => node.as_number_lit().map(|number| number.to_string()),
    }
}
