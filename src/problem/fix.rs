//! Ways out of a problem that each front end offers in its own terms: a flag, or a button.

use std::fmt;

use crate::file_name::FileName;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Forget the Record, and begin a new battle from the board as it stands.
    Restart,
    /// Restart, because the field has changed.
    NewField,
    /// Go back to an earlier copy, or else restart.
    EarlierCopy,
    /// Say where the field is, and how many squares it has.
    Field,
    /// Fight on this sheet instead.
    Sheet(String),
    /// Say which of these sheets has the field.
    Sheets(Vec<String>),
    /// Say which colours are sides, which allies and which scenery.
    Sides,
    /// Say what is meant by shapes with this Shape, Colour and Size.
    Key([String; 3]),
    /// Confirm or correct a guess, which is saved with a question mark.
    Confirm,
    NewBattle,
    NewCampaign,
    AsCampaign,
    /// Say which workbook has the result of a campaign's battle.
    Result,
    /// Give orders in this workbook, or appoint a commander.
    Orders(FileName),
    BothSides,
    Assault,
    Replace,
    InPlace,
}

/// As the program words it. That is here, and not with its flags, because the library's `Error` says the same.
impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Restart => "To fight on from the board as it stands, use `resolve --restart`.".into(),
            Self::NewField => "To fight on the new field, use --restart.".into(),
            Self::EarlierCopy => "Go back to an earlier copy of the workbook, or use `resolve --restart` to begin a \
                                  new battle from the board as it stands."
                .into(),
            Self::Field => {
                "Do so as in --board B2:P10 --grid 5x3, or with the settings board and grid on Rules.".into()
            }
            Self::Sheet(name) => format!("To fight on this one, use --sheet \"{name}\"."),
            Self::Sheets(names) => format!("Or choose with --sheet \"{}\".", names.first().map_or("NAME", |it| it)),
            Self::Sides => "Run `boardless adopt` on this file, then say on its Sides sheet which are the two sides \
                            and which are allies, or on its Key which are scenery."
                .into(),
            Self::Confirm => "A guess is saved with a question mark, on the Key or Sides sheet. Correct it there, or \
                              take the mark off."
                .into(),
            Self::Key([shape, ..]) if shape.starts_with("picture ") => {
                "Say so in the alt text of any copy, as in \"Red: cavalry\", \"woods\" or \"ignore\". Or run \
                 `boardless adopt`, which shows each picture on a Key sheet for you to fill in."
                    .into()
            }
            Self::Key([shape, colour, _]) if shape == "cell" && colour.is_empty() => {
                "Add a row to the Key sheet: Shape \"cell\", Means \"ignore\".".into()
            }
            Self::Key([shape, colour, size]) => {
                let colour = if colour.is_empty() { String::new() } else { format!(", Colour \"{colour}\"") };
                let shape = if shape.contains('"') { format!("'{shape}'") } else { format!("\"{shape}\"") };
                // Only the colour of a cell has no size, and it cannot be troops.
                let rest = match size.as_str() {
                    "" => "Means a terrain".to_owned(),
                    size => format!("Size \"{size}\", Means a terrain, a troop type"),
                };
                format!(
                    "Add a row to the Key sheet: Shape {shape}{colour}, {rest} or \"ignore\". `boardless adopt` \
                     adds such rows for you."
                )
            }
            Self::NewBattle => "`boardless new` makes a workbook to start from.".into(),
            Self::NewCampaign => "`boardless new FILE --campaign` makes a workbook to start from.".into(),
            Self::AsCampaign => {
                "Fight it with `boardless campaign`, or give the workbook of one of its battles.".into()
            }
            Self::Result => "Say which workbook counts with --result FILE.".into(),
            Self::Orders(file) => format!("Give them in {file}, or use --commander."),
            Self::BothSides => "--side both lets you command it too.".into(),
            Self::Assault => "Leave out --fire to assault.".into(),
            Self::Replace => "Or add --force to replace it.".into(),
            Self::InPlace => "Or use --in-place, which keeps a backup.".into(),
        })
    }
}
