//! Games by email, with the page at both ends.

use super::super::requests::MailStep;
use super::*;
use crate::app::mail::tests::{MOVES, UmpiredWar, beside, island, sample, text, with_rows, with_setting};
use crate::app::{CampaignPlan, Destination, ExtraOutputs};
use crate::engine::rules::SeededDice;
use crate::workbook::mail::contents::BriefContents;

fn opening(name: &str, bytes: Vec<u8>) -> (PageSession, SessionView) {
    let mut session = PageSession::default();
    session.files.contents().insert(name.to_owned(), bytes);
    let view = ask(&mut session, Request::Take { seed: 7 });
    (session, view)
}

fn handed(session: &mut PageSession, request: Request) -> (String, Vec<u8>) {
    let reply = session.answer(request, &mut |_, _| ());
    session.handed.pop().unwrap_or_else(|| panic!("{}", serde_json::to_string(&reply).unwrap()))
}

/// The files of the umpire's zip.
fn briefs(umpire: &mut PageSession) -> BTreeMap<String, Vec<u8>> {
    let files = MemoryStore::default();
    files.contents().extend([handed(umpire, Request::Briefs)]);
    bundle::unpack_all(&files).unwrap();
    files.contents().clone()
}

fn bring(umpire: &mut PageSession, files: &[(&str, &[u8])]) {
    umpire.brought.contents().extend(files.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.to_vec())));
}

fn mail(step: MailStep) -> Request {
    Request::Mail { step, seeds: [123_456_789, 987_654_321] }
}

/// Any one of its offers for each army, with a liking for moves.
fn some_orders(brief: &BriefContents, dice: &mut SeededDice) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for taker in &brief.takers {
        let kind = &taker.kinds[if dice.below(4) == 0 { taker.kinds.len() - 1 } else { 0 }];
        rows.push(kind.offers[dice.below(kind.offers.len())].cells.clone());
    }
    rows
}

/// Grayrock answers in the page, Bluderia in a spreadsheet, and Redgrave never.
fn play_a_war_of_three(save_in_spreadsheet: fn(Vec<u8>) -> Vec<u8>) {
    let players = ["Grayrock", "Bluderia", "Redgrave"];
    let start = with_setting(&with_setting(&island(&players), "season_limit", "3"), "fog", "yes");
    let (mut umpire, mut view) = opening("war.xlsx", start.clone());
    let mut typed = UmpiredWar::of(start);
    let dice = &mut SeededDice::new(3);
    while !view.campaign.as_ref().unwrap().is_over {
        let sent = briefs(&mut umpire);
        let [(mut gray, gray_view), (_, blue_view), (_, red_view)] = players.map(|player| {
            let name = format!("{player}.xlsx");
            opening(&name, sent[&name].clone())
        });

        let gray_rows = some_orders(&gray_view.brief.unwrap().contents, dice);
        assert_eq!(ask(&mut gray, Request::Orders { rows: gray_rows.clone() }).brief.unwrap().rows, gray_rows);
        let (_, gray_reply) = handed(&mut gray, Request::Download { semicolons: false });

        let blue_rows = some_orders(&blue_view.brief.unwrap().contents, dice);
        let mut blue_reply = sent["Bluderia.xlsx"].clone();
        for row in &blue_rows {
            blue_reply = beside(&blue_reply, "Moves", &row[1], 1, &row[2..].join("|"));
        }
        let blue_reply = save_in_spreadsheet(blue_reply);
        // It still opens in the page.
        assert_eq!(opening("again.xlsx", blue_reply.clone()).1.brief.unwrap().rows, blue_rows);

        bring(&mut umpire, &[("b.xlsx", &blue_reply), ("g.xlsx", &gray_reply)]);
        ask(&mut umpire, mail(MailStep::TakeReplies));
        let awaited = umpire.umpire_view().unwrap().mail.players.into_iter().filter(|player| player.is_awaited);
        assert_eq!(awaited.map(|player| player.name).collect::<Vec<_>>(), ["Redgrave"]);
        view = ask(&mut umpire, mail(MailStep::GoOnWithout));

        let holds = red_view.brief.unwrap().rows.into_iter().map(|row| format!("{}|{}|hold", row[0], row[1]));
        let rows: Vec<String> = gray_rows.iter().chain(&blue_rows).map(|row| row.join("|")).chain(holds).collect();
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        typed = typed.changed(|bytes| with_rows(bytes, "Moves", MOVES, &rows));
        typed.open().advance(&CampaignPlan::default(), &Destination::InPlace, &ExtraOutputs::default()).unwrap();
    }

    let by_email = umpire.open_campaign().unwrap().campaign;
    assert!(!by_email.state.battles.is_empty());
    assert!(by_email.state == typed.open().campaign.state);
    assert_eq!(text(&by_email.bytes, "Moves"), text(&typed.bytes(), "Moves"));
    assert!(text(&briefs(&mut umpire)["Redgrave.xlsx"], "Brief").contains("The war is over."));
}

