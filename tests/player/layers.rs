//! The layers of `docs/architecture.md`, held against the source.

use crate::support::{project, sources};

/// Each may use only those before it. `campaign` by itself is what that module re-exports, so its parts cannot use it.
const LAYERS: [&str; 19] = [
    "words",
    "sorting",
    "workers",
    "engine",
    "seeds",
    "xlsx",
    "file_name",
    "problem",
    "workbook",
    "store",
    "campaign/rules",
    "campaign/sheets",
    "campaign/run",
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

/// The layer that a module or an item is in, given the steps of its path. The crate's root has an empty name.
fn layer_of(steps: &[&str]) -> String {
    let part = steps[..steps.len().min(2)].join("/");
    if LAYERS.contains(&part.as_str()) { part } else { steps.first().copied().unwrap_or_default().to_owned() }
}

fn may_use(layer: &str, other: &str) -> bool {
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    match layer {
        "cli" => ["app", "native", "cli"].contains(&other),
        "xlsx" => ["sorting", "seeds", "xlsx"].contains(&other),
        "engine" => ["words", "sorting", "engine"].contains(&other),
        "campaign/rules" => ["words", "sorting", "engine", "seeds", "campaign/rules"].contains(&other),
        "campaign/sheets" if other == "store" => false,
        _ => rank(other).is_some() && rank(other) <= rank(layer),
    }
}

/// The source without its comments and its unit tests.
fn code_of(source: &str) -> String {
    let before_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines: Vec<&str> = before_tests.lines().filter(|line| !line.trim().starts_with("//")).collect();
    lines.join("\n")
}

/// The layer of each path that begins with `crate::` or `super::`. A path is followed as far as any `{`.
fn layers_used(module: &[&str], code: &str) -> Vec<String> {
    let mut used = Vec::new();
    for path in code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
        let mut steps = Vec::new();
        if path.starts_with("super::") {
            steps.extend(module);
        } else if !path.starts_with("crate::") {
            continue;
        }
        for step in path.split("::") {
            match step {
                "crate" | "" => {}
                "super" => {
                    steps.pop();
                }
                step => steps.push(step),
            }
        }
        used.push(layer_of(&steps));
    }
    used
}

/// What the source of a module, such as `campaign/rules/state`, uses and may not.
fn breaches(module: &str, source: &str) -> Vec<String> {
    let module: Vec<&str> = module.split('/').collect();
    let layer = layer_of(&module);
    let code = code_of(source);
    let mut breaches = layers_used(&module, &code);
    breaches.retain(|other| !may_use(&layer, other));

    if layer != "native" && layer != "cli" {
        breaches.extend(OUTSIDE.into_iter().filter(|name| code.contains(name)).map(str::to_owned));
        if layer != "file_name" && code.contains("std::path") {
            breaches.push("std::path".to_owned());
        }
    }
    breaches
}

#[test]
fn each_layer_uses_only_those_before_it() {
    for path in sources(&project("src")) {
        let own = path.strip_prefix(project("src")).unwrap().with_extension("");
        let steps: Vec<&str> = own.iter().map(|step| step.to_str().unwrap()).filter(|step| *step != "mod").collect();
        if ["lib", "main", "fuzz"].contains(&steps[0]) || steps.contains(&"tests") {
            continue;
        }
        let module = steps.join("/");
        let layer = layer_of(&steps);
        assert!(LAYERS.contains(&layer.as_str()), "{layer} has no place among the layers");
        assert!(layer != "campaign" || module == layer, "{module} is in none of the three parts of a campaign");
        assert_eq!(breaches(&module, &std::fs::read_to_string(&path).unwrap()), [""; 0], "{module}");
    }
}

#[test]
fn a_breach_is_noticed() {
    assert_eq!(breaches("workbook", "use crate::campaign::Plan;\nuse crate::engine::rules;"), ["campaign"]);
    assert_eq!(breaches("cli", "use crate::{engine::rules};\nuse std::fs;"), [""]);
    assert_eq!(breaches("report", "use std::path::Path;\nstd::fs::read(it)"), ["std::fs", "std::path"]);
}

#[test]
fn a_breach_within_the_campaign_is_noticed() {
    let in_rules = |source| breaches("campaign/rules/state", source);
    assert_eq!(in_rules("use super::roster::RosterUnit;\nuse crate::engine::battle;"), [""; 0]);
    assert_eq!(
        in_rules("crate::xlsx::Book, crate::workbook::put_sheet, crate::store::Store"),
        ["xlsx", "workbook", "store"]
    );
    assert_eq!(in_rules("crate::file_name::FileName, crate::problem::Location"), ["file_name", "problem"]);
    assert_eq!(in_rules("use crate::campaign::sheets::record;"), ["campaign/sheets"]);
    assert_eq!(in_rules("use super::super::run::Campaign;"), ["campaign/run"]);
    assert_eq!(in_rules("use crate::campaign::Campaign;\nuse super::super::{run, sheets};"), ["campaign", "campaign"]);

    let in_sheets = |source| breaches("campaign/sheets", source);
    assert_eq!(in_sheets("use super::rules::state;\nuse crate::workbook::put_sheet;"), [""; 0]);
    assert_eq!(in_sheets("use super::run::Campaign;\nuse crate::store::Store;"), ["campaign/run", "store"]);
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
