//! What a front end needs to know of a campaign beyond its books, and the one cell that it fills in for the player.

use super::open::Campaign;
use super::schedule::Party;
use crate::engine::battle::SideId;
use crate::file_name::FileName;
use crate::words::listed;

impl Campaign<'_> {
    /// The workbooks that it reads beside its own: its fields, and its battles with any copies that have got further.
    pub fn belongings(&self) -> Vec<FileName> {
        let fields = self.fixtures.iter().filter_map(|fixture| self.find_field(fixture.field.0.trim_matches('"')));
        let battles = self.state.meetings().filter_map(|meeting| meeting.file.clone());
        let waiting = self.state.waiting.iter().filter_map(|meeting| meeting.file.as_ref());
        let copies = waiting.flat_map(|file| self.store.workbooks_in(&file.folder()));
        fields.chain(battles).chain(copies).filter(|name| self.store.is_file(name)).collect()
    }

    /// Each battle that has not been set up: its name, and who is to meet whom.
    pub fn fixtures_to_come(&self) -> Vec<[String; 2]> {
        let named = |party: &Party| match (party.army(&self.state), party) {
            (Some(army), _) => army.to_owned(),
            (_, Party::WinnerOf(battle)) => format!("the winner of {battle}"),
            (_, Party::LoserOf(battle) | Party::Army(battle)) => format!("the loser of {battle}"),
        };
        let told = self.to_come().map(|fixture| {
            let [attacker, defender] = SideId::BOTH.map(|side| listed(fixture.parties[side].iter().map(named), "and"));
            [fixture.name.clone(), format!("{attacker} against {defender}")]
        });
        told.collect()
    }

    /// The workbook with the Winner typed for the battle that waits.
    #[cfg(any(test, feature = "page"))]
    pub fn with_winner(&self, winner: Option<SideId>) -> Result<Vec<u8>, crate::problem::Error> {
        let (mut edit, mut filler) =
            (crate::xlsx::Edit::new(&self.book), crate::workbook::sheets::Filler::new(&self.battles));
        let waiting = self.state.waiting.as_ref();
        if let Some((fixture, meeting)) =
            self.fixtures.iter().find_map(|it| Some((it, waiting.filter(|own| own.name == it.name)?)))
        {
            let word = winner.map_or("draw", |side| meeting.army(side));
            filler.set(fixture.row, super::schedule::BattlesColumn::Winner, word.into(), &mut edit);
        }
        Ok(edit.to_bytes()?)
    }
}
