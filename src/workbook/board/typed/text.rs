//! The text of one cell, cut into terrain, troops and the player's notes, and put together again with other troops.

use std::ops::Range;

use super::inked::Inked;
use super::list::{Item, SLIP_LIKENESS};
use super::sides::{Inference, SidedTroops, TypedSide, starts_with_digit};
use super::{Vocabulary, feature, terrain_like, tidy, top_level};
use crate::engine::battle::{Ground, NationColour, Troops};
use crate::words::{closest, fold, same};
use crate::workbook::board::memory::BoardEdition;
use crate::workbook::board::nations::{NationId, NationList};
use crate::xlsx::Inks;

/// What comes before the colon of a note, and so is never a side.
const NOTES: [&str; 10] = ["note", "nb", "remark", "comment", "memo", "reminder", "todo", "example", "eg", "order"];

/// So that a long note costs little, only so many of its colons, breaks and words are looked at.
const MOST_COLONS: usize = 4;
const MOST_BREAKS_IN_HEAD: usize = 5;
const MOST_BREAKS_IN_NOTE: usize = 6;
const MOST_WORDS: usize = 40;
/// How many letters of the player's text a message quotes.
const MOST_QUOTED: usize = 60;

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
    pub nations: &'a mut NationList,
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
                if width > 0 {
                    // The semicolon has an ink too.
                    inks.next();
                }
                // In a cell that names a side, colour is only ornament.
                let names_a_side = text.troops.iter().any(|(id, _)| self.nations.all[*id].ink.is_none());
                let ink = if names_a_side { None } else { inked.colour };
                let lead = self.piece(tidy(&inked.live).trim(), ink, &mut text);
                for words in &inked.struck {
                    text.warnings.extend(self.left_out(&typed[words.clone()]));
                }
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
        let would_count =
            self.looks_like_troops(list) || self.words.terrain(&words).is_some_and(|ground| !ground.is_open());
        if !would_count {
            return None;
        }
        let words = short(&words);
        Some(format!("\"{words}\" is crossed out, so it is left out. Delete it, or take off the strikethrough."))
    }

    /// Takes in one piece. If it is troops, gives the terrain that stood before them.
    fn piece(&mut self, piece: &str, ink: Option<NationColour>, text: &mut SquareText) -> Option<String> {
        if piece.is_empty() {
            return None;
        }
        let open = self.open.take();
        for (head, list) in at_colons(piece) {
            if let Some(side) = self.known_side(head) {
                self.nations.respell(side.nation, head);
                text.ground |= side.ground;
                self.troops(side.nation, list, list.trim().is_empty(), text);
                return Some(side.lead.to_owned());
            }
        }
        match at_colons(piece).next() {
            Some((head, rest)) => self.headed(piece, head.trim(), rest.trim(), text),
            None => self.unheaded(piece, open, ink, text),
        }
    }

    /// A piece with no colon. `open` is the list that it may go on with.
    fn unheaded(
        &mut self,
        piece: &str,
        open: Option<OpenList>,
        ink: Option<NationColour>,
        text: &mut SquareText,
    ) -> Option<String> {
        let follows_comma = open.is_some_and(|open| open.has_comma);
        // A General Hill on Units does not stop `Hill` from being a hill.
        let is_terrain = self.words.terrains.find(piece).is_some() && !follows_comma;
        let is_troops = !is_terrain && self.reads_as_troops(piece);
        if !is_troops && let Some(ground) = self.words.terrain(piece) {
            text.ground |= ground;
            if self.counts_troops(piece) {
                let fix = "If it has troops in it, put them on a line of their own.";
                text.warnings.push(format!("\"{}\" is taken as the name of a place. {fix}", short(piece)));
            }
            return None;
        }

        let infers_sides = self.words.edition > BoardEdition::First;
        if infers_sides
            && !is_troops
            && let Some(SidedTroops { side, list }) = self.named_without_colon(piece)
        {
            text.ground |= side.ground;
            self.troops(side.nation, &list, false, text);
            return Some(side.lead.to_owned());
        }
        if let Some(open) = open {
            let goes_on = is_troops || (!piece.starts_with('(') && (follows_comma || self.looks_like_troops(piece)));
            if goes_on {
                self.troops(open.nation, piece, open.is_column, text);
                return Some(String::new());
            }
        }
        if infers_sides
            && is_troops
            && let Some(ink) = ink
            && let Some(nation) = self.inked_in(ink, piece)
        {
            self.troops(nation, piece, false, text);
            return Some(String::new());
        }

        text.notes.push(piece.to_owned());
        text.lacks_side |= self.ends_in_troops(piece);
        text.warnings.extend(self.doubt(piece));
        None
    }

    /// The nation that ends `head`, and any terrain before it: `Woods, Bluderia`.
    pub(super) fn known_side<'t>(&self, head: &'t str) -> Option<TypedSide<'t>> {
        if let Some(nation) = self.nations.find(head) {
            return Some(TypedSide::bare(nation));
        }
        head.rmatch_indices([' ', ',', ':']).take(MOST_BREAKS_IN_HEAD).find_map(|(at, _)| {
            let nation = self.nations.find(&head[at..])?;
            let lead = head[..at].trim_end_matches([' ', ',', ':', '-']);
            Some(TypedSide { lead, ground: self.words.terrain(lead)?, nation })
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

        let is_list = items.iter().any(Result::is_ok) || self.starts_with_counted_slip(rest);
        let ground = if same(head, "terrain") {
            self.words.terrain(rest)
        } else if is_list {
            None
        } else {
            self.words.terrain(head)
        };
        if let Some(ground) = ground {
            let more = self.words.terrain(rest).unwrap_or_default();
            text.ground |= ground | more;
            return None;
        }

        if !is_list && !self.is_slip_for_a_side(head) {
            text.notes.push(piece.to_owned());
            if let Some(fix) = self.fix_for_headed_note(head, rest) {
                text.warnings.push(format!("\"{}\" is kept as a note. {fix}", short(piece)));
            }
            return None;
        }

        // What is left is troops of a new side, with perhaps some terrain before its name.
        let (lead, name) = if let Some((lead, name)) = head.rsplit_once(',')
            && let Some(ground) = self.words.terrain(lead)
        {
            text.ground |= ground;
            (lead, name)
        } else {
            ("", head)
        };
        match self.nations.find_or_add(name) {
            Some(nation) => self.troops(nation, rest, false, text),
            None => {
                text.errors.push(self.nations.stranger(&short(name)));
                text.errors.extend(items.into_iter().filter_map(Result::err).map(|fault| self.words.explain(fault)));
            }
        }
        Some(lead.to_owned())
    }

    /// Whether the first item is like `2 Infantyr`.
    fn starts_with_counted_slip(&self, list: &str) -> bool {
        starts_with_digit(list) && self.words.slip_for(list.split(',').next().unwrap_or(list)).is_some()
    }

    /// Whether the name is nearly one on the Sides sheet.
    fn is_slip_for_a_side(&self, name: &str) -> bool {
        self.nations.is_closed
            && closest(name, self.nations.names()).is_some_and(|(_, likeness)| likeness >= SLIP_LIKENESS)
    }

    /// What to tell the player of a note with a colon, if it may not have been meant as one.
    fn fix_for_headed_note(&self, head: &str, rest: &str) -> Option<&'static str> {
        if self.words.terrain(rest).is_some() {
            Some("If it is terrain, put the terrain on a line of its own.")
        } else if same(head, "terrain") {
            Some("It is no terrain that the rules know.")
        } else if self.looks_like_troops(rest) {
            Some("It looks like troops. If it is not, start it with \"Note:\".")
        } else {
            None
        }
    }

    fn troops(&mut self, nation: NationId, list: &str, is_column: bool, text: &mut SquareText) {
        let is_nobody = matches!(fold(list).as_str(), "none" | "empty" | "nil");
        for item in self.words.list(if is_nobody { "" } else { list }, Some(self.nations.name(nation))) {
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
        if troop.kind != Troops::GENERAL || troop.listed.is_some() {
            return None;
        }
        let name = troop.name.as_deref()?;
        let word = self.words.swallowed_by(name)?;
        let quoted = format!("\"{}\"", name.replace('"', "\"\""));
        if list.contains(&quoted) {
            return None;
        }
        Some(format!(
            "\"{name}\" is taken as the name of one general. If \"{word}\" is troops, put a comma before it. \
             If not, put the name in quotes."
        ))
    }

    /// Whether it is troops but for what may be a side's name at either end.
    fn ends_in_troops(&self, piece: &str) -> bool {
        let cuts = piece.match_indices([' ', '-', '(']).take(MOST_BREAKS_IN_NOTE);
        let lists = cuts.flat_map(|(at, _)| [&piece[..at], &piece[at + 1..]]).chain([piece]);
        !piece.starts_with('(') && lists.into_iter().any(|list| self.reads_as_troops(list))
    }

    pub(super) fn reads_as_troops(&self, piece: &str) -> bool {
        let items = self.words.list(piece, None);
        !items.is_empty() && items.iter().all(Result::is_ok)
    }

    fn looks_like_troops(&self, piece: &str) -> bool {
        let words: Vec<&str> = piece.split([' ', ',']).take(MOST_WORDS).collect();
        let is_counted = |pair: &[&str]| pair[0].parse::<u16>().is_ok() && self.words.slip_for(pair[1]).is_some();
        let is_slip = words.len() <= 3 && piece.len() > 4 && self.words.slip_for(piece).is_some();
        is_slip || words.windows(2).any(is_counted) || self.words.list(piece, None).iter().any(Result::is_ok)
    }

    /// Whether a number has a type of troops after it, with a word at most between them.
    fn counts_troops(&self, piece: &str) -> bool {
        let words = piece.split([' ', ',']).take(MOST_WORDS).skip_while(|word| word.parse::<u8>().is_err());
        words.skip(1).take(2).any(|word| self.words.troops.find(word).is_some())
    }

    /// Whether it is a side's name, a space and something like a list.
    fn lacks_only_a_colon(&self, piece: &str) -> bool {
        let Some((side, list)) = piece.split_once(' ') else { return false };
        self.nations.find(side).is_some() && (starts_with_digit(list) || self.reads_as_troops(list))
    }

    /// The warning for a note that may not have been meant as one.
    fn doubt(&self, piece: &str) -> Option<String> {
        let shown = short(piece);
        let may_be_troops = !piece.starts_with('(')
            && (self.looks_like_troops(piece) || self.counts_troops(piece) || self.lacks_only_a_colon(piece));
        if may_be_troops {
            let side = self.nations.names().next().unwrap_or("Red");
            return Some(format!(
                "\"{shown}\" looks like troops but is kept as a note. Troops need their side and a colon before them, \
                 as in \"{side}: 2 Inf, 1 Cav\". To keep the note without this warning, start it with \"Note:\"."
            ));
        }
        let near = terrain_like(piece, &self.words.terrains)?;
        if feature(piece, &self.words.terrains).is_some() {
            return None;
        }
        Some(format!("\"{shown}\" is kept as a note. Did you mean \"{near}\"? If not, start it with \"Note:\"."))
    }
}

