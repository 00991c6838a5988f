//! Leaves no process and no file behind, however a run ends.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

/// On Unix, a shell that does one last thing when its input ends. That happens when this is dropped,
/// and also when semigraph is killed, which no destructor would notice.
pub(super) struct Cleanup(Option<Child>);

impl Cleanup {
    /// Kills the process that `command` starts, and all that it starts in turn.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn of_descendants(command: &mut Command) -> io::Result<Self> {
        let cleanup = Self::new("kill -s KILL 0", Path::new(""))?;
        #[cfg(unix)]
        if let Some(leader) = &cleanup.0 {
            std::os::unix::process::CommandExt::process_group(command, leader.id() as i32);
        }
        Ok(cleanup)
    }

    pub fn of_folder(folder: &Path) -> io::Result<Self> {
        Self::new(r#"rm -rf -- "$1""#, folder)
    }

    pub fn run(&mut self) {
        // Waiting closes the shell's input first.
        let _ = self.0.as_mut().map(Child::wait);
    }

    /// The shell leads a process group of its own, which is all that `kill 0` reaches.
    #[cfg(unix)]
    fn new(action: &str, argument: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("read -r line; {action}"), "sh"])
            .arg(argument);
        shell
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null());
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        Ok(Self(Some(shell.spawn()?)))
    }

    #[cfg(not(unix))]
    fn new(_action: &str, _argument: &Path) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        self.run();
    }
}
