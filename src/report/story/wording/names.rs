//! The articles and adjectives of nations, armies, regiments and places.

use super::people::is_titled;
use super::{has_ending, is_among};
use crate::words::fold;

/// What joins the parts of a name in the languages that wargamers borrow from.
const JOINTS: &str = "of de du des del della di da do dos der von van zu af av";
const ARMIES: &str = "army corps host force forces legion division brigade horde column expedition garrison armee \
                      armata armada armia ejercito exercito esercito heer korps legione";
const STATES: &str = "union confederacy confederation empire kingdom republic league alliance coalition crown duchy \
                      federation commonwealth principality electorate sultanate caliphate shogunate dynasty papacy \
                      maison royaume duche entente axis covenant resistance rebellion north south east west usa csa ussr uk";
/// Adjectives that no rule would give, each after the names that have it.
const ADJECTIVES: [(&str, &str); 28] = [
    ("allies", "Allied"),
    ("britain", "British"),
    ("celts", "Celtic"),
    ("confederacy", "Confederate"),
    ("denmark danes", "Danish"),
    ("dwarves dwarfs", "Dwarven"),
    ("elves", "Elven"),
    ("england", "English"),
    ("france", "French"),
    ("franks", "Frankish"),
    ("gaul gauls", "Gallic"),
    ("germany", "German"),
    ("goths", "Gothic"),
    ("greece", "Greek"),
    ("holland netherlands", "Dutch"),
    ("ireland", "Irish"),
    ("moors", "Moorish"),
    ("picts", "Pictish"),
    ("poland poles", "Polish"),
    ("portugal", "Portuguese"),
    ("rome", "Roman"),
    ("saxony", "Saxon"),
    ("scotland scots", "Scots"),
    ("spain spaniards", "Spanish"),
    ("sweden swedes", "Swedish"),
    ("turkey turks", "Turkish"),
    ("union", "Union"),
    ("wales", "Welsh"),
];

/// What stands for a nation before its troops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// `Royalist`, `French`.
    Adjective(String),
    /// `New Model`, `Flanders`. It will do before troops or a wing, but not before a plan or an army.
    Tag(String),
    /// `Potomac`, for the Army of the Potomac. It will do only before a type of troops.
    Seat(String),
    /// `the King's`, for the King's Men.
    Owner(String),
}

fn is_joint(word: &str) -> bool {
    is_among(word, JOINTS) || word.starts_with("d'") || word.starts_with("d’")
}

/// `Army` and `the North`, from `Army of the North`.
pub fn split_at_joint(name: &str) -> Option<(&str, &str)> {
    for (space, _) in name.match_indices(' ') {
        let rest = &name[space + 1..];
        if let Some(tail) = rest.strip_prefix("d'").or(rest.strip_prefix("d’")) {
            return Some((&name[..space], tail));
        }
        if let Some((word, tail)) = rest.split_once(' ')
            && (is_joint(word) || word == "Of")
        {
            return Some((&name[..space], tail));
        }
    }
    None
}

pub fn first_word(name: &str) -> &str {
    name.split(' ').next().unwrap_or_default()
}

pub fn last_word(name: &str) -> &str {
    name.rsplit(' ').next().unwrap_or_default()
}

/// The word that decides its grammar: "army" in "Army of the North (1745)".
pub fn head(name: &str) -> String {
    let name = name.split(" (").next().unwrap_or(name);
    fold(last_word(split_at_joint(name).map_or(name, |(head, _)| head)))
}

pub fn is_plural(word: &str) -> bool {
    let singular = "wales flanders athens naples orleans thebes rhodes mars brussels charles james corps algiers \
                    nantes rheims amiens lyons marseilles leeds mons worms yemen bremen";
    let has_plural_ending = has_ending(word, "s men") && !has_ending(word, "ss us is as os");
    (has_plural_ending && !is_among(word, singular)) || is_among(word, "zulus incas gurkhas marathas commandos")
}

/// "French", "British": a people, and their adjective too.
pub fn is_people(word: &str) -> bool {
    has_ending(word, "ish ese") || is_among(word, "french dutch swiss welsh norse sioux iroquois undead")
}

pub fn is_army(name: &str) -> bool {
    is_among(&head(name), ARMIES) || name.ends_with(['军', '軍'])
}

pub fn is_possessive(word: &str) -> bool {
    has_ending(word, "'s ’s s' s’")
}

/// `Earl of Mar's`, from `Earl of Mar's Regiment`.
fn owner_in(name: &str) -> Option<&str> {
    let word = name.split(' ').find(|word| is_possessive(word))?;
    Some(&name[..name.find(word)? + word.len()])
}

