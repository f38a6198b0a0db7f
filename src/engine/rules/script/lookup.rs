//! Finding the squares, units and sides that a row's words mean in one battle.

use std::collections::{BTreeMap, BTreeSet};

use super::{HowMany, Locality, UnitSet, UnitSetKind, Who};
use crate::engine::battle::{
    Arm, Edge, Ground, LandForm, PerSide, Place, PlacePart, Setup, SideId, Spot, Square, Terrain, Troops, UnitSetup,
    parse_share, small_number,
};
use crate::engine::rules::Ruleset;
use crate::words::{Worded, fold, name_key, pick, same, suggestion};

/// Names on the board, with their squares.
pub(super) type BoardNames = BTreeMap<String, BTreeSet<Square>>;

pub(super) struct Lookup<'b> {
    pub rules: &'b Ruleset,
    pub setup: &'b Setup,
    /// The names that places have used.
    pub names_used: BoardNames,
    /// And the terrains.
    pub terrains_used: Vec<Ground>,
    /// A place goes by fords, which a search may add to.
    pub minds_fords: bool,
    /// The squares that a special rule may change.
    pub changeable: BTreeSet<Square>,
}

pub(super) fn only(side: SideId) -> PerSide<bool> {
    PerSide::from_fn(|other| other == side)
}

/// The side, if it is one alone.
pub(super) fn sole(sides: PerSide<bool>) -> Option<SideId> {
    SideId::BOTH.into_iter().find(|side| sides == only(*side))
}

/// The text cut at each of these words.
pub(super) fn split_at_words(text: &str, links: &[&str]) -> Vec<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let parts = words.split(|word| links.iter().any(|link| link.eq_ignore_ascii_case(word)));
    parts.filter(|part| !part.is_empty()).map(|part| part.join(" ")).collect()
}

/// Whether a place that is called by this terrain takes in a square with this ground.
pub fn counts_as(ground: Ground, terrain: Ground) -> bool {
    match terrain.built_in().iter().next() {
        Some(Terrain::Bridge) => ground.is_bridge(),
        Some(built_in) => ground.has(built_in),
        None => ground.includes(terrain),
    }
}

fn without_article(name: &str) -> &str {
    name.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case("the")).map_or(name, |(_, rest)| rest)
}

/// The known name that is meant: the very one, else one that differs by `the` or a plural.
fn meant<'n>(name: &str, known: &[&'n str]) -> Option<&'n str> {
    let key = name_key(name);
    let exact = known.iter().find(|other| name_key(other) == key);
    exact.or_else(|| known.iter().find(|other| same(without_article(other), without_article(name)))).copied()
}

impl<'b> Lookup<'b> {
    pub fn new(rules: &'b Ruleset, setup: &'b Setup) -> Self {
        Self {
            rules,
            setup,
            names_used: BoardNames::new(),
            terrains_used: Vec::new(),
            minds_fords: false,
            changeable: BTreeSet::new(),
        }
    }

    /// A side, an ally, or `both`.
    pub fn sides(&self, text: &str) -> Result<PerSide<bool>, String> {
        let nations = self.nations();
        match pick(text, nations.iter().map(|(name, _)| *name), "one of the sides") {
            Ok(index) => Ok(only(nations[index].1)),
            Err(_)
                if matches!(
                    fold(text).trim_end_matches("sides").trim_end_matches("side"),
                    "both" | "either" | "each"
                ) =>
            {
                Ok(PerSide([true; 2]))
            }
            Err(_) if without_article(text) != text => self.sides(without_article(text)),
            Err(why) => Err(why),
        }
    }

    fn nations(&self) -> Vec<(&'b str, SideId)> {
        let sides = SideId::BOTH.map(|side| (self.setup.sides[side].name.as_str(), side));
        sides.into_iter().chain(self.setup.allies.iter().map(|ally| (ally.name.as_str(), ally.side))).collect()
    }

    /// What the square had before the battle changed it.
    pub fn first_ground(&self, square: Square) -> Ground {
        let former = self.setup.progress.script.former_ground.get(&square);
        former.or(self.setup.ground.get(&square)).copied().unwrap_or_default()
    }

    /// Whether troops could ever stand in the square.
    pub fn is_open(&self, square: Square) -> bool {
        !self.rules.going(self.first_ground(square)).is(LandForm::IMPASSABLE) || self.changeable.contains(&square)
    }

    pub fn open_squares(&self, place: &Locality) -> Vec<Square> {
        place.squares.iter().copied().filter(|square| self.is_open(*square)).collect()
    }

