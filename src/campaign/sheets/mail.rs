//! A war by email: the Moves sheet of each player's brief, and the orders of his reply.

use super::cells::in_words;
use super::moves::{MovesColumn, MovesReader, moves_sheet};
use super::provinces::ProvincesColumn;
use super::renames::Renames;
use super::write::CampaignWriter;
use crate::campaign::rules::fault::CampaignSubject;
use crate::campaign::rules::war::map::{MapArmy, MapOrder, MapWar, RealmCommander, RealmSight, Theatre, ValidOrder};
use crate::problem::{Error, Problem, Problems};
use crate::words::{Worded, capitalised, counted, name_key, possessive};
use crate::workbook::mail::contents::{OrderKind, OrderOffer, OrderTaker};
use crate::workbook::mail::{Addressee, AdmittedReply, Correspondence, MailedGame, OrderForm, ReplyFile, TypedReplies};
use crate::workbook::sheets::{Column, TableWriter, WorkbookSetting};
use crate::workbook::{Briefing, ColumnList};
use crate::xlsx::{Edit, NewCell, Style};

/// The columns that make an order, as a new sheet has them.
#[cfg(any(test, feature = "page"))]
pub const MOVE_COLUMNS: [MovesColumn; 4] =
    [MovesColumn::Season, MovesColumn::Army, MovesColumn::Order, MovesColumn::To];
const HELP: &str = "Each army has its row. To is the province that it moves to, or the army that it supports.";
/// The word that the key of each army's drop-down list begins with.
const TO: &str = "to";

/// An army, its order, and the order's To.
type ArmyMove = (String, MapOrder, String);

pub struct WarMail<'c> {
    campaign: CampaignWriter<'c>,
    pub theatre: &'c Theatre,
    map: &'c MapWar,
    /// What each of the correspondence's players sees.
    pub sights: Vec<RealmSight<'c>>,
    pub correspondence: Correspondence,
}

impl<'c> WarMail<'c> {
    /// `None` unless it is a war on a map.
    pub fn of(campaign: CampaignWriter<'c>) -> Option<Self> {
        let CampaignWriter { workbook, setup, state } = campaign;
        let theatre = setup.theatre.as_ref()?;
        let map = state.map()?;
        let mut realms = theatre.realms.as_listed();
        realms.retain(|realm| theatre.realms[*realm].commander == RealmCommander::Player);
        let sights: Vec<RealmSight> =
            realms.iter().map(|realm| theatre.sight(*realm, state, &setup.settings)).collect();

        let terms = &workbook.terms;
        let mut identity = vec!["war".to_owned(), terms.title.clone().unwrap_or_default()];
        identity.extend(theatre.realms.all.iter().map(|realm| realm.name.clone()));
        let season = map.finished() + 1;
        let when = setup.settings.date(season);
        let closed = match (setup.result(state), map.under_way()) {
            (Some(_), _) => Some("The war is over".to_owned()),
            (None, Some(_)) => Some(format!("{} is under way", capitalised(&when))),
            (None, None) => None,
        };
        let addressee =
            |sight: &RealmSight| Addressee::new(&theatre.realms[sight.realm].name, &moment(theatre, map, sight));
        let game = MailedGame {
            identity,
            password: terms.for_battles(WorkbookSetting::Password.word()).unwrap_or_default().to_owned(),
            players: sights.iter().map(addressee).collect(),
            stage: season as u32,
            when,
            closed,
        };
        Some(Self { campaign, theatre, map, sights, correspondence: Correspondence::new(game, &workbook.book) })
    }

    fn season(&self) -> usize {
        self.map.seasons.len() + 1
    }

    /// The players whose orders the next season waits for.
    pub fn awaited(&self) -> Vec<usize> {
        if self.correspondence.game.closed.is_some() {
            return Vec::new();
        }
        let lacking = self.theatre.lacking_orders(self.season(), &self.theatre.armies(self.campaign.state));
        (0..self.sights.len()).filter(|player| lacking.contains(&self.sights[*player].realm)).collect()
    }

    /// The armies that the player may give orders to now.
    pub fn armies_to_order(&self, player: usize) -> impl Iterator<Item = &MapArmy> {
        self.sights[player].own_armies().filter(|_| self.correspondence.game.closed.is_none())
    }

