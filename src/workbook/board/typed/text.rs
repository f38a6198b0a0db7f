//! The text of one cell, cut into terrain, troops and the player's notes, and put together again with other troops.

use super::list::Item;
use super::{Vocabulary, read_terrain, terrain_like, tidy, top_level};
use crate::engine::battle::{Ground, Terrain};
use crate::words::{Worded, closest, fold, same};
use crate::workbook::board::nations::{NationId, Roll};

/// What comes before the colon of a note, and so is never a side.
const NOTES: [&str; 10] = ["note", "nb", "remark", "comment", "memo", "reminder", "todo", "example", "eg", "order"];

pub fn is_note(head: &str) -> bool {
    NOTES.iter().any(|note| same(note, head))
}

/// A line, or what stands between semicolons.
#[derive(Clone, Debug)]
struct Piece {
    /// As typed. Of a piece with troops, only the terrain that came before the side's name.
    kept: String,
    has_troops: bool,
    starts_line: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    pieces: Vec<Piece>,
    pub ground: Ground,
    pub troops: Vec<(NationId, Item)>,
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

pub struct Reader<'a> {
    pub words: &'a Vocabulary,
    pub roll: &'a mut Roll,
    pub open: Option<OpenList>,
}

impl Reader<'_> {
    pub fn read(&mut self, cell: &str) -> Text {
        let mut text = Text::default();
        let cell = cell.replace("_x000D_", "\r").replace("\r\n", "\n");
        for line in cell.split(['\n', '\r', '\u{B}', '\u{2028}', '\u{2029}']) {
            let ends = top_level(line).filter(|(_, letter)| matches!(letter, ';' | '；'));
            let mut start = 0;
            for (end, width) in ends.map(|(at, letter)| (at, letter.len_utf8())).chain([(line.len(), 0)]) {
                let typed = &line[start..end];
                let lead = self.piece(tidy(typed).trim(), &mut text);
                let (has_troops, starts_line) = (lead.is_some(), start == 0);
                text.pieces.push(Piece { kept: lead.unwrap_or_else(|| typed.to_owned()), has_troops, starts_line });
                start = end + width;
            }
        }
        text
    }

    /// Takes in one piece. If it is troops, gives the terrain that stood before them.
    fn piece(&mut self, piece: &str, text: &mut Text) -> Option<String> {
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
            text.ground = text.ground.iter().chain(ground.iter()).collect();
            self.troops(nation, list, list.trim().is_empty(), text);
            return Some(lead.to_owned());
        }
        if let Some((head, rest)) = colons().next() {
            return self.headed(piece, head.trim(), rest.trim(), text);
        }
        // A General Hill on Units does not stop `Hill` from being a hill.
        let is_terrain = Terrain::from_word(piece).is_some() && !open.is_some_and(|open| open.has_comma);
        let is_troops = !is_terrain && self.reads_as_troops(piece);
        let ground = read_terrain(piece).filter(|_| !is_troops);
        let is_due = |open: &OpenList| {
            is_troops
                || (ground.is_none() && !piece.starts_with('(') && (open.has_comma || self.looks_like_troops(piece)))
        };
        match (open.filter(is_due), ground) {
            (Some(open), _) => {
                self.troops(open.nation, piece, open.is_column, text);
                return Some(String::new());
            }
            (None, Some(ground)) => text.ground = text.ground.iter().chain(ground.iter()).collect(),
            (None, None) => text.warnings.extend(self.doubt(piece)),
        }
        None
    }

    /// The nation that ends `head`, and any terrain before it: `Woods, Bluderia`.
    fn known_side<'t>(&self, head: &'t str) -> Option<(&'t str, Ground, NationId)> {
        let whole = self.roll.find(head).map(|nation| ("", Ground::OPEN, nation));
        whole.or_else(|| {
            head.rmatch_indices([' ', ',', ':']).take(5).find_map(|(at, _)| {
                let (nation, lead) = (self.roll.find(&head[at..])?, head[..at].trim_end_matches([' ', ',', ':', '-']));
                Some((lead, read_terrain(lead)?, nation))
            })
        })
    }

    /// A piece with a colon, and no side that we know before it.
    fn headed(&mut self, piece: &str, head: &str, rest: &str, text: &mut Text) -> Option<String> {
        let items = self.words.list(rest, None);
        if is_note(head) || fold(head).is_empty() {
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
        let ground = if same(head, "terrain") { read_terrain(rest) } else { read_terrain(head).filter(|_| !is_list) };
        if let Some(ground) = ground {
            let more = read_terrain(rest).unwrap_or_default();
            text.ground = text.ground.iter().chain(ground.iter()).chain(more.iter()).collect();
            return None;
        }
        let is_slip =
            self.roll.is_closed && closest(head, self.roll.names()).is_some_and(|(_, likeness)| likeness >= 0.75);
        if !is_list && !is_slip {
            let fix = match read_terrain(rest) {
                Some(_) => Some("If it is terrain, put the terrain on a line of its own."),
                None => self
                    .looks_like_troops(rest)
                    .then_some("It looks like troops. If it is not, start it with \"Note:\"."),
            };
            text.warnings.extend(fix.map(|fix| format!("\"{}\" is kept as a note. {fix}", short(piece))));
            return None;
        }
        let split = head.rsplit_once(',').and_then(|(lead, name)| Some((lead, read_terrain(lead)?, name)));
        let (lead, ground, name) = split.unwrap_or(("", Ground::OPEN, head));
        text.ground = text.ground.iter().chain(ground.iter()).collect();
        match self.roll.find_or_add(name) {
            Some(nation) => self.troops(nation, rest, false, text),
            None => {
                text.errors.push(self.roll.stranger(&short(name)));
                text.errors.extend(items.into_iter().filter_map(Result::err).map(|fault| self.words.explain(fault)));
            }
        }
        Some(lead.to_owned())
    }

    fn troops(&mut self, nation: NationId, list: &str, is_column: bool, text: &mut Text) {
        let is_nobody = matches!(fold(list).as_str(), "none" | "empty" | "nil");
        for item in self.words.list(if is_nobody { "" } else { list }, Some(self.roll.name(nation))) {
            match item {
                Ok(item) => text.troops.push((nation, item)),
                Err(fault) => text.errors.push(self.words.explain(fault)),
            }
        }
        let has_comma = list.ends_with([',', '&', '+']) || list.to_lowercase().ends_with(" and");
        self.open = (has_comma || is_column).then_some(OpenList { nation, is_column, has_comma });
    }

    fn reads_as_troops(&self, piece: &str) -> bool {
        let items = self.words.list(piece, None);
        !items.is_empty() && items.iter().all(Result::is_ok)
    }

    fn looks_like_troops(&self, piece: &str) -> bool {
        let words: Vec<&str> = piece.split([' ', ',']).take(40).collect();
        let is_counted = |pair: &[&str]| pair[0].parse::<u16>().is_ok() && self.words.slip_for(pair[1]).is_some();
        let is_slip = words.len() <= 3 && piece.len() > 4 && self.words.slip_for(piece).is_some();
        is_slip || words.windows(2).any(is_counted) || self.words.list(piece, None).iter().any(Result::is_ok)
    }

    /// The warning for a note that may not have been meant as one.
    fn doubt(&self, piece: &str) -> Option<String> {
        let shown = short(piece);
        let after_side = piece.split_once(' ').filter(|(side, _)| self.roll.find(side).is_some()).map(|(_, list)| list);
        if !piece.starts_with('(')
            && (self.looks_like_troops(piece) || after_side.is_some_and(|list| self.reads_as_troops(list)))
        {
            let side = self.roll.names().next().unwrap_or("Red");
            return Some(format!(
                "\"{shown}\" looks like troops but is kept as a note. Troops need their side and a colon before them, \
                 as in \"{side}: 2 Inf, 1 Cav\". To keep the note without this warning, start it with \"Note:\"."
            ));
        }
        let near = terrain_like(piece)?;
        Some(format!("\"{shown}\" is kept as a note. Did you mean \"{near}\"? If not, start it with \"Note:\"."))
    }
}

fn short(text: &str) -> String {
    text.trim().chars().take(60).collect()
}

impl Text {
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
