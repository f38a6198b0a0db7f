//! Terrain as players name it: `Woods`, `Blackwood Forest`, `River Tweed`, `Woods, Hill`.

use crate::engine::battle::{Ground, Terrain, Terrains};
use crate::words::{Worded, closest, fold, same, same_folded};

/// Words that make a phrase a remark about a place, and not the name of one.
const REMARKS: &str = "a an at in on to by of for from into onto over under near behind beyond beside past across along \
    towards toward through with without via no not is was are were be hold holds held take takes taken defend defends attack \
    attacks guard guards reach cross capture seize burn avoid leave enter watch keep use find search blow destroy \
    gen general col colonel lord sir captain major";
const OPEN: [&str; 7] = ["open", "open ground", "open field", "clear", "plain", "no mans land", "road"];

/// Things on battlefields that the rules have no terrain for, by the terrain that is most like them.
const FEATURES: [(Terrain, &str); 9] = [
    (
        Terrain::Redoubt,
        "redoubt fort fortress fortification earthwork entrenchment trench breastwork fieldwork fleche redan lunette \
         sconce bastion rampart stockade palisade barricade blockhouse bunker emplacement gabion sangar",
    ),
    (Terrain::Camp, "laager kraal zariba bivouac baggage"),
    (
        Terrain::Town,
        "castle keep tower city mill windmill watermill manor chateau mansion abbey priory monastery convent chapel \
         temple inn tavern barn cottage hut cabin farmhouse farmstead homestead hacienda ruin settlement",
    ),
    (Terrain::Woods, "jungle grove thicket spinney coppice plantation pines timber"),
    (Terrain::Hill, "mountain mount hillock hilltop mound slope crest plateau escarpment bluff kopje dune highground"),
    (
        Terrain::Rough,
        "rock boulder crag cave quarry ravine gully gorge mud mire fen moor heath marshland wetland morass brush bush \
         bramble gorse reed sand rubble crater abatis wire stakes minefield",
    ),
    (
        Terrain::Enclosure,
        "ditch dyke vineyard garden paddock crop corn cornfield wheat wheatfield cemetery graveyard churchyard bocage",
    ),
    (Terrain::River, "canal moat beck rivulet water"),
    (Terrain::Impassable, "sea ocean pond pool loch lagoon mere chasm precipice"),
];

const SYMBOLS: [(Terrain, &str); 5] = [
    (Terrain::Woods, "🌲🌳🌴"),
    (Terrain::Hill, "⛰🏔🗻"),
    (Terrain::Town, "🏠🏡🏘🏰⛪"),
    (Terrain::Camp, "⛺🏕"),
    (Terrain::River, "🌊"),
];

/// Whether a word in lower case makes a phrase a remark.
pub fn is_remark(word: &str) -> bool {
    REMARKS.split_whitespace().any(|remark| remark == word)
}

/// The terrain that is most like a thing such as `Bastion`, `the old mill` or `🌲`.
pub fn feature(text: &str, terrains: &Terrains) -> Option<Terrain> {
    if let Some((terrain, _)) = SYMBOLS.iter().find(|(_, symbols)| text.starts_with(|c| symbols.contains(c))) {
        return Some(*terrain);
    }
    let name = text.split('(').next()?;
    let words: Vec<String> = name.split([' ', ',', '-', '/']).map(fold).filter(|it| !it.is_empty()).take(5).collect();
    let is_remark = |word: &String| is_remark(word) && word != "keep";
    if words.len() > 4 || words.iter().any(is_remark) || words.len() > 1 && words[0] == "keep" {
        return None;
    }
    let like = |word: &String| {
        let found = FEATURES.iter().find(|(_, things)| things.split_whitespace().any(|it| same_folded(it, word)));
        found.map(|(terrain, _)| *terrain)
    };
    let like = words.iter().rev().find_map(like).or_else(|| like(&words.concat()))?;
    Some(if terrains.find(like.word()).is_some() { like } else { Terrain::Camp })
}

/// The terrain that the whole text names, if it names nothing else.
pub fn read_terrain(text: &str, terrains: &Terrains) -> Option<Ground> {
    if text.len() > 200 {
        return None;
    }
    let text = text.to_lowercase();
    let (text, aside) = text.split_once('(').unwrap_or((&text, ""));
    let text = text.replace(" and ", ",").replace(" with ", ",");
    let parts = text.split([',', '&', '+', '/']).filter(|part| !fold(part).is_empty());
    let found: Vec<Ground> = parts.map(|part| phrase(part, terrains)).collect::<Option<_>>()?;
    let aside = terrains.find(aside);
    (!found.is_empty()).then(|| found.into_iter().chain(aside).collect())
}

fn phrase(text: &str, terrains: &Terrains) -> Option<Ground> {
    let known = terrains.find(text).or_else(|| OPEN.iter().any(|open| same(open, text)).then_some(Ground::OPEN));
    if known.is_some() {
        return known;
    }
    let words: Vec<String> = text.split_whitespace().map(fold).filter(|word| !word.is_empty()).collect();
    let words = match words.split_first()? {
        (first, rest) if first == "the" => rest,
        _ => &words,
    };
    let is_remark = |word: &String| word == "the" || is_remark(word);
    let is_number = |word: &String| word.bytes().all(|b| b.is_ascii_digit());
    let terrain = |word: &String| if word == "wooded" { Some(Terrain::Woods.into()) } else { terrains.find(word) };
    // A terrain of the player's may have a name of several words, as in `Old Sunken Road`.
    let is_own = |ground: &Ground| ground.built_in().is_open();
    let own = (0..words.len().min(5)).find_map(|skip| terrains.find(&words[skip..].concat()).filter(is_own));
    let first = terrain(words.first()?);
    let last = own.or_else(|| terrains.find(words.last()?));
    // `Church Hill` is a hill, but `wooded hill` and `river bridge` are both things.
    let is_plain = |word: &String| word == "wooded" || terrains.names().any(|plain| same(plain, word));
    if words.iter().all(is_plain) {
        return words.iter().map(terrain).collect();
    }
    match words {
        [_, of, name @ ..] if first.is_some() && of == "of" && (1..=2).contains(&name.len()) => first,
        _ if words.len() > 4 || words.iter().any(is_remark) => None,
        [_, number] if is_number(number) => first,
        [head, _] if last.is_none() && matches!(head.as_str(), "river" | "lake") => first,
        _ => last,
    }
}

/// The terrain that a short text, which did not read as terrain, may have been meant for.
pub fn terrain_like<'t>(text: &str, terrains: &'t Terrains) -> Option<&'t str> {
    let words: Vec<&str> = text.split([' ', ',', '&', '+', '/', '-']).filter(|word| !word.is_empty()).take(5).collect();
    let is_remark = |word: &&str| REMARKS.split_whitespace().any(|remark| remark.eq_ignore_ascii_case(word));
    if words.len() > 3 || text.starts_with('(') || words.iter().any(is_remark) {
        return None;
    }
    // One slip turns many a short word into another, so in a phrase only a long word counts.
    let enough = if words.len() == 1 { 0.74 } else { 0.79 };
    let near = |word: &&str| closest(word, terrains.spellings()).filter(|(_, likeness)| *likeness >= enough);
    let own =
        closest(text, terrains.own_rows().map(|(_, row)| row.name.as_str())).filter(|(_, likeness)| *likeness >= 0.79);
    own.or_else(|| words.iter().find_map(near)).map(|(word, _)| word)
}
