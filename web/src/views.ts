// Made from src/app. To refresh: BOARDLESS_REBUILD=1 cargo test --lib up_to_date

export const MOST_BYTES = 104857600;

export type ActionView = { question: string,
/**
 * Each action, and what it would bring.
 */
choices: Array<[string, string]>, };

export type Amendment = { "amend": "meanings", meanings: Array<[[string, string, string], string]>, } | { "amend": "field", sheet: string, range: string, columns: number, rows: number, } | { "amend": "sheet", name: string, } | { "amend": "adopt" } | { "amend": "restart" } | { "amend": "setting", name: string, value: string, } | { "amend": "side", nation: string, column: string, value: string, } | { "amend": "table", edit: TableEdit, } | { "amend": "edit", edit: BattleEdit, shown: Array<ShownUnit>, } | { "amend": "sentence", sentence: SentenceRequest, } | { "amend": "note", index: number | null, turn: number | null, text: string, };

export type ArmyChoices = { army: string, province: string, units: number,
/**
 * The provinces that it may move to, and the armies that it may support.
 */
moves: Array<string>, supports: Array<string>, };

export type ArmyDraftView = {
/**
 * One of its rows.
 */
row: number, name: string, realm: string,
/**
 * The row of its province, if it is on the map.
 */
province: number | null, troops: string, };

export type ArmyEdit = { "edit": "raise", province: number, } | { "edit": "name", army: number, name: string, } | { "edit": "post", army: number, province: number, } | { "edit": "give", army: number, realm: string, } | { "edit": "recruit", army: number, kind: string, } | { "edit": "disband", army: number, };

export type ArmyOrder = { choices: ArmyChoices, order: string, to: string, };

export type ArmyStanding = { army: string, won: number, drawn: number, lost: number, units_lost: number, units_ready: number,
/**
 * What its enemies lost, less what its own side did.
 */
difference: number, };

export type ArmyView = { name: string, colour: string, commander: string, start: number, lost: number, reserves: number, };

export type BackdropView = {
/**
 * Empty for a kind of image that browsers do not show.
 */
address: string,
/**
 * How much is cut from the left, top, right and bottom, in per cent.
 */
crop: [number, number, number, number],
/**
 * In the units of the provinces' places.
 */
size: [number, number], };

export type BatchScreenView = { heading: string, folder: string, battles: Array<EngagementView>, faults: Array<string>, };

export type BattleBookmark = { file: string, seed: string | null, sheet: string | null, restart: boolean,
/**
 * Settings that an earlier run overruled, and that the sheet has back.
 */
released: Array<string>,
/**
 * Sides, each with the word for the commander that it is to have.
 */
appointed: Array<[string, string]>,
/**
 * The sides that the player commands at the prompt.
 */
seats: [boolean, boolean],
/**
 * The sides whose dice the player rolls.
 */
own_dice: [boolean, boolean], };

export type BattleEdit = { "edit": "paint", terrain: string, squares: Array<string>, is_added: boolean, } | { "edit": "clear", terrain: string | null, squares: Array<string>, } | { "edit": "name_place", name: string, squares: Array<string>, } | { "edit": "put", nation: string, troops: string, square: string, } | { "edit": "move", units: Array<number>, to: string, } | { "edit": "remove", units: Array<number>, } | { "edit": "name_unit", unit: number, name: string, group: string, } | { "edit": "put_later", nation: string, troops: string, arrives: string, enters: string, } | { "edit": "hold_back", units: Array<number>, arrives: string, enters: string, };

export type BattleHome = { "kind": "campaign", file: string, seed: string | null, } | { "kind": "many", folder: string, };

export type BattleStart = { "start": "empty" } | { "start": "rolled", seed: number, } | { "start": "stock" } | { "start": "sample", name: string, };

export type BattleStep = { "step": "fight", turns: number | null, } | { "step": "command", seats: [boolean, boolean], own_dice: [boolean, boolean], opponent: string | null, } | { "step": "answer", lines: Array<string>, } | { "step": "amend", amendment: Amendment, };

