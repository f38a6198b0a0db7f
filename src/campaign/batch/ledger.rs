//! What an output folder remembers between runs: its seed, and which input each workbook in it came from.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::campaign::paths::{self, folder_of};
use crate::problem::Error;
use crate::xlsx::{self, Overwrite};

const FILE: &str = ".boardless-batch.json";
const FORMAT: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    pub seed: Option<u64>,
    /// By the way from the output folder to the input.
    pub battles: BTreeMap<String, LedgerLine>,
    /// The check of each table as it was last written.
    pub tables: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LedgerLine {
    pub output: String,
    /// Of the input, and of the flags that it was fought with.
    pub check: Option<u64>,
}

impl Ledger {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// Without a ledger that can be read, each battle is fought again and compared with its output. Nothing is lost.
    pub fn read(folder: &Path) -> Self {
        let read = std::fs::read(folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let mut ledger =
            read.filter(|ledger| ledger.format == FORMAT).unwrap_or(Self { format: FORMAT, ..Self::default() });
        ledger.battles.retain(|_, entry| paths::file_name(Path::new(&entry.output)) == entry.output);
        ledger
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let bytes = serde_json::to_vec_pretty(self).map_err(|why| Error::new(why.to_string()))?;
        if !std::fs::read(folder.join(FILE)).is_ok_and(|old| old == bytes) {
            xlsx::save(&folder.join(FILE), &bytes, Overwrite::Replace)?;
        }
        Ok(())
    }

    /// Finds an output's name for each input that has none yet. Inputs with one name are told apart by their folders.
    /// A name once given is kept, whatever later runs add, unless its input is gone.
    pub fn name(&mut self, folder: &Path, inputs: &[(String, PathBuf)], reserved: &[&str]) {
        // Most players' disks ignore letter case.
        let own_name = |path: &Path| paths::file_name(path).to_lowercase();
        let asked: HashSet<&String> = inputs.iter().map(|(key, _)| key).collect();
        let moved: Vec<_> =
            self.battles.keys().filter(|it| !asked.contains(it) && !folder.join(it).exists()).cloned().collect();
        let mut moved: HashMap<String, LedgerLine> =
            moved.iter().filter_map(|key| self.battles.remove(key)).map(|it| (it.output.to_lowercase(), it)).collect();
        let mut taken: HashSet<String> = self.battles.values().map(|entry| entry.output.to_lowercase()).collect();
        taken.extend(reserved.iter().map(|name| (*name).to_owned()));
        let mut namesakes = HashMap::<String, u32>::new();
        inputs.iter().for_each(|(_, path)| *namesakes.entry(own_name(path)).or_default() += 1);
        let mut copies = HashMap::<String, u32>::new();
        for (key, path) in inputs {
            if self.battles.contains_key(key) {
                continue;
            }
            let (stem, home) = (paths::stem(path), paths::file_name(folder_of(path)));
            let extension = path.extension().map_or("xlsx".into(), |it| it.to_string_lossy());
            let (mut output, is_shared) = (format!("{stem}.{extension}"), namesakes.get(&own_name(path)) != Some(&1));
            if is_shared || !taken.insert(output.to_lowercase()) {
                let copy = copies.entry(format!("{stem}/{home}").to_lowercase()).or_default();
                loop {
                    *copy += 1;
                    let number = if *copy == 1 { String::new() } else { format!("-{copy}") };
                    output = format!("{stem}-{home}{number}.{extension}");
                    if taken.insert(output.to_lowercase()) {
                        break;
                    }
                }
            }
            let check = moved.remove(&output.to_lowercase()).and_then(|entry| entry.check);
            self.battles.insert(key.clone(), LedgerLine { output, check });
        }
    }
}
