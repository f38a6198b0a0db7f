//! One battle in each format. Its dice and choices are fixed here, so tuning a commander does not change it.

use super::*;
use crate::engine::history::{DecisionPoint, Players, Stop};
use crate::engine::rules::{Choice, Decision, DieRequest, Game};

const NAMES: [&str; 5] =
    ["<b>Rouge</b> & \"Co\"", "Русские", "Müller's *Own* [i]Guard[/i]", "Éugène", "1. Garde | _B_"];

/// Rolls a fixed round of dice, and always goes straight in.
struct Headlong(std::iter::Cycle<std::str::Bytes<'static>>);

impl Players for Headlong {
    fn decide(&mut self, _: &Game, decision: Decision, _: DecisionPoint) -> Result<Choice, Stop> {
        let liked = |word: &str| decision.choices.iter().find(|choice| choice.to_string().starts_with(word));
        let best = ["assault", "attack", "advance", "stay", "keep", "fire"].into_iter().find_map(liked);
        Ok(*best.unwrap_or(&decision.choices[0]))
    }

    fn roll(&mut self, _: DieRequest) -> Result<Option<u8>, Stop> {
        Ok(self.0.next().map(|digit| digit - b'0'))
    }
}

fn rendered(format: Format, image_base: Option<&str>) -> String {
    let field = Sketch::new(Preset::Francesia, "3x2").ground("a1 woods; b1 camp, objective");
    let armies = field.red("a2 2 inf, militia; b2 2 inf, cav, art, gen").blue("a1 inf, light; b1 2 inf, militia, gen");
    let mut sketch = renamed(armies, [NAMES[0], NAMES[1]]);
    for (unit, name) in [(0, NAMES[2]), (7, NAMES[3]), (8, NAMES[4])] {
        sketch.setup.units[unit].name = Some(name.to_owned());
    }
    let mut run = RecordedRun::new(0, sketch.rules, sketch.setup);
    let mut latest = PlayedRun::replay(&run).unwrap();
    latest.fight(&mut run, &mut Headlong("52365444152634153233416251346622153".bytes().cycle()), None);
    let chronicle = Chronicle { earlier: Vec::new(), latest };
    let notes = [Note { turn: Some(1), text: "The cat sat on <b2>.\n# Not a heading".to_owned() }];
    let chances = given(&chronicle, |turn| [0.55, 0.58, 0.31, 0.7][usize::from(turn.min(3))]);
    format.render(&told(&subject(&chronicle, &notes), &WriteUpOptions::default(), &chances), image_base)
}

#[test]
fn html() {
    insta::assert_snapshot!(rendered(Format::Html, None));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(rendered(Format::Markdown, None));
}

#[test]
fn bbcode() {
    insta::assert_snapshot!(rendered(Format::BbCode, Some("https://example.org/maps")));
}

#[test]
fn names_come_out_as_typed_and_never_as_markup() {
    let html = rendered(Format::Html, None);
    let markdown = rendered(Format::Markdown, None);
    let bbcode = rendered(Format::BbCode, None);
    assert!(!html.contains("<b>"));
    assert!(!markdown.contains("<b>"));
    assert!(!markdown.contains("*Own*"));
    assert!(!bbcode.contains("[i]Guard"));

    let unescaped = |text: &str| quick_xml::escape::unescape(text).unwrap().into_owned();
    for shown in [unescaped(&html), unescaped(&markdown).replace('\\', ""), bbcode.replace('\u{200B}', "")] {
        assert!(NAMES.iter().all(|name| shown.contains(name)), "{shown}");
    }
}
