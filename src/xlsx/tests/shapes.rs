//! Editing shapes.

use super::*;

const THERE: Point = Point { x: 5 * COL + 7, y: 9 * ROW + 3 };

fn nth(index: usize) -> ShapeId {
    ShapeId { sheet: FIRST, index }
}

fn names(shapes: &[Shape]) -> Vec<&str> {
    shapes.iter().map(|shape| &*shape.name).collect()
}

#[track_caller]
pub fn assert_looks_alike(a: &Shape, b: &Shape) {
    let lengths = |Shape { centre, size, bounds, .. }: &Shape| {
        [centre.x, centre.y, size.width, size.height, bounds.width(), bounds.height()]
    };
    for (in_a, in_b) in lengths(a).into_iter().zip(lengths(b)) {
        assert!((in_a - in_b).abs() <= 4, "{a:?}\n{b:?}");
    }
    assert!((a.rotation - b.rotation).abs() < 1e-3, "{a:?}\n{b:?}");
    assert_eq!(a.name, b.name);
    assert_eq!(a.text, b.text, "{}", a.name);
    assert_eq!(a.fill, b.fill, "{}", a.name);
    assert_eq!(a.stroke, b.stroke, "{}", a.name);
    assert_eq!(a.flip_h, b.flip_h, "{}", a.name);
    assert_eq!(a.flip_v, b.flip_v, "{}", a.name);
    assert_eq!(a.hidden, b.hidden, "{}", a.name);
}

fn three_anchors_moved_to(centre: Point) -> Edited {
    three_anchors().edited(|edit| {
        for index in 0..3 {
            edit.move_shape(nth(index), centre);
        }
    })
}

