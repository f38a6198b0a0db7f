//! Files coming and going as one zip.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::app::{Error, FileName, MemoryStore, Overwrite, Store};

const MOST_UNPACKED: u64 = 256 << 20;
const MOST_FILES: usize = 5000;

const DAMAGED: &str = "this zip is cut short, damaged or locked with a password. Unpack it, and choose its folder.";
const TOO_BIG: &str = "this zip is over the limit of 5,000 files and 256 MB. Unpack it, and choose the workbooks.";
const NO_WORKBOOK: &str = "this zip has no .xlsx or .xlsm workbook in it.";

/// Puts the workbooks of each zip in its place.
pub fn unpack(files: &MemoryStore) -> Result<(), Error> {
    let zips: Vec<FileName> =
        files.contents().keys().map(FileName::from).filter(|name| name.extension() == "zip").collect();
    for zip in &zips {
        unpack_one(files, zip)?;
    }
    Ok(())
}

fn unpack_one(files: &MemoryStore, zip: &FileName) -> Result<(), Error> {
    let refusal = |why: &str| Error::new(why).in_file(zip);
    let mut archive = ZipArchive::new(Cursor::new(files.read(zip)?)).map_err(|_| refusal(DAMAGED))?;
    if archive.len() > MOST_FILES {
        return Err(refusal(TOO_BIG));
    }

    let mut room = MOST_UNPACKED;
    let mut workbooks = files.files();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| refusal(DAMAGED))?;
        let name = zip.beside(&String::from_utf8_lossy(entry.name_raw()));
        if !name.is_workbook() {
            continue;
        }
        let mut bytes = Vec::new();
        entry.take(room).read_to_end(&mut bytes).map_err(|_| refusal(DAMAGED))?;
        room -= bytes.len() as u64;
        if room == 0 {
            return Err(refusal(TOO_BIG));
        }
        workbooks.add(&name, &bytes, Overwrite::Replace)?;
    }
    if room == MOST_UNPACKED {
        return Err(refusal(NO_WORKBOOK));
    }

    workbooks.commit()?;
    files.contents().remove(&zip.to_string());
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
