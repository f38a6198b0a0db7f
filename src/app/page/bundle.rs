//! Files coming and going as one zip.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::app::{Error, FileName, MemoryStore, OpenCampaign, Overwrite, Store};
use crate::batch::is_other_spreadsheet;
use crate::words::on_one_line;

const MOST_UNPACKED: u64 = 256 << 20;
const MOST_FILES: usize = 5000;

const DAMAGED: &str = "this zip is cut short, damaged or locked with a password. Unpack it, and choose its folder.";
const TOO_BIG: &str = "this zip is over the limit of 5,000 files and 256 MB. Unpack it, and choose the workbooks.";
const NO_WORKBOOK: &str = "this zip has no .xlsx or .xlsm workbook in it.";
const NAMESAKES: &str = "two files in this zip have one name. Unpack it, keeping both, and choose its folder.";

/// As [`unpack_all`], but among many battles a zip that cannot be read stays, for the batch to list with its faults.
pub fn unpack(files: &MemoryStore) -> Result<(), Error> {
    match unpack_all(files) {
        Err(_) if is_batch(files) => Ok(()),
        unpacked => unpacked,
    }
}

/// Puts the workbooks of each zip in its place. The error is that of the first that cannot be read.
pub fn unpack_all(files: &MemoryStore) -> Result<(), Error> {
    let mut unpacked = BTreeSet::new();
    let mut fault = None;
    for zip in names_in(files).iter().filter(|name| name.extension() == "zip" && !name.is_litter()) {
        match entries_of(files.read(zip)?) {
            Ok(entries) => replace_zip(files, zip, entries, &mut unpacked)?,
            Err(why) => fault = fault.or(Some(Error::new(why).in_file(zip))),
        }
    }
    fault.map_or(Ok(()), Err)
}

fn names_in(files: &MemoryStore) -> Vec<FileName> {
    files.contents().keys().map(FileName::from).collect()
}

/// Whether there are battles, and no campaign that might need what a zip has.
fn is_batch(files: &MemoryStore) -> bool {
    let mut workbooks = names_in(files);
    workbooks.retain(FileName::is_workbook);
    !workbooks.is_empty() && !workbooks.iter().any(|name| files.read(name).is_ok_and(OpenCampaign::is_campaign))
}

struct ZipEntry {
    name: FileName,
    bytes: Vec<u8>,
}

/// The workbooks of a zip. Where there are several, spreadsheets of other kinds come too, so that a batch can say
/// that it skipped them.
fn entries_of(zip: Vec<u8>) -> Result<Vec<ZipEntry>, &'static str> {
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(|_| DAMAGED)?;
    if archive.len() > MOST_FILES {
        return Err(TOO_BIG);
    }
    // The library would give only the last of them.
    if archive.has_duplicate_names() {
        return Err(NAMESAKES);
    }

    let mut room = MOST_UNPACKED;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).and_then(Result::ok).ok_or(DAMAGED)?;
        let name = FileName::from(on_one_line(&name).replace('\\', "/"));
        if !name.is_workbook() && !is_other_spreadsheet(&name) {
            continue;
        }
        let mut bytes = Vec::new();
        archive.by_index(index).map_err(|_| DAMAGED)?.take(room).read_to_end(&mut bytes).map_err(|_| DAMAGED)?;
        room -= bytes.len() as u64;
        if room == 0 {
            return Err(TOO_BIG);
        }
        entries.push(ZipEntry { name, bytes });
    }

    if entries.iter().filter(|entry| entry.name.is_workbook()).count() <= 1 {
        entries.retain(|entry| entry.name.is_workbook());
    }
    if entries.is_empty() { Err(NO_WORKBOOK) } else { Ok(entries) }
}

/// No file takes another's place. `unpacked` has the names that earlier zips have filled.
fn replace_zip(
    files: &MemoryStore,
    zip: &FileName,
    entries: Vec<ZipEntry>,
    unpacked: &mut BTreeSet<FileName>,
) -> Result<(), Error> {
    let place = |folder: &FileName, entry: &ZipEntry| files.whole(&format!("{folder}/{}", entry.name).into());
    // A campaign finds its battles by name, so a second zip of one must keep its names, and needs its own folder.
    let mut folder = zip.folder();
    if entries.iter().any(|entry| unpacked.contains(&place(&folder, entry))) {
        folder = folder.join(&zip.stem());
    }

    files.contents().remove(&zip.to_string());
    for entry in entries {
        let name = files.free_name(&place(&folder, &entry));
        files.save(&name, &entry.bytes, Overwrite::Never)?;
        unpacked.insert(name);
    }
    Ok(())
}

/// The files in a folder, or all of them, without our own hidden ones.
pub fn pack(files: &MemoryStore, folder: Option<&str>) -> Result<Vec<u8>, Error> {
    let prefix = folder.map(|folder| format!("{folder}/")).unwrap_or_default();
    zip_under(files, &prefix).map_err(|why| Error::new(format!("The zip could not be made: {why}.")))
}

fn zip_under(files: &MemoryStore, prefix: &str) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files.contents().iter() {
        let Some(name) = path.strip_prefix(prefix) else { continue };
        if !FileName::from(name).last().starts_with('.') {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
