//! Reading what the player types. Each error is a sentence that says what would do.

use crate::engine::battle::{Posture, Square};
use crate::engine::rules::{Choice, Decision, Question};
use crate::words::{counted, fold, listed};

/// The choice with this number, text form or square, or the only one that begins so.
pub fn choice(line: &str, decision: Decision) -> Result<Choice, String> {
    let choices = decision.choices;
    let how = format!("Type a number from 1 to {}, or a choice's words, or help.", choices.len());
    if let Ok(number) = line.trim_end_matches(['.', ')']).parse::<usize>() {
        let numbered = number.checked_sub(1).and_then(|index| choices.get(index));
        return numbered.copied().ok_or_else(|| format!("There is no choice {number}. {how}"));
    }
    let (verb, square) = verb_and_square(line);
    if verb.is_empty() && square.is_none() {
        return Err(how);
    }
    let fitting = |fits: &dyn Fn(&str) -> bool| -> Vec<Choice> {
        let is_there = |choice: &Choice| square.is_none() || place(*choice, decision.question) == square;
        let is_named = |choice: &Choice| fits(&fold(choice.verb()));
        choices.iter().copied().filter(is_there).filter(is_named).collect()
    };
    let by_other_word = || -> Vec<Choice> {
        let is_called = |choice: &Choice| other_words(*choice, decision.question).contains(&verb.as_str());
        fitting(&|_| true).into_iter().filter(is_called).collect()
    };
    let readings = [fitting(&|word| word == verb), by_other_word(), fitting(&|word| word.starts_with(&verb))];
    match readings.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some([only]) => Ok(*only),
        Some(several) => Err(format!("That could be {}. Which?", listed(several.iter().map(Choice::to_string), "or"))),
        None => Err(format!("\"{}\" is not one of the choices. {how}", line.chars().take(40).collect::<String>())),
    }
}

/// Several activations to give out at once, as `a7 b7 c7`. `None` if the line is not of that form.
pub fn assignments(line: &str, decision: Decision) -> Option<Result<Vec<Choice>, String>> {
    let Question::Assign { left } = decision.question else { return None };
    let squares = line.split([' ', ',']).filter(|word| !word.is_empty()).map(Square::parse);
    let squares: Vec<Square> = squares.collect::<Option<_>>().filter(|squares: &Vec<_>| squares.len() > 1)?;
    if squares.len() > usize::from(left) {
        return Some(Err(format!("You have only {} to give out.", counted(left, "activation"))));
    }
    let assign = |(index, square): (usize, &Square)| match Choice::Activate(*square) {
        _ if squares[..index].contains(square) => Err(format!("{square} is named twice.")),
        choice if decision.choices.contains(&choice) => Ok(choice),
        _ => Err(format!("{square} is not one of the choices.")),
    };
    Some(squares.iter().enumerate().map(assign).collect())
}

/// `Move to B2` is `move` and b2.
fn verb_and_square(line: &str) -> (String, Option<Square>) {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    let square = words.last().and_then(|last| Square::parse(last));
    if square.is_some() {
        words.pop();
        words.retain(|word| !["to", "at", "on", "into"].contains(&fold(word).as_str()));
    }
    (fold(&words.concat()), square)
}

/// The square by which a choice may be picked: its own, or the one where it leaves the wing.
fn place(choice: Choice, question: Question) -> Option<Square> {
    match (choice, question) {
        (Choice::Advance, Question::Advance { to, .. }) => Some(to),
        (Choice::Stay, Question::Move { wing } | Question::Advance { wing, .. }) => Some(wing),
        (Choice::Stand, Question::GiveGround { wing, .. }) => Some(wing),
        _ => choice.square(),
    }
}

