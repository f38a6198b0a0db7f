//! What a write-up's pictures weigh, and how they are lettered.

use resvg::tiny_skia::Pixmap;
use resvg::usvg;

use crate::support::{Desk, project};

#[test]
fn the_pictures_of_a_grayrock_post_are_light_and_true_to_their_drawings() {
    let desk = Desk::new();
    std::fs::copy(project("battles/grayrock.xlsx"), desk.path("grayrock.xlsx")).unwrap();
    desk.ok("resolve grayrock.xlsx -o fought.xlsx --seed 7");
    let written = desk.json("report fought.xlsx -o out --runs 100");
    let pictures = written["pictures"].as_array().unwrap();
    let weight: usize = pictures.iter().map(|name| desk.bytes(&format!("out/{}", name.as_str().unwrap())).len()).sum();
    assert!(pictures.len() >= 5 && weight <= 450_000, "{weight} bytes in {pictures:?}");

    let kept = Pixmap::decode_png(&desk.bytes("out/the-bluderian-camp-end.png")).unwrap();
    let svg = String::from_utf8(desk.bytes("out/the-bluderian-camp-end.svg")).unwrap();
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &usvg::Resolvers::default()).unwrap();
    let mut drawn = Pixmap::new(kept.width(), kept.height()).unwrap();
    resvg::render(&tree, usvg::Transform::from_scale(2.0, 2.0), &mut drawn.as_mut());
    let far_off = kept.data().iter().zip(drawn.data()).filter(|(kept, drawn)| kept.abs_diff(**drawn) > 12).count();
    assert!(far_off < kept.data().len() / 1000, "{far_off}");
}

/// The computer is given one font, which has only 長 and 安. Each is a triangle.
#[cfg(target_os = "linux")]
#[test]
fn names_are_lettered_from_the_computers_fonts_and_what_none_has_is_told() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("fonts")).unwrap();
    std::fs::copy(project("tests/player/report/triangles.ttf"), desk.path("fonts/triangles.ttf")).unwrap();
    let fonts = format!("<fontconfig><dir>{}</dir></fontconfig>", desk.path("fonts").display());
    std::fs::write(desk.path("fonts.conf"), fonts).unwrap();
    desk.write("ford.xlsx", &[("Board", &["North: 2 Inf, Gen 長安|Woods", "South: 2 Inf, Gen Li 安東|Hill"])]);

    let mut command = desk.command();
    command.env("FONTCONFIG_FILE", desk.path("fonts.conf")).args(["check", "ford.xlsx", "--map", "map.svg"]);
    let told = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(told.contains("No font on this computer has \"東\""), "{told}");
    let map = String::from_utf8(desk.bytes("map.svg")).unwrap();
    assert!(map.contains(r#"d="M0 0l128 -192l128 192zM256 0l128 -192l128 192z""#));
}