export type BattleView = { file: string, title: string, standing: string, seed: string, reading: ReadingView,
/**
 * None until the workbook can be fought.
 */
course: CourseView | null, prompt: PromptView | null,
/**
 * Its campaign has counted it, so it can only be looked at.
 */
is_counted: boolean, is_on_table: boolean, };

export type Bookmark = { fresh_seed: number, home: BattleHome | null, battle: BattleBookmark | null,
/**
 * The file of a player's brief, if that is what is open.
 */
brief: string | null, };

export type BriefContents = { player: string, title: string,
/**
 * How things stand, in a line, and anything more that the answer turns on.
 */
heading: string, facts: Array<string>, sections: Array<BriefingSection>,
/**
 * Each is a sheet.
 */
tables: Array<BriefTable>, write_ups: Array<BriefingSection>,
/**
 * The map's width and height, in the units of its spots.
 */
size: [number, number], spots: Array<MapSpot>,
/**
 * None if no orders are wanted.
 */
takers: Array<OrderTaker>,
/**
 * In a war: the column that says whose an order is, since each army has just one.
 */
key_column: number | null, };

export type BriefTable = { name: string, headings: Array<string>, rows: Array<Array<string>>, };

export type BriefView = { file: string, contents: BriefContents,
/**
 * The map, as a `data:` address.
 */
picture: string,
/**
 * The orders that it has, as its sheet gives them.
 */
headings: Array<string>, rows: Array<Array<string>>, };

export type BriefingSection = { title: string, lines: Array<string>, };

export type BuiltTable = "Victory" | "Events" | "Units";

export type CampaignScreenView = { title: string, standing: string,
/**
 * Empty while it is one that was only drawn.
 */
seed: string,
/**
 * While there is an error, nothing below is known.
 */
diagnostics: Array<Diagnostic>, notices: Array<string>, standings: Array<ArmyStanding>, armies: Array<RosterView>, fought: Array<EngagementView>, waiting: NextBattleView | null,
/**
 * The next battle's name and who is to meet whom, and then the same for any rows below it.
 */
next: [string, string] | null, to_come: Array<[string, string]>, is_over: boolean,
/**
 * Nothing has happened yet, so the seed may be changed.
 */
is_fresh: boolean,
/**
 * It is a war on a map, even if that cannot be drawn yet.
 */
has_map: boolean,
/**
 * Sentences on what a half-made war has yet to be given.
 */
needs: Array<string>,
/**
 * A war's score, with its headings.
 */
score: Array<Array<string>>, politics: PoliticsView | null, land: LandView | null,
/**
 * One for each season or battle, and then the whole chronicle.
 */
posts: Array<InstalmentView>, };

export type CampaignStep = { "step": "fight", battles: number | null, } | { "step": "command" } | { "step": "set_up" } | { "step": "table_result", winner: number | null, lost: Array<number>, losses: [number | null, number | null], } | { "step": "act", action: string | null, roll: number | null, } | { "step": "appoint", realm: string, commander: string, } | { "step": "order", army: string, order: string, to: string, } | { "step": "march" } | { "step": "fight_others" } | { "step": "finish_season" } | { "step": "seed", seed: string, } | { "step": "table", edit: TableEdit, } | { "step": "map", edit: MapEdit, } | { "step": "army", edit: ArmyEdit, };

export type Chance = { label: string, chance: number, percent: string,
/**
 * The 95% interval, if it was sampled.
 */
interval: string | null, };

export type Confirmation = { question: string, choices: Array<string>, };

export type CounterView = {
/**
 * Its place in the position.
 */
index: number, side: SideId, square: string, label: string, };

export type CourseView = { rules: string, credit: string,
/**
 * Finished turns.
 */
turn: number, has_begun: boolean, is_in_mid_turn: boolean,
/**
 * Who won, and then why, once it is over.
 */
verdict: [string, string] | null, sides: [ArmyView, ArmyView], stakes: Stakes,
/**
 * A line for each finished turn.
 */
turns: Array<string>, now: MomentView,
/**
 * The word for each commander that may be played against, and what it is like.
 */
opponents: Array<[string, string]>, };

