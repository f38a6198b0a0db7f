//! A folder to work in, the program to run there, and workbooks to make, change and read.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use calamine::Reader;
use serde_json::Value;

/// The cells of a sheet or a CSV file, as text.
pub type Rows = Vec<Vec<String>>;

/// A file of the project, by its path from the crate's root.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The Rust files in a folder and in its folders.
pub fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(sources(&path));
        } else if path.extension().is_some_and(|it| it == "rs") {
            files.push(path);
        }
    }
    files
}

/// Rows that were built up, as [`Desk::write`] takes them.
pub fn borrowed(rows: &[String]) -> Vec<&str> {
    rows.iter().map(String::as_str).collect()
}

/// One cell of each row.
pub fn column_at(rows: &[Vec<String>], col: usize) -> Vec<String> {
    rows.iter().map(|row| row[col].clone()).collect()
}

/// Types the same text in one cell of each row.
pub fn fill_column(rows: &mut [Vec<String>], col: usize, text: &str) {
    for row in rows {
        row[col] = text.to_owned();
    }
}

#[track_caller]
pub fn assert_says(text: &str, facts: &[&str]) {
    for fact in facts {
        assert!(text.contains(fact), "{fact} is not in:\n{text}");
    }
}

/// Starts a command with pipes, and gives it this input, which stays open. Returns once it has printed `until`.
pub fn start(command: &mut Command, input: &str, until: &str) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    read_until(&mut child, until);
    child
}

fn read_until(child: &mut Child, until: &str) {
    let mut seen = Vec::new();
    while !seen.ends_with(until.as_bytes()) {
        let mut byte = [0];
        let read = child.stdout.as_mut().unwrap().read_exact(&mut byte);
        assert!(read.is_ok(), "it never printed {until}:\n{}", String::from_utf8_lossy(&seen));
        seen.extend(byte);
    }
}

/// Sends a signal, such as `INT`, to a program that a test has started.
#[cfg(unix)]
pub fn send_signal(child: &Child, signal: &str) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// The value of `attribute` on the first element whose `key` is `wanted`.
fn look_up(xml: &str, key: &str, wanted: &str, attribute: &str) -> String {
    let tree = roxmltree::Document::parse(xml).unwrap();
    let node = tree.descendants().find(|node| node.attribute(key) == Some(wanted)).unwrap();
    let found = node.attributes().find(|it| it.name() == attribute).unwrap();
    found.value().to_owned()
}

/// A temporary folder, and the program to run in it.
pub struct Desk {
    folder: tempfile::TempDir,
    /// The words that start the program.
    program: Vec<PathBuf>,
}

