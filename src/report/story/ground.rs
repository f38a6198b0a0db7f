//! The field, before anyone has moved on it.

use std::collections::BTreeMap;

use super::Teller;
use super::fact::Fact;
use super::places::{Landmark, NamedSquare, bearing, centre_of, quarter};
use super::wording::{Noun, indefinite, several};
use crate::engine::battle::Terrain;
use crate::report::course::first_stage;
use crate::sorting::ColdSort;
use crate::words::{listed, plural};

/// The map shows the rest.
const MOST_FEATURES: usize = 5;
const MOST_PRIZES: usize = 4;

impl Teller<'_> {
    /// The objectives that count.
    pub(super) fn prizes(&self) -> Vec<NamedSquare> {
        let stage = first_stage(self.subject.chronicle);
        let marks = self.gazetteers[0].landmarks.iter().filter(|it| it.is_objective && stage.scenario.has_objectives());
        marks.map(|mark| self.spot((0, stage), mark.squares[0])).collect()
    }

    pub(super) fn ground(&mut self) {
        let gazetteer = &self.gazetteers[0];
        let grid = self.opening().grid();
        let prizes = self.prizes();
        let is_water = |mark: &Landmark| matches!(mark.terrain, Some(Terrain::River | Terrain::Bridge | Terrain::Ford));
        let (water, land): (Vec<&Landmark>, Vec<&Landmark>) = gazetteer.landmarks.iter().partition(|it| is_water(it));
        let hub = land.iter().find(|mark| matches!(&prizes[..], [only] if only.square == mark.squares[0]));
        // The end of a ridge is not a feature of its own.
        let is_apart =
            |mark: &&&Landmark| !mark.name.contains("ern end of ") && hub.is_none_or(|it| it.squares != mark.squares);
        let features = self.features(land.iter().filter(is_apart).copied(), hub.copied());
        let is_bare = features.is_empty() && hub.is_none() && water.is_empty();
        let fact = Fact::new(if is_bare { "ground_bare" } else { "ground" })
            .with("features", features.clone())
            .tag("several", land.len() > 1);
        let fact = fact.with("columns", usize::from(grid.columns())).with("rows", usize::from(grid.rows()));
        match hub.map(|hub| quarter(grid, &hub.squares)) {
            Some(part) => {
                let fact = fact.telling("place", prizes[0].clone()).tag("central", part == "centre");
                self.say(fact.with("quarter", part));
            }
            None if is_bare || !features.is_empty() => self.say(fact),
            None => {}
        }
        if !water.is_empty() {
            self.river(&water);
        }
        match &prizes[..] {
            [] | [_] => {}
            few if few.len() <= MOST_PRIZES => {
                let names = Noun::new(listed(few.iter().map(|it| &it.name), "and"), true);
                self.say(Fact::new("prizes").telling("places", names).with("count", few.len()));
            }
            many => self.say(Fact::new("prizes").with("count", many.len())),
        }
        self.prose.end_paragraph();
    }

    /// `Blackwood to the west and a hill to the east`, as seen from the hub if there is one.
    fn features<'m>(&mut self, marks: impl Iterator<Item = &'m Landmark>, hub: Option<&Landmark>) -> String {
        let grid = self.opening().grid();
        let mut kinds = BTreeMap::<(bool, &str), Vec<&str>>::new();
        for mark in marks {
            let way = hub
                .map_or(quarter(grid, &mark.squares), |hub| bearing(centre_of(&hub.squares), centre_of(&mark.squares)));
            kinds.entry((mark.proper.is_none(), mark.proper.as_ref().unwrap_or(&mark.noun))).or_default().push(way);
        }
        let feature = |((is_common, noun), mut ways): ((bool, &str), Vec<&str>)| {
            let what = match ways.len() {
                _ if !is_common => noun.to_owned(),
                1 => indefinite(noun),
                _ if indefinite(noun) == noun => noun.to_owned(),
                _ => plural(noun),
            };
            ways.cold_sort();
            ways.dedup();
            let fact =
                Fact::new("feature").telling("what", what).tag("flanking", hub.is_some() && ways == ["east", "west"]);
            let fact = fact
                .tag("central", ways == ["centre"])
                .tag("scattered", ways.len() > 2 || ways.len() > 1 && ways.contains(&"centre"));
            self.prose.phrase(fact.with("way", listed(ways, "and")))
        };
        let features = Vec::from_iter(kinds.into_iter().take(MOST_FEATURES).map(feature));
        let has_ands = features.len() > 1 && features.iter().any(|it| it.contains(" and "));
        match features.split_last() {
            Some((last, rest)) if has_ands => format!("{}, and {last}", rest.join(", ")),
            _ => listed(features, "and"),
        }
    }

    fn river(&mut self, water: &[&Landmark]) {
        let field = self.opening();
        let gazetteer = &self.gazetteers[0];
        let crossing = |terrain: Terrain| {
            let marks = Vec::from_iter(water.iter().filter(|mark| mark.terrain == Some(terrain)));
            match &marks[..] {
                [] => None,
                few if few.len() <= 2 && few.iter().all(|it| it.proper.is_some()) => {
                    Some(listed(few.iter().map(|it| &it.name), "and"))
                }
                [only] => Some(indefinite(&only.noun)),
                many => Some(several(many.len(), &terrain.to_string())),
            }
        };
        let crossings = listed([Terrain::Bridge, Terrain::Ford].into_iter().filter_map(crossing), "and");
        let squares = || water.iter().flat_map(|mark| &mark.squares);
        let spans = |of: fn(&crate::engine::battle::Square) -> u8, length: u8| {
            (0..length).all(|at| squares().any(|it| of(it) == at))
        };
        let is_across = spans(|it| it.column, field.grid().columns()) || spans(|it| it.row, field.grid().rows());
        let is_named = water.iter().any(|it| it.terrain == Some(Terrain::River) && it.noun == "river");
        let river = match &gazetteer.river {
            Some(name) if is_named => name.clone(),
            _ => indefinite(water.iter().find(|it| it.terrain == Some(Terrain::River)).map_or("river", |it| &it.noun)),
        };
        self.say(Fact::new("river").with("river", river).telling("crossings", crossings).tag("across", is_across));
    }
}
