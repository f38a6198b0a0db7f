//! A campaign that is open in a store: fought on, shown, and saved.

use super::{
    BattleOptions, CampaignPlan, Destination, Error, ExtraOutputs, FileName, OrdersWanted, Overwrite, Problem,
    SavedWorkbook, SideId, Store, WarScore, Worded, counted, listed, texts,
};
use crate::campaign::war::War;
use crate::campaign::{
    ATTACKER, ArmyStanding, Campaign, CampaignState, DEFENDER, FoughtBattle, FoughtBy, Meeting, RunInProgress,
    is_campaign, is_only_campaign,
};
use crate::engine::battle::Quality;
use crate::file_name::BATTLE;
use crate::store::StagedFiles;
use crate::xlsx::Book;

pub struct OpenCampaign<'s> {
    pub(super) campaign: Campaign<'s>,
    /// The battles that had been fought when it was opened, the one that waited, and how its war stood.
    pub fought_before: usize,
    waited: Option<Meeting>,
    waited_in: Option<FileName>,
    pub(super) war_before: Option<War>,
    /// Replies have been typed in it since it was read.
    pub(super) has_new_orders: bool,
}

/// A campaign on its way through a plan. Dropped before it is saved, it leaves no trace.
pub struct CampaignRun<'r, 's> {
    open: &'r mut OpenCampaign<'s>,
    destination: &'r Destination,
    outputs: &'r ExtraOutputs,
    progress: RunInProgress,
    done: usize,
    /// The files of a run so long that it has begun to hand them over. None has its name until all do.
    files: Option<Box<dyn StagedFiles + 's>>,
    /// How it stopped, once it has.
    end: Option<Result<(), Error>>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct CampaignView {
    pub output: Option<String>,
    pub title: String,
    pub seed: u64,
    pub finished: bool,
    pub battles: Vec<FoughtView>,
    pub waiting: Option<WaitingBattleView>,
    pub remaining: Vec<String>,
    pub standings: Vec<ArmyStanding>,
    pub war: Option<WarScore>,
    /// The realms whose orders the next season waits for.
    pub orders_wanted: Vec<OrdersWanted>,
    pub warnings: Vec<String>,
}

view! {
    pub struct FoughtView {
        pub battle: String,
        pub attacker: PartyView,
        pub defender: PartyView,
        pub winner: Option<String>,
        pub fought: &'static str,
        pub reason: String,
        pub turns: u16,
        pub difference: i64,
        pub returned: Vec<String>,
        pub file: Option<String>,
    }

    pub struct PartyView {
        pub army: String,
        pub support: Vec<String>,
        pub start: u32,
        pub lost: u32,
    }

    pub struct WaitingBattleView {
        pub battle: String,
        pub file: Option<String>,
    }
}

impl<'s> OpenCampaign<'s> {
    /// Whether the bytes are a workbook with a campaign's sheets.
    pub fn is_campaign(bytes: Vec<u8>) -> bool {
        Book::from_bytes(bytes).is_ok_and(|book| is_campaign(&book))
    }

    /// Whether it has no battle's Board beside them.
    pub fn is_only_campaign(bytes: Vec<u8>) -> bool {
        Book::from_bytes(bytes).is_ok_and(|book| is_only_campaign(&book))
    }

    /// Writes nothing. The error has every problem that was found.
    pub fn open(store: &'s dyn Store, name: &FileName, options: &BattleOptions) -> Result<Self, Error> {
        Campaign::open(store, name, options).map(Self::of)
    }

    pub(super) fn of(mut campaign: Campaign<'s>) -> Self {
        campaign.illustrator = Some(crate::report::orders_map);
        let CampaignState { battles, waiting, war, .. } = &campaign.state;
        let waited_in = waiting.as_ref().and_then(|meeting| campaign.file_of(meeting)).cloned();
        Self {
            fought_before: battles.len(),
            waited: waiting.clone(),
            waited_in,
            war_before: war.clone(),
            has_new_orders: false,
            campaign,
        }
    }

    /// Fails if there are any, and the options were strict.
    pub fn warnings(&self) -> Result<&[Problem], Error> {
        self.campaign.check_strictly()?;
        Ok(&self.campaign.warnings)
    }

    fn target(&self, destination: &Destination) -> Result<(FileName, Overwrite), Error> {
        let Campaign { store, path, state, .. } = &self.campaign;
        destination.settle(*store, path, &path.labelled(BATTLE, state.battles.len()))
    }

