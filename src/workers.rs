//! Sharing work out. Whether there are threads to share it among is for the front end to say.

use std::sync::OnceLock;

pub trait Workers: Sync {
    fn count(&self) -> usize;

    /// Does the job for each number below `jobs`, in any order.
    fn each(&self, jobs: usize, job: &(dyn Fn(usize) + Sync));

    /// Says what the next so many jobs are for, to a front end that shows progress.
    fn announce(&self, _task: &str, _jobs: usize) {}
}

/// The caller's own thread.
pub struct Alone;

impl Workers for Alone {
    fn count(&self) -> usize {
        1
    }

    fn each(&self, jobs: usize, job: &(dyn Fn(usize) + Sync)) {
        for index in 0..jobs {
            job(index);
        }
    }
}

impl dyn Workers + '_ {
    /// What the job makes of each item, in the order of the items.
    pub fn map<T: Sync, U: Send + Sync>(&self, items: &[T], job: impl Fn(&T) -> U + Sync) -> Vec<U> {
        let made: Vec<OnceLock<U>> = items.iter().map(|_| OnceLock::new()).collect();
        self.each(items.len(), &|index| {
            // Each place is set only once, so this cannot fail.
            let _ = made[index].set(job(&items[index]));
        });
        made.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