export type Diagnostic = { severity: Severity,
/**
 * It tells only of something that is not there yet.
 */
is_lack: boolean, place: string | null, spot: Highlight | null, message: string, actions: Array<DiagnosticAction>,
/**
 * The player should mark the field on the sheet.
 */
wants_field: boolean, };

export type DiagnosticAction = { label: string, amendment: Amendment, };

export type Doubt = { question: string, advice: string | null, standing: DoubtStanding, looks: Array<[string, string, string]>, spot: Highlight,
/**
 * The shape that shows its image, if it has one.
 */
picture: number | null,
/**
 * What it is taken for now.
 */
taken: MeaningChoice | null, answers: Array<MeaningChoice>,
/**
 * The same, a look at a time, where several looks seem to make one thing.
 */
parts: Array<Doubt>, };

export type DoubtStanding = "open" | "guessed" | "answered";

export type DraftUnitView = {
/**
 * What an edit knows it by.
 */
index: number, nation: string, kind: string, name: string, group: string, label: string,
/**
 * None if it is still to come.
 */
square: string | null, };

export type DraftView = {
/**
 * Those on the field, and those still to come.
 */
units: Array<DraftUnitView>, places: Array<NamedPlaceView>, };

export type EditorView = { map: MapView, draft: DraftView, brushes: Array<TerrainBrush>,
/**
 * The sides, and then their allies.
 */
nations: Array<string>, tray: Array<TrayType>, title: string, turn_limit: number,
/**
 * The Arrives of a unit that is held back.
 */
later_turn: string, to_come: SentenceList, victory: SentenceList, special_rules: SentenceList, };

export type EngagementView = { name: string, account: Array<string>,
/**
 * Its workbook, if that is among the files.
 */
file: string | null, };

export type FieldView = { columns: number, rows: number, sides: [string, string],
/**
 * Every square, in reading order.
 */
squares: Array<SquareView>, forces: Array<ForceView>, };

export type ForceView = { side: SideId, name: string,
/**
 * Its edge, command and reserves, or whose ally it is.
 */
about: string, troops: string, };

export type FormField = { name: string, value: string,
/**
 * None where anything may be typed.
 */
choices: Array<string>, };

export type FormsView = { nations: Array<NationForm>, notes: Array<[number | null, string]>,
/**
 * What the odds can be compared over: a label, the name to vary, and some values to try.
 */
what_ifs: Array<[string, string, string]>, };

export type Highlight = { sheet: string, shapes: Array<number>,
/**
 * Top row, left column, bottom row and right column, from 0.
 */
cells: Array<[number, number, number, number]>, };

export type ImageView = {
/**
 * Its place among the sheet's images.
 */
index: number,
/**
 * How much is cut from the left, top, right and bottom, in per cent.
 */
crop: [number, number, number, number], };

export type InstalmentView = { name: string,
/**
 * What a note on it has under Battle.
 */
note_on: string,
/**
 * Each with its row of Notes.
 */
notes: Array<[number, string]>, };

export type LandView = {
/**
 * An SVG picture, and its width and height.
 */
svg: string, size: [number, number], provinces: Array<ProvinceView>, realms: Array<RealmView>, commanders: Array<string>,
/**
 * The realms that have an army to command.
 */
playable: Array<string>,
/**
 * The dates of the seasons that are over, whose moves may be looked back on.
 */
seasons: Array<string>,
/**
 * The name of the season that is under way or next.
 */
season: string,
/**
 * The armies that the player commands. `None` unless orders are what comes next.
 */
orders: Array<ArmyOrder> | null,
/**
 * What is wrong with them.
 */
faults: Array<string>,
/**
 * The next battle is of realms that the player does not command, though he commands some.
 */
is_others_battle: boolean, };

export type LineView = { turn: number, side: SideId | null, text: string, dice: Array<number>, is_loss: boolean, };

export type MailStep = "take_replies" | "go_on" | "go_on_without";

export type MailView = {
/**
 * The turn or the season that their briefs are of.
 */
when: string, players: Array<MailedPlayer>,
/**
 * Why no orders are wanted, if none are.
 */
closed: string | null, is_over: boolean, };

export type MailedPlayer = { name: string, has_answered: boolean,
/**
 * The game cannot go on until he has given orders, or is done without.
 */
is_awaited: boolean, };

