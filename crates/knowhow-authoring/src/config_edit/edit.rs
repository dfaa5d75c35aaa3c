//! Adding and removing entries of `knowhow.json`. Comments, layout and line ends stay as they are.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use knowhow_sources::config::meant;

/// `None` if the text, or the key's value, is of a kind that cannot take an entry without loss.
pub fn add(text: &str, key: &str, entry: &str) -> Option<String> {
    edit(text, |object| {
        let entry = CstInputValue::from(entry);
        let Some(property) = object.get(key) else {
            object.append(key, CstInputValue::Array(vec![entry]));
            return Some(());
        };
        let value = property.value()?;
        match (value.as_array(), entry_of(&value)) {
            (Some(array), _) => drop(array.append(entry)),
            (None, Some(lone)) => property.set_value(CstInputValue::Array(vec![lone.into(), entry])),
            (None, None) => value.as_null_keyword().map(|_| property.set_value(CstInputValue::Array(vec![entry])))?,
        }
        Some(())
    })
}

pub fn remove(text: &str, key: &str, is_unwanted: impl Fn(&str) -> bool) -> Option<String> {
    let is_unwanted = |node: &CstNode| entry_of(node).is_some_and(|entry| is_unwanted(&entry));
    edit(text, |object| {
        for property in
            object.properties().into_iter().filter(|property| property.decoded_name().as_deref() == Some(key))
        {
            let value = property.value()?;
            match value.as_array() {
                Some(array) => remove_elements(&array, is_unwanted),
                None if is_unwanted(&value) => property.set_value(CstInputValue::Array(Vec::new())),
                None => {}
            }
        }
        Some(())
    })
}

fn remove_elements(array: &CstArray, is_unwanted: impl Fn(&CstNode) -> bool) {
    let padding = || array.children().get(1).and_then(CstNode::as_whitespace);
    let was_padded = padding().is_some();
    array.elements().into_iter().filter(is_unwanted).for_each(CstNode::remove);
    // Removing the first element leaves the space that followed its comma.
    while let Some(space) = padding().filter(|_| !was_padded) {
        space.remove();
    }
}

fn edit(text: &str, change: impl FnOnce(&CstObject) -> Option<()>) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    change(&root.object_value_or_create()?)?;
    Some(root.to_string())
}

fn entry_of(node: &CstNode) -> Option<String> {
    match node.as_string_lit() {
        Some(string) => Some(meant(&string.raw_value(), &string.decoded_value().ok()?)),
        None => node.as_number_lit().map(|number| number.to_string()),
    }
}