#[test]
fn a_move_updates_offset_and_anchor_and_keeps_the_kind_of_anchor() {
    let after = three_anchors_moved_to(THERE);
    let bounds = Rect::around(THERE, Size { width: 2 * COL, height: ROW });
    assert!(after.shapes().iter().all(|shape| shape.bounds == bounds));
    let xml = after.part(DRAWING);
    assert_eq!(xml.matches(&format!(r#"<a:off x="{}" y="{}"/>"#, THERE.x - COL, THERE.y - ROW / 2)).count(), 3);
    for kind in [r#"<twoCellAnchor editAs="oneCell">"#, "<oneCellAnchor>", "<absoluteAnchor>"] {
        assert!(xml.contains(kind));
    }
}

#[test]
fn a_shape_stops_at_the_edge_of_the_sheet() {
    let after = three_anchors_moved_to(Point::default());
    assert!(after.shapes().iter().all(|shape| shape.centre == Point { x: COL, y: ROW / 2 }));
}

#[test]
fn shapes_are_scaled_about_their_centres() {
    let after = three_anchors().edited(|edit| {
        edit.move_shape(nth(0), THERE);
        edit.scale_shape(nth(1), 0.5);
    });
    let centre = Point { x: 2 * COL, y: ROW * 3 / 2 };
    let boxes: Vec<Rect> = after.shapes().iter().map(|shape| shape.bounds).collect();
    let whole = Size { width: 2 * COL, height: ROW };
    let half = Size { width: COL, height: ROW / 2 };
    assert_eq!(boxes, [Rect::around(THERE, whole), Rect::around(centre, half), Rect::around(centre, whole)]);
}

#[test]
fn members_left_behind_look_as_they_did_and_untouched_groups_stay_whole() {
    let member = |id: u32| sp(id, r#"rot="1800000""#, [Emu::from(id) * 10, 5, 10, 20], "<a:grpFill/>");
    let inner = group(8, r#"rot="5400000" flipV="1""#, [10, 10, 50, 30], [70, 50], &(member(3) + &member(4)));
    for turn in ["", r#"rot="3600000""#, r#"rot="12000000" flipH="1""#] {
        let members = member(1) + &member(2) + &inner + &member(5);
        let outer = group(9, turn, [0, 0, 3 * COL, 4 * ROW], [80, 60], &members);
        let sample = Sample::drawn(&absolute([4 * COL, 20 * ROW, 3 * COL, 4 * ROW], &outer));
        let book = sample.book();
        let after = sample.edited(|edit| {
            edit.delete_shape(nth(0));
            edit.move_shape(nth(4), THERE);
        });
        for (old, new) in book.shapes(FIRST).unwrap()[1..4].iter().zip(after.shapes()) {
            assert_looks_alike(old, new);
        }
        assert_eq!(after.shapes().iter().map(|shape| shape.group).collect::<Vec<_>>(), [None, Some(1), Some(1), None]);
        assert_eq!(after.shapes()[3].centre, THERE);
    }
}

#[test]
fn relabelling_a_member_leaves_its_group_whole() {
    let members = sp(1, "", [0, 0, 5, 5], "") + &sp(2, "", [5, 5, 4, 4], "");
    let after = Sample::drawn(&absolute([0, 0, 9, 9], &group(3, "", [0, 0, 9, 9], [9, 9], &members))).edited(|edit| {
        edit.set_shape_name(nth(1), "\"Old\" <Guard>");
        edit.set_shape_text(nth(1), "Foot & co\n2/4\u{1}");
    });
    let shape = &after.shapes()[1];
    assert_eq!(shape.name, "\"Old\" <Guard>");
    assert_eq!(shape.text, "Foot & co\n2/4");
    assert_eq!(shape.group, Some(0));
}

#[test]
fn new_text_keeps_the_format_of_the_old() {
    let body = r#"<txBody><a:bodyPr><a:spAutoFit/></a:bodyPr><a:p><a:r><a:rPr b="1"/><a:t>Fo</a:t></a:r><a:r><a:t>ot</a:t></a:r></a:p></txBody></sp>"#;
    let sample = Sample::drawn(&absolute([0, 0, 9, 9], &sp(1, "", [0, 0, 9, 9], "").replace("</sp>", body)));
    let xml = sample.edited(|edit| edit.set_shape_text(nth(0), "Horse")).part(DRAWING);
    assert!(xml.contains(r#"<a:p><a:r><a:rPr b="1"/><a:t>Horse</a:t></a:r></a:p>"#), "{xml}");
    assert!(!xml.contains("spAutoFit"), "{xml}");
}

#[test]
fn words_that_outgrow_a_shape_become_a_dark_caption() {
    let bar = NewShape::new("rect", THERE, Size { width: COL, height: ROW }, Rgb(0x2F5597));
    let short = Sample::rows("").edited(|edit| {
        let id = edit.add_shape(FIRST, bar).unwrap();
        edit.set_shape_text(id, "2/4");
    });
    let long = edited(&short.book, |edit| edit.set_shape_text(nth(0), "Old Guard (elite, 2/4)"));
    for (after, marks) in [(short, [r#"anchor="ctr""#, "FFFFFF"]), (long, [r#"anchor="b""#, r#"val="000000""#])] {
        assert!(marks.iter().all(|mark| after.part(DRAWING).contains(mark)), "{}", after.part(DRAWING));
    }
}

#[test]
fn both_branches_of_alternate_content_are_changed() {
    let members = sp(1, "", [0, 0, 4, 4], "") + &sp(2, "", [4, 4, 4, 4], "");
    let grouped = group(3, "", [0, 0, 8, 8], [8, 8], &members);
    for drawing in [alternatives(&absolute([0, 0, 8, 8], &grouped)), absolute([0, 0, 8, 8], &alternatives(&grouped))] {
        let after = Sample::drawn(&drawing).edited(|edit| {
            edit.delete_shape(nth(0));
            edit.move_shape(nth(1), Point { x: 102, y: 52 });
            edit.set_shape_text(nth(1), "Hit");
        });
        assert_eq!(names(after.shapes()), ["S2"]);
        let xml = after.part(DRAWING);
        assert_eq!(xml.matches("S1").count(), 0);
        assert_eq!(xml.matches(r#"<a:off x="100" y="50"/>"#).count(), 2);
        assert_eq!(xml.matches(">Hit<").count(), 2);
    }
}

#[test]
fn connectors_are_untied_only_from_shapes_that_go_or_move() {
    let mut anchors = String::new();
    for id in 1..=3 {
        anchors += &absolute([0, 0, 9, 9], &sp(id, "", [0, 0, 9, 9], ""));
        anchors += &absolute([0, 0, 9, 9], &connector(id + 10, id));
    }
    let after = Sample::drawn(&anchors).edited(|edit| {
        edit.delete_shape(nth(0));
        edit.move_shape(nth(2), THERE);
    });
    assert_eq!(after.part(DRAWING).matches("stCxn").count(), 1);
}

#[test]
fn a_connector_given_text_is_still_a_dashed_line() {
    let sample = Sample::drawn(&absolute([0, 0, 400, 200], &connector(1, 1)));
    let after = sample.edited(|edit| edit.set_shape_text(nth(0), "1/2"));
    assert_eq!(after.shapes(), [Shape { text: "1/2".to_owned(), ..sample.book().shapes(FIRST).unwrap()[0].clone() }]);
}

#[test]
fn copies_and_raised_shapes_come_to_the_front_in_turn() {
    let after = three_anchors().edited(|edit| {
        let copy = edit.duplicate_shape(nth(1)).unwrap();
        edit.set_shape_name(copy, "Copy");
        edit.move_shape(copy, THERE);
        edit.bring_to_front(nth(0));
        edit.delete_shape(nth(1));
    });
    assert_eq!(names(after.shapes()), ["S3", "Copy", "S1"]);
    assert_eq!(after.shapes()[1].centre, THERE);
}

#[test]
fn a_sheet_without_a_drawing_is_given_one() {
    let blue = Rgb(0x2F5597);
    let size = Size { width: 1000, height: 500 };
    let stroke = Stroke { colour: blue, dashed: true };
    let ends = [Point { x: 0, y: 800 }, Point { x: 600, y: 0 }];
    let after = table_sheet().edited(|edit| {
        let oval = NewShape { text: "Gen".to_owned(), ..NewShape::new("ellipse", THERE, size, blue) };
        edit.add_shape(FIRST, oval).unwrap();
        edit.add_shape(FIRST, NewShape::line(ends[0], ends[1], stroke)).unwrap();
    });
    let [oval, line] = after.shapes() else { panic!() };
    assert_eq!(oval.centre, THERE);
    assert_eq!(oval.size, size);
    assert_eq!(oval.fill, Some(blue));
    assert_eq!(oval.text, "Gen");
    assert_eq!(line.ends(), ends);
    assert_eq!(line.stroke, Some(stroke));
}
