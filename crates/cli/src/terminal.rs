//! Messages, results and progress.

use std::io::{ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Text from a user's file must not be able to steer the terminal.
pub fn inert(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A message on standard error, with no password in it.
pub fn say(kind: &str, message: &str) {
    _ = writeln!(std::io::stderr(), "{kind}: {}", inert(&chartsight::redacted(message)));
}

/// A result on standard output. A reader that has gone away, as `head` does, is no failure.
pub fn print(text: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{text}")
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Text of several lines, none of which can steer the terminal.
pub fn lines(text: &str) -> String {
    text.lines().map(inert).collect::<Vec<_>>().join("\n")
}

/// A command's result, as JSON or in words.
pub fn tell(json: bool, object: serde_json::Value, text: String) -> crate::Outcome {
    print(&if json { object.to_string() } else { lines(&text) })?;
    Ok(std::process::ExitCode::SUCCESS)
}

/// A line that shows on a terminal only once the work has taken a while, and goes when it is dropped.
pub fn progress(message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}").expect("the template is valid");
    let bar = ProgressBar::hidden()
        .with_style(style)
        .with_message(inert(&chartsight::redacted(message)))
        .with_finish(ProgressFinish::AndClear);
    let weak = bar.downgrade();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(400));
        if let Some(bar) = weak.upgrade().filter(|bar| !bar.is_finished()) {
            bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
            bar.enable_steady_tick(Duration::from_millis(100));
        }
    });
    bar
}
