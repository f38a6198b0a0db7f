//! A type's name means one thing, so no two types in `src` share one.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{project, sources};

/// The modules that only tests use, besides those called `tests`.
const TEST_MODULES: [&str; 4] =
    ["engine/commander/proving", "engine/odds/fixtures", "engine/rules/testing", "workbook/template/manual"];

/// The file is given by its path from `src`.
fn is_test_code(file: &Path) -> bool {
    let module = file.with_extension("");
    module.iter().any(|step| step == "tests") || TEST_MODULES.iter().any(|it| module.starts_with(it))
}

/// The name of the struct, enum, trait or type alias that a line declares.
fn declared_name(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace().skip_while(|word| *word == "pub" || word.starts_with("pub("));
    let is_declaration = match words.next()? {
        "struct" | "enum" | "trait" => true,
        // One that is indented is an associated type.
        "type" => !line.starts_with(' '),
        _ => false,
    };
    if !is_declaration {
        return None;
    }
    let name = words.next()?.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    // A macro's `$name` is no name.
    if name.is_empty() { None } else { Some(name) }
}

/// Each name that is declared twice, with its files. `files` has the text of each file, by its name.
fn clashes(files: &BTreeMap<String, String>) -> Vec<String> {
    let mut homes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (file, source) in files {
        let mut is_in_tests = false;
        for line in source.lines() {
            if line.ends_with("mod tests {") {
                is_in_tests = true;
            } else if is_in_tests {
                is_in_tests = line != "}";
            } else if let Some(name) = declared_name(line) {
                homes.entry(name).or_default().push(file);
            }
        }
    }
    homes.retain(|_, files| files.len() > 1);
    homes.iter().map(|(name, files)| format!("{name}: {}", files.join(", "))).collect()
}

#[test]
fn no_two_types_share_a_name() {
    let src = project("src");
    let mut files = BTreeMap::new();
    for path in sources(&src) {
        let file = path.strip_prefix(&src).unwrap();
        if !is_test_code(file) {
            files.insert(file.display().to_string(), std::fs::read_to_string(&path).unwrap());
        }
    }
    assert_eq!(clashes(&files), [""; 0]);
}

#[test]
fn a_clash_is_noticed() {
    let first = "pub struct Wing<'a>;\nenum Side {}\ntrait Item {}";
    let second = "mod tests {\n    struct Side;\n}\npub(crate) type Wing = u8;\nimpl A for B {\n    type Item = u8;\n}";
    let files = BTreeMap::from([("a.rs".to_owned(), first.to_owned()), ("b.rs".to_owned(), second.to_owned())]);
    assert_eq!(clashes(&files), ["Wing: a.rs, b.rs"]);
}