    /// Checks what can be checked, and takes in any battle that the player has fought.
    pub fn begin<'r>(
        &'r mut self,
        plan: &CampaignPlan,
        destination: &'r Destination,
        outputs: &'r ExtraOutputs,
    ) -> Result<CampaignRun<'r, 's>, Error> {
        let store = self.campaign.store;
        let (name, _) = self.target(destination)?;
        if let Some(write_up) = outputs.write_up()
            && store.is_folder(&write_up.folder)
        {
            store.check(&write_up.name(), write_up.overwrite)?;
        }
        let progress = self.campaign.begin(plan, &name.folder())?;
        Ok(CampaignRun { open: self, destination, outputs, progress, done: 0, files: None, end: None })
    }

    /// The whole of a plan at one go.
    pub fn advance(
        &mut self,
        plan: &CampaignPlan,
        destination: &Destination,
        outputs: &ExtraOutputs,
    ) -> Result<Option<SavedWorkbook>, Error> {
        self.begin(plan, destination, outputs)?.save()
    }

    fn save(
        &mut self,
        destination: &Destination,
        outputs: &ExtraOutputs,
        mut files: Box<dyn StagedFiles + 's>,
    ) -> Result<Option<SavedWorkbook>, Error> {
        let store = self.campaign.store;
        let (intended, _) = self.target(destination)?;
        let mut output = None;
        if self.has_moved_on() {
            let (name, overwrite) = self.target(&self.safe_destination(destination))?;
            self.campaign.stage(&name, overwrite, &mut *files)?;
            output = Some(name);
        }
        self.campaign.check_strictly()?;
        outputs.add_csv(store, &mut *files, || self.campaign.tables(&intended.folder()))?;
        let backup = files.commit()?.pop();

        let Some(name) = output else { return Ok(None) };
        let saved = SavedWorkbook { name, backup };
        destination.confirm(&self.campaign.path, &saved)?;
        Ok(Some(saved))
    }

    /// Whether anything has happened since it was opened, or been changed since it was saved.
    fn has_moved_on(&self) -> bool {
        let state = &self.campaign.state;
        let waits_in = state.waiting.as_ref().and_then(|meeting| self.campaign.file_of(meeting));
        let waits_as_before = state.waiting == self.waited && waits_in == self.waited_in.as_ref();
        let has_news = state.battles.len() > self.fought_before || state.war != self.war_before || self.has_new_orders;
        has_news || !waits_as_before || self.campaign.amendments.are_any() || self.campaign.writer().is_out_of_date()
    }

    fn safe_destination(&self, destination: &Destination) -> Destination {
        destination.unless_changed(self.campaign.store, &self.campaign.path, &self.campaign.bytes)
    }

    /// A copy beside this workbook that has got further, which the player may have meant.
    pub fn later_copy(&self, saved: Option<&SavedWorkbook>) -> Option<FileName> {
        let Campaign { store, path, state, .. } = &self.campaign;
        let here = path.numbered(BATTLE).map_or([state.battles.len() as u32, 0], |(_, numbers)| numbers);
        let is_new = |name: &FileName| saved.is_some_and(|saved| store.whole(&saved.name) == store.whole(name));
        let mut later = Vec::new();
        for name in store.workbooks_in(&path.folder()) {
            let Some((stem, numbers)) = name.numbered(BATTLE) else { continue };
            let is_further_on = stem == path.plain_stem(BATTLE) && numbers > here;
            if is_further_on && !is_new(&name) {
                later.push((numbers, name));
            }
        }
        later.into_iter().max().map(|(_, name)| name)
    }

    /// The other workbooks that it reads.
    pub fn linked_workbooks(&self) -> Vec<FileName> {
        self.campaign.linked_workbooks()
    }

    /// Each battle that has not been set up: its name, and who is to meet whom.
    pub fn to_come(&self) -> Vec<[String; 2]> {
        self.campaign.fixtures_to_come()
    }

    pub fn leader(&self) -> Option<String> {
        let state = &self.campaign.state;
        if state.battles.is_empty() { None } else { state.leader() }
    }

    /// Who attacks whom in the battle that waits.
    pub fn waiting_parties(&self) -> Option<String> {
        self.campaign.state.waiting.as_ref().map(parties)
    }

