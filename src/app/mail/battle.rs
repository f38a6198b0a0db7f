//! Umpiring a battle.

use super::{Briefs, MailView, Replies};
use crate::app::{BattleOptions, Commander, Error, FieldView, OpenBattle, SideId, Square};
use crate::report;
use crate::workbook::mail::{BattleMail, TypedReplies};

/// Who stands in for a player who has not answered. He risks least.
const STAND_IN: Commander = Commander::Defend;

impl OpenBattle {
    pub fn mail(&self) -> MailView {
        let mail = BattleMail::of(&self.battle);
        let awaited = mail.awaited();
        MailView::of(&mail.correspondence, self.battle.is_finished(), &|player| awaited == Some(mail.sides[player]))
    }

    pub fn briefs(&self) -> Result<Briefs, Error> {
        let mail = BattleMail::of(&self.battle);
        let briefs = Briefs::of(&mail.correspondence, "Sides", &|player| brief(&mail, player));
        briefs.map_err(|error| error.in_file(&self.battle.reading.name))
    }

    /// The battle with the orders of the replies on its Orders sheet, and a line for each. `options` are those that it
    /// was opened with. Nothing is written.
    pub fn with_replies(&self, replies: Replies, options: &BattleOptions) -> Result<(Self, Vec<String>), Error> {
        let TypedReplies { bytes, taken, mut warnings } = BattleMail::of(&self.battle).with_replies(replies.files)?;
        if options.strict && !warnings.is_empty() {
            return Err(warnings.into());
        }
        let mut open = Self::open(bytes, &self.battle.reading.name, options)?;
        open.battle.warnings.append(&mut warnings);
        open.before_replies = Some(self.battle.reading.book.bytes().as_ref().to_vec());
        Ok((open, taken))
    }

    /// As [`OpenBattle::fight`], but the first turn that stops for a player who has not answered is played for him.
    /// Gives a line for each who was done without.
    pub fn fight_without_replies(&mut self, turns: Option<u16>) -> Vec<String> {
        let mail = BattleMail::of(&self.battle);
        // A reply with no order that can be done is as good as none.
        let awaited = mail.awaited();
        let is_silent =
            |player: &usize| !mail.correspondence.has_answered(*player) || awaited == Some(mail.sides[*player]);
        let mut silent: Vec<SideId> =
            (0..mail.sides.len()).filter(is_silent).map(|player| mail.sides[player]).collect();
        let last_turn = turns.map(|turns| self.battle.turn().saturating_add(turns));
        let commanders = self.battle.commanders;

        let mut lines = Vec::new();
        let mut stands_in = false;
        loop {
            let turns_left = last_turn.map(|last| last.saturating_sub(self.battle.turn()));
            self.fight(if stands_in { Some(1) } else { turns_left });
            let awaited = self.battle.turn_options.as_deref();
            if let Some(options) = awaited.filter(|options| silent.contains(&options.side)) {
                let side = options.side;
                let name = &options.setup.sides[side].name;
                lines.push(format!("{name} has given no orders, so its general plays turn {} for it.", options.turn));
                silent.retain(|other| *other != side);
                self.battle.commanders[side] = STAND_IN;
                stands_in = true;
            } else if stands_in {
                // With the players back, the battle goes on to whatever it must ask them.
                self.battle.commanders = commanders;
                stands_in = false;
            } else {
                return lines;
            }
        }
    }
}

pub(super) fn brief(mail: &BattleMail, player: usize) -> Result<Vec<u8>, Error> {
    let known = mail.known_to(mail.sides[player])?;
    let field = FieldView::of(&known.setup, &known.rules);
    let told = |square: Square| {
        let view = &field.squares[field.grid.index(square)];
        let parts: Vec<&str> = view.terrain.lines().chain(view.troops.lines()).collect();
        format!("{square}: {}", if parts.is_empty() { "open ground".to_owned() } else { parts.join("; ") })
    };
    mail.brief(player, &known).workbook(report::battle_brief_map(&known, &told)?)
}