export type MapEdit = { "edit": "place", at: [number, number], } | { "edit": "move", province: number, at: [number, number], } | { "edit": "border", provinces: [number, number], is_open: boolean, } | { "edit": "picture", size: [number, number], } | { "edit": "no_picture" };

export type MapSpot = { name: string,
/**
 * An SVG path.
 */
outline: string, middle: [number, number],
/**
 * What is there.
 */
told: string, };

export type MapView = { svg: string,
/**
 * The left, top, width and height of the field, as shares of the picture.
 */
frame: [number, number, number, number],
/**
 * The picture's width for each of its height.
 */
proportion: number,
/**
 * Where each of the field's squares is in the picture.
 */
shapes: Array<SquareShape>, field: FieldView, };

export type MeaningChoice = { label: string, word: string,
/**
 * It is troops, and the look does not say whose.
 */
needs_side: boolean, };

export type MomentView = { map: MapView, lines: Array<LineView>, };

export type NamedPlaceView = { name: string, squares: Array<string>, };

export type NationForm = { name: string, entries: Array<FormField>, };

export type NewBattle = { preset: string, columns: number, rows: number,
/**
 * The word for its kind.
 */
grid: string, is_drawn: boolean,
/**
 * The top one first. An empty name is left to us.
 */
sides: [string, string], start: BattleStart, };

export type NewBattleChoices = { presets: Array<PresetChoice>,
/**
 * The word for each kind of grid, and its label.
 */
grids: Array<[string, string]>, };

export type NextBattleView = { name: string, parties: string,
/**
 * The attacker and the defender.
 */
armies: [string, string], map: MapView | null, units: Array<CounterView>, };

export type OddsRequest = {
/**
 * Two squares of the battle, or else two lists of troops and the defender's ground.
 */
attack: [string, string] | null, wings: [string, string, string] | null, rounds: string, fire_only: boolean,
/**
 * Such as `break_at=50,66,75`.
 */
vary: string, };

export type OddsRow = { value: string | null, is_fairest: boolean,
/**
 * They add up to 1. The first two are the sides' wins.
 */
results: Array<Chance>, };

export type OddsView = { heading: [string, string],
/**
 * The runs that have been made, and all that are to be.
 */
runs: [number, number],
/**
 * One, or one for each value that is compared.
 */
rows: Array<OddsRow>, details: [string, Array<Chance>] | null, spreads: Array<SpreadView>, notes: Array<string>, };

export type OfferKind = "wing" | "move" | "attack" | "other";

export type OrderKind = { label: string,
/**
 * What to click. Empty if there is nothing to.
 */
prompt: string, offers: Array<OrderOffer>,
/**
 * For an order that may name any spot: its cells, and the one of them that takes the name.
 */
anywhere: [Array<string>, number] | null, };

export type OrderOffer = { label: string,
/**
 * The one to click. With none it is a button.
 */
spot: string | null,
/**
 * Its row of Orders or Moves, without the Status.
 */
cells: Array<string>,
/**
 * Fuller orders that may then take its place, such as the same move with an attack.
 */
then: Array<OrderOffer>, };

export type OrderTaker = { name: string, spot: string | null, kinds: Array<OrderKind>, };

export type OutletView = { word: string, label: string, takes_address: boolean,
/**
 * Whether its post has `rich` text.
 */
is_rich: boolean, };

export type PoliticsView = {
/**
 * An SVG picture.
 */
chart: string, to_act: ActionView | null, };

export type PostRequest = {
/**
 * The `word` of an `OutletView`.
 */
outlet: string,
/**
 * Where the pictures will be uploaded, or nothing.
 */
image_base: string, };

export type PostView = { text: string, rich: string | null, posting: PostingSteps, };

export type PostingSteps = {
/**
 * It is not in the text, since a post has a box of its own for that.
 */
title: string, steps: Array<string>, needs_upload: boolean, };

export type PresetChoice = { name: string, about: string, columns: number, rows: number, };