/// `1st`, `42nd`, `1/95th`, `2e`, `1.`, but not the `3` of `3 Para`.
pub fn is_ordinal(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.chars().all(|c| c.is_ascii_digit())
}

/// The `A` of `Battery A`, the `II` of `II Corps`.
fn is_label(word: &str) -> bool {
    word.chars().count() == 1 || word.chars().all(|c| c.is_ascii_digit() || "IVX".contains(c))
}

/// The name as it stands within a sentence. `is_wanted` is whether its kind of name has "the". It has none if it has an
/// article, a label or a person's name before it already, or is not in the Latin alphabet.
pub fn with_the(name: &str, is_wanted: bool) -> String {
    let first = first_word(name);
    if first.eq_ignore_ascii_case("the") && first != name {
        return format!("the{}", &name[first.len()..]);
    }
    let is_latin = fold(first).starts_with(|c: char| c.is_ascii_alphanumeric());
    let has_article = is_among(&fold(first), "a an la le les el los las il der die das de het his her no st saint")
        || has_ending(&first.chars().take(2).collect::<String>(), "L' L’ l' l’");
    let takes_the = match owner_in(name) {
        _ if is_ordinal(first) => true,
        _ if !is_latin || has_article || is_label(first) => false,
        Some("States'" | "States’") => true,
        Some(owner) => is_titled(owner.trim_end_matches('s').trim_end_matches(['\'', '’'])),
        None => is_wanted,
    };
    if takes_the { format!("the {name}") } else { name.to_owned() }
}

/// `the Royalists`, `the French`, `the Armée du Nord`, `Bluderia`.
pub fn nation(name: &str) -> String {
    let head = head(name);
    let is_body = is_among(&head, ARMIES) || is_among(&head, STATES) || name.contains(" of ");
    with_the(name, is_plural(&head) || is_people(&head) || is_body)
}

/// `None` if it has nothing but its possessive.
pub fn attribute(name: &str) -> Option<Attribute> {
    let with_article = nation(name);
    let bare = with_article.strip_prefix("the ").unwrap_or(&with_article);
    if let Some(owner) = owner_in(&with_article) {
        return (!is_ordinal(first_word(bare))).then(|| Attribute::Owner(owner.to_owned()));
    }
    if let Some((_, tail)) = split_at_joint(bare) {
        return attribute_from_tail(tail);
    }
    if let Some(adjective) = adjective(bare, bare != with_article) {
        return Some(Attribute::Adjective(adjective));
    }
    // Chinese, and other scripts that have no capitals.
    if bare.chars().all(|c| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()) {
        return Some(Attribute::Tag(bare.to_owned()));
    }
    // "The New Model foot", "the United Provinces foot", "the Flanders foot".
    let tag = match bare.strip_suffix(" Army") {
        Some(rest) => rest,
        None if bare.ends_with('s') => bare,
        None => return None,
    };
    let is_numbered = |word| is_ordinal(word) || is_label(word) || super::ORDINALS.contains(&fold(word).as_str());
    (is_short(tag) && !tag.split(' ').any(is_numbered)).then(|| Attribute::Tag(tag.to_owned()))
}

/// One or two words, each with a capital.
fn is_short(name: &str) -> bool {
    name.split(' ').count() <= 2 && name.split(' ').all(|word| word.starts_with(char::is_uppercase))
}

/// From what follows "of".
fn attribute_from_tail(tail: &str) -> Option<Attribute> {
    let articles = ["the ", "The ", "la ", "los ", "las ", "l'", "l’"];
    let tail = articles.iter().find_map(|article| tail.strip_prefix(article)).unwrap_or(tail);
    // "Corps of Observation", "Forces of Darkness".
    let is_abstract = !tail.contains(' ') && has_ending(tail, "tion ness ance ence dom ty");
    if !is_short(tail) || (is_abstract && tail != "France") {
        None
    } else if is_titled(tail) {
        Some(Attribute::Owner(format!("the {tail}'s")))
    } else if is_among(tail, "North South East West") {
        Some(Attribute::Seat(format!("{tail}ern")))
    } else {
        Some(Attribute::Seat(tail.to_owned()))
    }
}

