//! A progress bar on standard error, which shows only in a terminal and only once a run has proved to be long.

use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

pub struct Progress {
    bar: ProgressBar,
    shown: Once,
}

impl Progress {
    pub fn new(runs: u64) -> Self {
        let bar = ProgressBar::with_draw_target(Some(runs), ProgressDrawTarget::hidden());
        Self { bar: bar.with_finish(ProgressFinish::AndClear), shown: Once::new() }
    }

    pub fn advance(&self, runs: u64) {
        if !self.shown.is_completed() && self.bar.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len}, {eta} to go");
                self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
        self.bar.inc(runs);
    }
}
