//! Paint that conditional formats give.

use rust_xlsxwriter::{
    ConditionalFormat, ConditionalFormat2ColorScale, ConditionalFormat3ColorScale, ConditionalFormatAverage,
    ConditionalFormatBlank, ConditionalFormatCell, ConditionalFormatCellRule, ConditionalFormatFormula,
    ConditionalFormatText, ConditionalFormatTextRule, ConditionalFormatTop, ConditionalFormatTopRule,
};

use super::*;
use crate::boards::save_with_libreoffice;
use crate::support::assert_says;

const HILL: u32 = 0xBF_9000;
const NUMBERS: &str = "3 | 3 | 2 | 1";

/// A field with this middle row, and a legend for two colours.
fn painted_book(middle: &str, rules: impl FnOnce(&mut Worksheet)) -> Workbook {
    field_book(&["| Blue: 3 Inf | |", middle, "| Red: 3 Inf | |"], |sheet| {
        for (row, colour, name) in [(1, WOODS, "woods"), (2, HILL, "hill")] {
            sheet.write_blank(row, 8, &filled(colour)).unwrap().write(row, 9, name).unwrap();
        }
        rules(sheet);
    })
}

fn add(sheet: &mut Worksheet, rule: &(impl ConditionalFormat + Send + Sync)) {
    sheet.add_conditional_format(1, 1, 3, 4, rule).unwrap();
}

fn with_rule(middle: &str, rule: &(impl ConditionalFormat + Send + Sync)) -> Desk {
    saved(painted_book(middle, |sheet| add(sheet, rule)))
}

fn formula(text: &str, colour: u32) -> ConditionalFormatFormula {
    ConditionalFormatFormula::new().set_rule(text).set_format(filled(colour))
}

/// Each of these paints woods in a2 and b2.
fn woods_by_every_kind_of_rule() -> Vec<Desk> {
    let value = |rule| ConditionalFormatCell::new().set_rule(rule).set_format(filled(WOODS));
    let text = |rule| ConditionalFormatText::new().set_rule(rule).set_format(filled(WOODS));
    let top = ConditionalFormatTop::new().set_rule(ConditionalFormatTopRule::Top(2)).set_format(filled(WOODS));
    let scale = ConditionalFormat2ColorScale::new().set_minimum_color(GRASS).set_maximum_color(WOODS);
    let mut desks = vec![
        with_rule(NUMBERS, &value(ConditionalFormatCellRule::EqualTo(3))),
        with_rule(NUMBERS, &value(ConditionalFormatCellRule::GreaterThan(2))),
        with_rule(NUMBERS, &value(ConditionalFormatCellRule::Between(3, 9))),
        with_rule(NUMBERS, &top),
        with_rule(NUMBERS, &ConditionalFormatAverage::new().set_format(filled(WOODS))),
        with_rule("3 | 3 | 1 | 1", &scale),
        with_rule("dark trail | TRAIL | |", &text(ConditionalFormatTextRule::Contains("trail".into()))),
        with_rule("xa | xb | ax |", &text(ConditionalFormatTextRule::BeginsWith("x".into()))),
    ];
    for rule in
        ["=B2=\"x\"", "=OR(B2=\"y\",UPPER(LEFT(B2))=\"X\")", "=COUNTIF(B2,\"*x*\")>0", "=AND(ROW()=3,COLUMN()<-1+5)"]
    {
        desks.push(with_rule("x | X | |", &formula(rule, WOODS)));
    }

    let mut book = painted_book("| | |", |sheet| add(sheet, &formula("='Ann''s map'!A1>=2", WOODS)));
    type_in(book.add_worksheet().set_name("Ann's map").unwrap(), (1, 0), &["2 | 5 | 1"], &Format::new());
    desks.push(saved(book));
    desks
}

