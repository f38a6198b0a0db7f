//! Keeps a player's text as text in XML and HTML.

use crate::words::printable;

/// Escaped for an element or an attribute, without control characters.
pub fn xml(text: &str) -> String {
    quick_xml::escape::partial_escape(printable(text)).replace('"', "&quot;")
}