    /// The player's Moves sheet. Its drop-down lists are added to the briefing.
    pub fn form(&self, player: usize, briefing: &mut Briefing) -> OrderForm {
        let mut sheet = moves_sheet();
        sheet.rows[0] = vec![NewCell::new(HELP, Style::Note)];
        let mut takers = Vec::new();
        for army in self.armies_to_order(player) {
            let given = self.theatre.order_of(&army.army, self.season());
            let (order, to) = given.map(|(order, to)| (order.word(), to)).unwrap_or_default();
            let season = NewCell::new(self.season(), Style::Left);
            sheet.rows.push(vec![season, (&army.army).into(), order.into(), to.into()]);

            let taker = self.taker(army, &self.sights[player]);
            let offers = taker.kinds.iter().flat_map(|kind| &kind.offers);
            let targets = offers.map(|offer| offer.cells[MovesColumn::To as usize].clone()).filter(|to| !to.is_empty());
            briefing.lists.push([format!("{TO}{}", army.army)].into_iter().chain(targets).collect());
            takers.push(taker);
        }

        let fixed = |column: MovesColumn, choices| ColumnList::Fixed { col: column as u32, choices, is_renewed: false };
        briefing.columns = vec![
            fixed(MovesColumn::Army, takers.iter().map(|taker| taker.name.clone()).collect()),
            fixed(MovesColumn::Order, MapOrder::words().map(str::to_owned).collect()),
            ColumnList::LookedUp { col: MovesColumn::To as u32, word: TO, after: vec![MovesColumn::Army as u32] },
        ];
        OrderForm { name: MovesColumn::SHEET, sheet, takers, key_column: Some(MovesColumn::Army as usize) }
    }

    fn taker(&self, army: &MapArmy, sight: &RealmSight) -> OrderTaker {
        let land = &self.theatre.land;
        let name = &army.army;
        let row =
            |order: MapOrder, to: &str| vec![self.season().to_string(), name.clone(), order.to_string(), to.to_owned()];
        let move_to = |place: usize| {
            let to = &land[place].name;
            OrderOffer::at(to, format!("Move to {to}"), row(MapOrder::Move, to))
        };
        let support = |friend: &MapArmy| {
            OrderOffer::at(
                &land[friend.at].name,
                format!("Support {}", friend.army),
                row(MapOrder::Support, &friend.army),
            )
        };

        let moves = land.neighbours(army.at).map(move_to).collect();
        let supports = self.theatre.supportable(army, &sight.armies).into_iter().map(support).collect();
        let mut kinds = vec![
            OrderKind::by_clicking("Move", format!("Click the province that {name} is to move to."), moves),
            OrderKind::by_clicking("Support", format!("Click the army that {name} is to support."), supports),
            OrderKind::plain("Hold", row(MapOrder::Hold, "")),
        ];
        kinds.retain(|kind| !kind.offers.is_empty());
        OrderTaker { name: name.clone(), spot: Some(land[army.at].name.clone()), kinds }
    }

    /// Every reply is taken, or else none. The error has all that is wrong with them. With `go_on`, the armies of the
    /// players who have still given no orders hold.
    pub fn with_replies(&self, files: Vec<ReplyFile>, go_on: bool) -> Result<TypedReplies, Error> {
        let mut problems = Problems::default();
        let replies = self.correspondence.admit(files, &mut problems);
        let awaited = self.awaited();
        let mut moves = Vec::new();
        let mut taken = Vec::new();
        for (player, Addressee { name, .. }) in self.correspondence.game.players.iter().enumerate() {
            let mut given = Vec::new();
            if let Some(reply) = replies.iter().find(|reply| reply.player == player) {
                let mut found = Problems::default();
                given = self.read_reply(reply, &mut found);
                reply.tell_of(found, &mut problems);
                let has_orders = !awaited.contains(&player) && self.armies_to_order(player).next().is_some();
                let instead = if has_orders { ", in place of those that were on Moves" } else { "" };
                taken.push(format!(
                    "{name} gives {}{instead}, in {}.",
                    counted(given.len() as u64, "order"),
                    reply.file
                ));
            } else if go_on && awaited.contains(&player) {
                taken.push(format!("{name} has not answered, so its armies hold."));
            } else {
                continue;
            }

            for army in self.armies_to_order(player) {
                if given.iter().all(|(other, ..)| *other != army.army) {
                    given.push((army.army.clone(), MapOrder::Hold, String::new()));
                }
            }
            moves.append(&mut given);
        }
        if !problems.errors.is_empty() {
            return Err(problems.errors.into());
        }
        let bytes = self.correspondence.with_log(self.campaign.with_orders(&moves)?, &replies)?;
        Ok(TypedReplies { bytes, taken, warnings: problems.warnings })
    }

