//! Keeps a player's text as text in XML and HTML.

/// Escaped for an element or an attribute, without the control characters that XML forbids.
pub fn xml(text: &str) -> String {
    let text: String = text.replace('\t', " ").chars().filter(is_allowed).collect();
    quick_xml::escape::partial_escape(text).replace('"', "&quot;")
}

fn is_allowed(character: &char) -> bool {
    match character {
        '\n' => true,
        '\u{FFFE}' | '\u{FFFF}' => false,
        _ => !character.is_control(),
    }
}