    /// `side` is whose own edge it would mean. A list may have these `links` in it, as well as commas.
    pub fn place(&mut self, place: &Place, side: Option<SideId>, links: &[&str]) -> Result<Locality, String> {
        if let Some(named) = self.named(&place.to_string()) {
            return Ok(named);
        }
        let mut names = Vec::new();
        let mut squares = Vec::new();
        for part in &place.0 {
            let found = self.part(part, side, links)?;
            names.push(found.name);
            squares.extend(found.squares);
        }
        Ok(Locality::new(names.join(", "), &squares))
    }

    fn part(&mut self, part: &PlacePart, side: Option<SideId>, links: &[&str]) -> Result<Locality, String> {
        let grid = &self.setup.grid;
        let found = match &part.spot {
            Spot::Named(name) => self.by_word(name, side, links)?,
            spot => self.by_geometry(spot, side)?,
        };
        if part.within == 0 {
            return Ok(found);
        }
        let diagonals = self.rules.settings.diagonals;
        let is_near =
            |square: &Square| found.squares.iter().any(|it| grid.distance(*it, *square, diagonals) <= part.within);
        let squares: Vec<Square> = grid.squares().filter(is_near).collect();
        Ok(Locality::new(format!("the ground within {} of {}", part.within, found.name), &squares))
    }

    fn by_geometry(&self, spot: &Spot, side: Option<SideId>) -> Result<Locality, String> {
        let grid = &self.setup.grid;
        let (one, other) = match *spot {
            Spot::Square(square) => (square, square),
            Spot::Block(one, other) => (one, other),
            Spot::Row(row) => (Square::new(0, row), Square::new(grid.columns() - 1, row)),
            Spot::Column(column) => (Square::new(column, 0), Square::new(column, grid.rows() - 1)),
            Spot::Edge(edge) => return Ok(self.edge(edge)),
            _ => {
                let side = side.ok_or(format!("It is not clear whose edge \"{spot}\" is. Name it, as in top edge."))?;
                let whose = if *spot == Spot::OwnEdge { side } else { side.enemy() };
                return Ok(self.edge(self.setup.sides[whose].edge));
            }
        };

        let rows = one.row.min(other.row)..=one.row.max(other.row);
        let columns = one.column.min(other.column)..=one.column.max(other.column);
        let squares: Vec<Square> =
            grid.squares().filter(|square| rows.contains(&square.row) && columns.contains(&square.column)).collect();
        if squares.is_empty() || *rows.end() >= grid.rows() || *columns.end() >= grid.columns() {
            let last = grid.squares().last().unwrap_or_default();
            return Err(format!("{spot} is off the field, which runs from a1 to {last}. Choose a place on it."));
        }
        Ok(Locality::new(spot.to_string(), &squares))
    }

    fn edge(&self, edge: Edge) -> Locality {
        let grid = &self.setup.grid;
        let squares: Vec<Square> = grid.squares().filter(|square| grid.depth(*square, edge) == 0).collect();
        Locality::new(format!("the {edge} edge"), &squares)
    }

