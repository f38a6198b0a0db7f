//! The two guards on a step that would lose work: it is asked about first, or it can be taken back.

use crate::app::Error;

view! {
    /// A question that must be answered before a request is carried out. The player may also decline.
    pub struct Confirmation {
        pub question: String,
        pub choices: Vec<String>,
    }

    /// What a step means for taking back. The page keeps the files and the bookmark from before each step that may be.
    #[serde(tag = "undoing", rename_all = "snake_case")]
    pub enum Undoing {
        Unchanged,
        /// Dice have been rolled, or the battle has been left, so its choices and changes stand.
        Barred,
        Offered { kind: UndoKind, label: String, confirmation: Option<Confirmation> },
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum UndoKind {
        /// An answer at the prompt.
        Choice,
        Change,
        Campaign,
    }
}

/// The place of the player's answer among the choices of a [`Confirmation`]. `None` until it has been put.
pub type Consent = Option<usize>;

/// Why a request was not carried out. Either way nothing has changed.
pub enum Interruption {
    Refused(Error),
    Unconfirmed(Confirmation),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// Lets the step go on only if the player has said yes to the question.
pub fn ask_first(consent: Consent, question: String, yes: &str) -> Result<(), Interruption> {
    match consent {
        Some(_) => Ok(()),
        None => Err(Interruption::Unconfirmed(Confirmation { question, choices: vec![yes.to_owned()] })),
    }
}

impl Undoing {
    pub fn of_choice() -> Self {
        Self::Offered { kind: UndoKind::Choice, label: "Undo".to_owned(), confirmation: None }
    }

    pub fn of_change() -> Self {
        Self::Offered { kind: UndoKind::Change, label: "Undo the last change".to_owned(), confirmation: None }
    }

    /// `what` is such as the name of a battle.
    pub fn of_campaign(what: &str) -> Self {
        let question = format!("Take back {what}? The campaign goes back to just before, and all since then is lost.");
        let confirmation = Some(Confirmation { question, choices: vec!["Take it back".to_owned()] });
        Self::Offered { kind: UndoKind::Campaign, label: format!("Take back {what}"), confirmation }
    }
}