    pub fn view(&self, saved: Option<&SavedWorkbook>) -> CampaignView {
        let Campaign { title, state, warnings, .. } = &self.campaign;
        let remaining = self.campaign.remaining();
        let file = |meeting: &Meeting| self.campaign.file_of(meeting).map(FileName::to_string);
        let battles = state.battles.iter().map(|battle| FoughtView {
            battle: battle.meeting.name.clone(),
            attacker: PartyView::of(battle, ATTACKER),
            defender: PartyView::of(battle, DEFENDER),
            winner: battle.winner_name().map(str::to_owned),
            fought: battle.fought_by.word(),
            reason: battle.reason.clone(),
            turns: battle.turns,
            difference: battle.difference(),
            returned: state.returned_after(battle).into_iter().map(str::to_owned).collect(),
            file: file(&battle.meeting),
        });
        CampaignView {
            output: saved.map(|saved| saved.name.to_string()),
            title: title.clone(),
            seed: state.seed,
            finished: self.campaign.is_over(),
            battles: battles.collect(),
            waiting: state.waiting.as_ref().map(|it| WaitingBattleView { battle: it.name.clone(), file: file(it) }),
            remaining: remaining.into_iter().map(str::to_owned).collect(),
            standings: state.standings(),
            war: self.score(),
            orders_wanted: self.orders_wanted(),
            warnings: texts(warnings),
        }
    }
}

impl PartyView {
    fn of(battle: &FoughtBattle, side: SideId) -> Self {
        let strength = battle.strength(side);
        Self {
            army: battle.meeting.army(side).to_owned(),
            support: battle.meeting.supports(side).to_vec(),
            start: strength.start,
            lost: strength.lost,
        }
    }
}

impl CampaignRun<'_, '_> {
    /// The most that there is to do: seasons on a map, and otherwise battles. A war may end sooner.
    pub fn size(&self) -> u64 {
        self.progress.size as u64
    }

    /// Does one more of them, and gives how many it did: none, once the run is over.
    pub fn step(&mut self) -> u64 {
        let before = self.done;
        while self.end.is_none() && self.done == before {
            match self.fight_one() {
                Ok(Some(done)) => self.done = done,
                Ok(None) => self.end = Some(Ok(())),
                Err(error) => self.end = Some(Err(error)),
            }
        }
        (self.done - before) as u64
    }

    /// Does any that are left, and writes every file or none. The workbook is saved only if something has happened.
    /// The write-up is left for afterwards, since it reads the battles' workbooks as they were saved.
    pub fn save(mut self) -> Result<Option<SavedWorkbook>, Error> {
        while self.step() > 0 {}
        if let Some(Err(error)) = self.end {
            return Err(error);
        }
        let files = self.files.unwrap_or_else(|| self.open.campaign.store.files());
        self.open.save(self.destination, self.outputs, files)
    }

    fn fight_one(&mut self) -> Result<Option<usize>, Error> {
        const MOST_BYTES_HELD: usize = 8 << 20;
        let campaign = &mut self.open.campaign;
        if self.files.is_some() || campaign.unstaged() > MOST_BYTES_HELD {
            let files = self.files.get_or_insert_with(|| campaign.store.files());
            campaign.stage_battles(files.as_mut())?;
        }
        campaign.step(&mut self.progress)
    }
}

pub(super) fn parties(meeting: &Meeting) -> String {
    format!("{} attacks {}", meeting.party(ATTACKER), meeting.party(DEFENDER))
}

/// A few sentences.
pub(super) fn account(battle: &FoughtBattle, state: &CampaignState) -> Vec<String> {
    let meeting = &battle.meeting;
    let mut lines = vec![format!("{}: {}.", meeting.name, parties(meeting))];
    let verdict = battle.winner_name().map_or("A draw".to_owned(), |winner| format!("Victory for {winner}"));
    let losses = SideId::BOTH.map(|side| {
        let strength = battle.strength(side);
        format!("{} {} of {}", meeting.army(side), strength.lost, strength.start)
    });
    let losses = format!("Units lost: {}.", losses.join(", "));
    lines.push(match battle.fought_by {
        FoughtBy::Walkover => format!("A walkover for {}: {}.", battle.winner_word(), battle.reason),
        FoughtBy::Declared => format!("{verdict}, as typed on Battles. It was not set up, so no losses are counted."),
        FoughtBy::OnTheTable => format!("{verdict}, on the table. {losses}"),
        FoughtBy::Resolved | FoughtBy::ByHand => format!("{verdict} after {}. {losses}", counted(battle.turns, "turn")),
    });

    let returned = state.returned_after(battle);
    if !returned.is_empty() {
        lines.push(format!("Back with the colours: {}.", listed(returned, "and")));
    }
    for quality in [Quality::Trained, Quality::Elite] {
        let promoted = battle.promoted.iter().filter(|(_, to)| *to == quality);
        let units: Vec<u32> = promoted.map(|(unit, _)| *unit).collect();
        if !units.is_empty() {
            lines.push(format!("Now {quality}: {}.", listed(state.names_of(&units), "and")));
        }
    }
    if !battle.recruits.is_empty() {
        lines.push(format!("Recruits: {}.", listed(state.names_of(&battle.recruits), "and")));
    }
    lines
}
