//! This module runs a compiler so that it, and all that it starts, can be stopped.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub enum Ending {
    Passed,
    /// The text is all that the compiler printed.
    Failed(String),
    Stopped,
}

/// After this, Ctrl-C and similar signals set the returned flag and don't end the program.
pub fn watch_signals() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, interrupted.clone())?;
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, interrupted.clone())?;
    }
    Ok(interrupted)
}

pub fn run(mut command: Command, scratch: &Path, limit: Duration, interrupted: &AtomicBool) -> io::Result<Ending> {
    if interrupted.load(Ordering::Relaxed) {
        return Ok(Ending::Stopped);
    }
    let log = File::create(scratch.join("log"))?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.env("LC_ALL", "C").stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
    let start = Instant::now();
    while start.elapsed() < limit && !interrupted.load(Ordering::Relaxed) {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Ending::Passed),
            Some(_) => return Ok(Ending::Failed(String::from_utf8_lossy(&fs::read(scratch.join("log"))?).into())),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    stop(&mut child)?;
    child.wait().map(|_| Ending::Stopped)
}

fn stop(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL)?;
    child.kill()
}