    fn read_reply(&self, reply: &AdmittedReply, problems: &mut Problems) -> Vec<ArmyMove> {
        let sight = &self.sights[reply.player];
        let Some(table) = reply.table::<MovesColumn>(problems) else { return Vec::new() };
        let land = &self.theatre.land;
        let renames = &Renames::default();
        let reader = MovesReader { map: self.map, land, provinces: ProvincesColumn::SHEET, renames, is_old: false };
        let (sheet, orders) = reader.read(table, problems);

        let realm = &self.theatre.realms[sight.realm].name;
        let all_armies = self.theatre.armies(self.campaign.state);
        for (place, typed) in orders.iter().enumerate() {
            let is_anothers =
                |army: &MapArmy| army.realm != sight.realm && name_key(&army.army) == name_key(&typed.army);
            if all_armies.iter().any(is_anothers) {
                let fix = format!("Only the orders of {realm} are taken from its brief, so this row must go.");
                let why = format!("{} is not one of {} armies. {fix}", typed.army, possessive(realm));
                problems.error(sheet.cell(place, MovesColumn::Army), why);
            } else if typed.season > self.season() {
                let why =
                    format!("A reply has the orders for {} alone. Delete this row.", self.correspondence.game.when);
                problems.error(sheet.cell(place, MovesColumn::Season), why);
            }
        }
        if !problems.errors.is_empty() {
            return Vec::new();
        }
        if orders.iter().all(|typed| typed.order.is_none() && typed.to.is_none()) && sight.own_armies().next().is_some()
        {
            let why = "It has no orders, so every army holds. Its player may have sent it back unsaved.";
            problems.warnings.push(Problem::general(why).guessed());
        }

        let theatre = Theatre { orders, ..self.theatre.clone() };
        let armies = &sight.armies;
        let (valid, faults) = theatre.typed_orders(self.season(), &self.campaign.setup.settings, armies);
        for fault in faults {
            let cell = match fault.subject {
                CampaignSubject::OrderArmy(place) => sheet.cell(place, MovesColumn::Army),
                CampaignSubject::OrderTarget(place) => sheet.cell(place, MovesColumn::To),
                _ => continue,
            };
            problems.error(cell, in_words(fault.cause));
        }

        let as_move = |(own, order): (usize, ValidOrder)| match order {
            ValidOrder::Hold => (armies[own].army.clone(), MapOrder::Hold, String::new()),
            ValidOrder::Move(to) => (armies[own].army.clone(), MapOrder::Move, land[to].name.clone()),
            ValidOrder::Support(other) => (armies[own].army.clone(), MapOrder::Support, armies[other].army.clone()),
        };
        valid.into_iter().map(as_move).collect()
    }
}

impl CampaignWriter<'_> {
    /// The workbook with these orders for the next season. Each takes the place of any order that its army has.
    pub fn with_orders(&self, orders: &[ArmyMove]) -> Result<Vec<u8>, Error> {
        let (Some(theatre), Some(map)) = (&self.setup.theatre, self.state.map()) else { return Err(no_map()) };
        let mut edit = Edit::new(&self.workbook.book);
        let moves = &self.workbook.sheets.map.as_ref().ok_or_else(no_map)?.moves;
        let mut writer = TableWriter::new(&moves.table);
        let season = map.seasons.len() + 1;
        for (army, order, to) in orders {
            let old = theatre.orders.iter().position(|it| it.season == season && name_key(&it.army) == name_key(army));
            let row = match old {
                Some(place) => moves.rows[place],
                None => writer.new_row(),
            };
            writer.set(row, MovesColumn::Season, season.into(), &mut edit);
            writer.set(row, MovesColumn::Army, army.into(), &mut edit);
            writer.set(row, MovesColumn::Order, order.word().into(), &mut edit);
            writer.set(row, MovesColumn::To, to.into(), &mut edit);
        }
        Ok(edit.to_bytes()?)
    }
}

pub(super) fn no_map() -> Error {
    Error::new("This campaign has no map.")
}

/// How things stand, as far as the realm can see.
fn moment(theatre: &Theatre, map: &MapWar, sight: &RealmSight) -> Vec<String> {
    let mut facts = Vec::new();
    for province in &theatre.land.provinces {
        facts.push(format!("{} {}", province.name, map.owners.get(&province.name).map_or("", String::as_str)));
    }
    for MapArmy { army, at, units, .. } in &sight.armies {
        facts.push(format!("{army} {at} {units}"));
    }
    facts
}
