//! The Log and Casualties sheets, against the rows that the replay gives. Their order does not matter, so a player
//! may sort them.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::{Audit, Sentences, should_be};
use crate::problem::{Location, Problem};
use crate::sorting::ColdSort;
use crate::words::{Worded, fold, listed};
use crate::workbook::export;
use crate::workbook::sheets::{Column, Table, WrittenColumn, plain_cell, plain_content};
use crate::xlsx::{Book, CellRef, Content};

/// A row that is unlike a missing one in more cells than this is no altered copy of it.
const MOST_ALTERED: usize = 4;
/// An altered row is looked for among so many missing ones, which keeps a wholly wrong sheet quick.
const MOST_SEARCHED: usize = 200;

/// `due` has the columns of `C::ALL`.
pub fn check<C: WrittenColumn>(book: &Book, due: &export::DataTable, sentences: &Sentences, audit: &mut Audit) {
    let Some(table) = Table::<C>::written(book) else {
        let gone = "which is gone or has lost its headings. The next run makes it again from the Record.";
        return audit.unchecked.push(format!("The {} sheet, {gone}", C::SHEET));
    };
    let (columns, gone): (Vec<_>, Vec<_>) =
        C::ALL.iter().copied().enumerate().partition(|(_, column)| table.col(*column).is_some());
    if !gone.is_empty() {
        let names = listed(gone.iter().map(|(_, column)| column.word()), "and");
        audit.unchecked.push(format!("{names} on the {} sheet, which has no such column.", table.name));
    }
    let (numbers, found): (Vec<u32>, Vec<Vec<String>>) = table
        .written_rows()
        .map(|row| (row.number, columns.iter().map(|(_, column)| plain_cell(row.cell(*column))).collect::<Vec<_>>()))
        .unzip();
    // The first column is the battle's title. A player may change that, so its rows need only agree.
    let title = commonest(found.iter().filter_map(|cells| cells.first())).cloned().unwrap_or_default();
    let cell = |row: &[Content], index| {
        if index == 0 { title.clone() } else { row.get(index).map(plain_content).unwrap_or_default() }
    };
    let due: Vec<Vec<String>> =
        due.rows.iter().map(|row| columns.iter().map(|(index, _)| cell(row, *index)).collect()).collect();

    let place = |row, column: C| Location::cells(&table.name, CellRef::new(row, table.col(column).unwrap_or(0)));
    let prose = columns.iter().position(|(_, column)| is_prose(*column));
    if let Some(at) = prose {
        let ours: HashSet<&String> = due.iter().map(|cells| &cells[at]).collect();
        let unlike = found.iter().position(|cells| !ours.contains(&cells[at]));
        sentences.pass_over(unlike.map(|index| place(numbers[index], columns[at].1)), audit);
    }
    let [due_facts, found_facts] = [&due, &found].map(|rows| {
        let mut rows = rows.clone();
        prose.into_iter().for_each(|at| rows.iter_mut().for_each(|cells| cells[at] = sentences.gist(&cells[at])));
        rows
    });
    let mut partners = pair(&due_facts, &found_facts);
    let mut differences = Vec::new();
    let mut missing: Vec<usize> = (0..due.len()).filter(|index| partners[*index].is_none()).collect();
    let mut is_paired = vec![false; found.len()];
    partners.iter().flatten().for_each(|index| is_paired[*index] = true);
    for (index, cells) in found.iter().enumerate().filter(|(index, _)| !is_paired[*index]) {
        let unlike = |other: usize| {
            Vec::from_iter((0..cells.len()).filter(|at| due_facts[other][*at] != found_facts[index][*at]))
        };
        let near = missing.iter().take(MOST_SEARCHED).map(|other| unlike(*other)).enumerate();
        let problem = match near.min_by_key(|(_, unlike)| unlike.len()).filter(|(_, it)| it.len() <= MOST_ALTERED) {
            Some((nearest, unlike)) => {
                let original = missing.remove(nearest);
                let at = unlike.first().copied().unwrap_or(0);
                partners[original] = Some(index);
                Problem::at(place(numbers[index], columns[at].1), should_be(&cells[at], &due[original][at]))
            }
            None => Problem::at(
                place(numbers[index], C::ALL[0]),
                format!("The battle has no such row: {}.", summary(&columns, cells)),
            ),
        };
        differences.push((numbers[index], problem));
    }
    let mut row = table.header_row + 1;
    for (cells, partner) in due.iter().zip(partners) {
        match partner {
            Some(index) => row = numbers[index] + 1,
            None => {
                let message = format!("A row is missing here: {}.", summary(&columns, cells));
                differences.push((row, Problem::at(place(row, C::ALL[0]), message)));
            }
        }
    }
    differences.cold_sort_by_key(|(row, _)| *row);
    audit.differences.extend(differences.into_iter().map(|(_, problem)| problem));
}

fn is_prose<C: Column>(column: C) -> bool {
    column.word() == export::LogColumn::Text.word()
}

fn commonest<'t>(texts: impl Iterator<Item = &'t String>) -> Option<&'t String> {
    let mut counts = BTreeMap::<_, usize>::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(text, _)| text)
}

/// For each row that is due, a row that was found and is the same. Those that are in their places at either end pair
/// first, so that of several like rows the one that was touched is the one that is named.
fn pair(due: &[Vec<String>], found: &[Vec<String>]) -> Vec<Option<usize>> {
    let head = due.iter().zip(found).take_while(|(a, b)| a == b).count();
    let tail = due[head..].iter().rev().zip(found[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut waiting: HashMap<&[String], VecDeque<usize>> = HashMap::new();
    for (index, cells) in found.iter().enumerate().take(found.len() - tail).skip(head) {
        waiting.entry(cells).or_default().push_back(index);
    }
    let middle = due[head..due.len() - tail].iter().map(|cells| waiting.get_mut(&cells[..])?.pop_front());
    (0..head).map(Some).chain(middle).chain((found.len() - tail..found.len()).map(Some)).collect()
}

/// `turn 3, phase assault, side Red`.
fn summary<C: Column>(columns: &[(usize, C)], cells: &[String]) -> String {
    let filled = columns
        .iter()
        .zip(cells)
        .filter(|((index, column), cell)| *index > 0 && !cell.is_empty() && !is_prose(*column));
    filled.map(|((_, column), cell)| format!("{} {cell}", fold(column.word()))).collect::<Vec<_>>().join(", ")
}
