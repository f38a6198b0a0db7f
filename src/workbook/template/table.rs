//! How every sheet but the board looks in a new workbook: a title, a line of help, and ruled rows to fill in.
//! What the sheets hold comes from `workbook::sheets`, which also reads them.

use rust_xlsxwriter::{
    DataValidation, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Formula, Workbook, Worksheet,
    XlsxError,
};

use crate::workbook::sheets::{
    Column, EventsColumn, KeyHeading, OrdersColumn, SidesColumn, TerrainColumn, TroopsColumn, UnitsColumn,
    VictoryColumn,
};
use crate::xlsx::{Content, NewCell, NewSheet, Style};

/// The same as the headers of the sheets that a battle adds.
pub const SLATE: u32 = 0x34_495E;
const LINE_POINTS: u32 = 15;
/// The title takes a row, so all else is one lower than in the [`NewSheet`].
pub const SHIFT: u32 = 1;
/// The first names on the Sides sheet, whatever the player makes of them.
const SIDE_NAMES: &str = "=Sides!$A$4:$A$9";

/// What a column needs besides its heading and its list of choices.
#[derive(Clone, Copy)]
enum Aid {
    /// Shown while one of its cells is selected.
    Tip(&'static str),
    /// The same, in a column where Excel would take `2/4` for a date or `123E45` for a number.
    Text(&'static str),
    /// The same, with the sides' names as its list.
    SideNames(&'static str),
}

impl Aid {
    fn tip(self) -> &'static str {
        match self {
            Self::Tip(tip) | Self::Text(tip) | Self::SideNames(tip) => tip,
        }
    }
}

fn aid(sheet: &str, heading: &str) -> Option<Aid> {
    fn on<C: Column>(column: C, aid: Aid) -> (&'static str, &'static str, Aid) {
        (C::SHEET, column.word(), aid)
    }
    use Aid::{SideNames, Text, Tip};
    let aids = [
        on(SidesColumn::Side, Tip("If you rename a side, use the new name on the other sheets too.")),
        on(SidesColumn::Colour, Text("The colour of its counters: a name, or a hex value such as #2F5597.")),
        on(SidesColumn::Command, Tip("Francesia only: added to the command die.")),
        on(SidesColumn::Reserves, Tip("Francesia only: each point buys a re-roll. Stars on the board overrule this.")),
        on(SidesColumn::Commander, Tip("Who decides for the side when it has no orders.")),
        on(SidesColumn::Edge, Tip("The edge that it comes from and falls back to.")),
        on(SidesColumn::AllyOf, SideNames("The side that it fights for, if it is not one itself.")),
        on(
            SidesColumn::GoesFirst,
            Tip("With yes, it acts first in every turn. In Francesia, it has the first initiative."),
        ),
        on(SidesColumn::Activations, Text("The most that it may use in a turn: 2, or turn by turn 1, 2, 3.")),
        on(
            SidesColumn::ExhaustedAt,
            Text(
                "30%, or 13 points. After such losses it may not assault or move nearer to the enemy, and does not break.",
            ),
        ),
        on(SidesColumn::BreaksAt, Text("A share of its units, such as 50%, or never. Empty is as Rules has it.")),
        on(
            SidesColumn::Rerolls,
            Tip("When to spend reserve points. Empty leaves it to the commander; ask stops for a player's word."),
        ),
        on(SidesColumn::FallBack, Tip("Whether a unit that is hit gives ground. Empty leaves it to the commander.")),
        on(UnitsColumn::Name, Tip("Put the unit on the board by this name, unless it arrives later.")),
        on(UnitsColumn::Side, SideNames("")),
        on(
            UnitsColumn::Arrives,
            Tip("A turn; a roll, such as 5+ or 4+ one a turn; or on event. Empty if it starts on the board."),
        ),
        on(
            UnitsColumn::Enters,
            Text("A square; a place such as a1:h2, in which its side chooses; random; or random top edge."),
        ),
        on(UnitsColumn::Group, Tip("One name for several units, to use on Victory and Events.")),
        on(
            UnitsColumn::Returns,
            Tip("With yes, when it is lost a fresh unit comes on next turn. The loss still counts."),
        ),
        on(UnitsColumn::Quality, Tip("Empty is trained.")),
        on(
            UnitsColumn::Strength,
            Text("4, 2/4 or 23+12+12. Empty is usual for its type. In Francesia, only for a type with Hits."),
        ),
        on(OrdersColumn::Side, SideNames("")),
        on(
            OrdersColumn::Action,
            Tip("Empty is assault. Hold is an assault with no advance. Take, guard and free last from turn to turn."),
        ),
        on(KeyHeading::Shape, Tip("Its name in Excel's Shapes menu, such as oval, cloud or diamond.")),
        on(KeyHeading::Colour, Text("A name, or a hex value such as #2F5597.")),
        on(KeyHeading::Size, Tip("Large is longer than half a square.")),
        on(TroopsColumn::Rating, Tip("One number, or pikes and two sleeves of muskets: 23+12+12.")),
        on(TroopsColumn::Charge, Tip("Added in close combat when it moves and then attacks.")),
        on(TroopsColumn::Assault, Tip("Added to its assault and pursuit dice.")),
        on(
            TroopsColumn::Shooting,
            Tip("Added to its bombard and skirmish dice, if it counts as artillery or light infantry."),
        ),
        on(TroopsColumn::Save, Tip("Added to its saves, beside the militia's and the general's.")),
        on(TroopsColumn::Hits, Tip("The unsaved hits that remove it, from 1 to 9.")),
        on(TerrainColumn::CountsAs, Tip("Gives it its usual values, and its look on maps.")),
        on(TerrainColumn::Attack, Tip("Added to close-combat dice against troops in it, in place of the usual cover.")),
        on(TerrainColumn::Fire, Tip("Added to shots at troops in it.")),
        on(TerrainColumn::Save, Tip("Francesia only: added to the saves of troops in it.")),
        on(
            EventsColumn::Dice,
            Text("7, 2-3, double 6, or double 1-3, then 4-6. For one die, set event_dice to 1 on Rules."),
        ),
        on(
            EventsColumn::Effect,
            Tip(
                "Fire, close combat and morale add the Amount to those dice for the turn. Panic, rally, speech, confusion and free activation befall one unit or wing.",
            ),
        ),
        on(EventsColumn::Amount, Tip("How much: 1 for one more or +1, and -1 for one fewer. For becomes, a terrain.")),
        on(EventsColumn::Affects, Tip("Empty is the side that rolled. For a special rule, give a side's name.")),
        on(EventsColumn::When, Tip("For a special rule: turn 3, from turn 7, until turn 6, or any turn.")),
        on(EventsColumn::If, Tip("For a special rule: a side and a condition, such as Red occupies hill.")),
        on(EventsColumn::Who, Tip("For arrive, stand, one at a time and barred: a Group, a unit, a type or a side.")),
        on(EventsColumn::Place, Text("For barred and becomes: c2, c2:e3, a terrain, or a name on the board.")),
        on(EventsColumn::Times, Tip("The most times that a special rule happens. Empty is no limit.")),
        on(VictoryColumn::Side, Tip("The side that the condition is about, or both.")),
        on(
            VictoryColumn::If,
            Tip(
                "Pick one and alter it. A place is c2, c2:e3, top edge, a terrain, or a name on the board. Join conditions with and.",
            ),
        ),
        on(VictoryColumn::When, Tip("Empty is any turn for destroys, exits and scores, and at the end for the rest.")),
        on(VictoryColumn::Result, Tip("Empty is wins. Points each are for every unit that is destroyed or exits.")),
        on(
            EventsColumn::Sentence,
            Text("Your words for the Log and the write-up. {side} is the side that rolled, and {enemy} the other."),
        ),
    ];
    aids.into_iter().find(|(of, column, _)| (*of, *column) == (sheet, heading)).map(|(.., aid)| aid)
}

/// What a column's cells show while one is selected, which may be nothing.
#[cfg(any(test, feature = "page"))]
pub fn tip(sheet: &str, heading: &str) -> &'static str {
    aid(sheet, heading).map_or("", Aid::tip)
}

/// The finished sheet, with so many empty rows ruled below its table. The first row of `plain` is its help.
pub fn dress(name: &str, mut plain: NewSheet, spare: usize) -> Result<Worksheet, XlsxError> {
    let help = plain.rows.first().and_then(|row| row.first()).map(text_of).unwrap_or_default();
    let widths: Vec<u16> = plain.widths.iter().map(|width| *width as u16).collect();
    let mut sheet = page(name, &help, &widths)?;
    let mut aids = Vec::new();
    if let Some(headings) = plain.header_row.and_then(|row| plain.rows.get(row as usize)) {
        aids = headings.iter().map(|heading| aid(name, &text_of(heading))).collect();
    }
    plain.rows.extend(std::iter::repeat_n(Vec::new(), spare));

    for (row, cells) in (SHIFT..).zip(&mut plain.rows).skip(1) {
        if let [only @ NewCell { style: Style::Note | Style::Heading, .. }] = &cells[..] {
            let format = if only.style == Style::Note { note() } else { title().set_font_size(12) };
            write_across(&mut sheet, row, &text_of(only), &widths, &format)?;
            continue;
        }
        cells.resize(cells.len().max(aids.len()), NewCell::default());
        for (col, given) in cells.iter().enumerate() {
            let format = match (given.style, aids.get(col)) {
                (Style::Header, _) => header(),
                (Style::Note, _) => cell().set_italic().set_font_color(0x66_6666),
                (_, Some(Some(Aid::Text(_)))) => cell().set_num_format("@"),
                _ => cell(),
            };
            write_value(&mut sheet, (row, col as u16), &text_of(given), &format)?;
        }
        // LibreOffice does not fit a row that has conditional formats. Other rows are left to grow as they are typed in.
        let tallest = cells.iter().zip(&widths).map(|(cell, width)| lines(&text_of(cell), *width)).max();
        if let Some(lines @ 2..) = tallest {
            sheet.set_row_height(row, LINE_POINTS * lines + 2)?;
        }
    }
    if let Some(header) = plain.header_row {
        let first = header + SHIFT + 1;
        sheet.set_freeze_panes(first, 0)?.set_selection(first, 0, first, 0)?.set_repeat_rows(first - 1, first - 1)?;
        add_lists(&mut sheet, &plain, first, &aids)?;
    }
    Ok(sheet)
}

/// A sheet with its title and help in the first two rows, which prints one landscape page wide.
pub fn page(name: &str, help: &str, widths: &[u16]) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    sheet.write_with_format(0, 0, name, &title())?.set_row_height(0, 26)?;
    for (col, width) in (0..).zip(widths) {
        sheet.set_column_width(col, *width)?;
    }
    write_across(&mut sheet, SHIFT, help, widths, &note())?;
    Ok(sheet)
}

