//! What a general is called when the reader first meets the name, and afterwards.

use super::is_among;
use super::names::{first_word, is_army, is_ordinal, last_word, nation, split_at_joint, with_the};
use crate::words::fold;

const RANKS: &str = "general gen generale lieutenant lt major maj brigadier brig colonel col captain capt marshal \
                     marechal field feldmarschall admiral commodore commandant sergeant";
/// Those who go by the name of their seat, as the Earl of Mar is Mar.
const PEERS: &str = "duke duchess duc duque herzog marquis marquess marques earl count countess comte conde graf \
                     viscount vicomte baron chevalier marquise marchioness comtesse duchesse baroness";
/// Titles that are also surnames.
const STYLES: &str = "king queen prince princess lord lady bishop abbot khan master chief knight pope";
const OFFICES: &str = "emperor empress tsar czar kaiser sultan shah pharaoh shogun caliph emir rajah nawab vizier \
                       archduke margravine prinz furst principe elector margrave landgrave dauphin regent viceroy governor protector pretender \
                       president commander constable warden sheriff archbishop cardinal consul warlord people";
const EPITHETS: &str = "grand high great crown old young black red white iron dark in";

fn is_title(word: &str) -> bool {
    [RANKS, PEERS, STYLES, OFFICES].iter().any(|titles| is_among(&fold(word), titles))
}

/// Whether it is a title with no name of a person in it: `King`, `Lord Protector`, `2nd Earl of Mar`.
pub fn is_titled(name: &str) -> bool {
    let (title, seat) = split_at_joint(name).unwrap_or((name, ""));
    let last = title.rsplit([' ', '-']).next().unwrap_or_default();
    // "General de Gaulle" is a person, and "General of the Horse" an office.
    if !seat.is_empty() && !name.contains(" of ") && is_among(&fold(last), RANKS) {
        return false;
    }
    let is_part_of_title = |word: &str| is_title(word) || is_ordinal(word) || is_among(&fold(word), EPITHETS);
    let is_only_title = is_title(last) && title.split([' ', '-']).all(is_part_of_title);
    // "Hammer of the Scots".
    is_only_title || (seat.starts_with("the ") && !title.contains(' '))
}

/// A board's `General of the Horse` is read as a general called `of the Horse`. This puts the rank back.
pub fn with_rank(name: &str) -> String {
    let is_rest_of_office = name.contains(' ') && is_among(&fold(first_word(name)), "of in");
    if is_rest_of_office { format!("General {name}") } else { name.to_owned() }
}

/// `Skippon`, from `Major-General Skippon`. An office keeps its rank.
fn without_rank(name: &str) -> &str {
    let mut rest = name;
    while let Some((word, after)) = rest.split_once(' ') {
        if !word.split('-').all(|part| is_among(&fold(part), RANKS)) {
            break;
        }
        rest = after;
    }
    let is_office = with_rank(rest) != rest || is_among(&fold(rest), "general marshal");
    if is_office { name } else { rest }
}

/// `General Hatch`, `Prince Rupert`, `the Earl of Mar`, `the General of the Horse`.
pub fn general(name: &str) -> String {
    let name = with_rank(name);
    let rest = without_rank(&name);
    let may_be_surname = [STYLES, PEERS, "major marshal"].iter().any(|titles| is_among(&fold(rest), titles));
    if is_titled(rest) && !may_be_surname {
        return match rest.split_once(" of ") {
            Some((office, army)) if is_army(army) || split_at_joint(army).is_some() => {
                with_the(&format!("{office} of {}", nation(army)), true)
            }
            _ => with_the(rest, true),
        };
    }
    let has_particle = is_among(&fold(first_word(&name)), "de du von van");
    let is_bare_surname = !name.contains(' ') || has_particle;
    let has_rank = fold(&name).starts_with("general") || name.contains("将军") || name.contains("將軍");
    if is_bare_surname && !has_rank { format!("General {name}") } else { with_the(&name, false) }
}

/// `Hatch`, `Rupert`, `Fairfax`, `Mar`, once the reader has met the name. An office stays whole, and so does a name
/// of which the surname cannot be told, such as `Zhuge Liang`.
pub fn surname(name: &str) -> String {
    let in_full = general(name);
    let name = without_rank(in_full.strip_prefix("the ").unwrap_or(&in_full));
    if in_full.starts_with("the ") {
        return match split_at_joint(name) {
            Some((title, seat)) if is_among(&fold(last_word(title)), PEERS) && !seat.contains(' ') => seat.to_owned(),
            _ => in_full.clone(),
        };
    }
    let words: Vec<&str> = name.split(' ').collect();
    match words[..] {
        ["Sir", _, last] | ["Lord" | "Prince" | "Count" | "Baron", last] => last.to_owned(),
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_general_is_met_in_full_and_known_afterwards_for_short() {
        for [typed, first, afterwards] in [
            ["Hatch", "General Hatch", "Hatch"],
            ["Gen. Hatch", "Gen. Hatch", "Hatch"],
            ["Major-General Skippon", "Major-General Skippon", "Skippon"],
            ["Field Marshal von Daun", "Field Marshal von Daun", "von Daun"],
            ["de Gaulle", "General de Gaulle", "de Gaulle"],
            ["King", "General King", "King"],
            ["General King", "General King", "King"],
            ["The King", "the King", "the King"],
            ["King Charles", "King Charles", "King Charles"],
            ["Prince Rupert", "Prince Rupert", "Rupert"],
            ["Sir Thomas Fairfax", "Sir Thomas Fairfax", "Fairfax"],
            ["Earl of Mar", "the Earl of Mar", "Mar"],
            ["The Duke of York", "the Duke of York", "York"],
            ["General Earl of Mar", "the Earl of Mar", "Mar"],
            ["Comte d'Artois", "the Comte d'Artois", "Artois"],
            ["Marquise de Brie", "the Marquise de Brie", "Brie"],
            ["Prince of Orange", "the Prince of Orange", "the Prince of Orange"],
            ["William of Orange", "William of Orange", "William of Orange"],
            ["General of the Horse", "the General of the Horse", "the General of the Horse"],
            ["of the Horse", "the General of the Horse", "the General of the Horse"],
            ["Lieutenant-General of Foot", "the Lieutenant-General of Foot", "the Lieutenant-General of Foot"],
            ["2nd General of the 3rd Army", "the 2nd General of the 3rd Army", "the 2nd General of the 3rd Army"],
            ["General of Armée du Nord", "the General of the Armée du Nord", "the General of the Armée du Nord"],
            ["Commander-in-Chief", "the Commander-in-Chief", "the Commander-in-Chief"],
            ["Black Prince", "the Black Prince", "the Black Prince"],
            ["Emperor", "the Emperor", "the Emperor"],
            ["Zhuge Liang", "Zhuge Liang", "Zhuge Liang"],
            ["曹操", "General 曹操", "曹操"],
        ] {
            assert_eq!([general(typed), surname(typed)], [first, afterwards]);
        }
    }
}
