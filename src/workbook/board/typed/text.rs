//! The text of one cell, cut into terrain, troops and the player's notes, and put together again with other troops.

use std::ops::Range;

use super::inked::Inked;
use super::list::Item;
use super::sides::{Inference, SidedTroops};
use super::{Vocabulary, feature, terrain_like, tidy, top_level};
use crate::engine::battle::{Ground, NationColour, Troops};
use crate::words::{closest, fold, same};
use crate::workbook::board::memory::BoardEdition;
use crate::workbook::board::nations::{NationId, NationList};
use crate::xlsx::Inks;

/// What comes before the colon of a note, and so is never a side.
const NOTES: [&str; 10] = ["note", "nb", "remark", "comment", "memo", "reminder", "todo", "example", "eg", "order"];

pub fn is_note(head: &str) -> bool {
    NOTES.iter().any(|note| same(note, head))
}

/// A line, or what stands between semicolons.
#[derive(Clone, Debug)]
struct TextPiece {
    /// As typed. Of a piece with troops, only the terrain that came before the side's name.
    kept: String,
    has_troops: bool,
    starts_line: bool,
}

#[derive(Clone, Debug, Default)]
pub struct SquareText {
    pieces: Vec<TextPiece>,
    pub ground: Ground,
    pub troops: Vec<(NationId, Item)>,
    pub notes: Vec<String>,
    /// One of the notes would be troops if its side were known.
    pub lacks_side: bool,
    /// What a rewriting keeps that is crossed out: each piece, and where in it.
    pub struck: Vec<(String, Vec<Range<usize>>)>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

/// A list that the next piece may go on with.
#[derive(Clone, Copy)]
pub struct OpenList {
    nation: NationId,
    /// It began with the side's name on a line by itself, so it needs no commas.
    is_column: bool,
    has_comma: bool,
}

pub struct SquareReader<'a> {
    pub words: &'a Vocabulary,
    pub roll: &'a mut NationList,
    pub inference: &'a Inference,
    pub open: Option<OpenList>,
}

