//! Margin labels: a, b, c above the field and 1, 2, 3 beside it.

use std::collections::BTreeMap;

use super::find::{too_large, unclear};
use super::{FieldAxis, Lines, block, counts};
use crate::engine::battle::Grid;
use crate::problem::Problem;
use crate::sorting::ColdSort;
use crate::words::whole_number;
use crate::workbook::board::page::BoardSheet;
use crate::xlsx::{Cell, CellRef};

/// Labels in one row or column: where each is along it, and what it counts, from 1.
struct LabelRun {
    axis: FieldAxis,
    line: u32,
    labels: Vec<(u32, u32)>,
}

/// The lines that the margin labels give, if the sheet has any.
pub fn find(page: &BoardSheet) -> Option<Result<Lines, Problem>> {
    let letters = runs(page, FieldAxis::Across);
    let numbers = runs(page, FieldAxis::Down);
    let pairs = letters.iter().flat_map(|letters| numbers.iter().map(move |numbers| [letters, numbers]));
    let frames = pairs.filter(|[letters, numbers]| {
        (letters.starts_by(numbers) || letters.ends_by(numbers))
            && numbers.starts_by(letters)
            && letters.labels.len() + numbers.labels.len() > 2
    });
    let runs =
        frames.min_by_key(|runs| (std::cmp::Reverse(runs[0].labels.len() * runs[1].labels.len()), runs[1].line))?;
    Some(lines(page, runs))
}

fn lines(page: &BoardSheet, runs: [&LabelRun; 2]) -> Result<Lines, Problem> {
    let [letters, numbers] = runs;
    let labelled = runs.map(|run| run.labels.len());
    runs.iter().try_for_each(|run| run.check(page))?;
    if labelled.iter().any(|count| *count > Grid::LONGEST_SIDE.into()) {
        return Err(too_large(page.place(letters.cell(letters.labels[0].0)), labelled));
    }
    let width = letters.step().unwrap_or(1) * labelled[0] as u32;
    let left = if letters.ends_by(numbers) {
        numbers.line.saturating_sub(width).min(letters.labels[0].0)
    } else {
        numbers.line + 1
    };
    let corner = CellRef::new(letters.line + 1, left);
    let shaded = block::largest(page, corner).and_then(|(_, lines)| lines);
    if let Some(lines) = shaded.filter(|lines| letters.lies_along(&lines[0]) && numbers.lies_along(&lines[1])) {
        let unlabelled = |run: &LabelRun| {
            let at = run.cell(lines[run.axis as usize][run.labels.len()]);
            let mirrored =
                run.axis.cell(lines[run.axis as usize][run.labels.len()], lines[run.axis.other() as usize][0]);
            let is_margin = page.cells_in(mirrored.into()).any(|cell| label(cell, run.axis.other()) == Some(1));
            let is_like = page.look.cell(mirrored)
                == page.look.cell(run.axis.cell(
                    lines[run.axis as usize][run.labels.len().saturating_sub(2)],
                    lines[run.axis.other() as usize][0],
                ));
            (is_like && !is_margin && page.cells_in(at.into()).next().is_none())
                .then(|| run.missing(page, at, run.labels.len() as u32 + 1))
        };
        let fault = match counts(&lines) {
            found if found == labelled => return Ok(lines),
            [across, down] if [across - 1, down] == labelled => unlabelled(letters),
            [across, down] if [across, down - 1] == labelled => unlabelled(numbers),
            _ => None,
        };
        fault.map_or(Ok(()), Err)?;
    }
    Ok([letters.lines(page, corner.col), numbers.lines(page, corner.row)])
}

/// What a cell counts, if it is a label of this axis.
fn label(cell: &Cell, axis: FieldAxis) -> Option<u32> {
    let text = cell.value.to_string();
    let text = text.trim().trim_end_matches(['.', ')']);
    match (axis, text.to_ascii_lowercase().as_bytes()) {
        (FieldAxis::Across, [letter @ b'a'..=b'z']) => Some(u32::from(letter - b'a') + 1),
        (FieldAxis::Across, [b'a', letter @ b'a'..=b'z']) if !matches!(letter, b'n' | b's' | b't') => {
            Some(u32::from(letter - b'a') + 27)
        }
        (FieldAxis::Down, bytes) if bytes.len() < 8 => {
            whole_number(text).filter(|n| (1..1000).contains(n)).map(|n| n as u32)
        }
        _ => None,
    }
}

