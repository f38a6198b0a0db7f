//! The player's end of a game: lines typed or piped in, the signals that stop it, and the transcript.

use std::fmt::Display;
use std::io::{BufRead, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anstyle::Style;

use crate::app::Error;
use crate::cli::console::{self, clean};
use crate::cli::interrupt::on_interrupt;

/// The rest of a longer line is dropped. A throw of the largest army fits.
const LONGEST_LINE: u64 = 4096;
/// The usual indent of a line that has been broken to fit the screen.
pub const RUN_ON_INDENT: usize = 4;

pub struct Terminal {
    /// `None` is the end of input, or a signal.
    lines: Receiver<Option<String>>,
    signalled: Arc<AtomicBool>,
    /// Standard output is kept for JSON, so the transcript goes to standard error.
    aside: bool,
    /// Nothing else shows the answers in the transcript.
    echoes: bool,
    /// Lines are broken to fit a screen, and left whole for a file.
    is_screen: bool,
}

impl Terminal {
    /// From here on an interrupt only stops the game, so that it can be saved.
    pub fn open(aside: bool) -> Result<Self, Error> {
        let (sender, lines) = sync_channel(1);
        let signalled = Arc::new(AtomicBool::new(false));
        let waker = sender.clone();
        let flag = Arc::clone(&signalled);
        let unready = |why: String| Error::new(format!("The terminal could not be made ready for play: {why}."));
        on_interrupt(move || {
            flag.store(true, Ordering::SeqCst);
            // If a line is waiting, the game wakes for that and sees the flag.
            let _ = waker.try_send(None);
        })
        .map_err(|why| unready(why.to_string()))?;
        // A read cannot be interrupted on every system, so it waits on a thread of its own.
        std::thread::Builder::new().spawn(move || pass_lines(&sender)).map_err(|why| unready(why.to_string()))?;

        let is_screen = if aside { std::io::stderr().is_terminal() } else { std::io::stdout().is_terminal() };
        let shows_typing = is_screen && std::io::stdin().is_terminal();
        Ok(Self { lines, signalled, aside, is_screen, echoes: !shows_typing })
    }

    /// False once a signal has come.
    pub fn carries_on(&self) -> bool {
        !self.signalled.load(Ordering::SeqCst)
    }

    pub fn say(&self, text: impl Display) {
        self.styled(Style::new(), text);
    }

    pub fn styled(&self, style: Style, text: impl Display) {
        let text = self.fitted(&clean(&text.to_string()), RUN_ON_INDENT);
        self.show(format_args!("{style}{text}{style:#}"));
    }

    /// The text broken between words, with so much indent on each line that runs on.
    pub fn fitted(&self, text: &str, indent: usize) -> String {
        let width = if self.is_screen { console::width() } else { None };
        let Some(width) = width else { return text.to_owned() };
        let indent = " ".repeat(indent.min(width / 2));
        let options = textwrap::Options::new(width).subsequent_indent(&indent).break_words(false);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        text.split('\n').map(|line| textwrap::fill(line, &options)).collect::<Vec<_>>().join("\n")
    }

    /// A line with colours in it. Any player's text in it must have been through [`clean`].
    pub fn show(&self, text: impl Display) {
        self.write(&format!("{text}\n"));
    }

    /// The next answer, unless the game has been stopped.
    pub fn ask(&self, style: Style, prompt: &str) -> Option<String> {
        if !self.carries_on() {
            return None;
        }
        self.write(&format!("{style}{}>{style:#} ", clean(prompt)));
        let line = match self.lines.recv() {
            Ok(line) if self.carries_on() => line,
            _ => None,
        };
        if self.echoes || line.is_none() {
            self.say(line.as_deref().unwrap_or_default());
        }
        line
    }

    fn write(&self, text: &str) {
        let mut stream: Box<dyn Write> =
            if self.aside { Box::new(anstream::stderr()) } else { Box::new(anstream::stdout()) };
        // After a hang-up there is no screen, and the game must still be saved.
        let _ = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    }
}

/// Sends each line of standard input, and then `None`.
fn pass_lines(sender: &SyncSender<Option<String>>) {
    let mut input = std::io::stdin().lock();
    loop {
        let mut bytes = Vec::new();
        let read = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).unwrap_or(0);
        if read == 0 {
            let _ = sender.send(None);
            return;
        }
        if read as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            let _ = input.skip_until(b'\n');
        }
        // PowerShell begins a pipe with a byte-order mark.
        let line = String::from_utf8_lossy(&bytes).replace('\u{FEFF}', "").trim().to_owned();
        if sender.send(Some(line)).is_err() {
            return;
        }
    }
}
