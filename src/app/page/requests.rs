//! What the page may ask, and what comes back. `web/src/views.ts` is made from these types.

use serde::Serialize;

use super::batch::BatchScreenView;
use super::battle_session::BattleView;
use super::campaign_view::CampaignScreenView;
use super::course::{MapView, MomentView};
use super::editing::{EditorView, ShownUnit};
use super::forms::FormsView;
use super::mail::{BriefView, UmpireView};
use super::odds::OddsView;
use super::reading::{Diagnostic, Refusal};
use super::sentences::{SentenceForm, SentenceRequest};
use super::sheet::SheetView;
use super::start::SampleView;
use super::steps::{Confirmation, Undoing};
use super::tables::{TableEdit, TableView};
use super::war_editor::WarDraftView;
use super::writing::{OutletView, PostRequest, PostView};
use crate::app::{NewBattle, NewBattleChoices};
use crate::campaign::{ArmyEdit, MapEdit};
use crate::workbook::BattleEdit;

asked! {
    #[serde(tag = "ask", rename_all = "snake_case")]
    pub enum Request {
        /// Opens whatever files have been put in the session. `seed` is a fresh one.
        Take { seed: u32 },
        New { sample: SampleKind, seed: u32 },
        Resume { bookmark: Bookmark },
        /// A request again, with the place of the player's answer among the choices that it was met with.
        Confirmed { request: Box<Request>, choice: usize },
        /// Gives the campaign the files that have been brought.
        AddFiles,
        /// Opens one of the battles of a campaign or a batch.
        Visit { file: String },
        Leave,
        Battle { step: BattleStep },
        Campaign { step: CampaignStep },
        /// `seeds` are fresh ones, for a game that has none yet.
        Mail { step: MailStep, seeds: [u32; 2] },
        /// Makes these the orders of the open brief.
        Orders { rows: Vec<Vec<String>> },
        Umpire,
        /// A zip of the players' briefs.
        Briefs,
        /// Whether the files that have been brought are for the game that is open.
        AreReplies,
        Samples,
        /// What a new battle would begin with.
        Preview { battle: NewBattle },
        /// The board's sheet, or the one of this name.
        Sheet { name: Option<String> },
        Turn { turn: u16 },
        /// The moves of one of a war's seasons.
        Season { number: usize },
        Forms,
        /// One of the open battle's tables, or else of the campaign's. With no name, it is the first.
        Table { name: Option<String> },
        Editor,
        Sentence { sentence: SentenceRequest },
        WarDraft,
        Hint,
        Verify,
        Odds { question: OddsRequest },
        MoreOdds { runs: u32 },
        /// `instalment` is a place among a campaign's posts. Without one, it is the whole battle or campaign.
        WriteUp { style: WriteUpStyle, instalment: Option<usize> },
        /// The last write-up, for where it is going.
        Post { post: PostRequest },
        PostZip { post: PostRequest },
        /// The whole of the work, as one file.
        Download { semicolons: bool },
        /// The open battle alone.
        Workbook,
        Zip { folder: String },
    }

    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum BattleStep {
        /// The commanders fight so many turns, or to the end.
        Fight { turns: Option<u16> },
        /// Takes these seats, and asks for the dice of those sides. The `opponent` commands a side that has no seat.
        Command { seats: [bool; 2], own_dice: [bool; 2], opponent: Option<String> },
        /// Choices or dice as they are typed, for this question and any that follow before a die is rolled.
        Answer { lines: Vec<String> },
        Amend { amendment: Amendment },
    }

    #[serde(tag = "amend", rename_all = "snake_case")]
    pub enum Amendment {
        /// What each look of shape stands for.
        Meanings { meanings: Vec<([String; 3], String)> },
        Field { sheet: String, range: String, columns: u32, rows: u32 },
        Sheet { name: String },
        Adopt,
        Restart,
        Setting { name: String, value: String },
        /// A cell of a side's or an ally's row, by its heading.
        Side { nation: String, column: String, value: String },
        Table { edit: TableEdit },
        /// `shown` has the units that it is about.
        Edit { edit: BattleEdit, shown: Vec<ShownUnit> },
        Sentence { sentence: SentenceRequest },
        Note { index: Option<usize>, turn: Option<u16>, text: String },
    }

    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum CampaignStep {
        /// So many battles, or all.
        Fight { battles: Option<usize> },
        /// Sets the next battle up, unless one waits, and opens it.
        Command,
        /// Sets it up, for a game on the table.
        SetUp,
        /// The winner is 0 for the attacker and 1 for the defender. The lost are by their places in the position.
        /// A side that has a number of losses has the dice pick any that are not among those.
        TableResult { winner: Option<usize>, lost: Vec<usize>, losses: [Option<u16>; 2] },
        /// The winner's action in a war of politics. Whatever is not given is left to the program.
        Act { action: Option<String>, roll: Option<u8> },
        /// Says who gives a realm's orders.
        Appoint { realm: String, commander: String },
        /// For the next season.
        Order { army: String, order: String, to: String },
        /// Begins the next season, and stops before its first battle.
        March,
        /// Fights a season's battles up to the next that the player's realms have a part in.
        FightOthers,
        FinishSeason,
        Seed { seed: String },
        Table { edit: TableEdit },
        Map { edit: MapEdit },
        Army { edit: ArmyEdit },
    }

    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum MailStep {
        /// Takes in the files that have been brought.
        TakeReplies,
        GoOn,
        /// Goes on without the players who have not answered.
        GoOnWithout,
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum SampleKind {
        Battle { name: String },
        New { battle: NewBattle },
        Campaign { preset: String, war: String },
        /// A war on a map, with nothing on it yet.
        EmptyWar { preset: String },
    }

    /// Empty strings ask for nothing.
    pub struct OddsRequest {
        /// Two squares of the battle, or else two lists of troops and the defender's ground.
        pub attack: Option<[String; 2]>,
        pub wings: Option<[String; 3]>,
        pub rounds: String,
        pub fire_only: bool,
        /// Such as `break_at=50,66,75`.
        pub vary: String,
    }

    pub struct WriteUpStyle {
        pub voice: String,
        pub every_turn: bool,
        pub dice_notes: bool,
        pub semicolons: bool,
    }

    /// Where the player is among the session's files. Browsers keep its JSON, so no name in it may change.
    #[derive(Default)]
    pub struct Bookmark {
        pub fresh_seed: u32,
        pub home: Option<BattleHome>,
        pub battle: Option<BattleBookmark>,
        /// The file of a player's brief, if that is what is open.
        #[serde(default)]
        pub brief: Option<String>,
    }

    /// What a battle belongs to.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum BattleHome {
        Campaign { file: String, seed: Option<String> },
        Many { folder: String },
    }

    /// A battle, and all that was said of it that its workbook does not have yet.
    #[derive(Default)]
    pub struct BattleBookmark {
        pub file: String,
        pub seed: Option<String>,
        pub sheet: Option<String>,
        pub restart: bool,
        /// Settings that an earlier run overruled, and that the sheet has back.
        pub released: Vec<String>,
        /// Sides, each with the word for the commander that it is to have.
        pub appointed: Vec<(String, String)>,
        /// The sides that the player commands at the prompt.
        pub seats: [bool; 2],
        /// The sides whose dice the player rolls.
        pub own_dice: [bool; 2],
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum Reply {
    Refused {
        why: Refusal,
    },
    Unconfirmed {
        confirmation: Confirmation,
    },
    View {
        view: Box<SessionView>,
    },
    Samples {
        samples: Vec<SampleView>,
        choices: NewBattleChoices,
    },
    /// Without a map, `about` says why there can be no such battle.
    Preview {
        map: Option<MapView>,
        about: String,
    },
    Editor {
        editor: Option<Box<EditorView>>,
    },
    Sentence {
        form: SentenceForm,
    },
    Sheet {
        sheet: SheetView,
    },
    Turn {
        moment: MomentView,
    },
    /// An SVG picture.
    Season {
        svg: String,
    },
    Forms {
        forms: FormsView,
    },
    Table {
        table: TableView,
    },
    WarDraft {
        war: Box<WarDraftView>,
    },
    /// The text of the choice that the expert would make.
    Hint {
        choice: Option<String>,
    },
    Verified {
        verified: bool,
        account: Vec<String>,
    },
    /// Once they are final, their CSV file is handed over with commas, and again with semicolons.
    Odds {
        odds: OddsView,
    },
    /// Its pictures are handed over with it, in order and under the names that a post gives them.
    WriteUp {
        text: String,
        folder: String,
        warnings: Vec<Diagnostic>,
        /// Each voice that may be asked for, with its description.
        voices: Vec<(String, String)>,
        outlets: Vec<OutletView>,
    },
    Post {
        post: PostView,
    },
    Umpire {
        umpire: UmpireView,
    },
    AreReplies {
        are: bool,
    },
    Handed,
}

view! {
    pub struct SessionView {
        pub bookmark: Bookmark,
        /// For the list of unfinished work.
        pub title: String,
        pub standing: String,
        /// The words on the button that downloads all of it.
        pub download: &'static str,
        /// Of the step that led here.
        pub undoing: Undoing,
        pub battle: Option<BattleView>,
        pub campaign: Option<CampaignScreenView>,
        pub many: Option<BatchScreenView>,
        pub brief: Option<BriefView>,
    }
}
