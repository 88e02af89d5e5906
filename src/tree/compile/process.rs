//! This module runs a user's command, so that the signals that gpuport gets reach it.

use crate::base::{OnFile, Result, Vendor, refuse};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub struct Runner {
    #[cfg(unix)]
    signals: signal_hook::iterator::SignalsInfo<signal_hook::iterator::exfiltrator::WithRawSiginfo>,
    /// A signal has asked gpuport to stop.
    pub is_interrupted: bool,
}

impl Runner {
    /// From here on, a signal waits for the next command and doesn't end gpuport.
    #[cfg(unix)]
    pub fn new() -> Result<Runner> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
        // What `nohup` has set to be ignored must stay so, or the command would lose that.
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let ignored =
            status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        let all = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2].into_iter();
        let watched = all.filter(|signal| ignored.unwrap_or(0) >> (signal - 1) & 1 == 0);
        Ok(Runner { signals: signal_hook::iterator::SignalsInfo::new(watched)?, is_interrupted: false })
    }

    #[cfg(not(unix))]
    pub fn new() -> Result<Runner> {
        refuse("gpuport runs builds on Linux only")
    }

    /// A command that is `apart` has a process group of its own, and no terminal. `meanwhile` runs often, and once at the end.
    pub fn run(&mut self, command: &mut Command, is_apart: bool, meanwhile: &mut dyn FnMut()) -> Result<ExitStatus> {
        #[cfg(unix)]
        if is_apart {
            std::os::unix::process::CommandExt::process_group(command, 0).stdin(std::process::Stdio::null());
        }
        let program = Path::new(command.get_program()).to_owned();
        let mut child = command.spawn().on_file("run", &program)?;
        loop {
            #[cfg(unix)]
            for signal in self.signals.pending() {
                use rustix::process::{Pid, Signal, kill_process, kill_process_group};
                self.is_interrupted = true;
                // A terminal sends its signals to the whole group by itself.
                let send = if is_apart { kill_process_group } else { kill_process };
                let named = Signal::from_named_raw(signal.si_signo).filter(|_| is_apart || signal.si_code <= 0);
                let _ = named.map(|signal| send(Pid::from_child(&child), signal));
            }
            let status = child.try_wait().on_file("run", &program)?;
            meanwhile();
            match status {
                Some(status) => return Ok(status),
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }
}

/// The toolkit's own script looks for the SDK, and says what is missing.
pub fn require_sdk(target: Vendor) -> Result<()> {
    let script = format!("toolkit=\n{}\nfind_sdk", crate::builds::toolkit::sdk_script(target));
    let found = Command::new("sh").args(["-c", &script, "sdk"]).output().on_file("run", Path::new("sh"))?;
    let reason = String::from_utf8_lossy(&found.stderr);
    if found.status.success() { Ok(()) } else { refuse(reason.trim().trim_start_matches("sdk: error: ")) }
}