#[test]
fn a_rule_on_a_value_or_a_text_paints_terrain_that_troops_do_not_wear_off() {
    for (number, desk) in woods_by_every_kind_of_rule().iter().enumerate() {
        assert_eq!(terrain(&plain(desk, "in.xlsx")), "a2 woods, b2 woods", "rule {number}");
    }
    for desk in &woods_by_every_kind_of_rule()[..2] {
        fight_by_turns(desk, 3);
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn rules_read_the_same_after_a_save_by_libreoffice() {
    let all = Desk::new();
    let mut names = Vec::new();
    for (number, desk) in woods_by_every_kind_of_rule().iter().enumerate() {
        names.push(format!("{number}.xlsx"));
        fs::copy(desk.path("in.xlsx"), all.path(&names[number])).unwrap();
    }
    save_with_libreoffice(&all, &names);
    for name in names {
        assert_eq!(terrain(&plain(&all, &format!("saved/{name}"))), "a2 woods, b2 woods", "{name}");
    }
}

#[test]
fn the_first_rule_that_holds_wins_and_may_stop_the_rest() {
    let desk = saved(painted_book(NUMBERS, |sheet| {
        let bold = ConditionalFormatFormula::new().set_format(Format::new().set_bold());
        add(sheet, &bold.clone().set_rule("=B2=3"));
        add(sheet, &bold.set_rule("=B2=1").set_stop_if_true(true));
        add(sheet, &formula("=B2=3", WOODS));
        add(sheet, &formula("=B2>0", HILL));
    }));
    assert_eq!(terrain(&plain(&desk, "in.xlsx")), "a2 woods, b2 woods, c2 hill");

    desk.patch("in.xlsx", "xl/worksheets/sheet1.xml", |xml| xml.replace("priority=\"3\"", "priority=\"9\""));
    assert_eq!(terrain(&plain(&desk, "in.xlsx")), "a2 hill, b2 hill, c2 hill");
}

#[test]
fn a_scale_blends_its_colours() {
    let scale =
        ConditionalFormat3ColorScale::new().set_minimum_color(GRASS).set_midpoint_color(HILL).set_maximum_color(WOODS);
    assert_eq!(terrain(&plain(&with_rule("0 | 5 | 9 |", &scale), "in.xlsx")), "b2 hill, c2 woods");

    let scale = ConditionalFormat2ColorScale::new().set_minimum_color(0xBF_7000).set_maximum_color(0xBF_B000);
    let board = with_rule("0 | 5 | 10 |", &scale).json("check in.xlsx");
    assert!(terrain(&board).contains("b2 hill") && !board["warnings"].to_string().contains("b2"), "{board}");
}

#[test]
fn a_rule_in_the_sheets_extensions_is_read() {
    let desk = saved(painted_book(NUMBERS, |_| {}));
    let extension = r#"<extLst><ext uri="{78C0D931-6437-407d-A8EE-F0AAD7539E65}"
        xmlns:x14="http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"><x14:conditionalFormattings>
        <x14:conditionalFormatting xmlns:xm="http://schemas.microsoft.com/office/excel/2006/main">
        <x14:cfRule type="cellIs" priority="1" operator="equal"><xm:f>Board!$C$3</xm:f><x14:dxf><fill><patternFill>
        <bgColor rgb="FF375623"/></patternFill></fill></x14:dxf></x14:cfRule><xm:sqref>B2:E4</xm:sqref>
        </x14:conditionalFormatting></x14:conditionalFormattings></ext></extLst></worksheet>"#;
    desk.patch("in.xlsx", "xl/worksheets/sheet1.xml", |xml| xml.replace("</worksheet>", extension));
    assert_eq!(terrain(&plain(&desk, "in.xlsx")), "a2 woods, b2 woods");
}

#[test]
fn banding_and_tints_for_troops_are_no_terrain() {
    for rule in ["=MOD(ROW(),2)=1", "=ISEVEN(ROW(B2)+COLUMN(B2))", "=REGEXTEST(B2,\"^Blue:\")", "=LEN(B2)>5"] {
        assert_eq!(terrain(&plain(&with_rule("| | |", &formula(rule, WOODS)), "in.xlsx")), "", "{rule}");
    }
    let occupied = ConditionalFormatBlank::new().invert().set_format(filled(WOODS));
    assert_eq!(terrain(&plain(&with_rule("| | |", &occupied), "in.xlsx")), "");
}

#[test]
fn a_formula_that_cannot_be_worked_out_is_asked_about() {
    let rule = formula("=VLOOKUP(B2,$M$1:$N$9,2)=1", WOODS);
    assert_says(&with_rule(NUMBERS, &rule).refused("resolve in.xlsx"), &["Board!B2:E4", "VLOOKUP(B2", "\"cell\""]);

    let mut book = painted_book(NUMBERS, |sheet| add(sheet, &rule));
    let key = ["Shape | Colour | Size | Means", "cell | | | ignore"];
    type_in(book.add_worksheet().set_name("Key").unwrap(), (0, 0), &key, &Format::new());
    assert_eq!(terrain(&plain(&saved(book), "in.xlsx")), "");
    plain(&with_rule(NUMBERS, &rule.set_format(Format::new().set_bold())), "in.xlsx");
}
