//! Finds the formulas that an edit reaches: those whose text must follow moved cells, and those whose stored result
//! is out of date. Excel works every result out again on loading, but LibreOffice shows any that is stored.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::follow::Follower;
use super::formulas::shared_group;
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
/// Names may go round in a circle, so one that is reached through so many others is taken to stand for every cell.
const MOST_NESTED_NAMES: u8 = 2;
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
        if let Some(formula) = cell.child_mut("f")
            && let Some(text) = self.texts.get(&at)
        {
            if formula.has("t", "shared") {
                formula.unset("t");
                formula.unset("si");
                formula.unset("ref");
            }
            formula.set_text(text);
        }
        if self.stale.contains(&at) {
            cell.children.retain(|child| child.is("f"));
            cell.unset("t");
            cell.unset("vm");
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

/// The cell that has the text of each group of shared formulas, and that text.
type SharedTexts = HashMap<String, (CellRef, String)>;

impl Formula {
    /// `None` if the cell has no formula.
    fn read(sheet: SheetId, at: CellRef, cell: &Element, shared: &mut SharedTexts) -> Option<Self> {
        let element = cell.child("f")?;
        let text = element.text().into_owned();
        let has_result = cell.children.len() > 1;
        let Some(group) = shared_group(element) else {
            let fills = block_of(element).unwrap_or(at.into());
            return Some(Self { sheet, at, text, shared_from: None, fills, has_result });
        };
        let (from, shared_text) = shared.entry(group).or_insert_with(|| (at, text.clone()));
        let text = if text.is_empty() { formula::copied(shared_text, *from, at) } else { text };
        Some(Self { sheet, at, text, shared_from: Some(*from), fills: at.into(), has_result })
    }

    /// The cell that has its text: its own, unless it is shared.
    fn origin(&self) -> (SheetId, CellRef) {
        (self.sheet, self.shared_from.unwrap_or(self.at))
    }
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
    let names = NamedRanges::of(book);
    for sheet in book.worksheets().filter(|sheet| !replaced.contains(&sheet.id)) {
        let is_edited = changed.contains_key(&sheet.id) || follower.reshapes.contains_key(&sheet.id);
        if !may_be_reached(follower, sheet, is_edited, &names) {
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
        add_new_texts(follower, &formulas, &mut revisions);
    }
    for formula in stale(&names, &formulas, changed) {
        if formula.has_result && !book.is_relied_on(formula.sheet, formula.at) {
            revisions.entry(formula.sheet).or_default().stale.insert(formula.at);
        }
    }
    revisions.retain(|_, revision| !revision.is_empty());
    revisions
}

/// Whether a sheet may have a formula or a link that points at an edited sheet, judged without parsing it.
fn may_be_reached(follower: &Follower<'_>, sheet: &Sheet, is_edited: bool, names: &NamedRanges<'_>) -> bool {
    let book = follower.book;
    let limit = if follower.reshapes.is_empty() { BYTES_SEARCHED } else { u64::MAX };
    let is_skimmed = book.skimmed(sheet.id).get().is_some();
    if !is_skimmed && !book.package.mentions(&sheet.part, &["<f", ":f", "location="], limit) {
        return false;
    }
    is_edited || book.package.mentions(&sheet.part, &names.ways_out(sheet.id), u64::MAX)
}

/// Rewrites the formulas that point at cells which move. If one of those that share a text needs its own, all do.
fn add_new_texts(follower: &Follower<'_>, formulas: &[Formula], revisions: &mut BTreeMap<SheetId, Revision>) {
    let mut texts = Vec::with_capacity(formulas.len());
    let mut rewritten = BTreeSet::new();
    for formula in formulas {
        let text = follower.formula(&formula.text, Some(formula.sheet), Some(formula.at.row));
        let is_shared_and_may_move = formula.shared_from.is_some()
            && follower.reshapes.get(&formula.sheet).is_some_and(|reshape| reshape.moves_cells());
        if text != formula.text || is_shared_and_may_move {
            rewritten.insert(formula.origin());
        }
        texts.push(text);
    }
    for (formula, text) in formulas.iter().zip(texts) {
        if rewritten.contains(&formula.origin()) {
            revisions.entry(formula.sheet).or_default().texts.insert(formula.at, text);
        }
    }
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
        let mut shared = SharedTexts::new();
        while let Some(piece) = rows.next()? {
            match piece {
                SheetPiece::Row(index, row) if row.find("f").is_some() => {
                    for (col, cell) in cells_of(&row) {
                        if let Some(formula) = Formula::read(sheet.id, CellRef::new(index, col), cell, &mut shared) {
                            formulas.push(formula);
                        }
                    }
                }
                SheetPiece::Section(section) => sections.children.push(section),
                _ => {}
            }
        }
        Ok((formulas, sections))
    })
}

