//! Reading shapes.

use super::*;

fn read(shape: &str) -> Shape {
    Sample::drawn(&absolute([1000, 1000, 400, 200], shape)).book().shapes(FIRST).unwrap()[0].clone()
}

fn with(properties: &str) -> Shape {
    read(&sp(1, "", [0, 0, 400, 200], properties))
}

#[test]
fn every_kind_of_anchor_gives_the_place_whatever_the_offset_says() {
    let book = three_anchors().book();
    let boxes: Vec<_> = book.shapes(FIRST).unwrap().iter().map(|shape| shape.bounds).collect();
    assert_eq!(boxes, [Rect { left: COL, top: ROW, right: 3 * COL, bottom: 2 * ROW }; 3]);
}

#[test]
fn a_shape_on_its_side_keeps_its_own_proportions() {
    let shape = read(&sp(1, r#"rot="-5400000""#, [0, 0, 200, 400], ""));
    assert_eq!(shape.size, Size { width: 200, height: 400 });
    assert_eq!(shape.rotation, 270.0);
    assert_eq!(shape.bounds, Rect { left: 1000, top: 1000, right: 1400, bottom: 1200 });
}

#[test]
fn members_are_scaled_flipped_and_turned_with_their_group() {
    let member = sp(1, r#"rot="600000""#, [0, 0, 10, 10], "<a:grpFill/>");
    let within = |turn, place| read(&group(2, turn, place, [40, 20], &member));
    let plain = within("", [0, 0, 400, 200]);
    assert_eq!(plain.centre, Point { x: 1050, y: 1050 });
    assert_eq!(plain.size, Size { width: 100, height: 100 });
    assert_eq!(plain.fill, Some(Rgb(0x00FF00)));
    assert_eq!(plain.group_labels, ["G2"]);

    let flipped = within(r#"flipH="1""#, [0, 0, 400, 200]);
    assert_eq!(flipped.centre, Point { x: 1350, y: 1050 });
    assert_eq!(flipped.rotation, 350.0);

    let turned = within(r#"rot="5400000""#, [0, 0, 200, 400]);
    assert_eq!(turned.centre, Point { x: 1300, y: 1025 });
    assert_eq!(turned.rotation, 100.0);
}

#[test]
fn a_group_with_no_extent_for_its_members_does_not_lose_them() {
    let shape = read(&group(2, "", [0, 0, 400, 200], [0, 0], &sp(1, "", [0, 0, 100, 100], "")));
    assert_eq!(shape.centre, Point { x: 1050, y: 1050 });
}

#[test]
fn colours_are_resolved_however_they_are_spelt() {
    let solid = |colour: &str| with(&format!("<a:solidFill>{colour}</a:solidFill>")).fill.map(|fill| fill.0);
    assert_eq!(solid(r#"<a:schemeClr val="accent2"><a:lumMod val="75000"/></a:schemeClr>"#), Some(0x953735));
    assert_eq!(
        solid(r#"<a:schemeClr val="tx2"><a:lumMod val="60%"/><a:lumOff val="40%"/></a:schemeClr>"#),
        Some(0x558ED5)
    );
    assert_eq!(solid(r#"<a:schemeClr val="accent1"><a:shade val="50000"/></a:schemeClr>"#), Some(0x385D8A));
    assert_eq!(solid(r#"<a:prstClr val="dkRed"/>"#), Some(0x8B0000));
    assert_eq!(solid(r#"<a:sysClr val="windowText"/>"#), Some(0));
    assert_eq!(solid(r#"<a:scrgbClr r="100000" g="0" b="21586"/>"#), Some(0xFF0080));
    assert_eq!(solid(r#"<a:hslClr hue="14400000" sat="100000" lum="50000"/>"#), Some(0x0000FF));
    assert_eq!(solid(r#"<a:srgbClr val="123456"><a:alpha val="0"/></a:srgbClr>"#), None);
    let stops = r#"<a:gs pos="0"><a:srgbClr val="C00000"/></a:gs><a:gs pos="50000"><a:prstClr val="white"/></a:gs>"#;
    assert_eq!(with(&format!("<a:gradFill><a:gsLst>{stops}</a:gsLst></a:gradFill>")).fill, Some(Rgb(0xC00000)));
}

#[test]
fn a_shape_that_states_no_fill_takes_that_of_its_style() {
    let style = r#"<style><a:fillRef idx="1"><a:schemeClr val="accent1"/></a:fillRef></style></sp>"#;
    let styled = |properties| read(&sp(1, "", [0, 0, 9, 9], properties).replace("</sp>", style)).fill;
    assert_eq!(styled(""), Some(Rgb(0x4F81BD)));
    assert_eq!(styled("<a:noFill/>"), None);
}

#[test]
fn a_flipped_line_rises_to_the_right() {
    let line = read(&connector(1, 1));
    assert_eq!(line.outline, Outline::Line);
    assert_eq!(line.stroke, Some(Stroke { colour: Rgb(0xC00000), dashed: true }));
    assert_eq!(line.ends(), [Point { x: 1000, y: 1200 }, Point { x: 1400, y: 1000 }]);
}

/// The outline of a freeform with these steps.
fn path(steps: String) -> Outline {
    with(&format!("<a:custGeom><a:pathLst><a:path>{steps}</a:path></a:pathLst></a:custGeom>")).outline
}

fn step(kind: &str, (x, y): (i32, i32)) -> String {
    format!(r#"<a:{kind}><a:pt x="{x}" y="{y}"/></a:{kind}>"#)
}

fn polygon(points: &[(i32, i32)]) -> Outline {
    let mut steps = step("moveTo", points[0]);
    for &point in &points[1..] {
        steps += &step("lnTo", point);
    }
    path(steps + "<a:close/>")
}

#[test]
fn freeforms_that_are_plainly_a_preset_are_called_so() {
    let preset = |name: &str| Outline::Preset(name.to_owned());
    assert_eq!(polygon(&[(0, 0), (90, 0), (90, 20), (0, 20), (0, 0)]), preset("rect"));
    assert_eq!(polygon(&[(0, 9), (5, 0), (9, 9)]), preset("triangle"));
    assert_eq!(polygon(&[(0, 0), (90, 5), (60, 20), (10, 50)]), Outline::Freeform);
    let star = [(0, 38), (38, 38), (50, 0), (62, 38), (100, 38), (69, 62), (81, 100), (50, 76), (19, 100), (31, 62)];
    assert_eq!(polygon(&star), preset("star5"));
    assert_eq!(path(step("moveTo", (0, 0)) + &step("lnTo", (9, 0))), Outline::Line);
    let round = r#"<a:arcTo wR="50" hR="30" stAng="0" swAng="21600000"/><a:close/>"#;
    assert_eq!(path(step("moveTo", (100, 30)) + round), preset("ellipse"));
}

#[test]
fn a_damaged_link_to_the_drawing_is_an_error_and_not_an_empty_sheet() {
    let book = three_anchors().swap("xl/worksheets/_rels/sheet1.xml.rels", "</Relationships>", "").book();
    assert!(matches!(book.shapes(FIRST), Err(XlsxError::Damaged { .. })));
}

#[test]
fn alternate_content_is_one_shape() {
    let anchor = absolute([0, 0, 9, 9], &alternatives(&sp(1, "", [0, 0, 9, 9], "")));
    assert_eq!(Sample::drawn(&alternatives(&anchor)).book().shapes(FIRST).unwrap().len(), 1);
}

#[test]
fn a_picture_is_known_by_its_image_and_cannot_take_text() {
    let picture = r#"<pic><nvPicPr><cNvPr id="1" name="P" descr="Cav &amp; guns"/></nvPicPr><blipFill><a:blip r:embed="image"/></blipFill><spPr/></pic>"#;
    let sample = Sample::drawn(&absolute([0, 0, 9, 9], picture));
    let book = sample.part("xl/drawings/_rels/drawing1.xml.rels", "image", "xl/media/1.svg", "svg", "").book();
    let shape = &book.shapes(FIRST).unwrap()[0];
    assert_eq!(shape.image.as_ref().unwrap().part, "xl/media/1.svg");
    assert_eq!(shape.alt_text, "Cav & guns");
    let mut edit = Edit::new(&book);
    edit.set_shape_text(shape.id, "2/4");
    assert!(matches!(edit.to_bytes(), Err(XlsxError::Unwritable { .. })));
}