/// Excel never fits a row to a merged cell, so this sets the height too.
fn write_across(sheet: &mut Worksheet, row: u32, text: &str, widths: &[u16], format: &Format) -> Result<(), XlsxError> {
    sheet.merge_range(row, 0, row, widths.len().max(2) as u16 - 1, text, format)?;
    sheet.set_row_height(row, LINE_POINTS * lines(text, widths.iter().sum()) + 6)?;
    Ok(())
}

/// The sheets as a workbook, whose bytes are the same every time.
pub fn bind(sheets: impl IntoIterator<Item = Worksheet>) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // Left alone it would be the time now.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    for sheet in sheets {
        workbook.push_worksheet(sheet);
    }
    workbook.save_to_buffer()
}

/// Any other word may still be typed, since abbreviations are allowed.
fn add_lists(sheet: &mut Worksheet, plain: &NewSheet, first: u32, aids: &[Option<Aid>]) -> Result<(), XlsxError> {
    const ROWS_WITH_TIPS: u32 = 200;
    for (col, aid) in (0..).zip(aids) {
        let mut has_list = false;
        for list in &plain.drop_downs {
            if list.cells.first.col == u32::from(col) {
                let top = list.cells.first.row + SHIFT;
                let bottom = list.cells.last.row + SHIFT;
                sheet.add_data_validation(top, col, bottom, col, &validation(*aid, &list.choices)?)?;
                has_list = true;
            }
        }
        if !has_list && aid.is_some() {
            sheet.add_data_validation(first, col, first + ROWS_WITH_TIPS, col, &validation(*aid, &[])?)?;
        }
    }
    Ok(())
}

