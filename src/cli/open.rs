//! The `open` command: the page, in the player's browser, with a workbook in it.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Done, console};
use crate::app::{BattleOptions, BattleReading, Error, FileName, OpenCampaign, Overwrite, Store, is_brief};
use crate::native::Disk;

const SNAP_BROWSERS: [&str; 5] = ["firefox", "chromium", "brave", "opera", "vivaldi"];

#[derive(Debug, clap::Args)]
pub struct OpenArgs {
    /// The workbook of a battle or a campaign
    file: Option<FileName>,
    /// Only write the page, under this name
    #[arg(short, long, value_name = "OUT")]
    output: Option<FileName>,
    /// Replace that file if it exists already
    #[arg(long, requires = "output")]
    force: bool,
}

pub fn run(args: OpenArgs, empty_page: &str) -> Done {
    let given = match &args.file {
        Some(file) => files_of(file)?,
        None => Vec::new(),
    };
    let page = with_files(empty_page, &given);
    if let Some(output) = &args.output {
        Disk.save(output, page.as_bytes(), Overwrite::forced(args.force))?;
        console::say(format_args!("Wrote {output}"));
        return Ok(());
    }

    // Always the same name, because a browser may keep unfinished work under the page's.
    let folder = page_folder().ok_or_else(|| Error::new("You have no folder for the page. Name a file with -o."))?;
    let name = folder.join("boardless.html");
    let mut files = Disk.files();
    files.folder(&name.folder())?;
    files.add(&name, page.as_bytes(), Overwrite::Replace)?;
    files.commit()?;
    open::that_detached(name.path())
        .map_err(|why| Error::new(format!("No browser could be started ({why}). Open {name} in one.")))?;
    console::say(format_args!("Opened {name} in your browser. `boardless --help` lists the commands."));
    Ok(())
}

/// A folder of our own that the browser may read.
fn page_folder() -> Option<FileName> {
    if let Some(home) = dirs::home_dir()
        && has_snap_browser(&home)
    {
        // A snap may read the home folder, but none of the hidden folders in it, and the cache is one.
        let downloads = dirs::download_dir().filter(|folder| folder.starts_with(&home));
        return Some(downloads.unwrap_or(home).join("boardless-open").into());
    }
    Some(dirs::cache_dir()?.join("boardless").into())
}

/// Ubuntu installs its browsers as snaps.
fn has_snap_browser(home: &Path) -> bool {
    let folders = [home.join("snap"), "/snap/bin".into()];
    SNAP_BROWSERS.iter().any(|browser| folders.iter().any(|folder| folder.join(browser).exists()))
}

/// The workbook, and any others that it needs, each by its way from a folder that has them all.
fn files_of(file: &FileName) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let bytes = Disk.read(file)?;
    let mut names = vec![Disk.whole(file)];
    console::warn(Disk.caution(file));
    // Any mistakes on its sheets are for the page to show.
    if OpenCampaign::is_campaign(bytes.clone()) {
        if let Ok(campaign) = OpenCampaign::open(&Disk, file, &BattleOptions::default()) {
            names.extend(campaign.linked_workbooks().iter().map(|name| Disk.whole(name)));
        }
    } else if !is_brief(bytes.clone()) {
        BattleReading::open(bytes, file, &BattleOptions::default())?;
    }
    let top = shared_folder(&names);
    names.iter().map(|name| Ok((top.way_to(name), Disk.read(name)?))).collect()
}

/// The nearest folder that all of these lie in, or else that of the first.
fn shared_folder(names: &[FileName]) -> FileName {
    let first = &names[0];
    for folder in first.path().ancestors().skip(1) {
        if names.iter().all(|name| name.path().starts_with(folder)) {
            return folder.into();
        }
    }
    first.folder()
}

fn with_files(page: &str, files: &[(String, Vec<u8>)]) -> String {
    let files: Vec<(&String, String)> =
        files.iter().map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes))).collect();
    // No name may end the element that it is in.
    let json = serde_json::to_string(&files).unwrap_or_default().replace('<', "\\u003c");
    let (before, after) = page.rsplit_once("</body>").unwrap_or((page, ""));
    format!("{before}<script type=\"application/json\" id=\"given\">{json}</script></body>{after}")
}