export type PromptOffer = {
/**
 * What to answer.
 */
lines: Array<string>, label: string, meaning: string,
/**
 * The square to click for it.
 */
square: string | null, kind: OfferKind,
/**
 * For an attack: its odds in brief, and in a sentence.
 */
odds: [string, string] | null, };

export type PromptView = { side: SideId, question: string, offers: Array<PromptOffer>,
/**
 * The square of the wing that the question is about.
 */
actor: string | null,
/**
 * How many of the player's own dice are wanted.
 */
dice_wanted: number,
/**
 * A throw that may be rolled again: each face, and whether it hit.
 */
throw: Array<[number, boolean]>, };

export type ProvinceDraftView = { row: number, name: string, at: [number, number],
/**
 * Empty for nobody.
 */
owner: string, is_centre: boolean, is_capital: boolean, is_fortress: boolean, field: string, };

export type ProvinceView = { name: string,
/**
 * An SVG path.
 */
outline: string, told: string, army: string | null, };

export type ReadingView = {
/**
 * The field as the board shows it, as far as it could be read.
 */
map: MapView | null, summary: string,
/**
 * Words on the field that have no effect on the battle, each with its square.
 */
notes: Array<string>, without_effect: Array<string>, doubts: Array<Doubt>,
/**
 * The nations that troops could be given to.
 */
sides: Array<string>, diagnostics: Array<Diagnostic>,
/**
 * A sentence for each thing that the battle is fought with though the workbook does not say it for sure.
 */
guesses: Array<string>,
/**
 * It can be fought, and there is nothing to tell first but guesses.
 */
is_settled: boolean,
/**
 * Nothing is wrong with it but what it lacks.
 */
is_half_made: boolean, };

export type RealmDraftView = { name: string, colour: string, holdings: string, };

export type RealmView = { name: string, colour: string, commander: string, };

export type Refusal = { file: string | null, problems: Array<Diagnostic>, };

export type Reply = { "reply": "refused", why: Refusal, } | { "reply": "unconfirmed", confirmation: Confirmation, } | { "reply": "view", view: SessionView, } | { "reply": "samples", samples: Array<SampleView>, choices: NewBattleChoices, } | { "reply": "preview", map: MapView | null, about: string, } | { "reply": "editor", editor: EditorView | null, } | { "reply": "sentence", form: SentenceForm, } | { "reply": "sheet", sheet: SheetView, } | { "reply": "turn", moment: MomentView, } | { "reply": "season", svg: string, } | { "reply": "forms", forms: FormsView, } | { "reply": "table", table: TableView, } | { "reply": "war_draft", war: WarDraftView, } | { "reply": "hint", choice: string | null, } | { "reply": "verified", verified: boolean, account: Array<string>, } | { "reply": "odds", odds: OddsView, } | { "reply": "write_up", text: string, folder: string, warnings: Array<Diagnostic>,
/**
 * Each voice that may be asked for, with its description.
 */
voices: Array<[string, string]>, outlets: Array<OutletView>, } | { "reply": "post", post: PostView, } | { "reply": "umpire", umpire: UmpireView, } | { "reply": "are_replies", are: boolean, } | { "reply": "handed" };

export type Request = { "ask": "take", seed: number, } | { "ask": "new", sample: SampleKind, seed: number, } | { "ask": "resume", bookmark: Bookmark, } | { "ask": "confirmed", request: Request, choice: number, } | { "ask": "add_files" } | { "ask": "visit", file: string, } | { "ask": "leave" } | { "ask": "battle", step: BattleStep, } | { "ask": "campaign", step: CampaignStep, } | { "ask": "mail", step: MailStep, seeds: [number, number], } | { "ask": "orders", rows: Array<Array<string>>, } | { "ask": "umpire" } | { "ask": "briefs" } | { "ask": "are_replies" } | { "ask": "samples" } | { "ask": "preview", battle: NewBattle, } | { "ask": "sheet", name: string | null, } | { "ask": "turn", turn: number, } | { "ask": "season", number: number, } | { "ask": "forms" } | { "ask": "table", name: string | null, } | { "ask": "editor" } | { "ask": "sentence", sentence: SentenceRequest, } | { "ask": "war_draft" } | { "ask": "hint" } | { "ask": "verify" } | { "ask": "odds", question: OddsRequest, } | { "ask": "more_odds", runs: number, } | { "ask": "write_up", style: WriteUpStyle, instalment: number | null, } | { "ask": "post", post: PostRequest, } | { "ask": "post_zip", post: PostRequest, } | { "ask": "download", semicolons: boolean, } | { "ask": "workbook" } | { "ask": "zip", folder: string, };

