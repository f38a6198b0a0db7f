//! The sheets that a player fills in for each battle: Sides, Units, Orders, Notes and Key.

use super::Design;
use super::table::{Column, Offer, Table};
use crate::battle::{Edge, Place, Quality, Rgb, SideId, UnitSetup};
use crate::commander::Commander;
use crate::rules::{Activation, Combat};
use crate::words::Worded;
use crate::workbook::board::{Hue, Meaning};

const SPARE_SIDES: u32 = 3;

/// The names on the Sides sheet, whatever the player makes of them.
fn side_names(design: &Design) -> Offer {
    let last = Table::FIRST_ROW + 2 + design.setup.allies.len() as u32 + SPARE_SIDES;
    Offer::Range(format!("=Sides!$A${}:$A${last}", Table::FIRST_ROW + 1))
}

fn squares(design: &Design) -> Offer {
    Offer::words(design.setup.grid.squares().take(64))
}

pub fn sides(design: &Design) -> Table {
    let (setup, settings) = (&design.setup, &design.rules.settings);
    let hex = |colour: Option<Rgb>| colour.map(|colour| colour.to_string()).unwrap_or_default();
    let used = |matters: bool, value: String| if matters { value } else { String::new() };
    let side = |id: SideId| {
        let side = &setup.sides[id];
        let command = used(settings.activation == Activation::Wings, side.command.to_string());
        let reserves = used(settings.combat == Combat::Viktory, setup.reserves[id].to_string());
        vec![
            side.name.clone(),
            hex(side.colour),
            side.edge.to_string(),
            command,
            reserves,
            design.commanders[id].to_string(),
        ]
    };
    let allies = setup.allies.iter().map(|ally| {
        let leader = setup.sides[ally.side].name.clone();
        [ally.name.clone(), hex(ally.colour)].into_iter().chain(vec![String::new(); 4]).chain([leader]).collect()
    });
    Table {
        name: "Sides",
        help: "The two sides, and any allies. If you rename one, use the new name on the other sheets too. \
               To make a side's choices yourself, set its Commander to player."
            .to_owned(),
        columns: vec![
            Column::new("Side", 22, ""),
            Column::new("Colour", 12, "The colour of its counters: a name, or a hex value such as #2F5597.")
                .offering(Offer::words(Hue::words()))
                .as_text(),
            Column::new("Edge", 10, "Its own edge of the field.").offering(Offer::words(Edge::words())),
            Column::new("Command", 11, "Francesia: added to the command die.").offering(Offer::words(-2..=2)),
            Column::new("Reserves", 11, "Francesia: each point buys a re-roll. Stars on the board overrule this."),
            Column::new("Commander", 13, "Who decides for it when it has no orders.")
                .offering(Offer::words(Commander::words())),
            Column::new("Ally of", 22, "Only for an ally: the side that it fights for.").offering(side_names(design)),
        ],
        rows: SideId::BOTH.map(side).into_iter().chain(allies).collect(),
        spare: SPARE_SIDES,
    }
}

pub fn units(design: &Design) -> Table {
    let row = |unit: &UnitSetup| {
        let (arrives, enters) = match unit.place {
            Place::Coming(arrival, entry) => (arrival.to_string(), entry.to_string()),
            Place::At(_) | Place::Lost(_) => Default::default(),
        };
        let quality = Some(unit.condition.quality).filter(|quality| *quality != Quality::default());
        let quality = quality.map(|quality| quality.to_string()).unwrap_or_default();
        let strength = unit.condition.health.map(|health| health.to_string()).unwrap_or_default();
        vec![
            unit.name.clone().unwrap_or_default(),
            unit.nation.clone(),
            unit.kind.clone(),
            quality,
            strength,
            arrives,
            enters,
        ]
    };
    Table {
        name: "Units",
        help: "Only for units that have a name, or that come on later. Put a named unit on the board by its name. \
               For a reinforcement, fill in Arrives and Enters and leave it off the board."
            .to_owned(),
        columns: vec![
            Column::new("Name", 26, ""),
            Column::new("Side", 18, "").offering(side_names(design)),
            Column::new("Type", 16, "").offering(Offer::words(design.rules.troops.names())),
            Column::new("Quality", 10, "Civil War rules only. Empty is trained.")
                .offering(Offer::words(Quality::words())),
            Column::new("Strength", 12, "Civil War rules only: 4, 2/4 or 23+12+12. Empty is the usual for its type.")
                .as_text(),
            Column::new("Arrives", 10, "A turn, such as 3, or the score that brings it on, such as 5+."),
            Column::new("Enters", 10, "A square, such as a1, or random.").offering(Offer::words(["random"])),
        ],
        rows: design.listed().map(row).collect(),
        spare: 8,
    }
}

pub fn orders(design: &Design) -> Table {
    Table {
        name: "Orders",
        help: "Optional. Rows are carried out from the top, one a wing in a turn, as far as the dice allow. \
               A side with orders waiting does only what they say; one without is played by its Commander."
            .to_owned(),
        columns: vec![
            Column::new("Side", 18, "").offering(side_names(design)),
            Column::new("Wing", 10, "The square where it stands.").offering(squares(design)),
            Column::new("Move to", 10, "Empty to stay put.").offering(squares(design)),
            Column::new("Target", 10, "The enemy square to attack, if any.").offering(squares(design)),
            Column::new("Action", 12, "Empty is assault. Hold is an assault with no advance.")
                .offering(Offer::words(["assault", "hold", "fire", "pass"])),
            Column::new("Status", 44, "Leave this empty. It will say when the order was carried out."),
        ],
        rows: Vec::new(),
        spare: 12,
    }
}

pub fn notes(design: &Design) -> Table {
    Table {
        name: "Notes",
        help: "Your own words, which boardless report prints with their turn. A note with no turn comes first."
            .to_owned(),
        columns: vec![Column::new("Turn", 8, ""), Column::new("Note", 100, "")],
        rows: (!design.about.is_empty()).then(|| vec![String::new(), design.about.clone()]).into_iter().collect(),
        spare: 10,
    }
}

pub fn key(design: &Design) -> Table {
    const SHAPES: &str = "thin rectangle,fat rectangle,rounded rectangle,circle,oval,triangle,dashed line,solid line,\
                          star,pentagon,diamond,hexagon,cloud,cross,arrow,freeform,picture,text box";
    const EXAMPLES: [[&str; 4]; 3] =
        [["cloud", "green", "", "woods"], ["solid line", "blue", "", "river"], ["arrow", "", "", "ignore"]];
    Table {
        name: "Key",
        help: "What shapes of your own stand for; those in the board's legend need no row. An empty cell matches \
               anything, and the most exact row wins. Words on a shape overrule this sheet."
            .to_owned(),
        columns: vec![
            Column::new("Shape", 24, "Its name in Excel's Shapes menu.").offering(Offer::words(SHAPES.split(','))),
            Column::new("Colour", 16, "A name, or a hex value such as #2F5597.")
                .offering(Offer::words(Hue::words()))
                .as_text(),
            Column::new("Size", 12, "Large is longer than half a square.").offering(Offer::words(["small", "large"])),
            Column::new("Means", 24, "").offering(Offer::words(Meaning::words(&design.rules.troops))),
        ],
        rows: EXAMPLES.map(|row| row.map(str::to_owned).into()).into(),
        spare: 8,
    }
}
