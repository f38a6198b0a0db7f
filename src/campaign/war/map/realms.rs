//! The Realms sheet. Without one, each nation on Armies is a realm.

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;

use crate::campaign::line_up::{PALETTE, hue_in};
use crate::campaign::roster::RosterUnit;
use crate::engine::battle::NationColour;
use crate::problem::{Location, Problems};
use crate::sorting::ColdSort;
use crate::words::{Worded, worded};
use crate::workbook::board::{Colour, Hue};
use crate::workbook::sheets::{Column, Table, name, name_key, pick};

const MOST_REALMS: usize = 50;

worded! {
    pub enum RealmsColumn {
        Realm = "Realm" | "nation" | "country" | "name",
        Colour = "Colour" | "color",
        Commander = "Commander",
        AllyOf = "Ally of" | "ally" | "allied to" | "allied with",
    }
}

impl Column for RealmsColumn {
    const SHEET: &'static str = "Realms";
    const NEEDED: &'static [&'static [Self]] = &[&[Self::Realm]];

    fn is_colour(self) -> bool {
        self == Self::Colour
    }
}

worded! {
    /// Who gives a realm's orders.
    #[derive(Default)]
    pub enum RealmCommander {
        #[default]
        Attack = "attack" | "attacker" | "aggressive",
        Random = "random",
        Player = "player" | "human" | "me",
    }
}

#[derive(Clone, Debug)]
pub struct Realm {
    pub name: String,
    /// Its row of Realms, if there is that sheet.
    pub row: Option<u32>,
    pub colour: NationColour,
    pub ruler: RealmCommander,
    /// The same for all who are allied, however distantly.
    pub alliance: usize,
}

#[derive(Clone, Debug)]
pub struct Realms {
    #[cfg_attr(not(any(test, feature = "page")), expect(dead_code, reason = "only the page writes on it"))]
    pub table: Option<Table<RealmsColumn>>,
    /// In the order of their names, so that sorting the sheet changes nothing.
    pub all: Vec<Realm>,
    /// By each name, and by its key.
    places: HashMap<String, usize>,
}

impl Index<usize> for Realms {
    type Output = Realm;

    fn index(&self, place: usize) -> &Realm {
        &self.all[place]
    }
}

#[derive(Default)]
struct RealmRow {
    name: String,
    row: Option<(u32, Location)>,
    colour: Option<NationColour>,
    ruler: RealmCommander,
    ally_of: Option<(String, Location)>,
}

impl Realms {
    pub fn take_in(table: Option<Table<RealmsColumn>>, units: &[RosterUnit], problems: &mut Problems) -> Self {
        let listed = if let Some(table) = &table { read(table, problems) } else { nations(units, problems) };
        let listed: Vec<RealmRow> = listed.into_values().collect();
        let names = (0..).zip(&listed).flat_map(|(at, it)| [(name_key(&it.name), at), (it.name.clone(), at)]);
        let mut realms = Self { table, all: Vec::new(), places: names.collect() };
        let mut used: Vec<NationColour> = listed.iter().filter_map(|it| it.colour).collect();
        for (alliance, RealmRow { name, row, colour, ruler, .. }) in listed.iter().enumerate() {
            let shades =
                (1..=u8::MAX).map(|step| NationColour([97, 57, 151].map(|by: u8| 40 + step.wrapping_mul(by) % 180)));
            let free =
                hue_in(name).into_iter().chain(PALETTE).map(Hue::rgb).chain(shades).find(|it| !used.contains(it));
            let colour = colour.or(free).unwrap_or(Hue::Grey.rgb());
            used.push(colour);
            realms.all.push(Realm {
                name: name.clone(),
                row: row.as_ref().map(|it| it.0),
                colour,
                ruler: *ruler,
                alliance,
            });
        }
        for (own, (ally, place)) in listed.iter().enumerate().filter_map(|(own, it)| Some((own, it.ally_of.as_ref()?)))
        {
            match realms.read(ally) {
                Ok(other) if other == own => {
                    problems.error(place, "A realm is not its own ally. Name another, or none.")
                }
                Ok(other) => {
                    let [old, new] = [own, other].map(|it| realms[it].alliance);
                    realms.all.iter_mut().filter(|it| it.alliance == old).for_each(|it| it.alliance = new);
                }
                Err(why) => problems.error(place, why),
            }
        }
        realms
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.places.get(name).or_else(|| self.places.get(&name_key(name))).copied()
    }

    /// The error is a sentence.
    pub fn read(&self, text: &str) -> Result<usize, String> {
        self.find(text).map_or_else(|| pick(text, self.all.iter().map(|it| &*it.name), "one of the realms"), Ok)
    }

    /// A realm is its own friend.
    pub fn are_friends(&self, one: usize, other: usize) -> bool {
        self[one].alliance == self[other].alliance
    }

    /// Their places, in the order of the sheet.
    pub fn as_listed(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.all.len()).collect();
        places.cold_sort_by_key(|place| self[*place].row);
        places
    }
}

fn nations(units: &[RosterUnit], problems: &mut Problems) -> BTreeMap<String, RealmRow> {
    let mut listed = BTreeMap::new();
    for unit in units.iter().filter(|unit| unit.row.is_some()) {
        let key = name_key(&unit.nation);
        if listed.len() == MOST_REALMS && !listed.contains_key(&key) {
            problems.error(Location::sheet("Armies"), "The limit is 50 realms. Give each army's realm as its Nation.");
            break;
        }
        listed.entry(key).or_insert_with(|| RealmRow { name: unit.nation.clone(), ..RealmRow::default() });
    }
    listed
}

fn read(table: &Table<RealmsColumn>, problems: &mut Problems) -> BTreeMap<String, RealmRow> {
    use RealmsColumn as C;
    let mut listed = BTreeMap::<String, RealmRow>::new();
    for row in table.rows() {
        let place = row.place(C::Realm);
        if listed.len() == MOST_REALMS {
            problems.error(place, "The limit is 50 realms. Delete the rows from here down.");
            break;
        }
        let Some(named) = row.need(C::Realm, "the name that its armies have as their Nation", problems, name) else {
            continue;
        };
        let realm = RealmRow {
            row: Some((row.number, place.clone())),
            colour: row.read(C::Colour, problems, Colour::read).map(Colour::rgb),
            ruler: row.read(C::Commander, problems, RealmCommander::read).unwrap_or_default(),
            ally_of: row.read(C::AllyOf, problems, name).map(|ally| (ally, row.place(C::AllyOf))),
            name: named,
        };
        if let Some(RealmRow { name, row: Some((_, first)), .. }) = listed.insert(name_key(&realm.name), realm) {
            problems.error(place, format!("{name} is listed already, at {first}. Delete one of the rows."));
        }
    }
    listed
}