impl SquareReader<'_> {
    pub fn read(&mut self, cell: &str, inks: &Inks) -> SquareText {
        let mut text = SquareText::default();
        let mut inks = inks.letters();
        let cell = cell.replace("_x000D_", "\r").replace("\r\n", "\n");
        for line in cell.split(['\n', '\r', '\u{B}', '\u{2028}', '\u{2029}']) {
            let mut start = 0;
            for (end, width) in semicolons(line).chain([(line.len(), 0)]) {
                let typed = &line[start..end];
                let inked = Inked::new(typed, &mut inks);
                // The semicolon has an ink too.
                inks.by_ref().take(width.min(1)).for_each(drop);
                // In a cell that names a side, colour is only ornament.
                let ink =
                    inked.colour.filter(|_| text.troops.iter().all(|(id, _)| self.roll.nations[*id].ink.is_some()));
                let lead = self.piece(tidy(&inked.live).trim(), ink, &mut text);
                let struck: Vec<&str> = inked.struck.iter().map(|words| &typed[words.clone()]).collect();
                text.warnings.extend(struck.iter().filter_map(|words| self.left_out(words)));
                text.keep(typed, lead, &inked.struck, start == 0);
                start = end + width;
            }
        }
        text
    }

    /// The warning for crossed-out words that would have counted.
    fn left_out(&self, words: &str) -> Option<String> {
        let words = tidy(words.trim_matches([',', ' ']));
        let list = words.rsplit(':').next().unwrap_or(&words).trim();
        (self.looks_like_troops(list) || self.words.terrain(&words).is_some_and(|ground| !ground.is_open())).then(
            || {
                format!(
                    "\"{}\" is crossed out, so it is left out. Delete it, or take off the strikethrough.",
                    short(&words)
                )
            },
        )
    }

    /// Takes in one piece. If it is troops, gives the terrain that stood before them.
    fn piece(&mut self, piece: &str, ink: Option<NationColour>, text: &mut SquareText) -> Option<String> {
        if piece.is_empty() {
            return None;
        }
        let open = self.open.take();
        let colons = || {
            top_level(piece)
                .filter(|(_, letter)| *letter == ':')
                .take(4)
                .map(|(at, _)| (&piece[..at], &piece[at + 1..]))
        };
        let known = colons().find_map(|(head, list)| Some((self.known_side(head)?, head, list)));
        if let Some(((lead, ground, nation), head, list)) = known {
            self.roll.respell(nation, head);
            text.ground |= ground;
            self.troops(nation, list, list.trim().is_empty(), text);
            return Some(lead.to_owned());
        }
        if let Some((head, rest)) = colons().next() {
            return self.headed(piece, head.trim(), rest.trim(), text);
        }
        // A General Hill on Units does not stop `Hill` from being a hill.
        let is_terrain = self.words.terrains.find(piece).is_some() && !open.is_some_and(|open| open.has_comma);
        let is_troops = !is_terrain && self.reads_as_troops(piece);
        let ground = self.words.terrain(piece).filter(|_| !is_troops);
        let is_due = |open: &OpenList| {
            is_troops
                || (ground.is_none() && !piece.starts_with('(') && (open.has_comma || self.looks_like_troops(piece)))
        };
        let open = open.filter(is_due);
        if self.words.edition > BoardEdition::First && ground.is_none() {
            if let Some(SidedTroops { lead, ground, nation, list }) =
                (!is_troops).then(|| self.named_without_colon(piece)).flatten()
            {
                text.ground |= ground;
                self.troops(nation, &list, false, text);
                return Some(lead.to_owned());
            }
            if let Some(nation) = ink.filter(|_| is_troops && open.is_none()).and_then(|ink| self.inked_in(ink, piece))
            {
                self.troops(nation, piece, false, text);
                return Some(String::new());
            }
        }
        match (open, ground) {
            (Some(open), _) => {
                self.troops(open.nation, piece, open.is_column, text);
                return Some(String::new());
            }
            (None, Some(ground)) => {
                text.ground |= ground;
                text.warnings.extend(self.counts_troops(piece).then(|| {
                    let fix = "If it has troops in it, put them on a line of their own.";
                    format!("\"{}\" is taken as the name of a place. {fix}", short(piece))
                }));
            }
            (None, None) => {
                text.notes.push(piece.to_owned());
                text.lacks_side |= self.ends_in_troops(piece);
                text.warnings.extend(self.doubt(piece));
            }
        }
        None
    }

    /// The nation that ends `head`, and any terrain before it: `Woods, Bluderia`.
    pub(super) fn known_side<'t>(&self, head: &'t str) -> Option<(&'t str, Ground, NationId)> {
        let whole = self.roll.find(head).map(|nation| ("", Ground::OPEN, nation));
        whole.or_else(|| {
            head.rmatch_indices([' ', ',', ':']).take(5).find_map(|(at, _)| {
                let nation = self.roll.find(&head[at..])?;
                let lead = head[..at].trim_end_matches([' ', ',', ':', '-']);
                Some((lead, self.words.terrain(lead)?, nation))
            })
        })
    }

    /// A piece with a colon, and no side that we know before it.
    fn headed(&mut self, piece: &str, head: &str, rest: &str, text: &mut SquareText) -> Option<String> {
        let items = self.words.list(rest, None);
        if is_note(head) || fold(head).is_empty() {
            text.notes.push(piece.to_owned());
            if self.reads_as_troops(rest) {
                text.warnings.push(format!(
                    "\"{}\" is kept as a note. If these are troops, put their side's name before the colon.",
                    short(piece)
                ));
            }
            return None;
        }
        let is_list = items.iter().any(Result::is_ok)
            || (rest.starts_with(|c: char| c.is_ascii_digit())
                && self.words.slip_for(rest.split(',').next().unwrap_or(rest)).is_some());
        let ground = if same(head, "terrain") {
            self.words.terrain(rest)
        } else {
            self.words.terrain(head).filter(|_| !is_list)
        };
        if let Some(ground) = ground {
            let more = self.words.terrain(rest).unwrap_or_default();
            text.ground |= ground | more;
            return None;
        }
        let is_slip =
            self.roll.is_closed && closest(head, self.roll.names()).is_some_and(|(_, likeness)| likeness >= 0.75);
        if !is_list && !is_slip {
            let fix = match self.words.terrain(rest) {
                Some(_) => Some("If it is terrain, put the terrain on a line of its own."),
                None if same(head, "terrain") => Some("It is no terrain that the rules know."),
                None => self
                    .looks_like_troops(rest)
                    .then_some("It looks like troops. If it is not, start it with \"Note:\"."),
            };
            text.notes.push(piece.to_owned());
            text.warnings.extend(fix.map(|fix| format!("\"{}\" is kept as a note. {fix}", short(piece))));
            return None;
        }
        let split = head.rsplit_once(',').and_then(|(lead, name)| Some((lead, self.words.terrain(lead)?, name)));
        let (lead, ground, name) = split.unwrap_or(("", Ground::OPEN, head));
        text.ground |= ground;
        match self.roll.find_or_add(name) {
            Some(nation) => self.troops(nation, rest, false, text),
            None => {
                text.errors.push(self.roll.stranger(&short(name)));
                text.errors.extend(items.into_iter().filter_map(Result::err).map(|fault| self.words.explain(fault)));
            }
        }
        Some(lead.to_owned())
    }

    fn troops(&mut self, nation: NationId, list: &str, is_column: bool, text: &mut SquareText) {
        let is_nobody = matches!(fold(list).as_str(), "none" | "empty" | "nil");
        for item in self.words.list(if is_nobody { "" } else { list }, Some(self.roll.name(nation))) {
            match item {
                Ok(item) => {
                    text.warnings.extend(self.swallowing(&item, list));
                    text.troops.push((nation, item));
                }
                Err(fault) => text.errors.push(self.words.explain(fault)),
            }
        }
        let has_comma = list.ends_with([',', '&', '+']) || list.to_lowercase().ends_with(" and");
        self.open = (has_comma || is_column).then_some(OpenList { nation, is_column, has_comma });
    }

    /// The warning for a general whose name may have run on into the next item.
    fn swallowing(&self, (_, troop): &Item, list: &str) -> Option<String> {
        let name = troop.name.as_deref().filter(|_| troop.kind == Troops::GENERAL && troop.listed.is_none())?;
        let word =
            self.words.swallowed_by(name).filter(|_| !list.contains(&format!("\"{}\"", name.replace('"', "\"\""))))?;
        Some(format!(
            "\"{name}\" is taken as the name of one general. If \"{word}\" is troops, put a comma before it. If not, put the name in quotes."
        ))
    }

    /// Whether it is troops but for what may be a side's name at either end.
    fn ends_in_troops(&self, piece: &str) -> bool {
        let cuts = piece.match_indices([' ', '-', '(']).take(6);
        let lists = cuts.flat_map(|(at, _)| [&piece[..at], &piece[at + 1..]]).chain([piece]);
        !piece.starts_with('(') && lists.into_iter().any(|list| self.reads_as_troops(list))
    }

    pub(super) fn reads_as_troops(&self, piece: &str) -> bool {
        let items = self.words.list(piece, None);
        !items.is_empty() && items.iter().all(Result::is_ok)
    }

    fn looks_like_troops(&self, piece: &str) -> bool {
        let words: Vec<&str> = piece.split([' ', ',']).take(40).collect();
        let is_counted = |pair: &[&str]| pair[0].parse::<u16>().is_ok() && self.words.slip_for(pair[1]).is_some();
        let is_slip = words.len() <= 3 && piece.len() > 4 && self.words.slip_for(piece).is_some();
        is_slip || words.windows(2).any(is_counted) || self.words.list(piece, None).iter().any(Result::is_ok)
    }

    /// Whether a number has a type of troops after it, with a word at most between them.
    fn counts_troops(&self, piece: &str) -> bool {
        let words = piece.split([' ', ',']).take(40).skip_while(|word| word.parse::<u8>().is_err());
        words.skip(1).take(2).any(|word| self.words.troops.find(word).is_some())
    }

    /// The warning for a note that may not have been meant as one.
    fn doubt(&self, piece: &str) -> Option<String> {
        let shown = short(piece);
        let after_side = piece.split_once(' ').filter(|(side, _)| self.roll.find(side).is_some()).map(|(_, list)| list);
        let is_list = |list: &str| list.starts_with(|c: char| c.is_ascii_digit()) || self.reads_as_troops(list);
        if !piece.starts_with('(')
            && (self.looks_like_troops(piece) || self.counts_troops(piece) || after_side.is_some_and(is_list))
        {
            let side = self.roll.names().next().unwrap_or("Red");
            return Some(format!(
                "\"{shown}\" looks like troops but is kept as a note. Troops need their side and a colon before them, \
                 as in \"{side}: 2 Inf, 1 Cav\". To keep the note without this warning, start it with \"Note:\"."
            ));
        }
        let near =
            terrain_like(piece, &self.words.terrains).filter(|_| feature(piece, &self.words.terrains).is_none())?;
        Some(format!("\"{shown}\" is kept as a note. Did you mean \"{near}\"? If not, start it with \"Note:\"."))
    }
}