/// The formulas whose results come from changed cells, directly or through other formulas.
fn stale<'f>(
    names: &NamedRanges,
    formulas: &'f [Formula],
    mut changed: BTreeMap<SheetId, Changed>,
) -> Vec<&'f Formula> {
    if formulas.is_empty() || changed.is_empty() {
        return Vec::new();
    }
    let mut fresh: Vec<_> =
        formulas.iter().map(|formula| (formula, names.sources(&formula.text, formula.sheet, 0))).collect();
    let mut stale = Vec::new();
    for pass in 0.. {
        let known = stale.len();
        let mut still_fresh = Vec::with_capacity(fresh.len());
        for (formula, sources) in fresh {
            let is_changed =
                |(sheet, block): &(SheetId, CellRange)| changed.get(sheet).is_some_and(|cells| cells.touches(*block));
            if sources.iter().any(is_changed) {
                stale.push(formula);
                mark_result_changed(formula, pass, &mut changed);
            } else {
                still_fresh.push((formula, sources));
            }
        }
        if stale.len() == known {
            break;
        }
        fresh = still_fresh;
    }
    stale
}

fn mark_result_changed(formula: &Formula, pass: usize, changed: &mut BTreeMap<SheetId, Changed>) {
    let fills_one_cell = formula.fills == formula.at.into();
    match changed.entry(formula.sheet).or_insert_with(|| Changed::Cells(BTreeSet::new())) {
        Changed::Cells(cells) if pass < MOST_PASSES && fills_one_cell => {
            cells.insert(formula.at);
        }
        whole_sheet => *whole_sheet = Changed::All,
    }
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
        for defined in book.names() {
            names.defined.entry(defined.name.to_lowercase()).or_default().push(&defined.formula);
            names.spellings.push((defined.name.clone(), defined.target.map(|(sheet, _)| sheet)));
        }
        for Sheet { id, part, .. } in book.worksheets() {
            let sheet = *id;
            let Ok(links) = book.package.links(part) else { continue };
            for table in links.parts("table").filter_map(|part| book.package.tree(&part).ok()) {
                let Some(name) = table.get("displayName") else { continue };
                let Some(block) = block_of(&table) else { continue };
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

    /// The cells that a formula's result may come from. `depth` is how many names it was reached through.
    fn sources(&self, text: &str, home: SheetId, depth: u8) -> Vec<(SheetId, CellRange)> {
        let everywhere = |block| self.book.worksheets().map(move |sheet| (sheet.id, block));
        let mut sources = Vec::new();
        for (_, term) in formula::terms(text) {
            match term {
                Term::Cells(None, cells) => sources.push((home, cells.block())),
                Term::Cells(Some(name), cells) if name.contains(':') => sources.extend(everywhere(cells.block())),
                Term::Cells(Some(name), cells) => {
                    if let Some(sheet) = self.book.sheet_named(&name) {
                        sources.push((sheet.id, cells.block()));
                    }
                }
                Term::Column => sources.extend(self.tables.values().filter(|(sheet, _)| *sheet == home)),
                Term::Function(name) if can_reach_anywhere(name) => sources.extend(everywhere(WHOLE_SHEET)),
                Term::Function(name) | Term::Name(name) => {
                    let name = name.to_lowercase();
                    if let Some(table) = self.tables.get(&name) {
                        sources.push(*table);
                    }
                    let Some(meanings) = self.defined.get(&name) else { continue };
                    for meaning in meanings {
                        if depth < MOST_NESTED_NAMES {
                            sources.extend(self.sources(meaning, home, depth + 1));
                        } else {
                            sources.extend(everywhere(WHOLE_SHEET));
                        }
                    }
                }
            }
        }
        sources.cold_sort();
        sources.dedup();
        sources
    }
}

/// Whether a function works out for itself which cells to read.
fn can_reach_anywhere(function: &str) -> bool {
    function.eq_ignore_ascii_case("INDIRECT") || function.eq_ignore_ascii_case("OFFSET")
}