fn validation(aid: Option<Aid>, choices: &[String]) -> Result<DataValidation, XlsxError> {
    let list = match aid {
        Some(Aid::SideNames(_)) => DataValidation::new().allow_list_formula(Formula::new(SIDE_NAMES)),
        _ if choices.is_empty() => DataValidation::new().allow_any_value(),
        _ => DataValidation::new().allow_list_strings(choices)?,
    };
    list.show_error_message(false).set_input_message(aid.map_or("", Aid::tip))
}

fn text_of(cell: &NewCell) -> String {
    match &cell.content {
        Content::Empty => String::new(),
        Content::Text(text) => text.clone(),
        Content::Number(number) => number.to_string(),
    }
}

/// How many lines the text takes in a column of this width.
fn lines(text: &str, width: u16) -> u32 {
    textwrap::wrap(text, usize::from(width) * 21 / 20).len() as u32
}

/// Writes a number as a number, so that Excel does not flag it.
pub fn write_value(
    sheet: &mut Worksheet,
    (row, col): (u32, u16),
    text: &str,
    format: &Format,
) -> Result<(), XlsxError> {
    match text.parse::<f64>().ok().filter(|number| number.is_finite() && number.to_string() == text) {
        Some(number) => sheet.write_with_format(row, col, number, format)?,
        None => sheet.write_with_format(row, col, text, format)?,
    };
    Ok(())
}

pub fn title() -> Format {
    Format::new().set_bold().set_font_size(16).set_font_color(SLATE).set_align(FormatAlign::VerticalCenter)
}

pub fn note() -> Format {
    Format::new().set_italic().set_font_color(0x66_6666).set_text_wrap().set_align(FormatAlign::Top)
}

pub fn header() -> Format {
    cell().set_bold().set_font_color(0xFF_FFFF).set_background_color(SLATE)
}

pub fn cell() -> Format {
    let ruled = Format::new().set_border(FormatBorder::Thin).set_border_color(0xD0_D5DA);
    ruled.set_text_wrap().set_align(FormatAlign::Left).set_align(FormatAlign::Top)
}