/// The pieces of a text that we have put together, each with the semicolon or line break that ends it.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|line| {
        let ends = semicolons(line).map(|(at, width)| at + width).chain([line.len()]);
        ends.scan(0, move |start, end| Some(&line[std::mem::replace(start, end)..end]))
    })
}

/// Where each is, and its length.
fn semicolons(line: &str) -> impl Iterator<Item = (usize, usize)> {
    top_level(line).filter(|(_, letter)| matches!(letter, ';' | '；')).map(|(at, letter)| (at, letter.len_utf8()))
}

pub fn short(text: &str) -> String {
    text.trim().chars().take(60).collect()
}

impl SquareText {
    /// Adds a piece as it was typed or, if it is troops, their `lead` and those that are crossed out.
    fn keep(&mut self, typed: &str, lead: Option<String>, struck: &[Range<usize>], starts_line: bool) {
        let Some(lead) = lead else {
            let indent = typed.len() - typed.trim_start().len();
            let struck: Vec<_> = struck.iter().map(|words| words.start - indent..words.end - indent).collect();
            self.struck.extend((!struck.is_empty()).then(|| (typed.trim().to_owned(), struck)));
            return self.pieces.push(TextPiece { kept: typed.to_owned(), has_troops: false, starts_line });
        };
        self.pieces.push(TextPiece { kept: lead, has_troops: true, starts_line });
        let struck = struck.iter().map(|words| typed[words.clone()].trim_matches([',', ' ']));
        for words in struck.filter(|words| words.contains(char::is_alphabetic)) {
            self.keep(words, None, std::slice::from_ref(&(0..words.len())), false);
        }
    }