fn adjective(name: &str, has_article: bool) -> Option<String> {
    let word = fold(name);
    if let Some((_, adjective)) = ADJECTIVES.iter().find(|(names, _)| is_among(&word, names)) {
        return Some((*adjective).to_owned());
    }
    if !has_article {
        let ends_like_bluderia = !name.contains(' ') && word.is_ascii() && word.len() > 4 && name.ends_with("ia");
        return ends_like_bluderia.then(|| format!("{name}n"));
    }
    let head = head(name);
    if !is_short(name) {
        return None;
    }
    if is_people(&head) {
        return Some(name.to_owned());
    }
    // These are lands, or have a singular that cannot be guessed.
    let keeps_its_plural = has_ending(&head, "lands ches shes ies ves oes ses xes states provinces isles forces");
    if is_plural(&head) && !keeps_its_plural { name.strip_suffix('s').map(str::to_owned) } else { None }
}

/// `the Royal Guard`, `the 1st Foot`, `the Earl of Mar's Regiment`, `Rupert's Horse`, `Battery A`.
pub fn regiment(name: &str) -> String {
    let word = fold(name);
    let is_common = name.contains(' ')
        || is_plural(&word)
        || has_ending(&word, "guard garde")
        || is_among(&word, "militia garrison convoy baggage yeomanry landwehr");
    // "IR 3 Knödel".
    let has_label = is_label(last_word(name)) || name.split(' ').nth(1).is_some_and(|it| it.parse::<u16>().is_ok());
    // "Long Meg", "Old Granite".
    let is_pet_name = is_among(first_word(name), "Old Long Big Little Mad Fat")
        && !is_plural(&head(name))
        && !is_among(&head(name), "guard foot horse regiment battalion brigade company battery legion band");
    with_the(name, is_common && !has_label && !is_pet_name)
}

/// `Blackwood Forest` and `Little Snoring`, but `the River Tweed`, `the Old Mill` and `the Heights of Abraham`.
pub fn place(name: &str) -> String {
    let adjectives = "old great little high long upper lower north south east west stone sunken twin toll";
    let things = "crossroads windmill mill church chapel farm heights crest ridge knoll barrow sheepfold quarry manor \
                  tower bridge ford road lane wood woods forest hill hills field fields meadow marsh moor orchard \
                  redoubt fort gate wall pass abbey inn barn house garden bank common green";
    let first = fold(first_word(name));
    let is_thing = is_among(&head(name), things);
    if !is_thing && owner_in(name).is_some() && !name.starts_with("The ") {
        return name.to_owned();
    }
    let is_described = !name.contains(' ') || is_among(&first, adjectives) || name.contains(" of ");
    with_the(name, (is_thing && is_described) || (first == "river" && name.contains(' ')))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of the names, given without its "the", must come out as it is written here.
    fn check(grammar: fn(&str) -> String, names: &str) {
        for said in names.split(", ") {
            assert_eq!(grammar(said.strip_prefix("the ").unwrap_or(said)), said);
        }
    }

    #[test]
    fn a_nation_takes_the_article_that_english_gives_it() {
        check(nation, "Bluderia, the Royalists, the French, Wales, the Army of the North, the Orcs, Русские, 蜀汉");
        check(nation, "the King's Men, Rupert's Army, the Armée du Nord, the Grande Armée, La Grande Armée, II Corps");
        check(nation, "the House of York, the 2nd Army, the Northmen, the Zulus, L'Armée d'Italie, Côte d'Or");
        check(nation, "the States' Army, the Maison du Margrave, the Corps of Observation");
        assert_eq!(nation("The Blues"), "the Blues");
    }

    #[test]
    fn a_regiment_takes_the_article_unless_it_has_a_colonel_or_a_label() {
        check(regiment, "the Royal Guard, the 1st Foot, the 1st/2nd Foot, the 42nd, the Bluecoats, the 1st King's Own");
        check(regiment, "Rupert's Horse, Prince Rupert's Horse, the Earl of Mar's Regiment, the Queen's Horse");
        check(regiment, "Battery A, B Troop, No. 2 Battery, Legio X, 3 Para, Bertha, La Marine, 虎豹骑");
        check(regiment, "the Régiment de Picardie, the Prince of Wales's Own, St John's Company");
        check(regiment, "IR 3 Knödel, the Regiment von Sauerteig, the Duchess's Dragoons, the Leibgarde");
        check(regiment, "Long Meg, Old Granite, the Old Guard, the Old Buffs");
        assert_eq!(regiment("The Buffs"), "the Buffs");
    }

    #[test]
    fn a_place_takes_the_article_if_it_is_called_for_what_it_is() {
        check(place, "Blackwood Forest, the River Tweed, the Old Mill, the Windmill, the Heights of Abraham");
        check(
            place,
            "Little Snoring, North Berwick, Miller's Ford, La Haye Sainte, the King's Wood, King's Lynn, 赤壁",
        );
    }
}
