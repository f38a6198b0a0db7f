//! Keeps a player's text as text in XML and HTML.

/// Escaped for an element or an attribute, without the control characters that XML forbids.
pub fn xml(text: &str) -> String {
    let allowed = |c: &char| (!c.is_control() || *c == '\n') && !matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let text: String = text.replace('\t', " ").chars().filter(allowed).collect();
    quick_xml::escape::partial_escape(text).replace('"', "&quot;")
}
