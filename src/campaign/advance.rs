//! Going on with a campaign: the battle that waits, and then each row in its turn.

use super::open::Campaign;
use super::schedule::{Fixture, read_winner};
use super::state::{ATTACKER, DEFENDER, Fought, Manner, Meeting};
use super::{aftermath, handover, seeds};
use crate::engine::battle::SideId;
use crate::engine::commander::Commander;
use crate::file_name::{FileName, TURN};
use crate::problem::{Asked, Error, Location, Problem};
use crate::workbook::Battle;
use crate::workbook::sheets::name_key;

/// How far to go in one run.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The most battles to settle, not counting one that the player has fought. `None` for all.
    pub battles: Option<usize>,
    /// Then set the next one up, for the player to fight.
    pub set_up: bool,
    /// The workbook in which the player fought the battle that waits.
    pub result: Option<FileName>,
    /// Fight the battle that waits after all, from where the player left it.
    pub finish: bool,
}

impl Campaign<'_> {
    /// Writes nothing. The battles' workbooks are made for a campaign that will be saved in `folder`.
    pub fn advance(&mut self, plan: &Plan, folder: &FileName) -> Result<(), Error> {
        let faults = self.look_ahead();
        if !faults.is_empty() {
            return Err(self.error(faults));
        }
        let folder = folder.within(&format!("{}-battles", FileName::from(&self.state.name).last()));
        match (self.state.waiting.take(), &plan.result) {
            (Some(meeting), _) => self.collect(meeting, plan)?,
            (None, Some(_)) => {
                let why = "No battle is waiting for a result. Give the campaign as it was saved when one was set up.";
                return Err(self.error(vec![Problem::at(Asked::Result, why)]));
            }
            (None, None) => {}
        }
        let mut left = plan.battles.unwrap_or(if plan.set_up { 0 } else { usize::MAX });
        for fixture in self.to_come().cloned().collect::<Vec<_>>() {
            if self.state.waiting.is_some() || left == 0 && !plan.set_up {
                break;
            }
            let mut meeting = self.meet(&fixture);
            if let Some(result) = self.without_a_fight(&meeting)? {
                self.state.battles.push(result);
            } else {
                let (mut battle, name) = self.set_up(&fixture, &mut meeting)?;
                if left > 0 {
                    battle.fight(battle.staff(), None);
                }
                let name = format!("{:02}-{name}", self.state.battles.len() + 1);
                self.keep(meeting, battle, &folder.join(&name))?;
            }
            left = left.saturating_sub(1);
        }
        Ok(())
    }

    /// The armies that a row comes to, now that the battles before it are decided.
    fn meet(&mut self, fixture: &Fixture) -> Meeting {
        let (name, field) = (fixture.name.clone(), fixture.field.0.clone());
        let mut meeting =
            Meeting { seed: seeds::for_battle(self.state.seed, &name_key(&name)), name, field, ..Meeting::default() };
        let armies = |side: SideId| fixture.parties[side].iter().filter_map(|party| party.army(&self.state));
        SideId::BOTH.into_iter().for_each(|side| meeting.armies[side].extend(armies(side).next().map(str::to_owned)));
        for (side, army) in SideId::BOTH.into_iter().flat_map(|side| armies(side).skip(1).map(move |army| (side, army)))
        {
            if meeting.armies.0.iter().flatten().any(|present| present == army) {
                let why = format!("{army} is in this battle already, so does not come as a support too.");
                self.warnings.push(Problem::at(&fixture.place, why));
            } else if self.state.can_fight(army) {
                meeting.armies[side].push(army.to_owned());
            }
        }
        meeting
    }

    fn without_a_fight(&self, meeting: &Meeting) -> Result<Option<Fought>, Error> {
        let (attacker, defender) = (meeting.army(ATTACKER), meeting.army(DEFENDER));
        let (manner, winner, reason) =
            match (self.typed_winner(meeting)?, [attacker, defender].map(|it| self.state.can_fight(it))) {
                (Some(winner), _) => (Manner::Declared, winner, "the player's word".to_owned()),
                (_, [false, false]) => (Manner::Walkover, None, "neither army has troops".to_owned()),
                (_, [false, true]) => (Manner::Walkover, Some(DEFENDER), format!("{attacker} has no troops")),
                (_, [true, false]) => (Manner::Walkover, Some(ATTACKER), format!("{defender} has no troops")),
                _ if attacker == defender => (Manner::Walkover, Some(ATTACKER), format!("{attacker} has no opponent")),
                _ => return Ok(None),
            };
        Ok(Some(Fought::bloodless(meeting.clone(), manner, winner, reason)))
    }

    /// What the player has typed as the Winner, if anything.
    fn typed_winner(&self, meeting: &Meeting) -> Result<Option<Option<SideId>>, Error> {
        let typed = self.fixtures.iter().find(|it| it.name == meeting.name).and_then(|fixture| fixture.winner.as_ref());
        let read = |(text, place): &(String, Location)| {
            read_winner(text, meeting, &self.state).map_err(|why| self.error(vec![Problem::at(place, why)]))
        };
        typed.map(read).transpose()
    }

    /// Takes in the battle that was set up, if the player has decided it. Otherwise it goes on waiting.
    fn collect(&mut self, mut meeting: Meeting, plan: &Plan) -> Result<(), Error> {
        let typed = self.typed_winner(&meeting)?;
        let known: Vec<&FileName> = self.state.meetings().filter_map(|it| it.file.as_ref()).collect();
        let (path, mut battle) = match &plan.result {
            Some(path) => handover::named(self.store, &meeting, path)?,
            None => handover::search(self.store, &meeting, &self.path.folder(), &known)?,
        };
        self.warnings.extend(battle.warnings.iter().map(|it| it.told_at(Location::named(&path), "")));
        let own = battle.is_finished().then(|| aftermath::winner(&meeting, &battle));
        let (manner, winner) = match (typed, own) {
            (Some(typed), Some(own)) if battle.was_finished() && typed == own => (Manner::ByHand, own),
            (Some(typed), _) => (Manner::OnTheTable, typed),
            (None, Some(own)) => (Manner::ByHand, own),
            (None, None) if plan.finish => {
                for side in SideId::BOTH {
                    let own = Some(battle.commanders[side]).filter(|commander| *commander != Commander::Player);
                    battle.commanders[side] =
                        self.commanders.get(meeting.army(side)).copied().or(own).unwrap_or_default();
                }
                battle.fight(battle.staff(), None);
                let name = path.labelled(TURN, battle.turn().into());
                return self.keep(meeting, battle, &name);
            }
            (None, None) => {
                self.state.waiting = Some(meeting);
                return Ok(());
            }
        };
        if battle.was_finished() && manner == Manner::OnTheTable {
            let why = format!("This has another result for {}. The Winner that was typed overrules it.", meeting.name);
            self.warnings.push(Problem::at(Location::named(&path), why));
        }
        meeting.file = Some(path);
        self.take_in(meeting, &battle, manner, winner);
        Ok(())
    }

    /// Notes the battle's workbook for saving, and takes in its result or else leaves it waiting for the player.
    ///
    /// A file that is there already may belong to another copy of the campaign, so it is never replaced. If it is this
    /// very battle, as after a run that was cut short, it serves again.
    fn keep(&mut self, mut meeting: Meeting, mut battle: Battle, wanted: &FileName) -> Result<(), Error> {
        let bytes = battle.to_bytes()?;
        let serves = |path: &FileName| !self.store.has(path) || self.store.holds(path, &bytes);
        let path = wanted.and_copies().find(serves).unwrap_or_default();
        if !self.store.has(&path) {
            self.made.push((path.clone(), bytes));
        }
        meeting.file = Some(path);
        if battle.is_finished() {
            let winner = aftermath::winner(&meeting, &battle);
            self.take_in(meeting, &battle, Manner::Resolved, winner);
        } else {
            self.state.waiting = Some(meeting);
        }
        Ok(())
    }
}
