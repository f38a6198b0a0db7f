//! Finds the formulas that an edit reaches: those whose text must follow moved cells, and those whose stored result
//! is out of date. Excel works every result out again on loading, but LibreOffice shows any that is stored.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::follow::Follower;
use crate::sorting::ColdSort;
use crate::xlsx::address::{CellRange, CellRef};
use crate::xlsx::book::{Book, Sheet, SheetId};
use crate::xlsx::error::Result;
use crate::xlsx::formula::{self, Term};
use crate::xlsx::layout::block_of;
use crate::xlsx::rows::{RowReader, SheetPiece, cells_of};
use crate::xlsx::xml::Element;

/// Unless cells move, a long sheet with no formula in so many bytes is taken to be plain data, and not unpacked.
const BYTES_SEARCHED: u64 = 256 * 1024;
/// A chain of formulas that runs back up the workbook more often than this is followed a sheet at a time.
const MOST_PASSES: usize = 8;
const WHOLE_SHEET: CellRange = CellRange { first: CellRef::new(0, 0), last: CellRef::LAST };

/// What is to be done to one sheet's formulas, by their cells as they were.
#[derive(Default)]
pub struct Revision {
    texts: HashMap<CellRef, String>,
    stale: BTreeSet<CellRef>,
    /// One of its rules or links points at cells that move.
    has_rules: bool,
}

impl Revision {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.stale.is_empty() && !self.has_rules
    }

    pub fn apply(&self, at: CellRef, cell: &mut Element) {
        if let Some((formula, text)) = cell.child_mut("f").zip(self.texts.get(&at)) {
            if formula.has("t", "shared") {
                ["t", "si", "ref"].into_iter().for_each(|key| formula.unset(key));
            }
            formula.set_text(text);
        }
        if self.stale.contains(&at) {
            cell.children.retain(|child| child.is("f"));
            ["t", "vm"].into_iter().for_each(|key| cell.unset(key));
        }
    }
}

/// The cells of a sheet whose values change.
pub enum Changed {
    Cells(BTreeSet<CellRef>),
    All,
}

impl Changed {
    fn touches(&self, block: CellRange) -> bool {
        match self {
            Self::Cells(cells) => cells.range(block.first..=block.last).any(|at| block.contains(*at)),
            Self::All => true,
        }
    }
}

struct Formula {
    sheet: SheetId,
    at: CellRef,
    text: String,
    /// The cell that has the text, if several share it.
    shared_from: Option<CellRef>,
    /// The cells that it fills.
    fills: CellRange,
    has_result: bool,
}

/// `replaced` sheets lose their formulas anyway. With no `changed` cells, no result is taken to be stale.
pub fn of(
    follower: &Follower<'_>,
    changed: BTreeMap<SheetId, Changed>,
    replaced: &BTreeSet<SheetId>,
) -> BTreeMap<SheetId, Revision> {
    let book = follower.book;
    let mut formulas = Vec::new();
    let mut revisions = BTreeMap::<SheetId, Revision>::new();
    if changed.is_empty() && follower.reshapes.is_empty() {
        return revisions;
    }
    let limit = if follower.reshapes.is_empty() { BYTES_SEARCHED } else { u64::MAX };
    let names = NamedRanges::of(book);
    for sheet in book.worksheets().filter(|sheet| !replaced.contains(&sheet.id)) {
        let mentions = |texts: &[&str], limit| book.package.mentions(&sheet.part, texts, limit);
        let is_edited = changed.contains_key(&sheet.id) || follower.reshapes.contains_key(&sheet.id);
        if book.skimmed(sheet.id).get().is_none() && !mentions(&["<f", ":f", "location="], limit)
            || !is_edited && !mentions(&names.ways_out(sheet.id), u64::MAX)
        {
            continue;
        }
        // A sheet of the player's that is damaged is copied as it is.
        let Ok((found, sections)) = read(book, sheet) else { continue };
        formulas.extend(found);
        let mut followed = sections.clone();
        follower.sections(sheet.id, &mut followed);
        revisions.entry(sheet.id).or_default().has_rules = followed != sections;
    }
    if !follower.reshapes.is_empty() {
        let texts: Vec<String> =
            formulas.iter().map(|it| follower.formula(&it.text, Some(it.sheet), Some(it.at.row))).collect();
        let is_changed = |it: &Formula, text: &String| {
            *text != it.text
                || it.shared_from.is_some() && follower.reshapes.get(&it.sheet).is_some_and(|it| it.moves_cells())
        };
        let parted = formulas.iter().zip(&texts).filter(|(it, text)| is_changed(it, text));
        let parted: BTreeSet<_> = parted.map(|(it, _)| (it.sheet, it.shared_from.unwrap_or(it.at))).collect();
        for (it, text) in
            formulas.iter().zip(texts).filter(|(it, _)| parted.contains(&(it.sheet, it.shared_from.unwrap_or(it.at))))
        {
            revisions.entry(it.sheet).or_default().texts.insert(it.at, text);
        }
    }
    for it in
        stale(&names, &formulas, changed).into_iter().filter(|it| it.has_result && !book.is_relied_on(it.sheet, it.at))
    {
        revisions.entry(it.sheet).or_default().stale.insert(it.at);
    }
    revisions.retain(|_, revision| !revision.is_empty());
    revisions
}