#[test]
fn a_war_of_three_players_comes_out_as_it_does_when_the_umpire_types_their_orders() {
    play_a_war_of_three(|bytes| bytes);
}

#[test]
#[ignore = "needs LibreOffice"]
fn so_it_does_when_one_of_them_saves_in_libreoffice() {
    play_a_war_of_three(|bytes| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("reply.xlsx"), bytes).unwrap();
        let profile = format!("-env:UserInstallation=file://{}/profile", folder.path().display());
        let mut office = std::process::Command::new("soffice");
        office.args([&profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "reply.xlsx"]);
        office.current_dir(&folder).output().expect("LibreOffice must be installed");
        std::fs::read(folder.path().join("saved/reply.xlsx")).unwrap()
    });
}

#[test]
fn a_game_that_has_no_seed_yet_gets_one_too_long_to_be_searched_for() {
    let long = crate::app::long_seed([123_456_789, 987_654_321]).to_string();
    assert_eq!(long.len(), 15);
    let (mut umpire, _) = opening("battle.xlsx", with_setting(&sample("grayrock"), "seed", ""));
    assert_eq!(ask(&mut umpire, mail(MailStep::GoOnWithout)).battle.unwrap().seed, long);
    let (mut umpire, _) = opening("war.xlsx", with_setting(&island(&["Grayrock"]), "seed", ""));
    assert_eq!(ask(&mut umpire, mail(MailStep::GoOnWithout)).campaign.unwrap().seed, long);
}

#[test]
fn a_battle_is_umpired_in_the_page_and_its_brief_cannot_be_fought() {
    let (mut umpire, _) = opening("battle.xlsx", with_setting(&sample("grayrock"), "turns_per_run", "2"));
    let mut replies = Vec::new();
    for (name, brief) in briefs(&mut umpire) {
        let (mut player, view) = opening(&name, brief);
        let fight = Request::Battle { step: BattleStep::Fight { turns: None } };
        assert!(matches!(player.answer(fight, &mut |_, _| ()), Reply::Refused { .. }));

        let whole_army = view.brief.unwrap().contents.takers.pop().unwrap();
        let free = whole_army.kinds.last().unwrap().offers[0].cells.clone();
        ask(&mut player, Request::Orders { rows: vec![free.clone(), free.clone()] });
        let view = ask(&mut player, Request::Orders { rows: vec![free.clone()] });
        assert_eq!(ask(&mut player, Request::Resume { bookmark: view.bookmark }).brief.unwrap().rows, [free]);
        replies.push(handed(&mut player, Request::Download { semicolons: false }));
    }

    let files: Vec<(&str, &[u8])> = replies.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    bring(&mut umpire, &files);
    assert!(matches!(umpire.answer(Request::AreReplies, &mut |_, _| ()), Reply::AreReplies { are: true }));
    bring(&mut umpire, &files);
    ask(&mut umpire, mail(MailStep::TakeReplies));
    let battle = ask(&mut umpire, mail(MailStep::GoOn)).battle.unwrap();
    assert!(battle.prompt.is_none());
    assert_eq!(battle.course.unwrap().turn, 2);

    let before = umpire.files.contents().clone();
    bring(&mut umpire, &files);
    let Reply::Refused { why } = umpire.answer(mail(MailStep::TakeReplies), &mut |_, _| ()) else { panic!() };
    assert_eq!(why.problems[1].place.as_deref(), Some("Grayrock.xlsx"));
    assert!(*umpire.files.contents() == before);
}