    /// The pieces as typed, without their troops or anything that is crossed out.
    pub fn kept(&self) -> impl Iterator<Item = &str> {
        let pieces = self.pieces.iter().map(|piece| piece.kept.trim());
        pieces.filter(|piece| self.struck.iter().all(|(struck, _)| struck != piece))
    }

    pub fn has_troops(&self) -> bool {
        self.pieces.iter().any(|piece| piece.has_troops)
    }

    /// The text with these lines where its troops were, or after the rest if it had none.
    pub fn with_troops(&self, troops: &[String]) -> String {
        let mut troops = Some(troops).filter(|troops| !troops.is_empty());
        let mut lines: Vec<String> = Vec::new();
        for line in self.pieces.chunk_by(|_, next| !next.starts_line) {
            if !line.iter().any(|piece| piece.has_troops) {
                lines.push(line.iter().map(|piece| piece.kept.as_str()).collect::<Vec<_>>().join(";"));
                continue;
            }
            let mut parts = Vec::new();
            for piece in line {
                parts.extend(Some(piece.kept.trim().to_owned()).filter(|kept| !kept.is_empty()));
                parts.extend(troops.take_if(|_| piece.has_troops).map(|troops| troops.join("\n")));
            }
            lines.extend((!parts.is_empty()).then(|| parts.join("; ")));
        }
        while lines.last().is_some_and(|line| line.trim().is_empty()) {
            lines.pop();
        }
        lines.extend(troops.unwrap_or_default().iter().cloned());
        lines.join("\n")
    }
}
