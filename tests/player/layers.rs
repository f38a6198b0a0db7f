//! The layers of `docs/architecture.md`, held against the source.

use std::path::{Path, PathBuf};

use crate::support::project;

/// Each may use only those before it.
const LAYERS: [&str; 16] = [
    "words",
    "sorting",
    "workers",
    "engine",
    "seeds",
    "xlsx",
    "file_name",
    "problem",
    "store",
    "workbook",
    "campaign",
    "batch",
    "report",
    "app",
    "native",
    "cli",
];
/// What only `native` and `cli` may touch.
const OUTSIDE: [&str; 8] =
    ["std::fs", "std::thread", "std::time", "std::env", "std::process", "SysRng", "print!", "println!"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.to_owned())),
    }
}

fn breaches(layer: &str, source: &str) -> Vec<String> {
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let code: String = source
        .split("#[cfg(test)]\nmod tests {")
        .take(1)
        .flat_map(str::lines)
        .filter(|line| !line.trim().starts_with("//"))
        .collect();
    let used =
        code.split("crate::").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    let is_allowed = |other: &&str| match layer {
        "cli" => ["app", "native", "cli"].contains(other),
        "xlsx" => ["sorting", "xlsx"].contains(other),
        "engine" => ["words", "sorting", "engine"].contains(other),
        _ => rank(other).is_some() && rank(other) <= rank(layer),
    };
    let is_native = rank(layer) >= rank("native");
    let paths = Some("std::path").filter(|_| layer != "file_name");
    let touched = OUTSIDE.into_iter().chain(paths).filter(|it| !is_native && code.contains(it));
    used.filter(|other| !is_allowed(other)).chain(touched).map(str::to_owned).collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    for path in sources(&project("src")) {
        let own = path.strip_prefix(project("src")).unwrap().with_extension("");
        let layer = own.iter().next().unwrap().to_str().unwrap();
        if !["lib", "main", "fuzz"].contains(&layer) && own.iter().all(|step| step != "tests") {
            assert!(LAYERS.contains(&layer), "{layer} has no place among the layers");
            assert_eq!(breaches(layer, &std::fs::read_to_string(&path).unwrap()), [""; 0], "{}", own.display());
        }
    }
}

#[test]
fn a_breach_is_noticed() {
    assert_eq!(breaches("workbook", "use crate::campaign::Plan;\nuse crate::engine::rules;"), ["campaign"]);
    assert_eq!(breaches("cli", "use crate::{engine::rules};\nuse std::fs;"), [""]);
    assert_eq!(breaches("report", "use std::path::Path;\nstd::fs::read(it)"), ["std::fs", "std::path"]);
}

/// The compiler's own lint covers the others.
#[test]
fn every_dependency_of_the_tests_is_used() {
    let manifest = std::fs::read_to_string(project("Cargo.toml")).unwrap();
    let files = ["src", "tests", "benches"].into_iter().flat_map(|folder| sources(&project(folder)));
    let code: String = files.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    for line in manifest.split("[dev-dependencies]\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty()) {
        assert!(code.contains(&format!("{}::", line.split(' ').next().unwrap().replace('-', "_"))), "{line}");
    }
}
