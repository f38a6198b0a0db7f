//! Files coming and going as one zip.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::app::{Error, FileName, MemoryStore, Overwrite, Store};

const MOST_UNPACKED: u64 = 256 << 20;
const MOST_FILES: usize = 5000;

/// Puts the workbooks of each zip in its place.
pub fn unpack(files: &MemoryStore) -> Result<(), Error> {
    let zips: Vec<FileName> =
        files.contents().keys().map(FileName::from).filter(|name| name.extension() == "zip").collect();
    for zip in zips {
        let refusal = |why: &str| Error::new(why).in_file(&zip);
        let damaged =
            || refusal("this zip is cut short, damaged or locked with a password. Unpack it, and choose its folder.");
        let too_big =
            || refusal("this zip is over the limit of 5,000 files and 256 MB. Unpack it, and choose the workbooks.");
        let mut archive = ZipArchive::new(Cursor::new(files.read(&zip)?)).map_err(|_| damaged())?;
        if archive.len() > MOST_FILES {
            return Err(too_big());
        }
        let mut room = MOST_UNPACKED;
        let mut workbooks = files.files();
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|_| damaged())?;
            let name = zip.beside(&String::from_utf8_lossy(entry.name_raw()));
            let mut bytes = Vec::new();
            if name.is_workbook() {
                room -= entry.take(room).read_to_end(&mut bytes).map_err(|_| damaged())? as u64;
                if room == 0 {
                    return Err(too_big());
                }
                workbooks.add(&name, &bytes, Overwrite::Replace)?;
            }
        }
        if room == MOST_UNPACKED {
            return Err(refusal("this zip has no .xlsx or .xlsm workbook in it."));
        }
        workbooks.commit()?;
        files.contents().remove(&zip.to_string());
    }
    Ok(())
}

/// The files in a folder, or all of them, without our own hidden ones.
pub fn pack(files: &MemoryStore, folder: Option<&str>) -> Result<Vec<u8>, Error> {
    let start = folder.map(|folder| format!("{folder}/")).unwrap_or_default();
    let contents = files.contents();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = || {
        for (name, bytes) in contents.iter().filter_map(|(name, bytes)| Some((name.strip_prefix(&start)?, bytes))) {
            if !FileName::from(name).last().starts_with('.') {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(bytes)?;
            }
        }
        Ok(())
    };
    let packed = add().and_then(|()| zip.finish());
    packed.map(Cursor::into_inner).map_err(|why| Error::new(format!("The zip could not be made: {why}.")))
}
