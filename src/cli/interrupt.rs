//! Being told to stop: by Ctrl-C, a hang-up, a request to terminate, or the closing of a Windows console.

use std::sync::Arc;

/// Has the handler called, on a thread of its own, in place of the program's ending. It can be set only once.
pub fn on_interrupt(handler: impl Fn() + Send + Sync + 'static) -> Result<(), Box<dyn std::error::Error>> {
    let handler = Arc::new(handler);
    let own = Arc::clone(&handler);
    ctrlc::set_handler(move || own())?;
    #[cfg(windows)]
    on_closing(move || handler())?;
    Ok(())
}

/// Windows ends the program as soon as it has been told that its console is closing, and `ctrlc` does not wait for the
/// handler. Tokio holds Windows off, which then gives us five seconds. The last to listen is told first.
#[cfg(windows)]
fn on_closing(handler: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut closing = runtime.block_on(async { tokio::signal::windows::ctrl_close() })?;
    std::thread::Builder::new().spawn(move || runtime.block_on(closing.recv()).map(|()| handler())).map(drop)
}
