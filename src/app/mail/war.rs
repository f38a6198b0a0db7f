//! Umpiring a war on a map, and what each realm's brief says.

use super::{Briefs, MailView, Replies};
use crate::app::campaign::account;
use crate::app::war::{choices, province_told};
use crate::app::{BattleOptions, Error, OpenCampaign, Problem, SideId, Worded, counted, listed};
use crate::campaign::war::map::{MapArmy, RealmSight, Theatre};
use crate::campaign::{ATTACKER, Campaign, CampaignState, DEFENDER, FoughtBattle, FoughtBy, WarMail};
use crate::problem::Problems;
use crate::report;
use crate::report::war::{Atlas, Scene};
use crate::sorting::ColdSort;
use crate::words::capitalised;
use crate::workbook::mail::contents::{BriefTable, BriefingSection};
use crate::workbook::mail::{BattleMail, Brief, TypedReplies};
use crate::workbook::{Briefing, nations};

impl<'s> OpenCampaign<'s> {
    fn war_mail(&self) -> Result<WarMail<'_>, Error> {
        WarMail::of(self.campaign.writer()).ok_or_else(|| {
            let cause = "Only a war on a map has briefs and replies of its own.";
            let waiting = self.campaign.state.waiting.as_ref().and_then(|meeting| self.campaign.file_of(meeting));
            let fix = match waiting {
                Some(file) => format!("The battle that waits can be played by email, from {file}."),
                None => "Any battle of this campaign can be played by email, once it has been set up.".to_owned(),
            };
            Error::from(Problem::general(format!("{cause} {fix}"))).in_file(&self.campaign.path)
        })
    }

    /// `None` unless it is a war on a map.
    pub fn mail(&self) -> Option<MailView> {
        let mail = self.war_mail().ok()?;
        let awaited = mail.awaited();
        Some(MailView::of(&mail.correspondence, self.campaign.is_over(), &|player| awaited.contains(&player)))
    }

    pub fn briefs(&self) -> Result<Briefs, Error> {
        let mail = self.war_mail()?;
        let atlas = Atlas::of(&self.campaign, mail.theatre);
        let briefs = Briefs::of(&mail.correspondence, "Realms", &|player| {
            let sight = &mail.sights[player];
            let known = sight.known_state(&self.campaign.state);
            let scene = report::war_scene(&self.campaign, mail.theatre, sight, &known);
            let realm = RealmBrief { campaign: &self.campaign, theatre: mail.theatre, sight, known, scene };
            let places = 0..mail.theatre.land.provinces.len();
            let told = |place: usize| {
                [mail.theatre.land[place].name.clone(), province_told(mail.theatre, &realm.scene, place)]
            };
            let map = report::war_brief_map(&atlas, &realm.scene, places.map(told).collect())?;
            realm.brief(&mail, player).workbook(map)
        });
        briefs.map_err(|error| error.in_file(&self.campaign.path))
    }

    /// The war with the orders of the replies on its Moves sheet, and a line for each. With `go_on`, the armies of those
    /// who have still given none hold. `options` are those that it was opened with. Nothing is written.
    pub fn with_replies(
        &self,
        replies: Replies,
        go_on: bool,
        options: &BattleOptions,
    ) -> Result<(Self, Vec<String>), Error> {
        let TypedReplies { bytes, taken, mut warnings } = self.war_mail()?.with_replies(replies.files, go_on)?;
        let Campaign { store, path, .. } = &self.campaign;
        let mut open = Self::of(Campaign::of_bytes(*store, path, bytes, options)?);
        open.campaign.warnings.append(&mut warnings);
        open.campaign.bytes.clone_from(&self.campaign.bytes);
        open.has_new_orders = !taken.is_empty();
        Ok((open, taken))
    }
}

/// All that a realm's brief is made from, beside the campaign's settings and the workbooks of the realm's own battles.
struct RealmBrief<'r> {
    campaign: &'r Campaign<'r>,
    theatre: &'r Theatre,
    sight: &'r RealmSight<'r>,
    known: CampaignState,
    scene: Scene,
}