fn other_words(choice: Choice, question: Question) -> &'static [&'static str] {
    match choice {
        Choice::Attack | Choice::Advance | Choice::Reroll => &["yes", "y"],
        Choice::Stay if matches!(question, Question::Advance { .. }) => &["no", "n", "hold"],
        Choice::Pass | Choice::Keep => &["no", "n"],
        Choice::Stay | Choice::Stand => &["hold"],
        Choice::Done | Choice::NoAttack => &["no", "none", "pass"],
        Choice::Assault(_) => &["attack", "charge"],
        Choice::Fire(_) => &["shoot", "bombard"],
        Choice::FallBack(_) => &["retreat"],
        Choice::FromLeft => &["left", "l"],
        Choice::FromRight => &["right", "r"],
        Choice::Form(Posture::Line) => &["line"],
        Choice::Form(Posture::Ring) => &["ring"],
        _ => &[],
    }
}

/// Up to so many faces, as `4 2 6`, `4,2,6` or `426`.
pub fn dice(line: &str, most: u16) -> Result<Vec<u8>, String> {
    let marks = line.chars().filter(|mark| !mark.is_whitespace() && !matches!(mark, ',' | ';'));
    let faces: Option<Vec<u8>> = marks.map(|mark| matches!(mark, '1'..='6').then(|| mark as u8 - b'0')).collect();
    match faces.filter(|faces| !faces.is_empty()) {
        Some(faces) if faces.len() <= usize::from(most) => Ok(faces),
        Some(faces) => Err(format!("That is {} dice, and this throw needs {}.", faces.len(), counted(most, "die"))),
        None => Err("Type each die as a number from 1 to 6, or press Enter to have them rolled.".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::battle::SideId;

    fn read(line: &str, question: Question, offered: &[&str]) -> Result<String, String> {
        let choices: Vec<Choice> = offered.iter().map(|text| Choice::parse(text).unwrap()).collect();
        choice(line, Decision { side: SideId::First, question, choices: &choices }).map(|it| it.to_string())
    }

    #[test]
    fn a_choice_is_known_by_number_words_square_or_prefix() {
        let question = Question::Move { wing: Square::new(1, 2) };
        let read = |line| read(line, question, &["stay", "move b2", "move a3", "form ring", "search c3"]);
        for line in ["2", "2.", "move b2", "MOVE  B2", "Move to b2", "b2", "m b2"] {
            assert_eq!(read(line).unwrap(), "move b2", "{line}");
        }
        for (line, meant) in [("st", "stay"), ("b3", "stay"), ("ring", "form ring"), ("se", "search c3")] {
            assert_eq!(read(line).unwrap(), meant);
        }
        for line in ["", "0", "6", "-1", "move c3", "e5", "fire", "!", "99999999999999999999999"] {
            assert!(read(line).is_err(), "{line}");
        }
        assert_eq!(read("s").unwrap_err(), "That could be stay or search c3. Which?");
    }

    #[test]
    fn a_square_that_may_be_assaulted_or_fired_on_is_not_guessed() {
        let read =
            |line| read(line, Question::Engage { wing: Square::new(1, 1) }, &["assault b1", "fire b1", "no attack"]);
        assert_eq!(read("b1").unwrap_err(), "That could be assault b1 or fire b1. Which?");
        assert_eq!([read("attack b1").unwrap(), read("n").unwrap()], ["assault b1", "no attack"]);
    }

    #[test]
    fn several_activations_are_given_out_only_if_all_can_be() {
        let choices = ["activate a1", "activate b1", "activate c1", "done"].map(|text| Choice::parse(text).unwrap());
        let decision = Decision { side: SideId::First, question: Question::Assign { left: 2 }, choices: &choices };
        assert_eq!(assignments("C1, a1", decision), Some(Ok(vec![choices[2], choices[0]])));
        for line in ["a1 b1 c1", "a1 a1", "a1 d1"] {
            assert!(assignments(line, decision).unwrap().is_err(), "{line}");
        }
        assert_eq!(assignments("activate a1", decision), None);
    }

    #[test]
    fn dice_are_parted_by_spaces_commas_or_nothing() {
        for line in ["4 2 6", "4,2,6", "426", "4, 2;6"] {
            assert_eq!(dice(line, 3).unwrap(), [4, 2, 6]);
        }
        for line in ["4 2 7", "40", "4 2 6 1", "four", ","] {
            assert!(dice(line, 3).is_err(), "{line}");
        }
    }
}