fn runs(page: &BoardSheet, axis: FieldAxis) -> Vec<LabelRun> {
    let mut open = BTreeMap::<u32, Vec<(u32, u32)>>::new();
    let mut runs = Vec::new();
    for cell in &page.cells {
        let (line, at) =
            if axis == FieldAxis::Across { (cell.at.row, cell.at.col) } else { (cell.at.col, cell.at.row) };
        let count = label(cell, axis);
        let is_far = |run: &Vec<(u32, u32)>| match run[..] {
            [.., (before, _), (last, so_far)] => at - last > (last - before) * 2 && count != Some(so_far + 1),
            _ => false,
        };
        let starts_again = |run: &Vec<(u32, u32)>| {
            count == Some(1) && run.first().is_some_and(|(_, first)| *first == 1) && run.len() > 1
        };
        if count.is_none() || open.get(&line).is_some_and(|run| is_far(run) || starts_again(run)) {
            runs.extend(open.remove(&line).map(|labels| LabelRun { axis, line, labels }));
        }
        if let Some(count) = count {
            open.entry(line).or_default().push((at, count));
        }
    }
    runs.extend(open.into_iter().map(|(line, labels)| LabelRun { axis, line, labels }));
    runs.retain(LabelRun::is_likely);
    runs.cold_sort_by_key(|run| (std::cmp::Reverse(run.labels.len()), run.line));
    runs.truncate(200);
    runs
}

impl LabelRun {
    /// Whether it counts up or down by ones, mostly, and comes near to 1.
    fn is_likely(&self) -> bool {
        let steps = self.labels.windows(2).filter(|pair| (1..=2).contains(&pair[0].1.abs_diff(pair[1].1))).count();
        let least = self.labels.iter().map(|(_, count)| *count).min();
        steps * 2 + 1 >= self.labels.len() && (least == Some(1) || (least == Some(2) && steps > 0))
    }

    fn cell(&self, at: u32) -> CellRef {
        self.axis.cell(at, self.line)
    }

    /// The least distance between two labels.
    fn step(&self) -> Option<u32> {
        self.labels.windows(2).map(|pair| pair[1].0 - pair[0].0).min()
    }

    /// Whether its first label comes just after the line of the other run.
    fn starts_by(&self, other: &Self) -> bool {
        let (at, count) = self.labels[0];
        at > other.line && at - other.line <= self.step().unwrap_or(8) * count.min(2) + 2
    }

    /// Whether its last label comes just before the line of the other run, as with numbers in the right margin.
    fn ends_by(&self, other: &Self) -> bool {
        let (at, _) = self.labels[self.labels.len() - 1];
        self.step().is_some_and(|step| other.line > at && other.line - at <= step)
    }

    fn name(&self, count: u32) -> String {
        match char::from_digit(count + 9, 36) {
            Some(letter) if self.axis == FieldAxis::Across => letter.to_string(),
            _ => count.to_string(),
        }
    }

    fn missing(&self, page: &BoardSheet, at: CellRef, count: u32) -> Problem {
        let label = self.name(count);
        unclear(page.place(at), &format!("The margin label \"{label}\" is missing here. Type it in, or"))
    }

    fn check(&self, page: &BoardSheet) -> Result<(), Problem> {
        let mut labels = (1..=u32::from(Grid::LONGEST_SIDE)).zip(&self.labels);
        let Some((due, &(at, count))) = labels.find(|(due, (_, count))| due != count) else { return Ok(()) };
        let gap = at.checked_sub(self.step().unwrap_or(1)).map(|at| self.cell(at));
        match gap
            .filter(|gap| count == due + 1 && page.cells_in((*gap).into()).all(|cell| label(cell, self.axis).is_none()))
        {
            Some(gap) => Err(self.missing(page, gap, due)),
            None => {
                let found = self.name(count);
                let due = self.name(due);
                let message = format!(
                    "This margin label is \"{found}\" where \"{due}\" is due: squares are named from the top left. \
                     Mend the labels, or"
                );
                Err(unclear(page.place(self.cell(at)), &message))
            }
        }
    }

    /// Whether each label is beside its own square.
    fn lies_along(&self, lines: &[u32]) -> bool {
        lines.len() > self.labels.len()
            && self.labels.iter().zip(lines.windows(2)).all(|((at, _), square)| (square[0]..square[1]).contains(at))
    }

    /// The lines by the labels alone. A label may stand at the start of its square or in the middle.
    fn lines(&self, page: &BoardSheet, margin_end: u32) -> Vec<u32> {
        let first = self.labels[0].0;
        let last = self.labels[self.labels.len() - 1].0;
        let merged = self.axis.span(page.block_of(self.cell(last)));
        let step = self.step().unwrap_or(1);
        let is_inset = merged.len() == 1 && first - margin_end < step;
        let inset = if is_inset { first - margin_end } else { 0 };
        let end = if merged.len() > 1 { merged.end } else { last - inset + step };
        self.labels.iter().map(|(at, _)| at - inset).chain([end]).collect()
    }
}