/// What a call of the program gave.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self::with_program(vec![env!("CARGO_BIN_EXE_boardless").into()])
    }

    pub fn with_program(program: Vec<PathBuf>) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    /// A desk with a copy of one of tests/boards, under its own name.
    pub fn with_board(name: &str) -> Self {
        let desk = Self::new();
        let board = fs::read(project("tests/boards").join(name)).unwrap();
        fs::write(desk.path(name), board).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The files in it and in its folders, by their paths from it.
    pub fn tree(&self) -> Vec<String> {
        let pattern = format!("{}/**/*", self.folder.path().display());
        let mut files = Vec::new();
        for path in glob::glob(&pattern).unwrap().flatten() {
            if path.is_file() {
                files.push(path.strip_prefix(&self.folder).unwrap().display().to_string());
            }
        }
        files
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program[0]);
        command.args(&self.program[1..]).current_dir(self.folder.path()).env("NO_COLOR", "1");
        command
    }

    /// Runs the program with these words, parted at spaces.
    pub fn run(&self, line: &str) -> Ran {
        self.run_with(&line.split_whitespace().collect::<Vec<_>>(), "")
    }

    pub fn run_with(&self, words: &[&str], input: &str) -> Ran {
        let output = assert_cmd::Command::from_std(self.command()).args(words).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// As [`Desk::run`], for a call that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "boardless {line}\n{}{}", ran.out, ran.err);
        ran
    }

    /// What a successful call prints with `--json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json")).out).unwrap()
    }

    /// The message of a call that must be refused as bad input, and write nothing.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let before = self.files();
        let ran = self.run(line);
        assert_eq!(ran.code, 1, "boardless {line}\n{}{}", ran.out, ran.err);
        assert_eq!(self.files(), before, "boardless {line}\n{}{}", ran.out, ran.err);
        ran.err
    }

    /// Writes a workbook. Each sheet is its name and rows, with `|` between cells. A sheet called Board is given
    /// margin labels, so that its first cell is square a1 and cell B2.
    pub fn write(&self, name: &str, sheets: &[(&str, &[&str])]) {
        let mut book = rust_xlsxwriter::Workbook::new();
        for (title, rows) in sheets {
            let sheet = book.add_worksheet().set_name(*title).unwrap();
            let has_margin = *title == "Board";
            let first: u16 = if has_margin { 1 } else { 0 };
            for (row, cells) in (u32::from(first)..).zip(*rows) {
                for (col, text) in (first..).zip(cells.split('|').map(str::trim)) {
                    if has_margin {
                        sheet.write(0, col, char::from(b'a' + col as u8 - 1).to_string()).unwrap();
                        sheet.write(row, 0, row).unwrap();
                    }
                    match text.parse::<f64>() {
                        Ok(number) => sheet.write(row, col, number).unwrap(),
                        Err(_) => sheet.write(row, col, text).unwrap(),
                    };
                }
            }
        }
        book.save(self.path(name)).unwrap();
    }

    fn open(&self, name: &str) -> calamine::Xlsx<Cursor<Vec<u8>>> {
        calamine::Xlsx::new(Cursor::new(self.bytes(name))).unwrap()
    }

    pub fn sheet_names(&self, name: &str) -> Vec<String> {
        self.open(name).sheet_names()
    }

    /// A sheet's cells as text, from A1.
    pub fn sheet(&self, name: &str, sheet: &str) -> Rows {
        let range = self.open(name).worksheet_range(sheet).unwrap();
        let (rows, cols) = range.end().unwrap_or_default();
        let cell = |row, col| range.get_value((row, col)).map(ToString::to_string).unwrap_or_default();
        (0..=rows).map(|row| (0..=cols).map(|col| cell(row, col)).collect()).collect()
    }

    /// Changes the cells of one sheet as a player would. Other sheets keep their bytes; this one loses its formats.
    pub fn retype(&self, name: &str, sheet: &str, change: impl FnOnce(&mut Rows)) {
        let mut rows = self.sheet(name, sheet);
        change(&mut rows);
        let mut data = String::new();
        for (number, cells) in (1..).zip(&rows) {
            data += &format!("<row r=\"{number}\">");
            for (col, text) in (0..).zip(cells).filter(|(_, text)| !text.is_empty()) {
                let at = rust_xlsxwriter::utility::row_col_to_cell(number - 1, col);
                let text = quick_xml::escape::escape(text);
                data += &format!("<c r=\"{at}\" t=\"inlineStr\"><is><t xml:space=\"preserve\">{text}</t></is></c>");
            }
            data += "</row>";
        }
        self.patch(name, &self.part_of(name, sheet), |xml| {
            let start = xml.find("<sheetData>").unwrap();
            let end = xml.find("</sheetData>").unwrap();
            format!("{}<sheetData>{data}{}", &xml[..start], &xml[end..])
        });
    }

    /// The name of a sheet's part in the package.
    pub fn part_of(&self, name: &str, sheet: &str) -> String {
        let id = look_up(&self.part(name, "xl/workbook.xml"), "name", sheet, "id");
        let target = look_up(&self.part(name, "xl/_rels/workbook.xml.rels"), "Id", &id, "Target");
        match target.strip_prefix('/') {
            Some(from_root) => from_root.to_owned(),
            None => format!("xl/{target}"),
        }
    }

    /// The text of one part of a workbook's package.
    pub fn part(&self, name: &str, part: &str) -> String {
        let mut archive = zip::ZipArchive::new(Cursor::new(self.bytes(name))).unwrap();
        let mut text = String::new();
        archive.by_name(part).unwrap().read_to_string(&mut text).unwrap();
        text
    }

    /// Changes the text of one part of a workbook's package.
    pub fn patch(&self, name: &str, part: &str, change: impl FnOnce(&str) -> String) {
        let mut old = zip::ZipArchive::new(Cursor::new(self.bytes(name))).unwrap();
        let changed = change(&self.part(name, part));
        let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let skipped = old.index_for_name(part);
        for index in (0..old.len()).filter(|index| Some(*index) != skipped) {
            new.raw_copy_file(old.by_index(index).unwrap()).unwrap();
        }
        new.start_file(part, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(changed.as_bytes()).unwrap();
        fs::write(self.path(name), new.finish().unwrap().into_inner()).unwrap();
    }

    /// The rows of a CSV file, its header first. It must begin with a byte-order mark.
    pub fn csv(&self, name: &str) -> Rows {
        let bytes = self.bytes(name);
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).expect("a byte-order mark");
        let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(text).into_records();
        rows.map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
    }
}