/// A sheet's formulas, each with a text of its own, and its sections.
fn read(book: &Book, sheet: &Sheet) -> Result<(Vec<Formula>, Element)> {
    let mut formulas = Vec::new();
    let mut sections = Element::default();
    if let Some(skim) = book.skimmed(sheet.id).get().filter(|skim| !skim.has_formulas) {
        sections.children.clone_from(&skim.sections);
        return Ok((formulas, sections));
    }
    book.package.stream(&sheet.part, |parser| {
        let mut rows = RowReader::new(parser)?;
        let mut shared = HashMap::<String, (CellRef, String)>::new();
        while let Some(piece) = rows.next()? {
            let (index, row) = match piece {
                SheetPiece::Row(index, row) if row.find("f").is_some() => (index, row),
                SheetPiece::Section(section) => {
                    sections.children.push(section);
                    continue;
                }
                _ => continue,
            };
            for (col, cell, formula) in cells_of(&row).filter_map(|(col, cell)| Some((col, cell, cell.child("f")?))) {
                let at = CellRef::new(index, col);
                let text = formula.text().into_owned();
                let group = formula.get("si").filter(|_| formula.has("t", "shared"));
                let first = group.map(|group| &*shared.entry(group.into_owned()).or_insert_with(|| (at, text.clone())));
                formulas.push(Formula {
                    sheet: sheet.id,
                    at,
                    shared_from: first.map(|(from, _)| *from),
                    fills: block_of(formula).filter(|_| first.is_none()).unwrap_or(at.into()),
                    text: first
                        .filter(|_| text.is_empty())
                        .map_or(text, |(from, text)| formula::copied(text, *from, at)),
                    has_result: cell.children.len() > 1,
                });
            }
        }
        Ok((formulas, sections))
    })
}

fn stale<'f>(
    names: &NamedRanges,
    formulas: &'f [Formula],
    mut changed: BTreeMap<SheetId, Changed>,
) -> Vec<&'f Formula> {
    if formulas.is_empty() || changed.is_empty() {
        return Vec::new();
    }
    let mut fresh: Vec<_> = formulas.iter().map(|it| (it, names.sources(&it.text, it.sheet, 0))).collect();
    let mut stale = Vec::new();
    for pass in 0.. {
        let known = stale.len();
        fresh.retain(|(formula, sources)| {
            let is_stale = sources.iter().any(|(sheet, block)| changed.get(sheet).is_some_and(|it| it.touches(*block)));
            if is_stale {
                stale.push(*formula);
                match changed.entry(formula.sheet).or_insert_with(|| Changed::Cells(BTreeSet::new())) {
                    Changed::Cells(cells) if pass < MOST_PASSES && formula.fills == formula.at.into() => {
                        cells.insert(formula.at);
                    }
                    whole => *whole = Changed::All,
                }
            }
            !is_stale
        });
        if stale.len() == known {
            break;
        }
    }
    stale
}

/// What the workbook's names and Excel Tables stand for, by their names in lower case.
struct NamedRanges<'b> {
    book: &'b Book,
    tables: HashMap<String, (SheetId, CellRange)>,
    defined: HashMap<String, Vec<&'b str>>,
    /// Each of those as it is spelt, with its sheet if it has just one.
    spellings: Vec<(String, Option<SheetId>)>,
}

impl<'b> NamedRanges<'b> {
    fn of(book: &'b Book) -> Self {
        let mut names = Self { book, tables: HashMap::new(), defined: HashMap::new(), spellings: Vec::new() };
        for it in book.names() {
            names.defined.entry(it.name.to_lowercase()).or_default().push(&it.formula);
            names.spellings.push((it.name.clone(), it.target.map(|(sheet, _)| sheet)));
        }
        for (sheet, links) in book.worksheets().filter_map(|it| Some((it.id, book.package.links(&it.part).ok()?))) {
            for table in links.parts("table").filter_map(|part| book.package.tree(&part).ok()) {
                let Some((name, block)) = table.get("displayName").zip(block_of(&table)) else { continue };
                names.tables.insert(name.to_lowercase(), (sheet, block));
                names.spellings.push((name.into_owned(), Some(sheet)));
            }
        }
        names
    }

    /// A sheet that has none of these texts has no formula that looks beyond it.
    fn ways_out(&self, sheet: SheetId) -> Vec<&str> {
        let elsewhere = self.spellings.iter().filter(|(name, home)| *home != Some(sheet) && !name.starts_with("_xlnm"));
        ["!", "INDIRECT"].into_iter().chain(elsewhere.map(|(name, _)| &**name)).collect()
    }

    /// The cells that a formula's result may come from.
    fn sources(&self, text: &str, home: SheetId, depth: u8) -> Vec<(SheetId, CellRange)> {
        let everywhere = |block| self.book.worksheets().map(move |sheet| (sheet.id, block));
        let mut sources = Vec::new();
        for (_, term) in formula::terms(text) {
            match term {
                Term::Cells(None, cells) => sources.push((home, cells.block())),
                Term::Cells(Some(name), cells) if name.contains(':') => sources.extend(everywhere(cells.block())),
                Term::Cells(Some(name), cells) => {
                    sources.extend(self.book.sheet_named(&name).map(|it| (it.id, cells.block())))
                }
                Term::Column => sources.extend(self.tables.values().filter(|(sheet, _)| *sheet == home)),
                Term::Function(name) if ["INDIRECT", "OFFSET"].iter().any(|it| name.eq_ignore_ascii_case(it)) => {
                    sources.extend(everywhere(WHOLE_SHEET));
                }
                Term::Function(name) | Term::Name(name) => {
                    let name = name.to_lowercase();
                    sources.extend(self.tables.get(&name));
                    for meaning in self.defined.get(&name).into_iter().flatten() {
                        // Names may go round in a circle.
                        sources.extend(if depth < 2 {
                            self.sources(meaning, home, depth + 1)
                        } else {
                            everywhere(WHOLE_SHEET).collect()
                        });
                    }
                }
            }
        }
        sources.cold_sort();
        sources.dedup();
        sources
    }
}