export type RosterView = { army: string,
/**
 * Each unit's name, type, status and strength.
 */
units: Array<[string, string, string, string]>, };

export type RowEdit = { "edit": "set", row: number, cells: Array<[string, string]>, } | { "edit": "add", cells: Array<[string, string]>, } | { "edit": "remove", row: number, } | { "edit": "move", row: number, up: boolean, };

export type RowReading = {
/**
 * What the row means, or else what is wrong with it.
 */
sentence: string, is_sound: boolean,
/**
 * Those of its places.
 */
squares: Array<string>, };

export type SampleKind = { "kind": "battle", name: string, } | { "kind": "new", battle: NewBattle, } | { "kind": "campaign", preset: string, war: string, } | { "kind": "empty_war", preset: string, };

export type SampleView = { name: string, title: string, about: string, rules: string,
/**
 * The opening position.
 */
map: MapView, };

export type SentenceForm = { slots: Array<SlotView>, reading: RowReading, };

export type SentenceList = { table: BuiltTable, heading: string, rows: Array<SentenceRow>,
/**
 * What follows the rows.
 */
about: Array<string>,
/**
 * The words on the button for a new row.
 */
adding: string, is_ordered: boolean, };

export type SentenceRequest = { table: BuiltTable,
/**
 * Its number on the sheet, unless it is new.
 */
row: number | null,
/**
 * What has been chosen, by the key of its slot.
 */
values: Array<[string, string]>, };

export type SentenceRow = { number: number, reading: RowReading, };

export type SessionView = { bookmark: Bookmark,
/**
 * For the list of unfinished work.
 */
title: string, standing: string,
/**
 * The words on the button that downloads all of it.
 */
download: string,
/**
 * Of the step that led here.
 */
undoing: Undoing, battle: BattleView | null, campaign: CampaignScreenView | null, many: BatchScreenView | null, brief: BriefView | null, };

export type Severity = "error" | "warning";

export type ShapeView = { index: number,
/**
 * A preset's name in the file, or `line`, `picture` or `freeform`.
 */
outline: string, centre: [number, number], size: [number, number], rotation: number, flip: [boolean, boolean], fill: string | null, stroke: string | null, dashed: boolean, lines: Array<Array<TextRun>>, image: ImageView | null, };

export type SheetView = { name: string,
/**
 * The others that could be looked at.
 */
names: Array<string>,
/**
 * The first row and column that are drawn.
 */
origin: [number, number],
/**
 * Column A is on the right, so the whole is to be drawn in a mirror.
 */
is_right_to_left: boolean,
/**
 * The edges of the columns and of the rows, from those on.
 */
columns: Array<number>, rows: Array<number>, fills: Array<[[number, number, number, number], string]>,
/**
 * Each border's two ends, and its width.
 */
borders: Array<[number, number, number, number, number]>,
/**
 * Each cell's lines, and their runs.
 */
texts: Array<[[number, number, number, number], Array<Array<TextRun>>]>, shapes: Array<ShapeView>,
/**
 * The images of its pictures, as data addresses.
 */
images: Array<string>,
/**
 * The cells of each square that was found.
 */
squares: Array<[number, number, number, number]>, };

export type ShownUnit = { index: number, square: string | null, nation: string, kind: string, name: string, };

export type SideId = 0 | 1;

export type SlotKind = "list" | "text" | "place";

export type SlotView = { key: string, label: string, kind: SlotKind, value: string,
/**
 * Each value, with its words.
 */
choices: Array<[string, string]>, };

export type SpreadView = { title: string, bars: Array<Chance>, };

export type SquareShape = {
/**
 * Given as the field's is.
 */
frame: [number, number, number, number],
/**
 * Those of a hexagon, as shares of that frame. A rectangle has none.
 */
corners: Array<[number, number]>, };

