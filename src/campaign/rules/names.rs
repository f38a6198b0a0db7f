//! Matching the names that a player types.

use crate::words::{fold, listed, same, suggestion};

/// The same for every way of typing one name.
pub fn name_key(name: &str) -> String {
    let folded = fold(name);
    if folded.is_empty() { name.to_owned() } else { folded }
}

/// The place of a name among `names`, or else a sentence which says that it is not `what` they are.
pub fn pick<'a>(name: &str, names: impl Iterator<Item = &'a str> + Clone, what: &str) -> Result<usize, String> {
    let folded = fold(name).replace("gray", "grey");
    let is_exact = |other: &str| other == name || !folded.is_empty() && fold(other).replace("gray", "grey") == folded;
    let found = names.clone().position(is_exact).or_else(|| names.clone().position(|other| same(other, name)));
    found.ok_or_else(|| {
        format!("\"{name}\" is not {what}, which are {}.{}", listed(names.clone(), "and"), suggestion(name, names))
    })
}