impl RealmBrief<'_> {
    fn brief(&self, mail: &WarMail, player: usize) -> Brief {
        let mut briefing = self.what_is_wanted(mail, player);
        let seasons = self.known.map().map_or(0, |map| map.seasons.len());
        let answered = mail.correspondence.last_answered(player).map_or(seasons, |season| season as usize);
        let first = answered.min(seasons).max(1);
        let battles = self.battles_from(first);
        for season in first..=seasons {
            let title = format!("What happened in {}", self.campaign.setup.settings.date(season));
            briefing.add_section(&title, self.news(season, battles));
        }
        if !self.campaign.is_over() {
            briefing.add_section("How it is won", self.stakes());
        }
        briefing.add_section("The realms", self.standings());

        let own_battles = battles.iter().filter(|battle| self.took_part_in(battle));
        let form = mail.form(player, &mut briefing);
        Brief {
            seal: mail.correspondence.seal(player),
            // The name of the umpire's file may say too much.
            title: self.campaign.stated_title().unwrap_or("A war on a map").to_owned(),
            briefing,
            form,
            tables: vec![self.forces(), self.provinces()],
            write_ups: own_battles.filter_map(|battle| self.write_up(battle)).collect(),
        }
    }

    fn what_is_wanted(&self, mail: &WarMail, player: usize) -> Briefing {
        let game = &mail.correspondence.game;
        let realm = &game.players[player].name;
        if let Some(closed) = &game.closed {
            let result = self.campaign.result().map(|result| result.sentence);
            let fact = result.unwrap_or("No orders are wanted until its battles are over.".to_owned());
            return Briefing { heading: format!("{closed}."), facts: vec![fact], ..Briefing::default() };
        }
        let options: Vec<String> = mail.armies_to_order(player).map(|army| self.options_of(army)).collect();
        if options.is_empty() {
            let heading = format!("{}: {realm} has no army to give orders to.", capitalised(&game.when));
            return Briefing { heading, ..Briefing::default() };
        }

        let steps = [
            "For each army, pick its Order and then its To. One that has no order holds.",
            "If two of your armies make for one province, the higher on this sheet gets there.",
            "Then save this file, and send it back to the umpire.",
        ];
        Briefing {
            heading: format!("{} waits for your orders.", capitalised(&game.when)),
            steps: steps.map(str::to_owned).to_vec(),
            options: Some(BriefingSection::new("What each army may do", options)),
            ..Briefing::default()
        }
    }

    fn options_of(&self, army: &MapArmy) -> String {
        let choices = choices(self.theatre, army, &self.sight.armies);
        let ways: Vec<String> = ["hold".to_owned()].into_iter().chain(choices.ways()).collect();
        format!("{}, in {} with {}: {}.", army.army, choices.province, counted(army.units, "unit"), ways.join("; "))
    }

    /// Those that it knows of, since this season began.
    fn battles_from(&self, season: usize) -> &[FoughtBattle] {
        let is_earlier = |battle: &FoughtBattle| season_of(battle).is_some_and(|own| own < season);
        let battles = &self.known.battles;
        &battles[battles.iter().rposition(is_earlier).map_or(0, |last| last + 1)..]
    }

    fn took_part_in(&self, battle: &FoughtBattle) -> bool {
        self.sight.took_part_in(&battle.meeting, &self.known)
    }

    /// A battle that the umpire listed himself is told with the last season.
    fn news(&self, number: usize, battles: &[FoughtBattle]) -> Vec<String> {
        let Some(map) = self.known.map() else { return Vec::new() };
        let season = &map.seasons[number - 1];
        let mut lines = if self.sight.is_foggy { season.marches_told() } else { season.orders_told() };
        if lines.is_empty() {
            lines.push("No army was seen to march.".to_owned());
        }
        for battle in battles.iter().filter(|battle| season_of(battle).unwrap_or(map.seasons.len()) == number) {
            lines.push(self.battle_told(battle));
        }
        lines.extend(self.theatre.ending_told(&self.known, &self.campaign.setup.settings, number));
        lines
    }

    fn battle_told(&self, battle: &FoughtBattle) -> String {
        let mut sentences = account(battle, &self.known);
        if !self.sight.is_foggy {
            return sentences.join(" ");
        }
        if self.took_part_in(battle) {
            // The rest is of who recovered and who was promoted, on both sides.
            sentences.truncate(2);
            return sentences.join(" ");
        }
        let meeting = &battle.meeting;
        let province = meeting.site.as_ref().map_or("", |site| &site.province);
        let verdict = battle.winner_name().map_or("A draw".to_owned(), |winner| format!("Victory for {winner}"));
        format!("In {province}, {} attacks {}. {verdict}.", meeting.army(ATTACKER), meeting.army(DEFENDER))
    }

    /// `None` if its workbook is gone, or has no story.
    fn write_up(&self, fought: &FoughtBattle) -> Option<BriefingSection> {
        let mut battle = self.campaign.store.battle(self.campaign.file_of(&fought.meeting)?).ok()?;
        if fought.fought_by == FoughtBy::OnTheTable || !battle.is_finished() || battle.turn() != fought.turns {
            return None;
        }
        let fought = self.campaign.under_todays_names(fought, &mut battle);
        let name = &fought.meeting.name;

        // The field may be fought over again, so a scenario's secrets are still to be kept.
        let setup = battle.setup();
        let mut problems = Problems::default();
        let has_secrets = battle.reading.house_rules.secrets(&nations(&setup), &mut problems).are_any();
        if !has_secrets && problems.errors.is_empty() && battle.reading.rules.special_rules.is_empty() {
            return Some(BriefingSection::new(name, report::story_for_brief(&battle, name)));
        }
        let is_own_unit =
            |number: u32| self.known.units.iter().any(|it| it.number == number && self.sight.is_own(&it.nation));
        let flag = &fought.meeting.parts.iter().find(|part| is_own_unit(part.unit))?.flag;
        let (_, side): (_, SideId) = nations(&setup).into_iter().find(|(nation, _)| nation == flag)?;
        Some(BriefingSection::new(name, BattleMail::of(&battle).known_to(side).ok()?.news(1)))
    }

    fn stakes(&self) -> Vec<String> {
        let settings = &self.campaign.setup.settings;
        let aim = self.theatre.aim(&self.known, settings).told(&|count| count.to_string());
        let all = self.theatre.land.centres();
        let last = settings.date(settings.season_limit.into());
        vec![
            format!("A realm wins by holding {aim}. The map has {all}."),
            format!("Otherwise the most centres win, after {last}."),
        ]
    }

    /// A line for each realm, with those of its armies that are seen.
    fn standings(&self) -> Vec<String> {
        let Theatre { land, realms, .. } = self.theatre;
        let holdings = self.theatre.holdings(&self.known);
        let mut lines = Vec::new();
        for realm in realms.as_listed() {
            let is_ally = realm != self.sight.realm && realms.are_friends(realm, self.sight.realm);
            let name = format!("{}{}", realms[realm].name, if is_ally { ", your ally" } else { "" });
            let held = holdings[realm];
            let armies = self.sight.armies.iter().filter(|army| army.realm == realm);
            let armies =
                armies.map(|army| format!("{} in {} ({})", army.army, land[army.at].name, self.scene.size_told(army)));
            let armies = match listed(armies, "and") {
                none if none.is_empty() && self.sight.is_foggy => "None of its armies is in sight".to_owned(),
                none if none.is_empty() => "It has no army".to_owned(),
                armies => armies,
            };
            lines.push(format!(
                "{name}: {} in {}. {armies}.",
                counted(held.centres, "centre"),
                counted(held.provinces, "province")
            ));
        }
        if self.sight.is_foggy {
            lines.push(
                "Fog covers the shaded provinces: you see only in and next to those that you or an ally own or stand in."
                    .to_owned(),
            );
        }
        lines
    }

    fn forces(&self) -> BriefTable {
        let headings = ["Army", "Stands in", "Unit", "Type", "Quality", "Rating", "Strength", "Status"];
        let mut table = BriefTable::new("Forces", &headings);
        let own = self.known.units.iter().filter(|unit| unit.is_on_roll && self.sight.is_own(&unit.nation));
        for unit in own {
            let army = self.sight.own_armies().find(|army| army.army == unit.army);
            table.rows.push(vec![
                unit.army.clone(),
                army.map(|army| self.theatre.land[army.at].name.clone()).unwrap_or_default(),
                unit.name.clone(),
                unit.kind.clone(),
                if unit.is_general() { String::new() } else { unit.quality.word().to_owned() },
                unit.rating.map(|rating| format!("{rating:+}").replace("+0", "0")).unwrap_or_default(),
                unit.strength(),
                unit.status_word().to_owned(),
            ]);
        }
        table.rows.cold_sort_by_key(|row| (row[1].is_empty(), row[0].clone()));
        table.trimmed()
    }

    fn provinces(&self) -> BriefTable {
        let Theatre { land, realms, .. } = self.theatre;
        let headings = ["Province", "Owner", "Centre", "Fortress", "Capital of", "Army there", "Neighbours"];
        let mut table = BriefTable::new("Provinces", &headings);
        let realm_name = |realm: Option<usize>| realm.map(|realm| realms[realm].name.clone()).unwrap_or_default();
        let yes = |is_so: bool| if is_so { "yes" } else { "" }.to_owned();
        for (place, province) in land.provinces.iter().enumerate() {
            let army = match self.sight.armies.iter().find(|army| army.at == place) {
                Some(army) => format!("{} ({})", army.army, self.scene.size_told(army)),
                None if self.sight.seen[place] => String::new(),
                None => "out of sight".to_owned(),
            };
            let neighbours: Vec<&str> = land.neighbours(place).map(|other| land[other].name.as_str()).collect();
            table.rows.push(vec![
                province.name.clone(),
                realm_name(self.scene.owners[place]),
                yes(province.is_centre),
                yes(province.is_fortress),
                realm_name(self.scene.capitals[place]),
                army,
                neighbours.join(", "),
            ]);
        }
        table.trimmed()
    }
}

fn season_of(battle: &FoughtBattle) -> Option<usize> {
    battle.meeting.site.as_ref().map(|site| site.season.into())
}
