//! One worker process: requests go to its input, and answers are picked out of whatever it prints.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use semigraph_core::Progress;

/// What precedes an answer on its line.
const MARKER: &[u8] = b"semigraph-answer:";
/// How often a silent worker is looked at.
const POLL: Duration = Duration::from_millis(100);
/// How much of its output a failure quotes: so many lines, of so many bytes.
const QUOTED: (usize, usize) = (4, 300);

pub(super) struct Worker {
    child: Child,
    requests: Option<Sender<String>>,
    lines: Receiver<(Stream, Vec<u8>)>,
    asked: u64,
    _cleanup: Cleanup,
}

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Output,
    Errors,
}

impl Worker {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let cleanup = Cleanup::of_descendants(&mut command)?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut input), Some(output), Some(errors)) = pipes else {
            unreachable!("all three are pipes")
        };
        // Each pipe has a thread, so that a full one can neither stall the worker nor defeat the time-out.
        let (requests, waiting) = mpsc::channel::<String>();
        thread::spawn(move || {
            waiting
                .iter()
                .try_for_each(|line| input.write_all(line.as_bytes()))
        });
        let (sender, lines) = mpsc::sync_channel(64);
        forward(output, Stream::Output, sender.clone());
        forward(errors, Stream::Errors, sender);
        Ok(Self {
            child,
            requests: Some(requests),
            lines,
            asked: 0,
            _cleanup: cleanup,
        })
    }

    /// How many requests it has had.
    pub fn asked(&self) -> u64 {
        self.asked
    }

    /// The answer, or else what became of the worker, with the last that it printed.
    pub fn ask(
        &mut self,
        request: String,
        timeout: Duration,
        progress: &dyn Progress,
    ) -> Result<Vec<u8>, String> {
        self.asked += 1;
        // A worker that has ended takes no request, which the loop finds out.
        let _ = self
            .requests
            .as_ref()
            .map(|requests| requests.send(request));
        let (started, mut printed) = (Instant::now(), [VecDeque::new(), VecDeque::new()]);
        let fate = loop {
            progress.stop_if_cancelled();
            if started.elapsed() > timeout {
                break format!(
                    "gave no answer within its `timeout` of {} s",
                    timeout.as_secs_f64()
                );
            }
            let ended = self.child.try_wait().map_err(|error| error.to_string())?;
            match (self.lines.recv_timeout(POLL), ended) {
                (Ok((stream, line)), _) => {
                    match line.windows(MARKER.len()).position(|part| part == MARKER) {
                        Some(at) if stream == Stream::Output => {
                            return Ok(line[at + MARKER.len()..].into());
                        }
                        _ => keep_last(&mut printed[stream as usize], &line),
                    }
                }
                (Err(_), Some(status)) => break format!("ended without an answer ({status})"),
                (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(POLL / 50),
                (Err(RecvTimeoutError::Timeout), None) => {}
            }
        };
        Err(match printed.iter().rfind(|lines| !lines.is_empty()) {
            Some(lines) => format!("the program {fate}: {}", lines.iter().join(" ")),
            None => format!("the program {fate}"),
        })
    }

    /// Asks it to end.
    pub fn end_input(&mut self) {
        self.requests = None;
    }

    pub fn wait_until(&self, deadline: Instant) {
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.lines.recv_timeout(left).is_ok()
        {}
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn forward(
    pipe: impl Read + Send + 'static,
    stream: Stream,
    sender: SyncSender<(Stream, Vec<u8>)>,
) {
    let mut lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
    thread::spawn(move || lines.try_for_each(|line| sender.send((stream, line))));
}

fn keep_last(lines: &mut VecDeque<String>, line: &[u8]) {
    let line = line.trim_ascii();
    if !line.is_empty() {
        let end = &line[line.len().saturating_sub(QUOTED.1)..];
        lines.push_back(String::from_utf8_lossy(end).into());
    }
    if lines.len() > QUOTED.0 {
        lines.pop_front();
    }
}

/// On Unix, a shell that does one last thing when its input ends. That happens when this is dropped,
/// and also when semigraph is killed, which no destructor would notice.
pub(super) struct Cleanup(Option<Child>);

impl Cleanup {
    /// Kills the process that `command` starts, and all that it starts in turn.
    #[cfg_attr(not(unix), expect(unused_variables))]
    fn of_descendants(command: &mut Command) -> io::Result<Self> {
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

    /// The shell leads a process group of its own, which is all that `kill 0` reaches.
    #[cfg(unix)]
    fn new(action: &str, argument: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("read -r line; {action}"), "sh"])
            .arg(argument);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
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
        // Waiting closes the shell's input first.
        let _ = self.0.as_mut().map(Child::wait);
    }
}
