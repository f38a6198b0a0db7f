//! `open`: what goes into the page. `web/tests` opens it in a browser.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Desk;

/// The files that the page is given.
fn given(desk: &Desk, file: &str) -> Vec<(String, Vec<u8>)> {
    assert_eq!(desk.run_with(&["open", file, "-o", "page.html", "--force"], "").code, 0);
    let page = String::from_utf8(desk.bytes("page.html")).unwrap();
    let (_, rest) = page.rsplit_once("id=\"given\">").unwrap();
    let (json, _) = rest.split_once("</script>").unwrap();
    assert!(!json.contains('<'), "{json}");
    let files: Vec<(String, String)> = serde_json::from_str(json).unwrap();
    files.into_iter().map(|(name, text)| (name, BASE64_STANDARD.decode(text).unwrap())).collect()
}

#[test]
fn a_battle_goes_into_the_page_whole() {
    let desk = Desk::new();
    let name = if cfg!(windows) { "Åland.xlsx" } else { "<!--Åland.xlsx" };
    desk.ok(&format!("new {name}"));
    assert_eq!(given(&desk, name), [(name.to_owned(), desk.bytes(name))]);
}

#[test]
fn a_campaign_takes_its_battles_with_it() {
    let desk = Desk::new();
    desk.ok("new war.xlsx --campaign");
    desk.ok("campaign war.xlsx --battles 2 --in-place");
    let files = given(&desk, "war.xlsx");
    assert_eq!(files.len(), 3);
    assert!(files.iter().all(|(name, bytes)| *bytes == desk.bytes(name)));
}

#[test]
fn what_is_no_workbook_is_refused_and_no_page_is_written() {
    let desk = Desk::new();
    std::fs::write(desk.path("letter.xlsx"), "Dear Sir").unwrap();
    assert!(desk.refused("open letter.xlsx -o page.html").contains("letter.xlsx"));
    assert_eq!(desk.files(), ["letter.xlsx"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_page_for_a_snap_is_in_no_hidden_folder() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let desk = Desk::new();
    for folder in ["bin", "snap/firefox", "Downloads", ".config"] {
        fs::create_dir_all(desk.path(folder)).unwrap();
    }
    fs::write(desk.path(".config/user-dirs.dirs"), "XDG_DOWNLOAD_DIR=\"$HOME/Downloads\"\n").unwrap();
    // No real browser is started.
    symlink("/bin/true", desk.path("bin/xdg-open")).unwrap();
    let mut open = desk.command();
    open.arg("open").env_clear().env("HOME", desk.path("")).env("PATH", desk.path("bin"));
    assert!(open.output().unwrap().status.success());
    assert!(desk.path("Downloads/boardless-open/boardless.html").is_file() && !desk.path(".cache").exists());
}
