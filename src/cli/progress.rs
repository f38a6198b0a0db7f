//! Doing a job in steps, under a bar on standard error that shows only in a terminal.

use std::fmt::Write;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::console;
use crate::app::Workers;
use crate::native::Threads;

/// A step that is quicker than this is followed by a longer one.
const QUICK_STEP: Duration = Duration::from_millis(400);
const SPINNER_TICK: Duration = Duration::from_millis(200);
const FIRST_STRIDE: u64 = 4;

/// `step` does about so much of the job, and gives how much it did: none, once it is over.
pub fn in_steps(size: u64, mut step: impl FnMut(u64) -> u64) {
    let bar = counting_bar(size);
    let mut stride = FIRST_STRIDE;
    loop {
        let began = Instant::now();
        match step(stride) {
            0 => return,
            done => bar.inc(done),
        }
        // Longer steps keep the threads busier.
        if began.elapsed() < QUICK_STEP {
            stride = size.min(stride * 2);
        }
    }
}

fn counting_bar(size: u64) -> ProgressBar {
    if size == 0 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {bar:30} {human_pos} of {human_len}, {time}");
    ticking(ProgressBar::new(size), style.ok().map(|style| style.with_key("time", write_time)))
}

fn write_time(state: &ProgressState, line: &mut dyn Write) {
    // There is no telling how long it will take until some of it is done.
    let _ = match state.pos() {
        0 => write!(line, "after {:#}", HumanDuration(state.elapsed())),
        _ => write!(line, "{:#} to go", HumanDuration(state.eta())),
    };
}

/// Does work that cannot be counted, and that takes a while only for a very large workbook. It must print nothing.
pub fn meanwhile<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg}, after {elapsed}").ok();
    let _spinner = ticking(ProgressBar::new_spinner().with_message(doing), style);
    work()
}

/// Says which turn is being fought, until it is dropped.
pub fn of_turns(turn: impl Fn() -> u16 + Clone + Send + Sync + 'static) -> ProgressBar {
    let write_turn = move |_: &ProgressState, line: &mut dyn Write| {
        let _ = write!(line, "{}", turn());
    };
    let style = ProgressStyle::with_template("{spinner} Fighting turn {turn}, after {elapsed}");
    ticking(ProgressBar::new_spinner(), style.ok().map(|style| style.with_key("turn", write_turn)))
}

/// One step may take many seconds, and the spinner shows that it has not hung.
fn ticking(bar: ProgressBar, style: Option<ProgressStyle>) -> ProgressBar {
    let bar = styled(bar, style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(SPINNER_TICK);
    }
    bar
}

fn styled(bar: ProgressBar, style: Option<ProgressStyle>) -> ProgressBar {
    match style {
        Some(style) => bar.with_style(style).with_finish(ProgressFinish::AndClear),
        None => ProgressBar::hidden(),
    }
}

/// Threads that count the jobs of each task that is announced to them on the bar.
pub struct WatchedThreads {
    threads: Threads,
    bar: ProgressBar,
}

impl WatchedThreads {
    pub fn new(threads: Threads) -> Self {
        let style = ProgressStyle::with_template("{spinner} {bar:30} {pos} of {len}  {wide_msg}");
        Self { threads, bar: styled(ProgressBar::new(0), style.ok()) }
    }
}

impl Workers for WatchedThreads {
    fn count(&self) -> usize {
        self.threads.count()
    }

    fn each(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        self.threads.each(jobs, &|index| {
            job(index);
            self.bar.inc(1);
        });
    }

    fn announce(&self, task: &str, jobs: usize) {
        if !self.bar.is_hidden() {
            self.bar.update(|state| {
                state.set_len(jobs as u64);
                state.set_pos(0);
            });
            self.bar.set_message(console::clean(task));
            // One job may take many seconds, and the spinner shows that it has not hung.
            self.bar.enable_steady_tick(SPINNER_TICK);
        }
    }
}
