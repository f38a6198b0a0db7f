//! A realm, a province, an army or a battle that the player has renamed in one place.
//!
//! Renames are found before anything else is read. They are carried through the books and typed into the player's
//! other cells, so that the rest of the reading meets only today's names.

mod find;
mod retype;
mod unnumbered;

use super::register::MapRegister;
use crate::campaign::rules::names::{NameKind, Rename};
use crate::sorting::ColdSort;
use crate::words::name_key;

pub use find::find_renames;
pub use retype::retyped;

/// In the order in which they are to be made.
#[derive(Clone, Default)]
pub struct Renames(pub Vec<Rename>);

impl Renames {
    /// The first that is found for a name holds, and no two things are given one name.
    fn add(&mut self, kind: NameKind, was: &str, now: &str) -> bool {
        let is_rival =
            |other: &Rename| other.kind == kind && (other.was == was || name_key(&other.now) == name_key(now));
        let is_new = was != now && !self.0.iter().any(is_rival);
        if is_new {
            self.0.push(Rename::new(kind, was, now));
        }
        is_new
    }

    /// What the thing of this name is called now.
    pub fn now<'n>(&'n self, kind: NameKind, name: &'n str) -> &'n str {
        let mut name = name;
        for rename in self.0.iter().filter(|rename| rename.kind == kind) {
            if name_key(&rename.was) == name_key(name) {
                name = &rename.now;
            }
        }
        name
    }

    pub fn apply_to(&self, register: &MapRegister) -> MapRegister {
        let mut register = register.clone();
        for (kind, names) in [(NameKind::Nation, &mut register.realms), (NameKind::Province, &mut register.provinces)] {
            for (_, name) in names {
                *name = self.now(kind, name).to_owned();
            }
        }
        register
    }

    /// A text of ours in a form that is the same whichever of the names in it the player has replaced.
    pub fn disregarded(&self, text: &str) -> String {
        if self.0.is_empty() {
            return text.to_owned();
        }
        let mut longest_first: Vec<&Rename> = self.0.iter().collect();
        longest_first.cold_sort_by_key(|rename| std::cmp::Reverse(rename.now.len()));
        let mut text = text.to_lowercase();
        for rename in longest_first {
            text = text.replace(&rename.now.to_lowercase(), &rename.was.to_lowercase());
        }
        text
    }
}