export type SquareView = { name: string,
/**
 * Empty if it is open.
 */
terrain: string, side: SideId | null,
/**
 * As on a typed board.
 */
troops: string,
/**
 * Without generals.
 */
count: number, };

export type Stakes = { ways: Array<WayOfWinning>,
/**
 * What decides the battle if none of those does.
 */
otherwise: Array<string>,
/**
 * The limits on each side, and then the special rules.
 */
special_rules: Array<string>,
/**
 * `Red 2, Blue 0`, if either side can score.
 */
score: string | null,
/**
 * Whether the battle has a Victory sheet or any rule of its own.
 */
is_scenario: boolean, };

export type TableCellView = { text: string,
/**
 * What it means while it is empty.
 */
hint: string,
/**
 * In place of its column's.
 */
choices: Array<string>,
/**
 * With its `=`.
 */
formula: string | null,
/**
 * It only names its row.
 */
is_label: boolean, problems: Array<Diagnostic>, };

export type TableColumnView = { heading: string, help: string,
/**
 * Other words may be typed too.
 */
choices: Array<string>,
/**
 * In characters.
 */
width: number, is_own: boolean, };

export type TableEdit = { table: string, rows: Array<RowEdit>, };

export type TableRowView = {
/**
 * `None` for a setting that has no row on the sheet yet.
 */
number: number | null, cells: Array<TableCellView>,
/**
 * What there is to say of the whole row.
 */
remark: string,
/**
 * It can be neither moved nor removed.
 */
is_fixed: boolean,
/**
 * It does nothing under these rules, so it is shown only when it is asked for.
 */
is_idle: boolean, };

export type TableTab = { name: string,
/**
 * What its sheet is called, if it has one.
 */
sheet: string | null, problems: number, };

export type TableView = { name: string, help: string,
/**
 * Every table that the workbook has, or may have.
 */
tables: Array<TableTab>, columns: Array<TableColumnView>, rows: Array<TableRowView>,
/**
 * The number of the empty row below them, unless no row may be added.
 */
next_row: number | null,
/**
 * Those of its sheet that are at none of its cells.
 */
problems: Array<Diagnostic>, };

export type TerrainBrush = {
/**
 * None for the one that rubs out.
 */
terrain: string | null, label: string, svg: string, };

export type TextRun = { text: string, colour: string | null, is_struck: boolean, };

export type TrayType = { kind: string, label: string,
/**
 * An SVG picture of each nation's counter.
 */
pictures: Array<string>, };

export type UmpireView = { mail: MailView,
/**
 * What the last step had to say.
 */
notices: Array<string>,
/**
 * The battle that a war waits for.
 */
waiting: string | null, };

export type UndoKind = "choice" | "change" | "campaign";

export type Undoing = { "undoing": "unchanged" } | { "undoing": "barred" } | { "undoing": "offered", kind: UndoKind, label: string, confirmation: Confirmation | null, };

export type WarDraftView = {
/**
 * Empty unless Rules gives one.
 */
title: string, picture: BackdropView | null,
/**
 * In the order of their rows.
 */
provinces: Array<ProvinceDraftView>,
/**
 * Each by the rows of its two provinces, the upper first.
 */
borders: Array<[number, number]>, realms: Array<RealmDraftView>, armies: Array<ArmyDraftView>,
/**
 * Sentences on what it has yet to be given, and on what may be a slip.
 */
needs: Array<string>, oddities: Array<string>, mistakes: Array<Diagnostic>, fields: Array<string>, troop_types: Array<string>, is_in_season: boolean,
/**
 * It cannot be shown until its mistakes are mended.
 */
is_unreadable: boolean, };

export type WayOfWinning = { side: string, text: string,
/**
 * `2 of 3 units are off; 4 turns are left.`
 */
standing: string,
/**
 * Whether its condition is true now.
 */
met: boolean,
/**
 * Its cell on the Victory sheet, if the battle has one.
 */
cell: string | null, };

export type WriteUpStyle = { voice: string, every_turn: boolean, dice_notes: boolean, semicolons: boolean, };