/// The text before and after each colon.
fn at_colons(piece: &str) -> impl Iterator<Item = (&str, &str)> {
    let colons = top_level(piece).filter(|(_, letter)| *letter == ':').take(MOST_COLONS);
    colons.map(|(at, _)| (&piece[..at], &piece[at + 1..]))
}

/// The pieces of a text that we have put together, each with the semicolon or line break that ends it.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    for line in text.split_inclusive('\n') {
        let mut start = 0;
        for (at, width) in semicolons(line) {
            pieces.push(&line[start..at + width]);
            start = at + width;
        }
        pieces.push(&line[start..]);
    }
    pieces
}

/// Where each is, and its length.
fn semicolons(line: &str) -> impl Iterator<Item = (usize, usize)> {
    top_level(line).filter(|(_, letter)| matches!(letter, ';' | '；')).map(|(at, letter)| (at, letter.len_utf8()))
}

/// As much of a text as a message quotes.
pub fn short(text: &str) -> String {
    text.trim().chars().take(MOST_QUOTED).collect()
}

impl SquareText {
    /// Adds a piece as it was typed or, if it is troops, their `lead` and those that are crossed out.
    fn keep(&mut self, typed: &str, lead: Option<String>, struck: &[Range<usize>], starts_line: bool) {
        let Some(lead) = lead else {
            let indent = typed.len() - typed.trim_start().len();
            let struck: Vec<_> = struck.iter().map(|words| words.start - indent..words.end - indent).collect();
            if !struck.is_empty() {
                self.struck.push((typed.trim().to_owned(), struck));
            }
            self.pieces.push(TextPiece { kept: typed.to_owned(), has_troops: false, starts_line });
            return;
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
        let mut unplaced = troops;
        let mut lines: Vec<String> = Vec::new();
        for line in self.pieces.chunk_by(|_, next| !next.starts_line) {
            if !line.iter().any(|piece| piece.has_troops) {
                lines.push(line.iter().map(|piece| piece.kept.as_str()).collect::<Vec<_>>().join(";"));
                continue;
            }
            let mut parts = Vec::new();
            for piece in line {
                let kept = piece.kept.trim();
                if !kept.is_empty() {
                    parts.push(kept.to_owned());
                }
                if piece.has_troops && !unplaced.is_empty() {
                    parts.push(unplaced.join("\n"));
                    unplaced = &[];
                }
            }
            if !parts.is_empty() {
                lines.push(parts.join("; "));
            }
        }
        while lines.last().is_some_and(|line| line.trim().is_empty()) {
            lines.pop();
        }
        lines.extend_from_slice(unplaced);
        lines.join("\n")
    }
}
