//! The names that Windows will not give a file or a folder.

use std::path::{Component, Path};

const SIGNS: &str = r#"<>:"|?*"#;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("Windows keeps the name {0} for a device, whatever follows the dot. Choose another name")]
    Reserved(String),
    #[error(r#"Windows does not allow {0} in a name, nor any of < > : " | ? *. Choose another name"#)]
    Sign(String),
    #[error("Windows does not allow a name to end with a dot or a space. Take that off")]
    Ending,
}

/// Other systems allow all these names.
pub fn check(path: &Path) -> Result<(), BadName> {
    if cfg!(windows) { check_for_windows(path) } else { Ok(()) }
}

fn check_for_windows(path: &Path) -> Result<(), BadName> {
    for step in path.components() {
        let Component::Normal(name) = step else { continue };
        let name = name.to_string_lossy();
        let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
        if let Some(sign) = name.chars().find(|c| *c < ' ' || SIGNS.contains(*c)) {
            return Err(BadName::Sign(if sign < ' ' { "a tab or a line break".to_owned() } else { sign.to_string() }));
        } else if is_device(&stem) {
            return Err(BadName::Reserved(stem));
        } else if name.ends_with(['.', ' ']) {
            return Err(BadName::Ending);
        }
    }
    Ok(())
}

fn is_device(stem: &str) -> bool {
    let is_port = |kind| stem.strip_suffix(|c| "123456789¹²³".contains(c)) == Some(kind);
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem) || is_port("COM") || is_port("LPT")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_that_windows_refuses_are_refused() {
        let fault = |name| check_for_windows(Path::new(name)).err();
        for (name, device) in [("con.xlsx", "CON"), ("a/Aux/b.xlsx", "AUX"), ("com1 .turn-01.xlsx", "COM1")] {
            assert_eq!(fault(name), Some(BadName::Reserved(device.into())));
        }
        assert_eq!(fault("what?.xlsx"), Some(BadName::Sign("?".into())));
        assert_eq!(fault("Naseby: the end.xlsx"), Some(BadName::Sign(":".into())));
        assert_eq!(fault("etc./a.xlsx"), Some(BadName::Ending));
        for name in ["../conwy.xlsx", "./com10.xlsx", "01-con.xlsx", "a.con", "Lützen (2) & [more].xlsx"] {
            assert_eq!(fault(name), None, "{name}");
        }
    }
}
