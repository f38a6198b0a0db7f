//! The field and the armies at one moment, in words.

use super::{Hue, SideId, Worded, counted};
use crate::engine::battle::{Arm, Ground, Setup, UnitPlace, UnitSetup};
use crate::engine::rules::Ruleset;
use crate::workbook::board::square_text;
use crate::workbook::export;

view! {
    pub struct FieldView {
        pub columns: u8,
        pub rows: u8,
        pub sides: [String; 2],
        #[serde(skip)]
        pub hues: [Option<Hue>; 2],
        /// Every square, in reading order.
        pub squares: Vec<SquareView>,
        pub forces: Vec<ForceView>,
    }

    pub struct SquareView {
        pub name: String,
        /// Empty if it is open.
        pub terrain: String,
        pub side: Option<SideId>,
        /// As on a typed board.
        pub troops: String,
        /// Without generals.
        pub count: usize,
    }

    /// What a side or an ally has now.
    pub struct ForceView {
        pub side: SideId,
        pub name: String,
        /// Its edge, command and reserves, or whose ally it is.
        pub about: String,
        pub troops: String,
    }
}

impl FieldView {
    pub fn of(setup: &Setup, rules: &Ruleset) -> Self {
        let grid = setup.grid;
        let mut wings = vec![Vec::<&UnitSetup>::new(); grid.squares().count()];
        for unit in &setup.units {
            unit.place.square().filter(|it| grid.contains(*it)).inspect(|square| wings[grid.index(*square)].push(unit));
        }
        let squares = grid.squares().zip(wings).map(|(square, units)| SquareView {
            name: square.to_string(),
            terrain: setup
                .ground
                .get(&square)
                .filter(|it| !it.is_open())
                .map(|it| rules.terrains.say(*it))
                .unwrap_or_default(),
            side: units.first().map(|unit| unit.side),
            count: units.iter().filter(|unit| unit.kind != Arm::General.word()).count(),
            troops: square_text(Ground::OPEN, units, rules),
        });
        Self {
            columns: grid.columns(),
            rows: grid.rows(),
            sides: setup.sides.0.each_ref().map(|side| side.name.clone()),
            hues: setup.sides.0.each_ref().map(|side| side.colour.map(Hue::of)),
            squares: squares.collect(),
            forces: forces(setup),
        }
    }
}

fn forces(setup: &Setup) -> Vec<ForceView> {
    let all = export::forces_by_nation(setup);
    let nations = all.chunk_by(|a, b| (a.side, a.nation) == (b.side, b.nation)).map(|forces| {
        let side = forces[0].side;
        let nation = forces[0].nation;
        let own = &setup.sides[forces[0].side];
        let types = forces.iter().filter(|force| force.strength.left() > 0).map(|force| match force.strength.left() {
            count if force.kind == Arm::General.word() => counted(count, force.kind),
            count => format!("{count} {}", force.kind),
        });
        let types = types.collect::<Vec<_>>().join(", ");
        let troops = match setup
            .units
            .iter()
            .filter(|it| it.nation == nation && matches!(it.place, UnitPlace::Coming(..)))
            .count()
        {
            _ if types.is_empty() => "none left".to_owned(),
            0 => types,
            coming => format!("{types}; {coming} of them still to come"),
        };
        let about = if nation == own.name {
            format!("{} edge, command {:+}, {}", own.edge, own.command, counted(setup.reserves[side], "reserve"))
                .replace("+0", "0")
        } else {
            format!("ally of {}", own.name)
        };
        ForceView { side, name: nation.to_owned(), about, troops }
    });
    nations.collect()
}

impl serde::Serialize for SideId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}
