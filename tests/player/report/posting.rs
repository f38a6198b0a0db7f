//! `report --for`: a post as the place that it is going to will take it.

use super::{QUICK, fought, text};
use crate::support::{Desk, assert_says};

const PICTURES: [&str; 2] = ["01-millers-ford-battle.gif", "02-millers-ford-opening.png"];

#[test]
fn where_pictures_must_be_uploaded_they_are_numbered_and_their_places_marked() {
    let desk = fought();
    for (outlet, file) in [("blogger", "post.txt"), ("forum", "post.txt"), ("markdown", "post.md")] {
        let told = desk.json(&format!("report fought.xlsx --runs 4 --for {outlet}"));
        let folder = format!("fought-report-{outlet}");
        let post = text(&desk, &format!("{folder}/{file}"));
        for unwanted in ["<img", "[img", "![", "data:", "<h1", "<body", "[u]"] {
            assert!(!post.contains(unwanted), "{unwanted}: {post}");
        }
        assert!(!post.starts_with("# "));
        assert_eq!(told["posting"]["title"], "Miller's <Ford>");
        assert_says(&told["posting"]["steps"].to_string(), &["must be uploaded"]);

        let names: Vec<&str> = told["pictures"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        assert_eq!(names[..2], PICTURES);
        let marks = (1..).zip(&names).map(|(number, name)| post.find(&format!("PICTURE {number} GOES HERE: {name}")));
        assert!(marks.map(Option::unwrap).is_sorted());
        assert!(names.iter().all(|name| desk.path(&folder).join(name).is_file()));
        assert_eq!(std::fs::read_dir(desk.path(&folder)).unwrap().count(), names.len() + 1);
    }
}

#[test]
fn wordpress_is_given_the_pictures_to_upload_itself() {
    let desk = fought();
    assert_says(
        &desk.ok(&format!("{QUICK} --for WordPress")).out,
        &["in a browser", "WordPress uploads", "Miller's <Ford>"],
    );
    let post = text(&desk, "out/post.html");
    assert_says(&post, &[r#"<figure><img src="data:image/gif;base64,R0lG"#, "<figcaption>", "Tea &amp; biscuits"]);
    assert!(!post.contains("<h1") && !post.contains("GOES HERE"));
}

#[test]
fn an_address_is_used_only_if_a_reader_could_follow_it() {
    let desk = fought();
    let post_for = |base: &str| {
        let told = desk.ok(&format!("{QUICK} --for forum --force --image-base {base}")).out;
        (told, text(&desk, "out/post.txt"))
    };
    let (told, post) = post_for("www.example.org/up");
    assert_says(&post, &["[img]https://www.example.org/up/02-millers-ford-opening.png[/img]"]);
    assert_says(&told, &["to https://www.example.org/up"]);
    for base in [r"C:\Pictures", "pictures/"] {
        let (told, post) = post_for(base);
        assert!(told.contains("is no address on the web") && !post.contains("[img]"), "{told}");
    }
}

#[test]
fn a_chronicle_is_posted_without_links_to_folders_that_are_not_on_the_web() {
    let desk = Desk::new();
    desk.write("ford.xlsx", &[("Board", &["North: 2 Inf|Woods", "South: 2 Inf|Hill"])]);
    let armies: &[&str] = &["Army|Name|Type", "Whigs|Buffs|inf", "Tories|Blues|inf"];
    let battles: &[&str] = &["Battle|Field|Attacker|Defender", "The Ford|ford.xlsx|Whigs|Tories"];
    desk.write("war.xlsx", &[("Armies", armies), ("Battles", battles)]);
    desk.ok("campaign war.xlsx -o fought.xlsx --seed 1 --set turn_limit=1");
    desk.ok(&format!("{QUICK} --for blogger"));
    let post = text(&desk, "out/post.txt");
    assert!(post.contains("PICTURE 1 GOES HERE: 01-") && !post.contains("href"), "{post}");
}
