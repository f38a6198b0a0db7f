//! What an output folder remembers between runs: its seed, and which input each workbook in it came from.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::file_name::FileName;
use crate::problem::Error;
use crate::store::{Overwrite, Store};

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
    pub fn is_in(store: &dyn Store, folder: &FileName) -> bool {
        store.is_file(&folder.join(FILE))
    }

    /// Without a ledger that can be read, each battle is fought again and compared with its output. Nothing is lost.
    pub fn read(store: &dyn Store, folder: &FileName) -> Self {
        let read = store.read(&folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let mut ledger = match read {
            Some(ledger) if ledger.format == FORMAT => ledger,
            _ => Self { format: FORMAT, ..Self::default() },
        };
        // An output is a bare name, so that no ledger can lead out of its folder.
        ledger.battles.retain(|_, entry| FileName::from(&entry.output).last() == entry.output);
        ledger
    }

    pub fn write(&self, store: &dyn Store, folder: &FileName) -> Result<(), Error> {
        let bytes = serde_json::to_vec_pretty(self).map_err(|why| Error::new(why.to_string()))?;
        if !store.holds(&folder.join(FILE), &bytes) {
            store.save(&folder.join(FILE), &bytes, Overwrite::Replace)?;
        }
        Ok(())
    }

    /// Finds an output's name for each input that has none yet. Inputs with one name are told apart by their folders.
    /// A name once given is kept, whatever later runs add, unless its input is gone.
    pub fn name_outputs(
        &mut self,
        store: &dyn Store,
        folder: &FileName,
        inputs: &[(String, FileName)],
        reserved: &[&str],
    ) {
        // Names are compared in lower case, since most players' disks ignore letter case.
        let own_name = |path: &FileName| path.last().to_lowercase();
        let mut moved = self.remove_gone(store, folder, inputs);
        let mut taken: HashSet<String> = self.battles.values().map(|entry| entry.output.to_lowercase()).collect();
        taken.extend(reserved.iter().map(|name| (*name).to_owned()));
        let mut namesakes = HashMap::<String, u32>::new();
        for (_, path) in inputs {
            *namesakes.entry(own_name(path)).or_default() += 1;
        }

        let mut copies = HashMap::<String, u32>::new();
        for (key, path) in inputs {
            if self.battles.contains_key(key) {
                continue;
            }
            // Failing its own name: `ford-north`, after its folder, and then `ford-north-2`.
            let stem = path.stem();
            let home = path.folder().last();
            let mut output = path.with_stem(&stem).last();
            let is_shared = namesakes.get(&own_name(path)) != Some(&1);
            if is_shared || !taken.insert(output.to_lowercase()) {
                let copy = copies.entry(format!("{stem}/{home}").to_lowercase()).or_default();
                loop {
                    *copy += 1;
                    let number = if *copy == 1 { String::new() } else { format!("-{copy}") };
                    output = path.with_stem(&format!("{stem}-{home}{number}")).last();
                    if taken.insert(output.to_lowercase()) {
                        break;
                    }
                }
            }
            let check = moved.remove(&output.to_lowercase()).and_then(|entry| entry.check);
            self.battles.insert(key.clone(), LedgerLine { output, check });
        }
    }

    /// Takes out the lines whose inputs are gone, perhaps only moved. Gives them by their outputs' names in lower case.
    fn remove_gone(
        &mut self,
        store: &dyn Store,
        folder: &FileName,
        inputs: &[(String, FileName)],
    ) -> HashMap<String, LedgerLine> {
        let asked: HashSet<&String> = inputs.iter().map(|(key, _)| key).collect();
        let mut gone = HashMap::new();
        self.battles.retain(|key, entry| {
            let is_there = asked.contains(key) || store.has(&folder.join(key));
            if !is_there {
                gone.insert(entry.output.to_lowercase(), entry.clone());
            }
            is_there
        });
        gone
    }
}