    fn board_names(&self) -> Vec<&'b str> {
        self.setup.places.keys().map(String::as_str).collect()
    }

    /// A name on the board. If it is written there in two ways, both count.
    pub fn named(&mut self, name: &str) -> Option<Locality> {
        let name = meant(name, &self.board_names())?;
        let mut squares = Vec::new();
        for (spelling, its) in self.setup.places.iter().filter(|(other, _)| name_key(other) == name_key(name)) {
            self.names_used.insert(spelling.clone(), its.clone());
            squares.extend(its.iter().filter(|square| self.setup.grid.contains(**square)));
        }
        if squares.is_empty() { None } else { Some(Locality::new(name.to_owned(), &squares)) }
    }

    fn by_word(&mut self, word: &str, side: Option<SideId>, links: &[&str]) -> Result<Locality, String> {
        if let Some(named) = self.named(word) {
            return Ok(named);
        }
        let bare = without_article(word);
        let terrains = &self.rules.terrains;
        if let Some(terrain) = terrains.find(bare) {
            return self.terrain(terrain, bare);
        }
        if let Some(edge) = Edge::from_word(bare) {
            return Ok(self.edge(edge));
        }
        let whose_edge = bare.rsplit_once(' ').filter(|(_, noun)| matches!(fold(noun).as_str(), "edge" | "baseline"));
        if let Some(owner) = whose_edge.and_then(|(name, _)| self.sides(name).ok()).and_then(sole) {
            return Ok(self.edge(self.setup.sides[owner].edge));
        }

        let list = split_at_words(word, links);
        if list.len() > 1 {
            return self.place(&Place::read(&list.join(", "))?, side, &[]);
        }
        if split_at_words(word, &["or"]).len() > 1 {
            return Err("Places cannot be joined by \"or\" here. Give each its own row.".to_owned());
        }
        if split_at_words(word, &["of"]).first().is_some_and(|first| small_number(first).is_some()) {
            let fix = "For some of several places, give each a row with 1 point, and add a row such as scores 2.";
            return Err(format!("\"{word}\" is not a place. {fix}"));
        }
        let edges = ["top edge", "bottom edge", "left edge", "right edge"];
        let hint = suggestion(word, self.board_names().into_iter().chain(terrains.names()).chain(edges));
        Err(format!("\"{word}\" is not a place on this field. A place is such as {}.{hint}", Place::EXAMPLES))
    }

    /// Every square that has it, or has something that counts as it.
    fn terrain(&mut self, terrain: Ground, word: &str) -> Result<Locality, String> {
        self.minds_fords |= terrain.has(Terrain::Ford) || terrain.has(Terrain::NoFord);
        self.terrains_used.push(terrain);
        let has_it = |square: &Square| counts_as(self.first_ground(*square), terrain);
        let squares: Vec<Square> = self.setup.grid.squares().filter(has_it).collect();
        let name = self.rules.terrains.say(terrain);
        if squares.is_empty() {
            let hint = suggestion(word, self.board_names());
            return Err(format!("No square of the field has {name}. Put some there, or name another place.{hint}"));
        }
        let is_several = squares.len() > 1 && terrain == Terrain::Objective.into();
        Ok(Locality::new(format!("the {name}{}", if is_several { "s" } else { "" }), &squares))
    }

    /// The units that it means among these sides, and how many of them it asks for if it says. `None` if its name is
    /// not known at all. Troops of any kind, an ally and a Group take in their generals only `with_generals`.
    pub fn units(&self, who: &Who, sides: PerSide<bool>, with_generals: bool) -> Option<(UnitSet, Option<HowMany>)> {
        // A name may begin with a number.
        if let Some(named) = self.by_name(&who.to_string(), sides, with_generals) {
            return Some((named, None));
        }
        let mut sides = sides;
        let mut how_many = who.how_many;
        let mut words: Vec<&str> = who.name.iter().flat_map(|name| name.split_whitespace()).collect();
        while let Some(&first) = words.first() {
            let name = words.join(" ");
            if let Some(found) = self.by_name(&name, sides, with_generals).or_else(|| self.by_type(&name, sides)) {
                return Some((found, how_many));
            }

            let side_named = |length: &usize| self.side_called(&words[..*length].join(" ")).filter(|side| sides[*side]);
            if let Some((length, side)) = (1..=words.len()).find_map(|length| Some((length, side_named(&length)?))) {
                sides = only(side);
                words.drain(..length);
                continue;
            }
            match fold(first).as_str() {
                "the" | "of" | "its" | "their" | "enemy" | "enemys" | "unit" | "units" | "troops" | "army" => {}
                _ if words.last().is_some_and(|last| same(last, "unit")) => {
                    words.pop();
                    continue;
                }
                _ if how_many.is_some() => return None,
                "a" | "an" | "any" => how_many = Some(HowMany::Number(1)),
                "every" | "whole" | "both" | "everyone" => how_many = Some(HowMany::All),
                _ => {
                    how_many =
                        Some(small_number(first).map(HowMany::Number).or(parse_share(first).map(HowMany::Share))?)
                }
            }
            words.remove(0);
        }
        let all = self.those("", UnitSetKind::Troops, sides, &|unit| with_generals || !self.is_general(unit));
        Some((all, how_many))
    }

    /// For a name that may be in the possessive.
    fn side_called(&self, name: &str) -> Option<SideId> {
        SideId::BOTH.into_iter().find(|side| same(&self.setup.sides[*side].name, name))
    }

    pub fn is_general(&self, unit: &UnitSetup) -> bool {
        self.rules.troops.find(&unit.kind) == Some(Troops::GENERAL)
    }

    fn those(
        &self,
        name: &str,
        kind: UnitSetKind,
        sides: PerSide<bool>,
        is_one: &dyn Fn(&UnitSetup) -> bool,
    ) -> UnitSet {
        let members = self.setup.units.iter().map(|unit| sides[unit.side] && is_one(unit)).collect();
        UnitSet { name: name.to_owned(), kind, sides, members }
    }

    /// The Groups, the units and the allies of these sides.
    fn unit_names(&self, sides: PerSide<bool>) -> Vec<&'b str> {
        let units = self.setup.units.iter().filter(|unit| sides[unit.side]);
        let mut names: Vec<&str> =
            units.flat_map(|unit| [&unit.group, &unit.name]).flatten().map(String::as_str).collect();
        names.extend(self.setup.allies.iter().filter(|ally| sides[ally.side]).map(|ally| ally.name.as_str()));
        names
    }

    fn by_name(&self, name: &str, sides: PerSide<bool>, with_generals: bool) -> Option<UnitSet> {
        let known = self.unit_names(sides);
        // Sentences give a general his rank, and players may too.
        let unranked = name.split_once(' ').filter(|(rank, _)| Arm::from_word(rank) == Some(Arm::General));
        let name = meant(name, &known).or_else(|| meant(unranked?.1, &known))?;
        let key = name_key(name);
        let is_it = |text: Option<&String>| text.is_some_and(|text| name_key(text) == key);
        let is_among = |unit: &UnitSetup| is_it(unit.group.as_ref()) || is_it(Some(&unit.nation));
        let has_troops =
            self.setup.units.iter().any(|unit| sides[unit.side] && is_among(unit) && !self.is_general(unit));
        let takes_generals = with_generals || !has_troops;
        Some(self.those(name, UnitSetKind::Named, sides, &|unit| {
            is_it(unit.name.as_ref()) || (is_among(unit) && (takes_generals || !self.is_general(unit)))
        }))
    }

    /// The word for an arm takes in every type that counts as it.
    fn by_type(&self, word: &str, sides: PerSide<bool>) -> Option<UnitSet> {
        let troops = &self.rules.troops;
        let wanted = troops.find(word)?;
        let arm = Arm::from_word(word);
        let kind = if wanted == Troops::GENERAL { UnitSetKind::Generals } else { UnitSetKind::Type };
        Some(self.those(arm.map_or(&troops[wanted].name, |arm| arm.word()), kind, sides, &|unit| {
            troops.find(&unit.kind).is_some_and(|its| its == wanted || Some(troops[its].arm) == arm)
        }))
    }

    /// A set with nobody in it.
    pub fn nobody(&self, who: &Who, sides: PerSide<bool>) -> UnitSet {
        self.those(who.name.as_deref().unwrap_or_default(), UnitSetKind::Named, sides, &|_| false)
    }

    pub fn members<'s>(&self, units: &'s UnitSet) -> impl Iterator<Item = &'b UnitSetup> + use<'b, 's> {
        self.setup.units.iter().zip(&units.members).filter(|(_, is_member)| **is_member).map(|(unit, _)| unit)
    }

    /// Why a set has nobody in it, and what would do.
    pub fn why_nobody(&self, units: &UnitSet) -> String {
        let whose = sole(units.sides).map_or("either side", |side| &self.setup.sides[side].name);
        let name = &units.name;
        let fix = "Give a number, a share such as 50%, all, a type, or the name of a unit or a Group.";
        match units.kind {
            UnitSetKind::Troops => format!("There are no troops of {whose}."),
            UnitSetKind::Generals | UnitSetKind::Type => format!("No unit of {whose} is of the type {name}. {fix}"),
            UnitSetKind::Named => {
                let hint = suggestion(name, self.unit_names(units.sides).into_iter().chain(self.rules.troops.names()));
                format!("\"{name}\" is no unit, Group or type of {whose}. {fix}{hint}")
            }
        }
    }
}

impl Ruleset {
    /// The squares of a place, in reading order. `side` is whose own edge it would mean.
    pub fn squares_of(&self, place: &Place, setup: &Setup, side: Option<SideId>) -> Result<Vec<Square>, String> {
        Ok(self.locality_of(place, setup, side)?.squares)
    }

    /// The same, with its name.
    pub fn locality_of(&self, place: &Place, setup: &Setup, side: Option<SideId>) -> Result<Locality, String> {
        Lookup::new(self, setup).place(place, side, ANY_LINK)
    }
}

/// The words that may join the parts of a place, where it makes no difference which.
pub(super) const ANY_LINK: &[&str] = &["and", "&", "or"];
